import "./PlotPane.css";
import { computed } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Sample } from "../api/types";
import { counted } from "../state/notice";
import { type Plots, plots, WINDOW_SECONDS } from "../state/plots";
import { plotsOpen } from "../state/preferences";
import { Button } from "../widgets/Button";
import { Icon } from "../widgets/Icon";
import { useSize } from "../widgets/size";
import { drawGraph } from "./draw";
import { labelOf } from "./label";

const plotCount = computed(() => plots.value.series.size);

export function PlotPane(): VNode | null {
  const [paused, setPaused] = useState<Plots | null>(null);
  const open = plotsOpen.value;
  if (plotCount.value === 0) return null;
  return (
    <section class="plots" aria-label="Plots">
      <h2 class="pane-title">
        <button type="button" aria-expanded={open} onClick={() => (plotsOpen.value = !open)}>
          <Icon name="chevron" />
          Plots
        </button>
        {open && (
          <Button
            icon="pause"
            label="Pause the plots"
            aria-pressed={paused !== null}
            onClick={() => setPaused(paused ? null : plots.peek())}
          />
        )}
      </h2>
      {open && <Graphs paused={paused} />}
    </section>
  );
}

function Graphs({ paused }: { paused: Plots | null }): VNode {
  const shown = paused ?? plots.value;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div class="graphs" tabIndex={0}>
      {[...shown.series].map(([name, samples]) => (
        <Graph key={name} name={name} samples={samples} plots={shown} />
      ))}
    </div>
  );
}

function Graph(props: { name: string; samples: readonly Sample[]; plots: Plots }): VNode {
  const { name, samples } = props;
  const { marks, now } = props.plots;
  const canvas = useRef<HTMLCanvasElement>(null);
  useSize(canvas);
  // The first sample may lie before the window, to carry the line to its edge.
  const inView = samples.filter(([time]) => time >= now - WINDOW_SECONDS);
  const latest = samples.at(-1)?.[1] ?? 0;
  const heights = inView.map(([, y]) => y).filter(Number.isFinite);
  const low = heights.reduce((least, y) => Math.min(least, y), Infinity);
  const high = heights.reduce((most, y) => Math.max(most, y), -Infinity);
  useLayoutEffect(() => {
    if (canvas.current) drawGraph(canvas.current, { samples, marks, now, low, high });
  });
  const brief = (height: number): string => labelOf(height, low, high);
  const none = inView.length > 0 ? "no finite samples" : "no samples";
  const range = heights.length > 0 ? `${brief(low)} to ${brief(high)}` : none;
  return (
    <figure class="graph">
      <figcaption>
        <span class="clipped">{name}</span>
        <span class="spacer clipped muted range">{range}</span>
        {inView.length > 0 && <code>{brief(latest)}</code>}
      </figcaption>
      <canvas
        ref={canvas}
        role="img"
        aria-label={`${name}: ${range}, ${counted(marks.length, "edit")}`}
      />
    </figure>
  );
}
