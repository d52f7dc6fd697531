import type { Sample } from "../api/types";
import { WINDOW_SECONDS } from "../state/plots";

export interface Graph {
  samples: readonly Sample[];
  marks: readonly number[];
  now: number;
  low: number;
  high: number;
}

const INSET = 3;

/** Draws in the canvas's own `color`, and the marks in its `caret-color`, to follow the theme. */
export function drawGraph(canvas: HTMLCanvasElement, graph: Graph): void {
  const { samples, marks, now, low, high } = graph;
  const { clientWidth: width, clientHeight: height } = canvas;
  const { color, caretColor } = getComputedStyle(canvas);
  const pen = freshPen(canvas);
  if (!pen) return;
  const xOf = (time: number): number => width * (1 - (now - time) / WINDOW_SECONDS);
  const yOf = (y: number): number =>
    high > low ? INSET + ((high - y) / (high - low)) * (height - 2 * INSET) : height / 2;

  // A drag leaves a mark each frame. Together they make a faint band with a tick for each.
  pen.fillStyle = caretColor;
  for (const x of new Set(marks.map((time) => Math.round(xOf(time))))) {
    pen.globalAlpha = 0.35;
    pen.fillRect(x, 0, 1, height);
    pen.globalAlpha = 1;
    pen.fillRect(x - 1, height - 3, 3, 3);
  }

  pen.strokeStyle = pen.fillStyle = color;
  pen.lineWidth = 1.25;
  pen.lineJoin = "round";
  for (const run of finiteRuns(samples)) {
    const [first, last] = [run[0], run.at(-1)];
    if (!first || !last) continue;
    pen.beginPath();
    for (const [time, y] of run) pen.lineTo(xOf(time), yOf(y));
    pen.globalAlpha = 1;
    pen.stroke();
    pen.lineTo(xOf(last[0]), height);
    pen.lineTo(xOf(first[0]), height);
    pen.globalAlpha = 0.1;
    pen.fill();
  }
}

/** Empties a canvas and fits it to the screen's pixels. The pen counts in CSS pixels. */
export function freshPen(canvas: HTMLCanvasElement): CanvasRenderingContext2D | null {
  const ratio = (canvas.ownerDocument.defaultView ?? window).devicePixelRatio;
  const width = Math.round(canvas.clientWidth * ratio);
  const height = Math.round(canvas.clientHeight * ratio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d");
  pen?.reset();
  pen?.scale(ratio, ratio);
  return pen;
}

/** An infinity or a NaN leaves a gap in the line. */
function finiteRuns(samples: readonly Sample[]): Sample[][] {
  const runs: Sample[][] = [[]];
  for (const sample of samples) {
    if (Number.isFinite(sample[1])) runs.at(-1)?.push(sample);
    else if (runs.at(-1)?.length) runs.push([]);
  }
  return runs;
}
