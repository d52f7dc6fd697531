import "./Switch.css";
import type { VNode } from "preact";
import { beginGesture } from "../state/edits";
import { type Cell, shown } from "../state/values";

export function Switch({ cell, label }: { cell: Cell; label: string }): VNode {
  const on = shown(cell) === "true";
  return (
    <button
      type="button"
      class="switch"
      role="switch"
      aria-label={label}
      aria-checked={on}
      data-state={cell.reported.value.state}
      data-repeats
      onClick={() => void beginGesture().set([[cell, String(!on)]])}
    />
  );
}
