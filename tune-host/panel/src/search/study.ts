// The latest search of `cargo tune optimize`, as far as the host has handed it over.

import { computed, effect, signal } from "@preact/signals";
import { call } from "../api/client";
import { remembered } from "../state/preferences";
import { connection, status } from "../state/session";

export type Varied = { id: string; name: string; start: string } & (
  | { min: number; max: number; log: boolean }
  | { choices: string[] }
);

export interface Setup {
  format: number;
  program: string;
  maximize: boolean;
  noisy: boolean;
  baseline: number;
  values: Varied[];
}

export interface Trial {
  values: string[];
  score: number | null;
  failure?: string;
  check?: true;
}

export interface Verdict {
  confirmed: boolean;
  values: string[];
  summary: string;
}

export interface Study {
  setup: Setup;
  /** Those that explored. The checks only repeat a few points. */
  trials: readonly Trial[];
  /** Whether the latest trial was a check. */
  isChecking: boolean;
  /** `null` again once the search goes on. */
  verdict: Verdict | null;
  isRunning: boolean;
}

interface Part {
  search: string;
  lines: string;
  next: number;
  running: boolean;
}

const FORMAT = 1;
const POLL_MS = 400;

const latest = computed(() => status.value.search);
const closed = remembered<string>("closedSearch", "");
export const study = signal<Study | null>(null);

export function closeStudy(): void {
  closed.value = latest.value ?? "";
}

/** Keeps `study` up to date until the function that it gives is called. */
export function followStudy(): () => void {
  return effect(() => {
    const search = latest.value;
    if (!search || search === closed.value) {
      study.value = null;
      return undefined;
    }
    if (connection.value !== "live") return undefined;
    const stop = new AbortController();
    // A host that has gone is asked again when it is back.
    poll(search, stop.signal).catch(() => undefined);
    return () => stop.abort();
  });
}

async function poll(search: string, stop: AbortSignal): Promise<void> {
  let known: Study | null = null;
  let from = 0;
  for (;;) {
    const part = await call<Part>("search", { from }, stop);
    if (stop.aborted || part.search !== search) return;
    known = withPart(known, part);
    study.value = known;
    if (part.running) await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    else if (part.next === from) return;
    from = part.next;
  }
}

function withPart(known: Study | null, { lines, running }: Part): Study | null {
  if (known?.isRunning === running && lines === "") return known;
  let { setup, isChecking = false, verdict = null } = known ?? {};
  const trials = [...(known?.trials ?? [])];
  for (const line of lines.split("\n").map(parse)) {
    if (line.study?.format === FORMAT) setup = line.study;
    if (line.trial && line.trial.values?.length === setup?.values.length) {
      isChecking = line.trial.check === true;
      verdict = null;
      if (!isChecking) trials.push(line.trial);
    }
    verdict = line.verdict ?? verdict;
  }
  return setup ? { setup, trials, isChecking, verdict, isRunning: running } : null;
}

/** A kill can cut a line short. */
function parse(line: string): { study?: Setup; trial?: Trial; verdict?: Verdict } {
  try {
    return JSON.parse(line) ?? {};
  } catch {
    return {};
  }
}
