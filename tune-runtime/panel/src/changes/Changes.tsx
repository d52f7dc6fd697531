import "./Changes.css";
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Hunk } from "../api/types";
import { apply } from "../state/commands";
import { counted } from "../state/notice";
import { changed } from "../state/values";
import { Button } from "../widgets/Button";
import { ConflictCard } from "./ConflictCard";
import { compareLines, diffError, hunks, watchDiff } from "./diff";

/** More than this is drawn on request. */
const PAGE = 50;

/** The conflicts, and the diff that Apply will make. */
export function Changes(): VNode {
  useLayoutEffect(watchDiff, []);
  const [leftOut, setLeftOut] = useState<ReadonlySet<string>>(new Set());
  const [most, setMost] = useState(PAGE);
  const pending = [...changed.value];
  const conflicts = pending.filter((cell) => cell.reported.peek().state === "conflict");
  const all = pending.length > 0 ? hunks.value : [];
  const isChosen = (hunk: Hunk): boolean => !hunk.ids.some((id) => leftOut.has(id));
  const chosen = all.filter(isChosen).flatMap((hunk) => hunk.ids);

  const choose = (hunk: Hunk, on: boolean): void => {
    const others = [...leftOut].filter((id) => !hunk.ids.includes(id));
    setLeftOut(new Set(on ? others : [...others, ...hunk.ids]));
  };
  const writeChosen = async (): Promise<void> => {
    await apply(chosen);
    setLeftOut(new Set());
  };

  return (
    <section class="changes" aria-label="Pending changes" data-empty={pending.length === 0}>
      <h2 class="pane-title">Pending changes</h2>
      <div class="entries">
        {pending.length === 0 && (
          <p class="hint muted">Change a value, and the lines that Apply will write show here.</p>
        )}
        {diffError.value && <p class="hint muted">No diff: {diffError.value}</p>}
        {conflicts.slice(0, most).map((cell) => (
          <ConflictCard key={cell.id} cell={cell} />
        ))}
        {all.slice(0, most).map((hunk) => (
          <div key={hunk.ids[0]} class="hunk">
            <label>
              <input
                type="checkbox"
                checked={isChosen(hunk)}
                onChange={(event) => choose(hunk, event.currentTarget.checked)}
              />
              <span class="clipped">
                {hunk.file}:{hunk.line}
              </span>
            </label>
            <del>{marked(hunk.before, hunk.after)}</del>
            <ins>{marked(hunk.after, hunk.before)}</ins>
          </div>
        ))}
        {Math.max(all.length, conflicts.length) > most && (
          <Button onClick={() => setMost(most * 2)}>Show more</Button>
        )}
      </div>
      {chosen.length > 0 && !all.every(isChosen) && (
        <Button look="filled" class="write-chosen" onClick={writeChosen}>
          Write only the {counted(chosen.length, "ticked value")}
        </Button>
      )}
    </section>
  );
}

function marked(line: string, other: string): VNode {
  const pieces = compareLines(line, other);
  return <code>{pieces.map(({ text, differs }) => (differs ? <mark>{text}</mark> : text))}</code>;
}
