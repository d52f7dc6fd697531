import type { ComponentChild, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Listing } from "../api/types";
import { Controls, Editor } from "../controls/Controls";
import { Remarks } from "../list/Remarks";
import { notationFor } from "../state/notations";
import { peeked } from "../state/places";
import { type Part, partsById, type Row, stateOf } from "../state/rows";
import { Button } from "../widgets/Button";
import { InlineValue } from "./InlineValue";
import { type Line, runsOf } from "./lines";

/** One line of source, with a control for each of its values, and what is open under it. */
export function CodeLine({ listing, line }: { listing: Listing; line: Line }): VNode {
  // Preact passes over a component that reads a signal and has the same props, as in scrolling.
  const known = partsById.value;
  const content: ComponentChild[] = [];
  const parts: Part[] = [];
  let done = line.start;
  const addText = (end: number): void => {
    for (const [text, className] of runsOf(listing, done, end)) {
      content.push(className ? <span class={`syntax-${className}`}>{text}</span> : text);
    }
  };
  for (const [start, end, id] of line.sites) {
    const part = known.get(id);
    if (!part) continue;
    addText(start);
    content.push(<InlineValue key={id} {...part} />);
    parts.push(part);
    done = end;
  }
  addText(line.end);
  const open = parts.find(({ row, cell }) => cell === row.cells[0] && row.key === peeked.value);

  return (
    <>
      <div
        class="code-line"
        data-number={line.number}
        data-state={stateOf(parts.map(({ cell }) => cell.reported.value))}
      >
        <code style={{ "--indent": String(line.indent) }}>{content}</code>
      </div>
      {parts.map(({ cell }) => (
        <Remarks key={cell.id} cell={cell} withoutNotes />
      ))}
      {open && <Peek key={open.row.key} row={open.row} />}
    </>
  );
}

/** A colour's picker, a vector's pad, a choice's names or a string's field. */
function Peek({ row }: { row: Row }): VNode {
  const box = useRef<HTMLDivElement>(null);
  const isText = row.cells.some((cell) => ["string", "char"].includes(cell.reported.value.kind));
  useLayoutEffect(() => {
    // It is also drawn anew when it scrolls back into view, and must then take no focus.
    const opener = box.current?.ownerDocument.activeElement;
    if (opener?.closest(".code") && opener.matches("[aria-expanded]")) {
      box.current?.scrollIntoView({ block: "nearest" });
      box.current
        ?.querySelector<HTMLElement>("[role=slider], [role=combobox], textarea, button")
        ?.focus();
    }
  }, []);
  const close = (): void => {
    const value = box.current?.parentElement?.querySelector(`[data-id="${row.cells[0].id}"]`);
    value?.querySelector<HTMLElement>("button, input")?.focus();
    peeked.value = null;
  };
  const onKeyDown = ({ key, shiftKey, isComposing, target }: KeyboardEvent): void => {
    const endsText = key === "Enter" && !shiftKey && (target as Element).matches("textarea");
    if (!isComposing && (key === "Escape" || endsText)) close();
  };
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for a form, and lays out badly
    <div
      ref={box}
      class="peek"
      data-id={row.cells[0].id}
      role="group"
      aria-label={row.name}
      onKeyDown={onKeyDown}
    >
      {isText && !notationFor(row) ? <Controls row={row} /> : <Editor row={row} />}
      <Button icon="close" label="Close" onClick={close} />
    </div>
  );
}
