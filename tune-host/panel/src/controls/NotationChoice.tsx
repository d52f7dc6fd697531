import type { VNode } from "preact";
import type { Notation } from "../colors/notation";
import { chooseNotation } from "../state/notations";
import type { Row } from "../state/rows";

/** Shows how a colour's numbers are read, and lets the user correct it. It changes no number. */
export function NotationChoice({ row, notation }: { row: Row; notation: Notation }): VNode {
  const isPacked = row.cells.length === 1;
  const select = (part: "order" | "scale", options: readonly string[]): VNode => (
    <select
      class="field drop-down"
      aria-label={`${row.name} ${part}`}
      disabled={options.length < 2}
      value={notation[part]}
      onChange={(event) => chooseNotation(row, { [part]: event.currentTarget.value })}
    >
      {options.map((option) => (
        <option key={option} value={option}>
          {part === "order" ? orderLabel(option, isPacked) : scaleLabel(option, notation.order)}
        </option>
      ))}
    </select>
  );
  return (
    <div class="notation">
      <span class="muted">Read as</span>
      {select("order", notation.orders)}
      {notation.scale && select("scale", notation.scales)}
    </div>
  );
}

function orderLabel(order: string, isPacked: boolean): string {
  const letters = order.toUpperCase();
  return isPacked ? `0x${letters.replace(/./g, "$&$&")}` : letters;
}

function scaleLabel(scale: string, order: string): string {
  if (order.includes("h")) return `Hue to ${scale}`;
  const [light, alpha] = scale.split("/");
  return alpha ? `0 to ${light}, alpha to ${alpha}` : `0 to ${light}`;
}
