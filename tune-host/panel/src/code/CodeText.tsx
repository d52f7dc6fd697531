import type { RefObject, VNode } from "preact";
import { useCallback, useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Listing } from "../api/types";
import { watchReads } from "../state/glow";
import { chosenFunction, usedRow, wantedInCode } from "../state/places";
import { partsById } from "../state/rows";
import { useSize } from "../widgets/size";
import { indexAt, type ListWindow, useListWindow } from "../widgets/window";
import { CodeLine } from "./CodeLine";
import { type Line, linesOf, linesWithin } from "./lines";
import { Ruler } from "./Ruler";

// What the style sheet makes of a line. A wrong guess is corrected by measuring.
const LINE_PIXELS = matchMedia("(pointer: coarse)").matches ? 28 : 20;
const CHARACTER_PIXELS = 7.2;
/** Below this width, indentation is drawn half as deep. */
const NARROW_PIXELS = 520;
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
  const view = useListWindow(scroller, lines, guess);
  const { tops, first, last } = view;
  useSamePlaceAfterSave(scroller, lines, lineOf, view);
  // A file starts with its imports, so the view opens at its first value.
  useLayoutEffect(() => {
    if (width > 0) view.reveal(Math.max(0, lines.findIndex(hasValue)));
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

  // The same element for the same line lets Preact pass over it while the view scrolls.
  const contents = useMemo(() => new Map<Line, VNode>(), [lines]);
  const inUse = lineOf.get(usedRow.value?.cells[0].id ?? "");
  const draw = (at: number): VNode | null => {
    const line = lines[at];
    if (!line) return null;
    if (!contents.has(line)) contents.set(line, <CodeLine listing={listing} line={line} />);
    return (
      <div
        key={line.key}
        ref={view.measure}
        class="slot"
        style={{ top: `${tops[at]}px` }}
        data-at={at}
        data-in-use={at === inUse}
      >
        {contents.get(line)}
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
          const at = (target as Element).closest<HTMLElement>(".slot")?.dataset.at;
          setFocused(lines[Number(at)]?.key ?? "");
        }}
      >
        <div style={{ height: `${total}px` }}>{[...drawn].sort((a, b) => a - b).map(draw)}</div>
      </div>
      <Ruler lineOf={lineOf} tops={tops} height={Math.max(total, height, 1)} />
    </div>
  );
}

type Scroller = RefObject<HTMLElement | null>;
type LineIndex = ReadonlyMap<string, number>;

/** Keeps the first value in view where it is, when a save adds or removes lines above it. */
function useSamePlaceAfterSave(
  scroller: Scroller,
  lines: readonly Line[],
  lineOf: LineIndex,
  { tops, onScroll }: ListWindow,
): void {
  const drawn = useRef({ lines, tops });
  // Taken before the new lines are laid out, since a shorter file would limit it.
  const scrolled = drawn.current.lines === lines ? 0 : (scroller.current?.scrollTop ?? 0);
  useLayoutEffect(() => {
    const before = drawn.current;
    drawn.current = { lines, tops };
    if (!scroller.current || scrolled === 0) return;
    const top = indexAt(before.tops, scrolled);
    const old = before.lines.findIndex((line, at) => at >= top && lineOf.has(line.key));
    const now = lineOf.get(before.lines[old]?.key ?? "");
    if (now === undefined) return;
    scroller.current.scrollTop = scrolled + (tops[now] ?? 0) - (before.tops[old] ?? 0);
    onScroll();
  }, [lines, tops]);
}

/** Goes to the value that the list asks for. */
function useRequests(
  scroller: Scroller,
  listing: Listing,
  lineOf: LineIndex,
  view: ListWindow,
  isLaidOut: boolean,
): void {
  const request = wantedInCode.value;
  useLayoutEffect(() => {
    if (request?.row.place.file !== listing.file || !isLaidOut) return;
    const { id } = request.row.cells[0];
    const at = lineOf.get(id);
    const site = at === undefined && listing.sites.find((one) => one[2] === id);
    if (site) {
      // It is outside the function on show. The next one's lines take the request up.
      const around = listing.functions.find(([start, end]) => start <= site[0] && site[0] < end);
      chosenFunction.value = around?.[2] ?? "";
      return;
    }
    if (at !== undefined) view.reveal(at);
    const control = scroller.current?.querySelector(`[data-id="${id}"] :is(button, input, select)`);
    // A line far away is drawn only once the view has scrolled there.
    if (at !== undefined && !control && (at < view.first || at >= view.last)) return;
    wantedInCode.value = null;
    if (request.takesFocus) (control as HTMLElement | null)?.focus({ preventScroll: true });
  });
}
