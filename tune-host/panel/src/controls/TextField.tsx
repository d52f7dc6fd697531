import "./TextField.css";
import type { TargetedKeyboardEvent, VNode } from "preact";
import { useRef } from "preact/hooks";
import { deliver, discardTyped, setTyped, typedIn } from "../state/typing";
import { type Cell, shown } from "../state/values";
import { sendText } from "../text/send";

const MOST_LINES = 8;

/** A string or a char. The program gets it when it is finished: half a path could crash a game. */
export function TextField({ cell, label }: { cell: Cell; label: string }): VNode {
  const { kind, state } = cell.reported.value;
  const field = useRef<HTMLTextAreaElement>(null);
  const typed = typedIn(cell);
  const text = typed ?? shown(cell);

  const commit = (): void => {
    const finished = typedIn(cell);
    // A field that a save takes from the page also loses the focus, with its text half typed.
    if (finished !== null && field.current) deliver(cell, sendText(cell, finished));
  };

  const onKeyDown = (event: TargetedKeyboardEvent<HTMLTextAreaElement>): void => {
    if (event.isComposing) return;
    if (event.key === "Escape") discardTyped(cell);
    else if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    // Leaving the field commits it, and frees the keys for the panel's own use.
    event.currentTarget.blur();
  };

  return (
    <textarea
      ref={field}
      class={`field text ${kind}`}
      aria-label={label}
      aria-invalid={typed !== null && cell.error.value !== null}
      data-typing={typed !== null}
      data-state={state}
      rows={text.split("\n", MOST_LINES).length}
      spellcheck={false}
      value={text}
      onInput={(event) => setTyped(cell, { field: "value", text: event.currentTarget.value })}
      onFocus={(event) => kind === "char" && event.currentTarget.select()}
      onBlur={commit}
      onKeyDown={onKeyDown}
    />
  );
}
