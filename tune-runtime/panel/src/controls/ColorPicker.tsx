import "./ColorPicker.css";
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { fromHex, type Hsva, type Rgba, toHex, toHsva, toRgba } from "../colors/hsv";
import type { Notation } from "../colors/notation";
import { type Assignment, beginGesture, type Gesture } from "../state/edits";
import type { Row } from "../state/rows";
import { shown } from "../state/values";
import { Plane } from "./Plane";

const ARROW_STEP = 0.01;

export function ColorPicker({ row, notation }: { row: Row; notation: Notation }): VNode {
  const plains = row.cells.map(shown);
  const color = notation.read(plains);
  const hasAlpha = notation.order.includes("a");
  const [typed, setTyped] = useState<string | null>(null);

  // Grey has no hue and black no saturation, so the thumbs stay where they were put.
  const picked = useRef<Hsva | null>(null);
  const spelled = notation.write(color);
  const stillPicked =
    picked.current && `${notation.write(toRgba(picked.current))}` === `${spelled}`;
  const hsva = (stillPicked && picked.current) || toHsva(color);
  const [, redraw] = useState<Hsva>();

  const write = (next: Rgba, gesture: Gesture): void => {
    // A component that the change does not reach keeps its own digits.
    const assignments = notation.write(next).flatMap((plain, at): Assignment[] => {
      const cell = row.cells[at];
      return cell ? [[cell, plain === spelled[at] ? (plains[at] ?? plain) : plain]] : [];
    });
    void gesture.set(assignments);
  };

  const pick = (change: Partial<Hsva>, gesture: Gesture): void => {
    const inside = Object.entries(change).map(([name, to]) => [name, Math.min(1, Math.max(0, to))]);
    const next: Hsva = { ...hsva, ...Object.fromEntries(inside) };
    picked.current = next;
    redraw(next);
    write(toRgba(next), gesture);
  };

  const commitHex = (): void => {
    if (typed === null) return;
    const next = fromHex(typed, color[3]);
    if (next) write(next, beginGesture());
    else row.cells[0].error.value = "Write a colour as #rrggbb or #rrggbbaa.";
    setTyped(null);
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
        spellcheck={false}
        value={typed ?? toHex(color, hasAlpha)}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onBlur={commitHex}
        onKeyDown={({ key }) => {
          if (key === "Enter") commitHex();
          if (key === "Escape") setTyped(null);
        }}
      />
    </div>
  );
}
