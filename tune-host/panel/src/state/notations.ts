import { computed } from "@preact/signals";
import type { Value } from "../api/types";
import { type Choice, type Notation, notationOf } from "../colors/notation";
import { command } from "./commands";
import type { Row } from "./rows";
import { storedNotations } from "./session";

const byId = computed(() => new Map(storedNotations.value.map((one) => [one.id, one])));

/** The notation of the colour that a row holds, if it holds one. */
export function notationFor(row: Row): Notation | undefined {
  const values = row.cells.map((cell) => cell.reported.value);
  const stored = byId.value.get(row.cells[0].id);
  if (!stored) return notationOf(values);
  // Apply has changed the digits, and a guess from the new ones could come out otherwise.
  const guess = notationOf(asBefore(values, stored.source.split(" ")));
  if (!stored.notation || stored.shape !== guess?.shape) return notationOf(values, guess);
  const [order, scale] = stored.notation.split(" ");
  return notationOf(values, { order, scale });
}

function asBefore(values: Value[], sources: string[]): Value[] {
  if (sources.length !== values.length) return values;
  return values.map((value, at) => {
    const source = sources[at] ?? value.source;
    const hex = (digits: string): string =>
      Number(source).toString(16).padStart(digits.replaceAll("_", "").length, "0");
    return { ...value, source, literal: value.literal.replace(/(?<=^0x)[\da-f_]+/i, hex) };
  });
}

export function chooseNotation(row: Row, choice: Choice): void {
  const values = row.cells.map((cell) => cell.reported.value);
  const notation = notationOf(values, { ...notationFor(row), ...choice });
  if (!notation) return;
  void command("notations", {
    ids: [row.cells[0].id],
    notation: `${notation.order} ${notation.scale}`.trim(),
    shape: notation.shape,
    source: values.map((value) => value.source).join(" "),
  });
}
