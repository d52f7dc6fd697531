import "./TextField.css";
import type { TargetedKeyboardEvent, VNode } from "preact";
import { useState } from "preact/hooks";
import { beginGesture } from "../state/edits";
import { type Cell, shown } from "../state/values";
import { withLineEndsOf } from "../text/line-ends";

const MOST_LINES = 8;

/** A string or a char. The program gets it when it is finished: half a path could crash a game. */
export function TextField({ cell, label }: { cell: Cell; label: string }): VNode {
  const { kind, state, source } = cell.reported.value;
  const [typed, setTyped] = useState<string | null>(null);
  const text = typed ?? shown(cell);

  const commit = async (): Promise<void> => {
    if (typed === null) return;
    const accepted = beginGesture().set([[cell, withLineEndsOf(source, typed)]]);
    setTyped(null);
    // Refused text comes back, marked, so that the writing is not lost.
    if (!(await accepted)) setTyped((newer) => newer ?? typed);
  };

  const onKeyDown = (event: TargetedKeyboardEvent<HTMLTextAreaElement>): void => {
    if (event.isComposing) return;
    if (event.key === "Escape") {
      cell.error.value = null;
      setTyped(null);
    } else if (event.key === "Enter" && !event.shiftKey) {
      event.preventDefault();
      void commit();
    }
  };

  return (
    <textarea
      class={`field text ${kind}`}
      aria-label={label}
      aria-invalid={typed !== null && cell.error.value !== null}
      data-typing={typed !== null}
      data-state={state}
      rows={text.split("\n", MOST_LINES).length}
      spellcheck={false}
      value={text}
      onInput={(event) => setTyped(event.currentTarget.value)}
      onFocus={(event) => kind === "char" && event.currentTarget.select()}
      onBlur={commit}
      onKeyDown={onKeyDown}
    />
  );
}
