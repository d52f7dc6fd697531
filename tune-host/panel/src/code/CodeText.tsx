import type { VNode } from "preact";
import { useCallback, useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Listing } from "../api/types";
import { watchReads } from "../state/glow";
import { chosenFunction, usedRow } from "../state/places";
import { partsById } from "../state/rows";
import { useSize } from "../widgets/size";
import { useListWindow } from "../widgets/window";
import { CodeLine } from "./CodeLine";
import { type Line, linesOf, linesWithin } from "./lines";
import { useRequests, useSameFocusAfterSave, useSamePlaceAfterSave, valueAround } from "./position";
import { Ruler } from "./Ruler";

// What the style sheet makes of a line. A wrong guess is corrected by measuring.
const LINE_PIXELS = matchMedia("(pointer: coarse)").matches ? 28 : 20;
const CHARACTER_PIXELS = 7.2;
/** Below this width, indentation is drawn half as deep. */
const NARROW_PIXELS = 520;
/** Lines with more values than this are never all drawn, however few they are. */
const MOST_DRAWN_VALUES = 500;
/** Reads are asked for this many lines around the view, so that the ruler shows those nearby. */
const WATCHED_LINES = 500;

/** The lines of a listing. Only those in view exist. */
export function CodeText({ listing }: { listing: Listing }): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  const only = chosenFunction.value;
  const lines = useMemo(() => {
    const all = linesOf(listing);
    const functions = listing.functions.filter(([, , name]) => name === only);
    return functions.length > 0 ? functions.flatMap((one) => linesWithin(all, one)) : all;
  }, [listing, only]);
  const lineOf = useMemo(
    () => new Map(lines.flatMap(({ sites }, at) => sites.map(([, , id]) => [id, at] as const))),
    [lines],
  );

  const parts = partsById.value;
  const hasValue = ({ sites }: Line): boolean => sites.some(([, , id]) => parts.has(id));

  const { width, height } = useSize(scroller);
  const digits = String(lines.findLast((line) => line.number)?.number).length;
  const depth = width < NARROW_PIXELS ? 0.5 : 1;
  const columns = Math.max(20, Math.floor(width / CHARACTER_PIXELS) - digits - 4);
  const guess = useCallback(
    ({ indent, start, end }: Line) =>
      LINE_PIXELS * Math.max(1, Math.ceil((end - start) / Math.max(10, columns - indent * depth))),
    // New lines are measured anew.
    [columns, depth, lines],
  );
  const view = useListWindow(scroller, lines, guess, lineOf.size > MOST_DRAWN_VALUES);
  const { tops, first, last } = view;
  useSamePlaceAfterSave(scroller, lines, lineOf, view);
  useSameFocusAfterSave(scroller, lines);
  const inUse = lineOf.get(usedRow.value?.cells[0].id ?? "");
  // A file starts with its imports, so the view opens at the value in use, or else at the first.
  useLayoutEffect(() => {
    if (width > 0) view.reveal(inUse ?? Math.max(0, lines.findIndex(hasValue)));
  }, [width > 0]);
  useRequests(scroller, listing, lineOf, view, width > 0);

  const page = Math.round(first / WATCHED_LINES);
  useEffect(() => {
    const near = lines.slice(Math.max(0, page - 1) * WATCHED_LINES, (page + 1) * WATCHED_LINES);
    return watchReads(near.flatMap(({ sites }) => sites.map(([, , id]) => id)));
  }, [lines, page]);

  // Out of view, the focused line keeps its focus, and Tab finds the next value however far it is.
  const [focused, setFocused] = useState("");
  const kept = useMemo(() => {
    const at = lineOf.get(focused) ?? -1;
    const before = lines.findLastIndex((line, index) => index < at && hasValue(line));
    return [before, at, lines.findIndex((line, index) => index > at && hasValue(line))];
  }, [lines, lineOf, parts, focused]);
  const drawn = new Set(kept);
  for (let at = first; at < last; at++) drawn.add(at);

  const draw = (at: number): VNode | null => {
    const line = lines[at];
    if (!line) return null;
    return (
      <div
        key={line.key}
        ref={view.measure}
        class="slot"
        style={{ top: `${tops[at]}px` }}
        data-at={at}
        data-in-use={at === inUse}
      >
        <CodeLine listing={listing} line={line} />
      </div>
    );
  };

  const total = tops[lines.length] ?? 0;
  return (
    <div class="code-text" style={{ "--digits": String(digits), "--depth": String(depth) }}>
      {/* biome-ignore lint/a11y/useSemanticElements: a fieldset is for a form, and lays out badly */}
      <div
        ref={scroller}
        class="scroller"
        role="group"
        aria-label={listing.file}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        onScroll={view.onScroll}
        onFocusIn={({ target }) => {
          setFocused(valueAround(target as Element)?.dataset.id ?? "");
        }}
      >
        <div style={{ height: `${total}px` }}>{[...drawn].sort((a, b) => a - b).map(draw)}</div>
      </div>
      <Ruler lineOf={lineOf} tops={tops} height={Math.max(total, height, 1)} />
    </div>
  );
}
