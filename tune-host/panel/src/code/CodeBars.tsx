import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Listing } from "../api/types";
import { axisIn } from "../controls/Controls";
import { typeOf } from "../controls/names";
import { Slider } from "../controls/Slider";
import { isVector } from "../controls/vector";
import { editorLink } from "../list/editors";
import { ReadMark, readingOf } from "../list/ReadMark";
import { firstWhere } from "../numbers/search";
import { reset } from "../state/commands";
import { notationFor } from "../state/notations";
import {
  chooseFile,
  chosenFunction,
  goToList,
  rowsByFile,
  shownFile,
  usedRow,
} from "../state/places";
import { editor } from "../state/preferences";
import { partsById } from "../state/rows";
import { root } from "../state/session";
import { Button } from "../widgets/Button";
import { Icon } from "../widgets/Icon";
import { peekOpener } from "./InlineValue";

/** Thousands of options slow every frame of the page, so more than this exist only while in use. */
const MOST_IDLE_OPTIONS = 200;

/** Chooses the file, and all of it or one function. */
export function PlaceBar({ listing }: { listing: Listing | null }): VNode {
  const file = shownFile.value;
  const parts = partsById.value;
  const names = useMemo(() => tunableFunctions(listing, parts), [listing, parts]);
  const files = [...rowsByFile.value.keys()];
  const used = usedRow.value?.place;
  const place = used?.file === file ? used : { file, line: 1, column: 1 };
  return (
    <div class="bar place-bar">
      <span class="clipped muted folder">{folderOf(file)}</span>
      <select
        class="drop-down file"
        aria-label="File"
        value={file}
        onChange={(event) => chooseFile(event.currentTarget.value)}
      >
        {[...new Set(files.map(folderOf))].map((folder) => (
          <optgroup key={folder} label={folder || "./"}>
            {files
              .filter((name) => folderOf(name) === folder)
              .map((name) => (
                <option key={name} value={name}>
                  {name.slice(folder.length)}
                </option>
              ))}
          </optgroup>
        ))}
      </select>
      {names.length > 0 && <FunctionChoice names={names} />}
      <span class="spacer" />
      <a
        class="button square"
        href={editorLink(editor.value, root.value, place)}
        aria-label="Open in the editor"
        title="Open in the editor"
      >
        <Icon name="pencil" />
      </a>
    </div>
  );
}

function FunctionChoice({ names }: { names: readonly string[] }): VNode {
  const [hasFocus, setHasFocus] = useState(false);
  const chosen = names.find((name) => name === chosenFunction.value);
  const isWhole = hasFocus || names.length <= MOST_IDLE_OPTIONS;
  const listed = isWhole ? names : names.filter((name) => name === chosen);
  return (
    <select
      class="drop-down"
      aria-label="Function"
      value={chosen ?? ""}
      onFocus={() => setHasFocus(true)}
      onBlur={() => setHasFocus(false)}
      onChange={(event) => (chosenFunction.value = event.currentTarget.value)}
    >
      <option value="">Whole file</option>
      {listed.map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
}

function folderOf(file: string): string {
  return file.slice(0, file.lastIndexOf("/") + 1);
}

/** The names of the functions that have a live value. */
function tunableFunctions(listing: Listing | null, parts: ReadonlyMap<string, unknown>): string[] {
  const starts = listing?.sites.filter(([, , id]) => parts.has(id)).map(([start]) => start) ?? [];
  const names = new Set<string>();
  for (const [start, end, name] of listing?.functions ?? []) {
    const next = starts[firstWhere(starts.length, (at) => (starts[at] ?? 0) >= start)];
    if (next !== undefined && next < end) names.add(name);
  }
  return [...names];
}

/** Names the value in use, and holds those of its controls that have no room in the line. */
export function ValueBar(): VNode {
  const row = usedRow.value;
  if (row?.place.file !== shownFile.value) {
    return <p class="bar value-bar muted">Drag a number, or click any marked value.</p>;
  }
  const values = row.cells.map((cell) => cell.reported.value);
  const isColor = notationFor(row) !== undefined;
  const axis = values.length === 1 && !isColor && axisIn(row, row.cells[0]);
  return (
    <div class="bar value-bar">
      <ReadMark reading={readingOf(values)} />
      <span class="clipped" title={row.name}>
        {row.name}
      </span>
      <span class="type muted">{typeOf(row.cells[0].reported.value)}</span>
      <span class="spacer" />
      {axis && <Slider key={row.key} axis={axis} label={`${row.name} in the code`} />}
      {!isColor && isVector(values) && (
        <Button icon="pad" label={`Pad for ${row.name} in the code`} {...peekOpener(row)} />
      )}
      <Button
        icon="reset"
        label={`Reset ${row.name} in the code`}
        aria-disabled={values.every((value) => value.state === "source")}
        onClick={() => reset(row.cells)}
      />
      <Button icon="list" label={`Show ${row.name} in the list`} onClick={() => goToList(row)} />
    </div>
  );
}
