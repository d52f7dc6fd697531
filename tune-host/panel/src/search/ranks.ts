// What the last `cargo tune rank` found out about each value.

import { computed, effect, signal } from "@preact/signals";
import { call } from "../api/client";
import { remembered } from "../state/preferences";
import { connection, status } from "../state/session";

interface Stored {
  outcome: "matters" | "unclear" | "fails" | "nothing";
  strength: number;
  nudges: { value: string; change: number | null; margin: number; failure?: string }[];
}

export interface Rank {
  /** For a value that matters, from 1 to 4. Otherwise its outcome. */
  shade: string;
  description: string;
}

const FORMAT = 1;
const SHADES = 4;

const latest = computed(() => status.value.ranks);
const closed = remembered<string>("closedRanks", "");
/** By the values' ids. */
export const ranks = signal<ReadonlyMap<string, Rank>>(new Map());

export function closeRanks(): void {
  closed.value = latest.value ?? "";
}

/** Keeps `ranks` up to date until the function that it gives is called. */
export function followRanks(): () => void {
  return effect(() => {
    if (!latest.value || latest.value === closed.value) {
      ranks.value = new Map();
      return undefined;
    }
    if (connection.value !== "live") return undefined;
    const stop = new AbortController();
    call<{ format: number; values: Record<string, Stored> }>("ranks", undefined, stop.signal)
      .then(({ format, values }) => {
        if (!stop.signal.aborted) ranks.value = ranksOf(format === FORMAT ? values : {});
      })
      // The code is as useful without its shades.
      .catch(() => undefined);
    return () => stop.abort();
  });
}

function ranksOf(values: Record<string, Stored>): Map<string, Rank> {
  const all = Object.entries(values);
  const strengths = all.filter(([, it]) => it.outcome === "matters").map(([, it]) => it.strength);
  strengths.sort((left, right) => right - left);
  const rankOf = (stored: Stored): Rank => {
    const nudges = stored.nudges.map(describe).join(", ");
    if (stored.outcome === "nothing") return { shade: "nothing", description: "Does nothing" };
    if (stored.outcome !== "matters") return { shade: stored.outcome, description: nudges };
    // Effects differ by orders of magnitude, so the shade goes by place and not by size.
    const place = strengths.indexOf(stored.strength);
    const shade = SHADES - Math.floor((SHADES * place) / strengths.length);
    return { shade: String(shade), description: `No. ${place + 1}: ${nudges}` };
  };
  return new Map(all.map(([id, stored]) => [id, rankOf(stored)]));
}

function describe({ value, change, margin, failure }: Stored["nudges"][number]): string {
  if (change === null) return `${value} ${failure}`;
  const spread = margin > 0 ? ` ± ${+margin.toPrecision(2)}` : "";
  return `${value} gives ${change > 0 ? "+" : ""}${+change.toPrecision(3)}${spread}`;
}
