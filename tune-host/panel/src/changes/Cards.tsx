import type { VNode } from "preact";
import type { Value } from "../api/types";
import { Plain } from "../controls/Plain";
import { AsideChoices } from "../list/Remarks";
import { applying, force } from "../state/apply";
import { accept, reset } from "../state/commands";
import { hasSource } from "../state/role";
import { ownName } from "../state/rows";
import type { Cell } from "../state/values";
import { Button } from "../widgets/Button";
import { Icon } from "../widgets/Icon";

/** An edit that Apply will not write until the user chooses. */
export function ConflictCard({ cell }: { cell: Cell }): VNode | null {
  const value = cell.reported.value;
  const { conflict } = value;
  const name = ownName(value);
  if (!conflict) return null;
  const { file, line } = conflict.place ?? value;
  return (
    <article class="card conflict" aria-label={`Conflict in ${name}`}>
      <Title name={name} place={`${file}:${line}`} />
      <p class="reason">{conflict.reason}</p>
      {conflict.place?.code && <code class="target">{conflict.place.code}</code>}
      <Literals
        value={value}
        was={conflict.was}
        now={conflict.now ?? "gone"}
        tuned={conflict.tuned}
      />
      <div class="choices">
        {conflict.forceable && (
          <Button
            look="primary"
            title="Put the tuned value in force on this line, and write nothing yet"
            onClick={() => accept(cell)}
          >
            Go on tuning here
          </Button>
        )}
        {conflict.forceable && !conflict.rejected && hasSource.value && (
          <Button look="filled" aria-disabled={applying.value !== "no"} onClick={() => force(cell)}>
            Write the tuned value
          </Button>
        )}
        <Button look="filled" onClick={() => reset([cell])}>
          Drop the edit
        </Button>
      </div>
    </article>
  );
}

/** An edit that gave way to a literal that the user saved. */
export function AsideCard({ cell }: { cell: Cell }): VNode | null {
  const { file, line, source, aside } = cell.reported.value;
  const name = ownName(cell.reported.value);
  if (!aside) return null;
  return (
    <article class="card" aria-label={`Edit of ${name}, set aside`}>
      <Title name={name} place={`${file}:${line}`} />
      <p>Set aside, because another value was saved here.</p>
      <Literals value={cell.reported.value} was={aside.was} now={source} tuned={aside.tuned} />
      <div class="choices">
        <AsideChoices cell={cell} />
      </div>
    </article>
  );
}

function Title({ name, place }: Record<"name" | "place", string>): VNode {
  return (
    <h3>
      <Icon name="warning" />
      <span class="clipped">{name}</span>
      <span class="clipped place">{place}</span>
    </h3>
  );
}

function Literals({
  value,
  was,
  now,
  tuned,
}: { value: Value } & Record<"was" | "now" | "tuned", string>): VNode {
  return (
    <dl>
      <dt>Was</dt>
      <dd>
        <Plain value={value} plain={was} />
      </dd>
      <dt>Now</dt>
      <dd>
        <Plain value={value} plain={now} />
      </dd>
      <dt>Tuned</dt>
      <dd>
        <Plain value={value} plain={tuned} />
      </dd>
    </dl>
  );
}
