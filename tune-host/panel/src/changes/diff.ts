import { effect, signal } from "@preact/signals";
import { call, reasonOf } from "../api/client";
import type { Hunk } from "../api/types";
import { hasSource } from "../state/role";
import { connection, revision } from "../state/session";
import { ticked, writable } from "../state/ticks";
import { changed } from "../state/values";

/** A drag changes the diff every frame, and the program reads source files to make it. */
const PAUSE_MS = 150;

/** The lines of all edits, and of the ticked ones alone. */
export interface Diff {
  all: readonly Hunk[];
  ticked: readonly Hunk[];
}

export const diff = signal<Diff>({ all: [], ticked: [] });
export const diffError = signal<string | null>(null);

/** Keeps `diff` current until the returned function is called. */
export function watchDiff(): () => void {
  let busy = false;
  let wanted = false;
  const refresh = async (): Promise<void> => {
    wanted = true;
    if (busy) return;
    busy = true;
    while (wanted) {
      wanted = false;
      try {
        diff.value = await fetchDiff();
        diffError.value = null;
      } catch (error) {
        diffError.value = reasonOf(error);
      }
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    }
    busy = false;
  };
  return effect(() => {
    // A tick changes the diff too.
    void ticked.value;
    if (revision.value > 0 && connection.value === "live") void refresh();
  });
}

async function fetchDiff(): Promise<Diff> {
  const hunks = async (body?: object): Promise<Hunk[]> =>
    (await call<{ hunks: Hunk[] }>("diff", body)).hunks;
  const all = hasSource.peek() && changed.peek().size ? await hunks({ unticked: true }) : [];
  return { all, ticked: ticked.peek().length < writable.peek().length ? await hunks() : all };
}

export interface Piece {
  text: string;
  differs: boolean;
}

/** `line` without its indentation, in pieces that are the same in `other` or not. */
export function compareLines(line: string, other: string): Piece[] {
  const [words = [], others = []] = [line, other].map(
    (text) => text.trim().match(/-?\d[\d_.]*[eE][+-]\w+|-?\d[\w.]*|\w+|\s+|./gsu) ?? [],
  );
  const shortest = Math.min(words.length, others.length);
  let head = 0;
  while (head < shortest && words[head] === others[head]) head++;
  let tail = 0;
  while (head + tail < shortest && words.at(-1 - tail) === others.at(-1 - tail)) tail++;

  const pieces: Piece[] = [];
  words.forEach((text, at) => {
    const inside = at >= head && at < words.length - tail;
    const differs = inside && (words.length !== others.length || text !== others[at]);
    const last = pieces.at(-1);
    if (last?.differs === differs) last.text += text;
    else pieces.push({ text, differs });
  });
  return pieces;
}
