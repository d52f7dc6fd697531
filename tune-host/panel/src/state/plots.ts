import { signal } from "@preact/signals";
import type { PlotUpdate, Sample } from "../api/types";

export const WINDOW_SECONDS = 10;
const MOST_SAMPLES = 20_000;

export interface Plots {
  readonly now: number;
  readonly series: ReadonlyMap<string, readonly Sample[]>;
  readonly marks: readonly number[];
}

const EMPTY: Plots = { now: 0, series: new Map(), marks: [] };

/** The last `WINDOW_SECONDS` of every `plot!`. */
export const plots = signal(EMPTY);
let ended = false;

/** Leaves the graphs on show. The next samples are of another run, with another clock. */
export function endPlots(): void {
  ended = true;
}

export function addSamples({ now, series, marks }: PlotUpdate): void {
  const old = ended || now < plots.value.now ? EMPTY : plots.value;
  ended = false;
  const start = now - WINDOW_SECONDS;
  const news = new Map(Object.entries(series));
  const merged = new Map<string, Sample[]>();
  for (const name of new Set([...old.series.keys(), ...news.keys()])) {
    const known = old.series.get(name) ?? [];
    // A stream that another tab takes over repeats samples.
    const latest = known.at(-1)?.[0] ?? -1;
    const fresh = news.get(name)?.filter(([time, y]) => time > latest && Number.isFinite(y));
    const all = known.concat(fresh ?? []);
    // One sample before the window carries the line to its left edge.
    const first = all.findLastIndex(([time]) => time < start);
    merged.set(name, all.slice(Math.max(0, first, all.length - MOST_SAMPLES)));
  }
  const recent = [...new Set([...old.marks, ...marks])].filter((time) => time >= start);
  plots.value = { now, series: merged, marks: recent };
}
