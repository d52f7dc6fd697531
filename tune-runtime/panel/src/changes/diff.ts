import { effect, signal } from "@preact/signals";
import { call, reasonOf } from "../api/client";
import type { Hunk } from "../api/types";
import { connection, revision } from "../state/session";
import { changed } from "../state/values";

/** A drag changes the diff every frame, and the program reads source files to make it. */
const PAUSE_MS = 150;

export const hunks = signal<readonly Hunk[]>([]);
export const diffError = signal<string | null>(null);

/** Keeps `hunks` current until the returned function is called. */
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
        hunks.value = changed.peek().size ? (await call<{ hunks: Hunk[] }>("diff")).hunks : [];
        diffError.value = null;
      } catch (error) {
        diffError.value = reasonOf(error);
      }
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    }
    busy = false;
  };
  return effect(() => {
    if (revision.value > 0 && connection.value === "live") void refresh();
  });
}

export interface Piece {
  text: string;
  differs: boolean;
}

/** `line` without its indentation, in pieces that are the same in `other` or not. */
export function compareLines(line: string, other: string): Piece[] {
  const [words = [], others = []] = [line, other].map(
    (text) => text.trim().match(/-?\d[\w.]*|\w+|\s+|./gsu) ?? [],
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
