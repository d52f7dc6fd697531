import { signal } from "@preact/signals";
import type { PlotUpdate, Sample } from "../api/types";

export const WINDOW_SECONDS = 10;
const MOST_SAMPLES = 20_000;

export interface Plots {
  readonly now: number;
  readonly series: ReadonlyMap<string, readonly Sample[]>;
  readonly marks: readonly number[];
}

/** The last `WINDOW_SECONDS` of every `plot!`. */
export const plots = signal<Plots>({ now: 0, series: new Map(), marks: [] });
/** The plots with no sample since a program ended. The next build may not have them. */
let leftOver = new Set<string>();

/** Leaves the graphs on show. Those that get no more samples go once they have scrolled out. */
export function endPlots(): void {
  leftOver = new Set(plots.value.series.keys());
}

/** Moves everything to before the start of a new host's clock. */
function beforeZero({ now, series, marks }: Plots): Plots {
  const moved = new Map<string, Sample[]>();
  for (const [name, samples] of series) {
    moved.set(
      name,
      samples.map(([time, y]) => [time - now, y]),
    );
  }
  return { now: 0, series: moved, marks: marks.map((time) => time - now) };
}

/** All that is on show, for a tab that opens. */
export function plotsSoFar(): PlotUpdate {
  const { now, series, marks } = plots.value;
  const named = Array.from(series, ([name, samples]) => [name, [...samples]]);
  return { now, series: Object.fromEntries(named), nonFinite: [], marks: [...marks] };
}

export function addSamples({ now, series, nonFinite, marks }: PlotUpdate): void {
  const old = now < plots.value.now ? beforeZero(plots.value) : plots.value;
  const start = now - WINDOW_SECONDS;
  const news = new Map(Object.entries(series));
  for (const [name, time, height] of nonFinite) news.get(name)?.push([time, Number(height)]);
  if (nonFinite.length > 0) for (const samples of news.values()) samples.sort(([a], [b]) => a - b);
  const merged = new Map<string, Sample[]>();
  for (const name of new Set([...old.series.keys(), ...news.keys()])) {
    const known = old.series.get(name) ?? [];
    // A stream that another tab takes over repeats samples.
    const latest = known.at(-1)?.[0] ?? -Infinity;
    if (news.has(name)) leftOver.delete(name);
    if (leftOver.has(name) && latest < start) continue;
    const fresh = news.get(name)?.filter(([time]) => time > latest);
    const all = known.concat(fresh ?? []);
    // One sample before the window carries the line to its left edge.
    const first = all.findLastIndex(([time]) => time < start);
    merged.set(name, all.slice(Math.max(0, first, all.length - MOST_SAMPLES)));
  }
  const recent = [...new Set([...old.marks, ...marks])].filter((time) => time >= start);
  plots.value = { now, series: merged, marks: recent };
}
