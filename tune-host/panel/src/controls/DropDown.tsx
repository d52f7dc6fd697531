import "./DropDown.css";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { keyGesture } from "../state/edits";
import { type Cell, shown } from "../state/values";
import { hasNameList } from "./names";

export function DropDown({ cell, label }: { cell: Cell; label: string }): VNode {
  const { choices = [], state } = cell.reported.value;
  const chosen = shown(cell);
  const [hasFocus, setHasFocus] = useState(false);
  // Thousands of options slow every frame of the page, so a long list exists only while in use.
  const listed = hasFocus || !hasNameList(cell.reported.value) ? choices : [];
  // The source may name a variant that was added since the build.
  const variants = listed.includes(chosen) ? listed : [...listed, chosen];
  return (
    <select
      class="field drop-down"
      aria-label={label}
      data-state={state}
      value={chosen}
      onFocus={() => setHasFocus(true)}
      onBlur={() => setHasFocus(false)}
      onChange={(event) => void keyGesture(cell).set([[cell, event.currentTarget.value]])}
    >
      {variants.map((variant) => (
        <option key={variant}>{variant}</option>
      ))}
    </select>
  );
}
