import "./Changes.css";
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Hunk } from "../api/types";
import { hasSource } from "../state/role";
import { ticked, writable } from "../state/ticks";
import { changed } from "../state/values";
import { Button } from "../widgets/Button";
import { AsideCard, ConflictCard } from "./Cards";
import { diff, diffError, watchDiff } from "./diff";
import { EditLine } from "./EditLine";
import { HunkView, ImportView } from "./HunkView";

/** More than this is drawn on request. */
const PAGE = 50;

/** The edits that wait for a choice, and the diff that Apply will make. */
export function Changes(): VNode {
  useLayoutEffect(watchDiff, []);
  const [most, setMost] = useState(PAGE);
  const pending = [...changed.value];
  const conflicts = pending.filter((cell) => cell.reported.peek().state === "conflict");
  const asides = pending.filter((cell) => cell.reported.peek().aside);
  const edits = new Map(writable.value.map((cell) => [cell.id, cell]));
  const lines = diff.value.all.filter((hunk) => hunk.ids.some((id) => edits.has(id)));
  // The diff comes a moment after the ticks, and an import must not outlast the edits of its file.
  const files = new Set(ticked.value.map((cell) => cell.reported.peek().file));
  const imports = diff.value.ticked.filter((hunk) => hunk.ids.length === 0 && files.has(hunk.file));
  const hunks = [...imports, ...lines].sort(inFileOrder);
  const plainEdits = hasSource.value ? [] : writable.value;

  return (
    <section class="changes" aria-label="Pending changes" data-empty={pending.length === 0}>
      <h2 class="pane-title">Pending changes</h2>
      <div class="entries">
        {pending.length === 0 && (
          <p class="hint muted">
            Change a value, and{" "}
            {hasSource.value ? "the lines that Apply will write show" : "it shows"} here.
          </p>
        )}
        {diffError.value && <p class="hint muted">No diff: {diffError.value}</p>}
        {conflicts.slice(0, most).map((cell) => (
          <ConflictCard key={cell.id} cell={cell} />
        ))}
        {asides.slice(0, most).map((cell) => (
          <AsideCard key={`aside ${cell.id}`} cell={cell} />
        ))}
        {plainEdits.slice(0, most).map((cell) => (
          <EditLine key={cell.id} cell={cell} />
        ))}
        {hunks
          .slice(0, most)
          .map((hunk) =>
            hunk.ids.length === 0 ? (
              <ImportView key={`use ${hunk.file}:${hunk.line}`} hunk={hunk} />
            ) : (
              <HunkView
                key={`${hunk.file}:${hunk.line}`}
                hunk={hunk}
                cells={hunk.ids.flatMap((id) => edits.get(id) ?? [])}
              />
            ),
          )}
        {Math.max(hunks.length, plainEdits.length, conflicts.length, asides.length) > most && (
          <Button onClick={() => setMost(most * 2)}>Show more</Button>
        )}
      </div>
    </section>
  );
}

function inFileOrder(a: Hunk, b: Hunk): number {
  if (a.file !== b.file) return a.file < b.file ? -1 : 1;
  return a.line - b.line;
}
