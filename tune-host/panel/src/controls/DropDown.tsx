import "./DropDown.css";
import type { VNode } from "preact";
import { keyGesture } from "../state/edits";
import { type Cell, shown } from "../state/values";

export function DropDown({ cell, label }: { cell: Cell; label: string }): VNode {
  const { choices = [], state } = cell.reported.value;
  const chosen = shown(cell);
  // The source may name a variant that was added since the build.
  const variants = choices.includes(chosen) ? choices : [...choices, chosen];
  return (
    <select
      class="field drop-down"
      aria-label={label}
      data-state={state}
      value={chosen}
      onChange={(event) => void keyGesture(cell).set([[cell, event.currentTarget.value]])}
    >
      {variants.map((variant) => (
        <option key={variant}>{variant}</option>
      ))}
    </select>
  );
}
