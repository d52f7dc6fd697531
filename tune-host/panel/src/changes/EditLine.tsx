import type { VNode } from "preact";
import { Plain } from "../controls/Plain";
import { reset } from "../state/commands";
import { ownName } from "../state/rows";
import type { Cell } from "../state/values";
import { Button } from "../widgets/Button";

/** An edit, for somebody who has no diff. */
export function EditLine({ cell }: { cell: Cell }): VNode {
  const value = cell.reported.value;
  const name = ownName(value);
  return (
    <div class="bar edit-line">
      <span class="clipped spacer">{name}</span>
      <code class="clipped muted">
        <Plain value={value} plain={value.source} /> →
      </code>
      <code class="clipped tuned">
        <Plain value={value} plain={value.value} />
      </code>
      <Button icon="reset" label={`Drop the edit of ${name}`} onClick={() => reset([cell])} />
    </div>
  );
}
