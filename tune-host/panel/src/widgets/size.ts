import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

/** An observer of the window that `element` is in: the page's own sleeps while it is popped out. */
export function observerFor(element: Element, callback: ResizeObserverCallback): ResizeObserver {
  return new (element.ownerDocument.defaultView ?? window).ResizeObserver(callback);
}

/** The size of an element, kept current. Zero before it is first laid out. */
export function useSize(element: RefObject<Element | null>): { width: number; height: number } {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const target = element.current;
    if (!target) return undefined;
    const measure = (): void => setSize({ width: target.clientWidth, height: target.clientHeight });
    const observer = observerFor(target, measure);
    observer.observe(target);
    measure();
    return () => observer.disconnect();
  }, [element]);
  return size;
}
