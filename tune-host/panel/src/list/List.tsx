import "./List.css";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { collapsed, toggle } from "../state/preferences";
import { holdOrderWhile } from "../state/values";
import { filtering, type Item, items, rowInUse, type Section } from "../state/view";
import { Icon } from "../widgets/Icon";
import { EmptyList } from "./EmptyList";
import { ValueRow } from "./ValueRow";
import { useListWindow } from "./window";

export function List(): VNode {
  const list = items.value;
  const inUse = rowInUse.value;
  const scroller = useRef<HTMLElement>(null);
  const { tops, first, last, measure, onScroll } = useListWindow(scroller, list);
  const sections = useMemo(
    () => list.flatMap((item, at) => (item.type === "section" ? at : [])),
    [list],
  );
  const inUseAt = useMemo(() => list.findIndex((item) => item.key === inUse), [list, inUse]);
  useLayoutEffect(() => holdOrderWhile(() => isInHand(scroller.current)), []);

  // Out of view, the heading still sticks to the top, and the row in use keeps its focus and text.
  const drawn = new Set([sections.findLast((at) => at <= first) ?? -1, inUseAt]);
  for (let at = first; at < last; at++) drawn.add(at);

  const draw = (at: number): VNode | null => {
    const item = list[at];
    if (!item) return null;
    const top = tops[at] ?? 0;
    const end = item.type === "section" && tops[sections.find((next) => next > at) ?? list.length];
    return (
      <div
        key={item.key}
        class="slot"
        style={{ top: `${top}px`, height: end ? `${end - top}px` : "" }}
      >
        <div ref={measure} data-key={item.key} data-type={item.type}>
          <Content item={item} />
        </div>
      </div>
    );
  };

  return (
    <main ref={scroller} class="list" aria-label="Values" onScroll={onScroll}>
      <div style={{ height: `${tops[list.length]}px` }}>
        {[...drawn].sort((a, b) => a - b).map(draw)}
      </div>
      {list.length === 0 && <EmptyList />}
    </main>
  );
}

function isInHand(list: HTMLElement | null): boolean {
  if (!list) return false;
  const page = list.ownerDocument;
  return list.matches(":hover") || (page.hasFocus() && list.contains(page.activeElement));
}

function Content({ item }: { item: Item }): VNode {
  if (item.type === "row") return <ValueRow row={item.row} />;
  if (item.type === "section") return <Heading section={item} />;
  return <h3 class="scope clipped">{item.title}</h3>;
}

function Heading({ section }: { section: Section }): VNode {
  const { key, origin, title, rows, open } = section;
  const cut = origin === "file" ? title.lastIndexOf("/") + 1 : 0;
  return (
    <h2 class="heading">
      <button
        type="button"
        aria-expanded={open}
        aria-disabled={filtering.value}
        onClick={() => filtering.value || toggle(collapsed, key)}
      >
        <Icon name="chevron" />
        <span class="path">
          <span class="clipped folder">{title.slice(0, cut)}</span>
          <span class="clipped">{title.slice(cut)}</span>
        </span>
        <span class="count muted">{rows.length}</span>
      </button>
    </h2>
  );
}
