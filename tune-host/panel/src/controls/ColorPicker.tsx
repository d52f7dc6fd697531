import "./ColorPicker.css";
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { fromHex, type Hsva, type Rgba, toHex, toHsva, toRgba } from "../colors/hsv";
import type { Notation } from "../colors/notation";
import { type Assignment, beginGesture, type Gesture, type Outcome } from "../state/edits";
import type { Row } from "../state/rows";
import { deliver, discardTyped, setTyped, typedIn } from "../state/typing";
import { shown } from "../state/values";
import { NotationChoice } from "./NotationChoice";
import { Plane } from "./Plane";
import { isNumber } from "./vector";

const ARROW_STEP = 0.01;

export function ColorPicker({ row, notation }: { row: Row; notation: Notation }): VNode {
  const plains = row.cells.map(shown);
  const color = notation.read(plains);
  const hasAlpha = notation.order.includes("a");
  const [first] = row.cells;

  // Grey has no hue and black no saturation, so the thumbs stay where they were put.
  const picked = useRef<Hsva | null>(null);
  const spelled = notation.write(color);
  const stillPicked =
    picked.current && `${notation.write(toRgba(picked.current))}` === `${spelled}`;
  const hsva = (stillPicked && picked.current) || toHsva(color);
  const [, redraw] = useState<Hsva>();

  const write = (next: Rgba, gesture: Gesture): Promise<Outcome> => {
    // A component that the change does not reach keeps its own digits.
    const assignments = notation.write(next).flatMap((plain, at): Assignment[] => {
      const cell = row.cells[at];
      return cell ? [[cell, plain === spelled[at] ? (plains[at] ?? plain) : plain]] : [];
    });
    return gesture.set(assignments);
  };

  const pick = (change: Partial<Hsva>, gesture: Gesture): void => {
    const inside = Object.entries(change).map(([name, to]) => [name, Math.min(1, Math.max(0, to))]);
    const next: Hsva = { ...hsva, ...Object.fromEntries(inside) };
    picked.current = next;
    redraw(next);
    void write(toRgba(next), gesture);
  };

  const commitHex = (): void => {
    const typed = typedIn(first, "hex");
    if (typed === null) return;
    const next = fromHex(typed, color[3]);
    if (typed === toHex(color, hasAlpha)) {
      // Hex has fewer digits than the colour may have.
      setTyped(first, null);
    } else if (next) {
      deliver(first, write(next, beginGesture()));
    } else {
      setTyped(first, null);
      first.error.value = "Write a colour as #rrggbb or #rrggbbaa.";
    }
  };

  const strip = (channel: "hue" | "alpha"): VNode => (
    <Plane
      class={`strip ${channel}`}
      label={`${row.name} ${channel}`}
      valueText={`${Math.round(hsva[channel] * 100)}%`}
      at={[hsva[channel], 0.5]}
      owner={row.key}
      onPoint={([x], gesture) => pick({ [channel]: x }, gesture)}
      onArrow={([x, y], gesture, pace) =>
        pick({ [channel]: hsva[channel] + (x + y) * pace * ARROW_STEP }, gesture)
      }
    />
  );

  return (
    <div class="picker" style={{ "--hue": String(hsva.hue * 360), "--solid": toHex(color, false) }}>
      <Plane
        class="shade"
        label={`${row.name} saturation and brightness`}
        valueText={toHex(color, false)}
        at={[hsva.saturation, hsva.brightness]}
        owner={row.key}
        onPoint={([saturation, brightness], gesture) => pick({ saturation, brightness }, gesture)}
        onArrow={([x, y], gesture, pace) => {
          const saturation = hsva.saturation + x * pace * ARROW_STEP;
          pick({ saturation, brightness: hsva.brightness + y * pace * ARROW_STEP }, gesture);
        }}
      />
      <div class="strips">
        {strip("hue")}
        {hasAlpha && strip("alpha")}
      </div>
      <input
        class="field hex"
        aria-label={`${row.name} hex`}
        data-typing={typedIn(first, "hex") !== null}
        spellcheck={false}
        value={typedIn(first, "hex") ?? toHex(color, hasAlpha)}
        onInput={(event) => setTyped(first, { field: "hex", text: event.currentTarget.value })}
        onBlur={commitHex}
        onKeyDown={({ key, currentTarget }) => {
          if (key === "Escape") discardTyped(first);
          // Leaving the field commits it, and frees the keys for the panel's own use.
          if (key === "Escape" || key === "Enter") currentTarget.blur();
        }}
      />
      {isNumber(first.reported.value) && <NotationChoice row={row} notation={notation} />}
    </div>
  );
}
