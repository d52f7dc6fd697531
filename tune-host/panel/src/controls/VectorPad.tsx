import "./VectorPad.css";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { fractionOf, numberAt, stepped } from "../numbers/movement";
import { Rational } from "../numbers/rational";
import { clamp, type Span } from "../numbers/scale";
import { toggle } from "../state/preferences";
import type { Row } from "../state/rows";
import { shown } from "../state/values";
import { Button } from "../widgets/Button";
import { percent } from "../widgets/drag";
import { type Axis, axisOf } from "./axis";
import { Plane } from "./Plane";
import { linked } from "./vector";

/** A pad for the first two components of a vector. */
export function VectorPad({ row }: { row: Row }): VNode | null {
  const [heldSpans, setHeldSpans] = useState<[Span, Span] | null>(null);
  const [x, y] = row.cells.map(axisOf);
  if (!x || !y) return null;
  const [across, up] = heldSpans ?? [padSpan(x, y), padSpan(y, x)];
  const zeroX = percent(fractionOf(x.scale, across, Rational.ZERO));
  const zeroY = percent(1 - fractionOf(y.scale, up, Rational.ZERO));
  const range = ({ low, high }: Span): string => `${low.toNumber()} to ${high.toNumber()}`;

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
        onPoint={([right, high], gesture, pace) =>
          gesture.set([
            ...x.assign(numberAt(x.scale, across, right, pace)),
            ...y.assign(numberAt(y.scale, up, high, pace)),
          ])
        }
        onArrow={([right, high], gesture, pace) => {
          const axis = right ? x : y;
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
          aria-pressed={linked.value.includes(row.key)}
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
