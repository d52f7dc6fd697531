import "./List.css";
import { computed } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { wantedInList } from "../state/places";
import { collapsed, toggle } from "../state/preferences";
import { rows } from "../state/rows";
import { holdOrderWhile } from "../state/values";
import {
  changedOnly,
  filtering,
  type Item,
  items,
  rowInUse,
  type Section,
  search,
  showsCapture,
} from "../state/view";
import { TAKES_NO_LETTERS } from "../widgets/focus";
import { Icon } from "../widgets/Icon";
import { useListWindow } from "../widgets/window";
import { partsOf } from "./Caption";
import { EmptyList } from "./EmptyList";
import { ValueRow } from "./ValueRow";

const ROW_PIXELS = matchMedia("(pointer: coarse)").matches ? 36 : 28;

/** What the style sheets make of a one-line item. */
function usualHeight({ type }: Item): number {
  return type === "scope" ? 22 : ROW_PIXELS;
}

/** The column of names is as wide as the longest needs, as far as there is room. */
const nameLength = computed(() =>
  rows.value.reduce(
    (most, { name, place }) =>
      Math.max(most, ...partsOf(place.caption ?? name).map((part) => part.length)),
    0,
  ),
);

export function List(): VNode {
  const list = items.value;
  const inUse = rowInUse.value;
  const scroller = useRef<HTMLElement>(null);
  const { tops, first, last, measure, onScroll, reveal } = useListWindow(
    scroller,
    list,
    usualHeight,
  );
  const sections = useMemo(
    () => list.flatMap((item, at) => (item.type === "section" ? at : [])),
    [list],
  );
  const inUseAt = useMemo(() => list.findIndex((item) => item.key === inUse), [list, inUse]);
  useLayoutEffect(() => holdOrderWhile(() => isInHand(scroller.current)), []);
  // Other filters make another list, which is read from its top.
  useLayoutEffect(() => {
    scroller.current?.scrollTo(0, 0);
    onScroll();
  }, [search.value, changedOnly.value, showsCapture.value]);
  const request = wantedInList.value;
  useLayoutEffect(() => {
    if (!request) return;
    wantedInList.value = null;
    if (inUseAt < 0) return;
    reveal(inUseAt);
    if (request.takesFocus) focusRow(scroller.current?.querySelector("[data-in-use=true]"));
  });

  // Out of view, the heading still sticks to the top, and the row in use keeps its focus and text.
  const drawn = new Set([sections.findLast((at) => at <= first) ?? -1, inUseAt]);
  for (let at = first; at < last; at++) drawn.add(at);

  const isOnlyFold =
    list.length === 1 && list[0]?.type === "section" && list[0].origin === "background";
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
        <div ref={measure} data-at={at} data-type={item.type} data-in-use={at === inUseAt}>
          <Content item={item} />
        </div>
      </div>
    );
  };

  return (
    <main ref={scroller} class="list" aria-label="Values" onScroll={onScroll}>
      <div style={{ height: `${tops[list.length]}px`, "--name-length": String(nameLength.value) }}>
        {[...drawn].sort((a, b) => a - b).map(draw)}
      </div>
      {(list.length === 0 || isOnlyFold) && <EmptyList />}
    </main>
  );
}

/** The next G must lead back to the code, so a row that would type it gives the focus to its name. */
function focusRow(row: Element | null | undefined): void {
  const field = row?.querySelector<HTMLElement>(`:is(.field, .switch):is(${TAKES_NO_LETTERS})`);
  (field ?? row?.querySelector<HTMLElement>(".name"))?.focus({ preventScroll: true });
}

function isInHand(list: HTMLElement | null): boolean {
  if (!list) return false;
  const page = list.ownerDocument;
  return list.matches(":hover") || (page.hasFocus() && list.contains(page.activeElement));
}

function Content({ item }: { item: Item }): VNode {
  if (item.type === "row") return <ValueRow row={item.row} owner={item.owner} />;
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
