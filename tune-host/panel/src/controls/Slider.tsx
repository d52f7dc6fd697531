import "./Slider.css";
import type { TargetedPointerEvent, VNode } from "preact";
import { useState } from "preact/hooks";
import { fractionOf, numberAt, paceOf, stepped } from "../numbers/movement";
import { Rational } from "../numbers/rational";
import type { Span } from "../numbers/scale";
import { beginGesture, keyGesture } from "../state/edits";
import { arrowOf, followDrag, percent, placeIn } from "../widgets/drag";
import { type Axis, ariaNumber, dragged } from "./axis";

/** A press this close to the thumb picks it up where it is. */
const GRIP_PIXELS = 7;

export function Slider({ axis, label }: { axis: Axis; label: string }): VNode {
  const { cell, scale, number } = axis;
  // The span waits to stretch until the drag ends, or the thumb would slip from under the pointer.
  const [heldSpan, setHeldSpan] = useState<Span | null>(null);
  const span = heldSpan ?? axis.span;
  const { state, source } = cell.reported.value;
  const at = fractionOf(scale, span, number);
  const zero = fractionOf(scale, span, Rational.ZERO);

  const onPointerDown = (down: TargetedPointerEvent<HTMLElement>): void => {
    if (down.button !== 0) return;
    const box = down.currentTarget.getBoundingClientRect();
    const gesture = beginGesture();
    const [pressed] = placeIn(box, down);
    const gripped = Math.abs(pressed - at) * box.width <= GRIP_PIXELS;
    let fraction = gripped || down.altKey ? at : pressed;
    const move = (event: PointerEvent, pixels = 0): void => {
      const pace = paceOf(event);
      fraction += (pixels / box.width) * Math.min(1, pace);
      void gesture.set(axis.assign(numberAt(scale, span, fraction, pace)));
    };
    const jump = (event: PointerEvent): void => {
      if (fraction !== at) move(event);
    };
    const end = (): void => {
      setHeldSpan(null);
      dragged.value = null;
    };
    setHeldSpan(span);
    dragged.value = cell;
    // A finger may only be starting to scroll.
    if (down.pointerType !== "touch") jump(down);
    followDrag(down, { move, tap: jump, cancel: gesture.cancel, end });
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    const arrow = arrowOf(event);
    const end = event.key === "Home" ? span.low : event.key === "End" ? span.high : undefined;
    const next = arrow ? stepped(scale, number, arrow[0] + arrow[1], paceOf(event)) : end;
    if (!next) return;
    event.preventDefault();
    void keyGesture(cell).set(axis.assign(next));
  };

  return (
    <div
      class="slider"
      role="slider"
      // The field beside it is the row's tab stop, and takes the same keys.
      tabIndex={-1}
      aria-label={label}
      aria-valuenow={ariaNumber(number)}
      aria-valuemin={ariaNumber(span.low)}
      aria-valuemax={ariaNumber(span.high)}
      data-state={state}
      onPointerDown={onPointerDown}
      onKeyDown={onKeyDown}
    >
      <i
        class="fill"
        style={{ left: percent(Math.min(zero, at)), width: percent(Math.abs(at - zero)) }}
      />
      {state === "edited" && (
        <i class="origin" style={{ left: percent(fractionOf(scale, span, Rational.of(source))) }} />
      )}
      <i class="thumb" style={{ left: percent(at) }} />
    </div>
  );
}
