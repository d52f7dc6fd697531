import type { RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Item } from "../state/view";
import { observerFor, useSize } from "../widgets/size";

/** Drawn beyond the edges, so that Tab and a quick scroll find a row waiting. */
const MARGIN_PIXELS = 160;
/** A list this short is drawn whole, which serves screen readers best. */
const WHOLE_LIST = 120;

export interface ListWindow {
  /** The top of each item, and then the bottom of the last. */
  tops: Float64Array;
  /** The indices of the items in view, as a half-open range. */
  first: number;
  last: number;
  /** The `ref` for each drawn item, whose `data-key` and `data-type` name it. */
  measure(element: HTMLElement | null): (() => void) | undefined;
  onScroll(): void;
}

/** Lays out a long list of items of any height, so that only those in view need to exist. */
export function useListWindow(scroller: RefObject<HTMLElement | null>, items: Item[]): ListWindow {
  const { height } = useSize(scroller);
  const [scrolled, setScrolled] = useState(0);
  const [heights, setHeights] = useState(() => ({ unusual: new Map<string, number>() }));
  const usual = useMemo(usualHeights, []);
  const observer = useRef<ResizeObserver | null>(null);
  useLayoutEffect(() => () => observer.current?.disconnect(), []);

  const { unusual } = heights;
  const measure = useMemo(() => {
    const record = (entries: ResizeObserverEntry[]): void => {
      for (const { target, borderBoxSize } of entries) {
        const { key = "", type } = (target as HTMLElement).dataset;
        const measured = Math.round(borderBoxSize[0]?.blockSize ?? 0);
        if (measured === 0 || measured === (unusual.get(key) ?? usual[type as Item["type"]]))
          continue;
        unusual.set(key, measured);
        setHeights({ unusual });
      }
    };
    return (element: HTMLElement | null) => {
      if (!element) return undefined;
      observer.current ??= observerFor(element, record);
      observer.current.observe(element);
      return () => observer.current?.unobserve(element);
    };
  }, [unusual, usual]);

  const tops = useMemo(() => {
    const sums = new Float64Array(items.length + 1);
    let bottom = 0;
    items.forEach((item, at) => {
      bottom += heights.unusual.get(item.key) ?? usual[item.type];
      sums[at + 1] = bottom;
    });
    return sums;
  }, [items, heights, usual]);

  const onScroll = (): void => setScrolled(scroller.current?.scrollTop ?? 0);
  if (items.length <= WHOLE_LIST) return { tops, first: 0, last: items.length, measure, onScroll };
  // A list that has just become shorter is still scrolled to where it was.
  const top = Math.min(scrolled, (tops[items.length] ?? 0) - height);
  const first = indexAt(tops, top - MARGIN_PIXELS);
  const last = Math.min(items.length, indexAt(tops, top + height + MARGIN_PIXELS) + 1);
  return { tops, first, last, measure, onScroll };
}

/** What the style sheets make of a one-line item. A wrong guess is corrected by measuring. */
function usualHeights(): Record<Item["type"], number> {
  const control = matchMedia("(pointer: coarse)").matches ? 32 : 24;
  return { section: control + 4, scope: 22, row: control + 4 };
}

/** The item that covers `y`. */
function indexAt(tops: Float64Array, y: number): number {
  let [low, high] = [0, tops.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((tops[middle] ?? 0) <= y) low = middle;
    else high = middle - 1;
  }
  return low;
}
