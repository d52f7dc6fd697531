// Keeps the user's place in the code through saves, and moves it when the list asks.

import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Listing } from "../api/types";
import { chosenFunction, wantedInCode } from "../state/places";
import { TAKES_NO_LETTERS } from "../widgets/focus";
import { indexAt, type ListWindow } from "../widgets/window";
import type { Line } from "./lines";

type Scroller = RefObject<HTMLElement | null>;
type LineIndex = ReadonlyMap<string, number>;

/** Keeps the first value in view where it is, when a save adds or removes lines above it. */
export function useSamePlaceAfterSave(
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

/** The inline value or the open control that an element is part of. */
export function valueAround(element: Element | null | undefined): HTMLElement | null {
  return element?.closest<HTMLElement>("[data-id]") ?? null;
}

/** A save can move a value to another line, as a formatter does, and its control is then a new one. */
export function useSameFocusAfterSave(scroller: Scroller, lines: readonly Line[]): void {
  // Taken before the new lines are drawn.
  const before = scroller.current?.querySelector(":focus");
  const value = valueAround(before);
  useLayoutEffect(() => {
    if (!before || before.isConnected) return;
    const control = value?.matches(".peek") ? ":is([role=slider], textarea)" : ".chip > *";
    const same = scroller.current?.querySelector<HTMLElement>(
      `[data-id="${value?.dataset.id}"] ${control}`,
    );
    (same ?? scroller.current)?.focus({ preventScroll: true });
  }, [lines]);
}

/** Goes to the value that the list asks for. */
export function useRequests(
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
    const value = scroller.current?.querySelector<HTMLElement>(`[data-id="${id}"]`);
    // The next G must lead back, and not be typed.
    const control =
      value?.querySelector<HTMLElement>(`:is(${TAKES_NO_LETTERS}):not(.old)`) ?? value;
    // A line far away is drawn only once the view has scrolled there.
    if (at !== undefined && !control && (at < view.first || at >= view.last)) return;
    wantedInCode.value = null;
    if (request.takesFocus) control?.focus({ preventScroll: true });
  });
}
