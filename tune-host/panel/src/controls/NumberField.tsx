import "./NumberField.css";
import type { TargetedKeyboardEvent, TargetedPointerEvent, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { reasonOf } from "../api/client";
import { display, readTyped } from "../numbers/format";
import { beginScrub, paceOf, stepped } from "../numbers/movement";
import { beginGesture, keyGesture } from "../state/edits";
import { deliver, discardTyped, setTyped, typedIn } from "../state/typing";
import { shown } from "../state/values";
import { followDrag } from "../widgets/drag";
import { type Axis, ariaNumber, dragged, focusedNumber } from "./axis";

/** Beyond this a narrow row has no room for a slider. */
const LONG_DIGITS = 15;
const STEPS: Record<string, number> = { ArrowUp: 1, ArrowDown: -1, PageUp: 10, PageDown: -10 };

interface Props {
  axis: Axis;
  label: string;
  /** Shows the source's own value as the source spells it. */
  asSpelled?: true;
}

/** A number to scrub, step or type. */
export function NumberField({ axis, label, asSpelled }: Props): VNode {
  const { cell, scale } = axis;
  const value = cell.reported.value;
  const input = useRef<HTMLInputElement>(null);
  const typed = typedIn(cell);
  /** After a click the pointer moves the caret, and no longer scrubs. */
  const [clicked, setClicked] = useState(false);
  // While it moves, a fixed count of decimals keeps the digits from jumping about.
  const decimals = !scale.log ? -scale.step.magnitude() : 1;
  const isDragged = dragged.value === cell;
  const isLiteral = asSpelled && shown(cell) === value.source && !value.note && !isDragged;
  const atRest = isLiteral ? value.literal : display(shown(cell), value, isDragged ? decimals : 1);
  const text = typed ?? atRest;
  const characters = Math.max(text.length, display(value.source, value, decimals).length);

  // New text loses the selection, and the next key would then add to the number.
  useLayoutEffect(() => {
    // Selecting lays the page out, so a drag leaves it to the end.
    if (typed === null && !isDragged && input.current?.matches(":focus")) input.current.select();
  }, [text, typed, isDragged]);

  const stopTyping = (): void => {
    if (typedIn(cell) !== null) setTyped(cell, null);
    setClicked(false);
  };

  /** Sends the typed number, moved by `steps`. False if the text is no number. */
  const commit = (steps = 0, event?: KeyboardEvent): boolean => {
    try {
      const entered = typedIn(cell) === atRest ? null : typedIn(cell);
      const number = entered?.trim() ? readTyped(entered, shown(cell), value) : undefined;
      if (event && steps) {
        const next = stepped(scale, number ?? axis.number, steps, paceOf(event));
        void keyGesture(cell).set(axis.assign(next));
      } else if (number) {
        deliver(cell, beginGesture().set(axis.assign(number)));
      }
      stopTyping();
      return true;
    } catch (error) {
      cell.error.value = reasonOf(error);
      return false;
    }
  };

  const onKeyDown = (event: TargetedKeyboardEvent<HTMLInputElement>): void => {
    const steps = STEPS[event.key];
    if (event.isComposing) return;
    if (event.key === "Escape") {
      discardTyped(cell);
      setClicked(false);
    } else if (steps || event.key === "Enter") {
      event.preventDefault();
      commit(steps, event);
    }
  };

  const onPointerDown = (down: TargetedPointerEvent<HTMLInputElement>): void => {
    if (down.button !== 0 || clicked || typed !== null) return;
    const field = down.currentTarget;
    const gesture = beginGesture();
    const scrub = beginScrub(scale, axis.span, axis.number);
    down.preventDefault();
    // Focus would bring up a touch screen's keyboard.
    if (down.pointerType !== "touch") field.focus();
    followDrag(down, {
      move(event, pixels) {
        dragged.value = cell;
        void gesture.set(axis.assign(scrub(pixels, paceOf(event))));
      },
      tap() {
        setClicked(true);
        field.focus();
        field.select();
      },
      cancel: gesture.cancel,
      end: () => (dragged.value = null),
    });
  };

  return (
    <input
      ref={input}
      class="field number"
      style={{ "--characters": String(characters), "--length": String(text.length) }}
      type="text"
      role="spinbutton"
      aria-label={label}
      aria-valuetext={display(shown(cell), value)}
      aria-valuenow={ariaNumber(axis.number)}
      aria-valuemin={ariaNumber(scale.min)}
      aria-valuemax={ariaNumber(scale.max)}
      aria-invalid={typed !== null && cell.error.value !== null}
      data-typing={typed !== null}
      data-caret={typed !== null || clicked}
      data-hex={value.literal.includes("0x")}
      data-long={value.source.length > LONG_DIGITS}
      data-state={value.state}
      autocomplete="off"
      autocapitalize="off"
      spellcheck={false}
      value={text}
      onInput={(event) => {
        cell.error.value = null;
        setTyped(cell, { field: "value", text: event.currentTarget.value });
      }}
      onFocus={(event) => {
        focusedNumber.value = cell;
        if (typed === null) event.currentTarget.select();
      }}
      onBlur={() => {
        // A half-typed number stays when another window gets the focus, or a save removes the field.
        const field = input.current;
        const hasUserLeft = field && field.ownerDocument.activeElement !== field;
        if (hasUserLeft && !commit()) stopTyping();
      }}
      onKeyDown={onKeyDown}
      onPointerDown={onPointerDown}
    />
  );
}
