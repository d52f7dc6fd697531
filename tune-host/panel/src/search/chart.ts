// Where each trial stands in a chart, and the drawing of it.

import { freshPen } from "../plots/draw";
import type { Study, Trial, Varied } from "./study";

/** What the charts of one study have in common. */
export interface Scores {
  /** The ends of the axis. A few very bad trials must not squeeze all the others together. */
  low: number;
  high: number;
  /** The trials that were the best so far, by their indices. */
  records: number[];
}

/** Gives a trial's place across a chart, from 0 to 1. */
export type Across = (trial: Pick<Trial, "values">, index: number) => number;

export interface Chart {
  study: Study;
  scores: Scores;
  across: Across;
  /** Whether it runs through the trials in turn, and not through a value's range. */
  isInTurn: boolean;
}

const INSET = 6;
/** The share of the worst scores that are drawn at the edge. */
const CLIPPED = 0.05;

export function scoresOf({ setup, trials }: Study): Scores {
  const sign = setup.maximize ? 1 : -1;
  const records: number[] = [];
  const merits: number[] = [];
  let best = -Infinity;
  trials.forEach(({ score }, index) => {
    if (score === null) return;
    merits.push(sign * score);
    if (sign * score > best) records.push(index);
    best = Math.max(best, sign * score);
  });
  const worst = Float64Array.from(merits).sort()[Math.floor(merits.length * CLIPPED)] ?? Infinity;
  const baseline = sign * setup.baseline;
  const ends = [sign * Math.min(worst, baseline), sign * Math.max(best, baseline)];
  return { low: Math.min(...ends), high: Math.max(...ends), records };
}

export function acrossRange(varied: Varied, column: number): Across {
  return ({ values }) => {
    const value = values[column] ?? "";
    if ("choices" in varied) return (varied.choices.indexOf(value) + 0.5) / varied.choices.length;
    const scale = varied.log ? Math.log : Number;
    return (scale(+value) - scale(varied.min)) / (scale(varied.max) - scale(varied.min));
  };
}

/** In CSS pixels. A trial with no score lies on the worst edge. */
function placer(canvas: HTMLCanvasElement, { study, scores }: Chart) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const { low, high } = scores;
  const within = (share: number, size: number): number =>
    INSET + Math.min(1, Math.max(0, share)) * (size - 2 * INSET);
  const edge = study.setup.maximize ? height - 2 : 2;
  return {
    xOf: (share: number): number => within(share, width),
    yOf: (score: number | null): number =>
      score === null ? edge : within(high > low ? (high - score) / (high - low) : 0.5, height),
  };
}

/** The index of the trial that is nearest to a point of the canvas. */
export function trialAt(canvas: HTMLCanvasElement, chart: Chart, x: number, y: number): number {
  const { xOf, yOf } = placer(canvas, chart);
  let [nearest, least] = [-1, Infinity];
  chart.study.trials.forEach((trial, index) => {
    const distance = Math.hypot(xOf(chart.across(trial, index)) - x, yOf(trial.score) - y);
    if (distance < least) [nearest, least] = [index, distance];
  });
  return nearest;
}

/** Takes its colours from the canvas's own style, to follow the theme. */
export function drawChart(canvas: HTMLCanvasElement, chart: Chart, pointed: number | null): void {
  const { study, scores, across } = chart;
  const pen = freshPen(canvas);
  if (!pen) return;
  const style = getComputedStyle(canvas);
  const { xOf, yOf } = placer(canvas, chart);
  const placeOf = (index: number): [number, number] => {
    const trial = study.trials[index];
    return trial ? [xOf(across(trial, index)), yOf(trial.score)] : [NaN, NaN];
  };

  pen.strokeStyle = style.outlineColor;
  pen.setLineDash([3, 3]);
  pen.moveTo(0, yOf(study.setup.baseline));
  pen.lineTo(canvas.clientWidth, yOf(study.setup.baseline));
  if (!chart.isInTurn) {
    const start = xOf(across({ values: study.setup.values.map((value) => value.start) }, 0));
    pen.moveTo(start, 0);
    pen.lineTo(start, canvas.clientHeight);
  }
  pen.stroke();
  pen.setLineDash([]);

  const size = study.trials.length > 1000 ? 2 : 3;
  study.trials.forEach(({ score }, index) => {
    const [x, y] = placeOf(index);
    pen.fillStyle = score === null ? style.textDecorationColor : style.color;
    // The later ones are stronger, which shows where the search is heading.
    pen.globalAlpha = 0.25 + (0.55 * index) / study.trials.length;
    pen.fillRect(x - size / 2, y - size / 2, size, size);
  });

  pen.globalAlpha = 1;
  pen.lineWidth = 1.5;
  pen.strokeStyle = style.caretColor;
  pen.beginPath();
  scores.records.forEach((index, turn) => {
    if (!chart.isInTurn) return;
    const [x, y] = placeOf(index);
    pen.lineTo(x, y);
    pen.lineTo(placeOf(scores.records[turn + 1] ?? study.trials.length - 1)[0], y);
  });
  pen.stroke();
  const ring = (index: number | null | undefined): void => {
    pen.beginPath();
    pen.arc(...placeOf(index ?? -1), 4, 0, 2 * Math.PI);
    pen.stroke();
  };
  ring(scores.records.at(-1));
  pen.strokeStyle = style.columnRuleColor;
  ring(pointed);
}
