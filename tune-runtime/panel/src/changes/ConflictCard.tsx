import type { VNode } from "preact";
import { apply, reset } from "../state/commands";
import type { Cell } from "../state/values";
import { Button } from "../widgets/Button";
import { Icon } from "../widgets/Icon";

/** An edit that Apply will not write until the user chooses. */
export function ConflictCard({ cell }: { cell: Cell }): VNode | null {
  const { id, name, file, line, conflict } = cell.reported.value;
  if (!conflict) return null;
  return (
    <article class="conflict" aria-label={`Conflict in ${name}`}>
      <h3>
        <Icon name="warning" />
        <span class="clipped">{name}</span>
        <span class="clipped place">
          {file}:{line}
        </span>
      </h3>
      <p>{conflict.reason}</p>
      <dl>
        <dt>Was</dt>
        <dd>{conflict.was}</dd>
        <dt>Now</dt>
        <dd>{conflict.now ?? "gone"}</dd>
        <dt>Tuned</dt>
        <dd>{conflict.tuned}</dd>
      </dl>
      <div class="choices">
        {conflict.forceable && (
          <Button look="filled" onClick={() => apply([id], true)}>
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
