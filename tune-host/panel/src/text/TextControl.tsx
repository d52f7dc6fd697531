import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { TextField } from "../controls/TextField";
import { setTyped, typedIn } from "../state/typing";
import { type Cell, shown } from "../state/values";
import { Button } from "../widgets/Button";
import { editingId } from "./editing";
import { hasFault, lacksText, variantsOf } from "./template";

/** A template on its row: its text, and the way into the editor. */
export function TextControl({ cell, label }: { cell: Cell; label: string }): VNode {
  const value = cell.reported.value;
  const variants = variantsOf(value, typedIn(cell) ?? shown(cell));
  const faulty = variants.some((text) => hasFault(value, text));
  const absent = lacksText(value) && shown(cell) === "" && !cell.typed.value;
  // A variant that is added elsewhere takes the field away, so the row must offer its text.
  const several = variants.length > 1;
  useEffect(() => {
    const typed = cell.typed.peek();
    if (several && typed && editingId.peek() !== cell.id)
      setTyped(cell, { ...typed, waiting: true });
  }, [several]);
  const open = (): void => {
    editingId.value = cell.id;
  };
  return (
    <div class="text-control" data-faulty={faulty}>
      {absent || several ? (
        <button type="button" class="field summary" data-absent={absent} onClick={open}>
          <span class="clipped">{absent ? "Missing: write it" : variants[0]}</span>
          {!absent && <span class="count muted">+{variants.length - 1}</span>}
        </button>
      ) : (
        <TextField cell={cell} label={label} />
      )}
      <Button
        icon={faulty ? "warning" : "pencil"}
        label={`Edit ${label}`}
        data-opens={cell.id}
        onClick={open}
      />
    </div>
  );
}
