import type { VNode } from "preact";
import { flashing } from "../state/glow";
import { changed, singledOut } from "../state/values";
import { showsCapture } from "../state/view";

/** Marks closer than this share of the height are one. */
const STEPS = 200;

interface Props {
  /** The index of each site's line. */
  lineOf: ReadonlyMap<string, number>;
  tops: Float64Array;
  /** The height that the ruler stands for. */
  height: number;
}

/** Shows along the scroll bar the edits, what a capture found, and what the program has just begun to read. */
export function Ruler({ lineOf, tops, height }: Props): VNode {
  const marks = (cells: Iterable<{ id: string }>, className: string): VNode[] => {
    const steps = new Set<number>();
    for (const { id } of cells) {
      const at = lineOf.get(id);
      if (at !== undefined) steps.add(Math.round((STEPS * (tops[at] ?? 0)) / height));
    }
    return [...steps].map((step) => (
      <i key={step} class={className} style={{ top: `${(100 * step) / STEPS}%` }} />
    ));
  };
  return (
    <div class="ruler">
      {marks(showsCapture.value ? singledOut.value : [], "captured")}
      {marks(changed.value, "edited")}
      {marks(flashing.value, "flash")}
    </div>
  );
}
