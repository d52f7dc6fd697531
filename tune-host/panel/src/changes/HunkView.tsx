import { Fragment, type VNode } from "preact";
import type { Hunk } from "../api/types";
import { byRow } from "../state/rows";
import { isTicked, tick } from "../state/ticks";
import type { Cell } from "../state/values";
import { compareLines, diff } from "./diff";

/** The edits on one line, with a tick for each row, and what Apply makes of that line. */
export function HunkView({ hunk, cells }: { hunk: Hunk; cells: readonly Cell[] }): VNode {
  const chosen = cells.filter(isTicked).length;
  const isPart = (part: Hunk): boolean => part.ids.some((id) => hunk.ids.includes(id));
  const lines = chosen === cells.length ? [hunk] : diff.value.ticked.filter(isPart);
  return (
    <div class="hunk">
      <div class="ticks">
        {byRow(cells, (cell) => cell.id).map(({ row, items }) => (
          <label key={row.key}>
            <input
              type="checkbox"
              checked={items.every(isTicked)}
              onChange={(event) => tick(items, event.currentTarget.checked)}
            />
            <span class="clipped">{row.name}</span>
          </label>
        ))}
        <span class="clipped place">
          {hunk.file}:{hunk.line}
        </span>
      </div>
      {chosen === 0 ? (
        <code class="unchanged">{hunk.before.trim()}</code>
      ) : (
        lines.map(({ line, before, after }) => (
          <Fragment key={line}>
            <del>{marked(before, after)}</del>
            <ins>{marked(after, before)}</ins>
          </Fragment>
        ))
      )}
    </div>
  );
}

/** The change to a `use` item that the ticked colours need. It has no tick of its own. */
export function ImportView({ hunk }: { hunk: Hunk }): VNode {
  const { file, line, before, after } = hunk;
  // An item that goes takes its line break along, so the hunk also has the line after it.
  const isRemoved = before.endsWith(`\n${after}`);
  return (
    <div class="hunk">
      <div class="ticks">
        <span class="import muted">Import for the ticked colours</span>
        <span class="clipped place">
          {file}:{line}
        </span>
      </div>
      {isRemoved ? (
        <del>{marked(before.slice(0, before.length - after.length), "")}</del>
      ) : (
        <>
          <del>{marked(before, after)}</del>
          <ins>{marked(after, before)}</ins>
        </>
      )}
    </div>
  );
}

function marked(line: string, other: string): VNode {
  const pieces = compareLines(line, other);
  return <code>{pieces.map(({ text, differs }) => (differs ? <mark>{text}</mark> : text))}</code>;
}
