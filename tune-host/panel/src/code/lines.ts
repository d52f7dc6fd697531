// Cuts a listing into lines, and a line into what is drawn. No DOM.

import type { Listing, Stretch } from "../api/types";
import { firstWhere } from "../numbers/search";

/** A longer line is cut into several, so that a minified file is windowed too. */
const LONGEST_LINE = 600;
/** So is a line with more values than this, such as the tiles of a map. */
const MOST_SITES = 64;
const TAB_COLUMNS = 4;

export interface Line {
  /** The id of its first site if it has one, so that it keeps its element through a save. */
  readonly key: string;
  /** Null for the rest of a line that was cut. */
  readonly number: number | null;
  /** The width of its indentation, which `start` leaves out. */
  readonly indent: number;
  readonly start: number;
  readonly end: number;
  readonly sites: readonly Stretch[];
}

/** A literal that spans lines makes them one. */
export function linesOf({ text, sites }: Listing): Line[] {
  const lines: Line[] = [];
  let [at, number, nextSite] = [text.startsWith("\ufeff") ? 1 : 0, 1, 0];
  let lineEnd = -1;
  let indent = 0;
  while (at < text.length) {
    const isCut = at <= lineEnd;
    if (!isCut) {
      for (indent = 0; text[at] === " " || text[at] === "\t"; at++) {
        indent += text[at] === "\t" ? TAB_COLUMNS : 1;
      }
      lineEnd = endOfLine(text, at);
    }
    const [firstSite, firstNumber] = [nextSite, number];
    const limit = cutAfter(text, at + LONGEST_LINE);
    let end = Math.min(lineEnd, limit);
    for (let site = sites[nextSite]; site && site[0] < end; site = sites[++nextSite]) {
      if (nextSite - firstSite === MOST_SITES) {
        end = site[0];
        break;
      }
      for (; site[1] > lineEnd; number++) lineEnd = endOfLine(text, lineEnd + 1);
      end = Math.max(site[1], Math.min(lineEnd, limit));
    }
    const own = sites.slice(firstSite, nextSite);
    lines.push({
      key: own[0]?.[2] ?? `at ${at}`,
      number: isCut ? null : firstNumber,
      indent,
      start: at,
      end: end > at && text[end - 1] === "\r" ? end - 1 : end,
      sites: own,
    });
    at = end === lineEnd ? end + 1 : end;
    if (end === lineEnd) number++;
  }
  return lines;
}

function endOfLine(text: string, from: number): number {
  const end = text.indexOf("\n", from);
  return end < 0 ? text.length : end;
}

/** `offset`, or the next one where that would split a character. */
function cutAfter(text: string, offset: number): number {
  return (text.codePointAt(offset - 1) ?? 0) > 0xffff ? offset + 1 : offset;
}

/** The lines that touch a stretch of the text, less the indentation of the first. */
export function linesWithin(lines: readonly Line[], [start, end]: Stretch): Line[] {
  const inside = lines.filter((line) => line.end > start && line.start < end);
  const margin = inside[0]?.indent ?? 0;
  return inside.map((line) => ({ ...line, indent: Math.max(0, line.indent - margin) }));
}

export type Run = readonly [text: string, className?: string];

/** The text between two offsets, in runs of one colour. */
export function runsOf({ text, highlights }: Listing, start: number, end: number): Run[] {
  const runs: Run[] = [];
  let done = start;
  let at = firstWhere(highlights.length, (index) => (highlights[index]?.[1] ?? 0) > start);
  for (let next = highlights[at]; next && next[0] < end; next = highlights[++at]) {
    const from = Math.max(start, next[0]);
    if (from > done) runs.push([text.slice(done, from)]);
    done = Math.min(end, next[1]);
    runs.push([text.slice(from, done), next[2]]);
  }
  if (done < end) runs.push([text.slice(done, end)]);
  return runs;
}
