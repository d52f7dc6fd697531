import "./NameList.css";
import type { VNode } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { beginGesture, type Gesture, keyGesture } from "../state/edits";
import { type Cell, shown } from "../state/values";
import { Icon } from "../widgets/Icon";
import { nameSpelled, namesWith } from "./names";
import { Plain } from "./Plain";

const STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10 };

/** A choice's names, to search and to step through. The program gets each one on the way. */
export function NameList({ cell, label }: { cell: Cell; label: string }): VNode {
  const value = cell.reported.value;
  const id = useId();
  const list = useRef<HTMLDivElement>(null);
  const [query, setQuery] = useState("");
  /** Whether nothing was chosen since the query last changed. */
  const isSearching = useRef(false);
  const names = namesWith(value.choices ?? [], query);
  const chosen = shown(cell);
  const at = names.indexOf(chosen);
  const activeId = at < 0 ? undefined : `${id}-${at}`;

  // `scrollIntoView` would scroll the whole panel too, whenever another tab changed the value.
  useLayoutEffect(() => {
    const box = list.current;
    const option = box?.querySelector<HTMLElement>("[aria-selected=true]");
    if (!box || !option) return;
    const top = option.offsetTop - box.scrollTop;
    const room = box.clientHeight - option.offsetHeight;
    if (top < 0 || top > room) box.scrollTop = option.offsetTop - room / 2;
  }, [chosen, query]);

  const choose = (name: string | undefined, gesture: Gesture): void => {
    isSearching.current = false;
    if (name !== undefined) void gesture.set([[cell, name]]);
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    const steps = STEPS[event.key];
    if (event.isComposing) return;
    if (steps) {
      event.preventDefault();
      const from = names.indexOf(shown(cell));
      const next = from < 0 ? 0 : Math.max(0, Math.min(names.length - 1, from + steps));
      choose(names[next], keyGesture(cell));
    } else if (event.key === "Enter") {
      if (isSearching.current) choose(nameSpelled(names, query) ?? names[0], beginGesture());
      // Leaving the field frees the letters for the panel's own use.
      list.current?.focus();
    } else if (event.key === "Escape" && query !== "") {
      // The next Esc closes what the list is in.
      event.stopPropagation();
      isSearching.current = false;
      setQuery("");
    }
  };

  return (
    <div class="name-list">
      <input
        class="field"
        role="combobox"
        aria-label={`Search the names for ${label}`}
        aria-controls={id}
        aria-expanded={names.length > 0}
        aria-activedescendant={activeId}
        placeholder={`Search ${value.choices?.length} names`}
        // Ctrl+Z takes back the choice, and not the search.
        data-typing="false"
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        value={query}
        onInput={({ currentTarget }) => {
          isSearching.current = currentTarget.value.trim() !== "";
          setQuery(currentTarget.value);
        }}
        onKeyDown={onKeyDown}
      />
      <div
        ref={list}
        id={id}
        role="listbox"
        tabIndex={0}
        hidden={names.length === 0}
        aria-label={`Names for ${label}`}
        aria-activedescendant={activeId}
        onKeyDown={onKeyDown}
      >
        {names.map((name, index) => (
          // biome-ignore lint/a11y: the list has the focus and takes the keys
          <div
            key={name}
            id={`${id}-${index}`}
            role="option"
            aria-selected={index === at}
            onClick={() => choose(name, beginGesture())}
          >
            <span class="clipped">
              <Plain value={value} plain={name} />
            </span>
            {index === at && <Icon name="check" />}
          </div>
        ))}
      </div>
      {names.length === 0 && (
        <p class="muted" role="status">
          No name has that.
        </p>
      )}
    </div>
  );
}
