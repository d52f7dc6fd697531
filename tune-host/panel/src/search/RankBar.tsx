import "./RankBar.css";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { usedRow } from "../state/places";
import { Button } from "../widgets/Button";
import { closeRanks, followRanks, ranks } from "./ranks";

/** The key to the shades in the code, and the figures of the value in use. */
export function RankBar(): VNode | null {
  useLayoutEffect(followRanks, []);
  if (ranks.value.size === 0) return null;
  const used = usedRow.value?.cells.flatMap((cell) => ranks.value.get(cell.id)?.description ?? []);
  return (
    <div class="bar rank-bar">
      <span class="muted">Effect on the score</span>
      <span data-rank="4">most</span>
      <span data-rank="1">least</span>
      <span data-rank="fails">fails</span>
      <span class="spacer clipped">{used?.join("; ")}</span>
      <Button icon="close" label="Stop shading by rank" onClick={closeRanks} />
    </div>
  );
}
