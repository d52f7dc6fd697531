import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Listing } from "../api/types";
import { axisIn } from "../controls/Controls";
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

/** Chooses the file, and all of it or one function. */
export function PlaceBar({ listing }: { listing: Listing | null }): VNode {
  const file = shownFile.value;
  const parts = partsById.value;
  const names = useMemo(() => tunableFunctions(listing, parts), [listing, parts]);
  // There may be thousands, and the bar is drawn again whenever another value is picked.
  const options = useMemo(() => names.map((name) => <option key={name}>{name}</option>), [names]);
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
      {names.length > 0 && (
        <select
          class="drop-down"
          aria-label="Function"
          value={names.includes(chosenFunction.value) ? chosenFunction.value : ""}
          onChange={(event) => (chosenFunction.value = event.currentTarget.value)}
        >
          <option value="">Whole file</option>
          {options}
        </select>
      )}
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
      <span class="type muted">{values[0]?.type}</span>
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
