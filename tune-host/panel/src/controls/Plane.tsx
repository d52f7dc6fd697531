import "./Plane.css";
import type { CSSProperties, TargetedPointerEvent, VNode } from "preact";
import { paceOf } from "../numbers/movement";
import type { Pace } from "../numbers/scale";
import { beginGesture, type Gesture, keyGesture } from "../state/edits";
import { arrowOf, followDrag, percent, placeIn } from "../widgets/drag";

export type Point = readonly [x: number, y: number];

interface Props {
  label: string;
  valueText: string;
  class: string;
  style?: CSSProperties;
  /** The thumb's place, from (0, 0) at the bottom left to (1, 1). */
  at: Point;
  /** Whose key presses make one undo step. */
  owner: unknown;
  onPoint(point: Point, gesture: Gesture, pace: Pace): void;
  onArrow(direction: Point, gesture: Gesture, pace: Pace): void;
  onHold?(held: boolean): void;
}

/** A surface with a thumb to drag or to move by the arrow keys: a 2D pad, or part of a picker. */
export function Plane(props: Props): VNode {
  const { at, onPoint, onHold } = props;

  const onPointerDown = (down: TargetedPointerEvent<HTMLElement>): void => {
    if (down.button !== 0) return;
    const box = down.currentTarget.getBoundingClientRect();
    const gesture = beginGesture();
    const move = (event: PointerEvent): void =>
      onPoint(placeIn(box, event), gesture, paceOf(event));
    onHold?.(true);
    move(down);
    followDrag(down, { move, cancel: gesture.cancel, end: () => onHold?.(false) });
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    const arrow = arrowOf(event);
    if (!arrow) return;
    event.preventDefault();
    props.onArrow(arrow, keyGesture(props.owner), paceOf(event));
  };

  return (
    <div
      class={`plane ${props.class}`}
      style={props.style}
      role="slider"
      tabIndex={0}
      aria-label={props.label}
      aria-valuenow={Math.round(at[0] * 100)}
      aria-valuetext={props.valueText}
      onPointerDown={onPointerDown}
      onKeyDown={onKeyDown}
    >
      <i style={{ left: percent(at[0]), top: percent(1 - at[1]) }} />
    </div>
  );
}
