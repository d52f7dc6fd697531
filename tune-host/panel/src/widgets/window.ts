import type { RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { firstWhere } from "../numbers/search";
import { observerFor, useSize } from "./size";

/** Drawn beyond the edges, so that Tab and a quick scroll find an item waiting. */
const MARGIN_PIXELS = 160;
/** A list this short is drawn whole, which serves screen readers best. */
const WHOLE_LIST = 120;

export interface ListWindow {
  /** The top of each item, and then the bottom of the last. */
  tops: Float64Array;
  /** The indices of the items in view, as a half-open range. */
  first: number;
  last: number;
  /** The `ref` for each drawn item, whose `data-at` is its index. */
  measure(element: HTMLElement | null): (() => void) | undefined;
  onScroll(): void;
  /** Scrolls an item to near the middle, unless it is in view. */
  reveal(at: number): void;
}

/**
 * Lays out a long list of items of any height, so that only those in view need to exist. An item is
 * as tall as `guess` says until it has been measured. Another `guess` starts the measuring afresh.
 * A short list is drawn whole, unless it `isDense`.
 */
export function useListWindow<Item extends { readonly key: string }>(
  scroller: RefObject<HTMLElement | null>,
  items: readonly Item[],
  guess: (item: Item) => number,
  isDense = false,
): ListWindow {
  const { height } = useSize(scroller);
  const [scrolled, setScrolled] = useState(0);
  const [corrections, setCorrections] = useState(0);
  const measured = useMemo(() => new Map<string, number>(), [guess]);
  const guesses = useMemo(() => items.map(guess), [items, guess]);
  const tops = useMemo(() => {
    const sums = new Float64Array(items.length + 1);
    let bottom = 0;
    items.forEach((item, at) => {
      bottom += measured.get(item.key) ?? guesses[at] ?? 0;
      sums[at + 1] = bottom;
    });
    return sums;
  }, [items, guesses, measured, corrections]);

  const onScroll = (): void => setScrolled(scroller.current?.scrollTop ?? 0);
  const drawn = useRef({ items, tops });
  useLayoutEffect(() => {
    const before = drawn.current;
    drawn.current = { items, tops };
    const element = scroller.current;
    if (!element || before.items !== items) return;
    // An item above the view that turns out taller must not push what is in view.
    const anchor = indexAt(before.tops, element.scrollTop);
    const shift = (tops[anchor] ?? 0) - (before.tops[anchor] ?? 0);
    if (shift === 0) return;
    element.scrollTop += shift;
    onScroll();
  }, [items, tops]);

  const measure = useMemo(() => {
    let observer: ResizeObserver | undefined;
    const record = (entries: ResizeObserverEntry[]): void => {
      const { items, tops } = drawn.current;
      for (const { target, borderBoxSize } of entries) {
        const at = Number((target as HTMLElement).dataset.at);
        const item = items[at];
        const size = Math.round(borderBoxSize[0]?.blockSize ?? 0);
        if (!item || size === 0 || size === (tops[at + 1] ?? 0) - (tops[at] ?? 0)) continue;
        measured.set(item.key, size);
        setCorrections((count) => count + 1);
      }
    };
    return (element: HTMLElement | null) => {
      if (!element) return undefined;
      observer ??= observerFor(element, record);
      observer.observe(element);
      return () => observer?.unobserve(element);
    };
  }, [measured]);

  const reveal = (at: number): void => {
    const element = scroller.current;
    if (!element) return;
    const [top = 0, bottom = 0] = [tops[at], tops[at + 1]];
    // A heading may stick to the top.
    const margin = Math.min(top, guesses[at] ?? 0);
    const { scrollTop, clientHeight } = element;
    if (top - margin >= scrollTop && bottom <= scrollTop + clientHeight) return;
    element.scrollTop = top - clientHeight * 0.4;
    onScroll();
  };

  const actions = { tops, measure, onScroll, reveal };
  if (items.length <= WHOLE_LIST && !isDense) return { ...actions, first: 0, last: items.length };
  // A list that has just become shorter is still scrolled to where it was.
  const top = Math.min(scrolled, (tops[items.length] ?? 0) - height);
  const first = indexAt(tops, top - MARGIN_PIXELS);
  const last = Math.min(items.length, indexAt(tops, top + height + MARGIN_PIXELS) + 1);
  return { ...actions, first, last };
}

/** The item that covers `y`. */
export function indexAt(tops: Float64Array, y: number): number {
  const next = firstWhere(tops.length, (at) => (tops[at] ?? 0) > y);
  return Math.max(0, next - 1);
}
