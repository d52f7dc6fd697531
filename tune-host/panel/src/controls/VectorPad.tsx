import "./VectorPad.css";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { fractionOf, numberAt, stepped } from "../numbers/movement";
import { Rational } from "../numbers/rational";
import { clamp, type Pace, type Span } from "../numbers/scale";
import type { Assignment } from "../state/edits";
import { toggle } from "../state/preferences";
import type { Row } from "../state/rows";
import { shown } from "../state/values";
import { Button } from "../widgets/Button";
import { percent } from "../widgets/drag";
import { type Axis, axisOf } from "./axis";
import { Plane } from "./Plane";
import { link, linked, proportionsOf } from "./vector";

/** A pad for the first two components of a vector. */
export function VectorPad({ row }: { row: Row }): VNode | null {
  const [heldSpans, setHeldSpans] = useState<[Span, Span] | null>(null);
  const axes = row.cells.map(axisOf);
  const [x, y] = axes;
  if (!x || !y) return null;
  const [across, up] = heldSpans ?? [padSpan(x, y), padSpan(y, x)];
  const zeroX = percent(fractionOf(x.scale, across, Rational.ZERO));
  const zeroY = percent(1 - fractionOf(y.scale, up, Rational.ZERO));
  const range = ({ low, high }: Span): string => `${low.toNumber()} to ${high.toNumber()}`;
  const isLinked = linked.value.includes(row.key);
  const [shareX, shareY] = proportionsOf(axes).map(({ share }) => share);

  const moveTo = (right: number, high: number, pace: Pace): Assignment[] => {
    const toX = numberAt(x.scale, across, right, pace);
    const toY = numberAt(y.scale, up, high, pace);
    if (!isLinked || !shareX || !shareY || (shareX.sign === 0 && shareY.sign === 0))
      return [...x.assign(toX), ...y.assign(toY)];
    // Linked fields stay on one line through zero. They go to its point that is nearest the pointer.
    const length = shareX.times(shareX).plus(shareY.times(shareY));
    const factor = toX.times(shareX).plus(toY.times(shareY)).over(length);
    const leadsUp = shareX.abs().below(shareY.abs());
    const [leader, span, share] = leadsUp ? [y, up, shareY] : [x, across, shareX];
    const fraction = fractionOf(leader.scale, span, share.times(factor));
    return link(leader, axes).assign(numberAt(leader.scale, span, fraction, pace));
  };

  return (
    <div class="vector-pad">
      <Plane
        class="pad"
        label={`${row.name} pad`}
        valueText={`${shown(x.cell)}, ${shown(y.cell)}`}
        style={{ "--zero-x": zeroX, "--zero-y": zeroY }}
        at={[fractionOf(x.scale, across, x.number), fractionOf(y.scale, up, y.number)]}
        owner={row.key}
        onHold={(held) => setHeldSpans(held ? [across, up] : null)}
        onPoint={([right, high], gesture, pace) => gesture.set(moveTo(right, high, pace))}
        onArrow={([right, high], gesture, pace) => {
          const alone = right ? x : y;
          const axis = isLinked ? link(alone, axes) : alone;
          void gesture.set(axis.assign(stepped(axis.scale, axis.number, right + high, pace)));
        }}
      />
      <div class="legend">
        <p>→ {range(across)}</p>
        <p>↑ {range(up)}</p>
        <Button
          icon="link"
          look="filled"
          title="Keep the proportions when one field changes"
          aria-pressed={isLinked}
          onClick={() => toggle(linked, row.key)}
        >
          Link fields
        </Button>
      </div>
    </div>
  );
}

/** Square and centred on zero, as far as the limits allow, so that a direction looks like itself. */
function padSpan(axis: Axis, other: Axis): Span {
  const { min, max } = axis.cell.reported.value;
  if (axis.scale.log || (min && max)) return axis.span;
  const reach = [axis, other]
    .flatMap(({ span }) => [span.low.abs(), span.high.abs()])
    .reduce((furthest, end) => furthest.atLeast(end));
  return { low: clamp(axis.scale, reach.negated()), high: clamp(axis.scale, reach) };
}
