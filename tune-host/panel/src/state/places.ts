// Where the user is in the list and in the code, and the ways from one to the other.

import { batch, computed, signal } from "@preact/signals";
import { codeBeside, collapsed, keptInTab, toggle } from "./preferences";
import { hasSource } from "./role";
import { type Row, rows } from "./rows";
import { capturing } from "./session";
import { clearFilters, items, rowInUse, sectionOf, visibleRows } from "./view";

/** What a view is asked to scroll to. The view empties the request when it has done so. */
export interface Request {
  readonly row: Row;
  readonly takesFocus: boolean;
}

export const wantedInCode = signal<Request | null>(null);
export const wantedInList = signal<Request | null>(null);

/** Whether the code has room beside the list. If not, it stands in its place. */
export const isWide = signal(false);
const codeInstead = keptInTab<boolean>("codeInstead", false);
const codeSwitch = computed(() => (isWide.value ? codeBeside : codeInstead));
export const showsCode = computed(
  () => hasSource.value && codeSwitch.value.value && rows.value.length > 0,
);

export function toggleCode(): void {
  codeSwitch.value.value = !codeSwitch.value.value;
}

const chosenFile = keptInTab<string>("codeFile", "");
/** The function that the code keeps to, or nothing for the whole file. */
export const chosenFunction = keptInTab<string>("codeFunction", "");
/** The key of the row whose large control is open under its line of code. */
export const peeked = signal<string | null>(null);

/** The rows of each file, in the order of the files. */
export const rowsByFile = computed(() => {
  const byFile = new Map<string, Row[]>();
  for (const row of rows.value) {
    const known = byFile.get(row.place.file);
    if (known) known.push(row);
    else byFile.set(row.place.file, [row]);
  }
  return byFile;
});

/** The file that the user chose, or at first the Rust file with the most to tune. */
export const shownFile = computed(() => {
  const byFile = rowsByFile.value;
  if (byFile.has(chosenFile.value)) return chosenFile.value;
  const weight = (file: string): number =>
    file.endsWith(".rs") ? (byFile.get(file)?.length ?? 0) : 0;
  return [...byFile.keys()].sort((a, b) => weight(b) - weight(a))[0] ?? "";
});

// The code follows a file that is renamed: the chosen one has gone, and one other has come.
let knownFiles = new Set<string>();
rowsByFile.subscribe((byFile) => {
  const [added, ...others] = [...byFile.keys()].filter((file) => !knownFiles.has(file));
  const isGone = chosenFile.value !== "" && !byFile.has(chosenFile.value);
  if (added && others.length === 0 && isGone && knownFiles.size > 0) chosenFile.value = added;
  knownFiles = new Set(byFile.keys());
});

export function chooseFile(file: string): void {
  if (file !== shownFile.value) chosenFunction.value = "";
  chosenFile.value = file;
}

/** Makes a row of the list the one in use, and has the code follow. */
export function pickInList(row: Row, takesFocus = false): void {
  batch(() => {
    rowInUse.value = row.key;
    chooseFile(row.place.file);
    wantedInCode.value = { row, takesFocus };
  });
}

/** Makes a value of the code the one in use, and has the list follow. */
export function pickInCode(row: Row, takesFocus = false): void {
  batch(() => {
    rowInUse.value = row.key;
    chooseFile(row.place.file);
    wantedInList.value = { row, takesFocus };
  });
}

export function goToCode(row: Row): void {
  batch(() => {
    codeSwitch.value.value = true;
    pickInList(row, true);
  });
}

/** Goes to a row, even if a filter or a closed section hides it. */
export function goToList(row: Row): void {
  batch(() => {
    codeInstead.value = false;
    if (!visibleRows.value.includes(row)) clearFilters();
    if (!items.value.some((item) => item.key === row.key)) toggle(collapsed, sectionOf(row).key);
    pickInCode(row, true);
  });
}

// When a capture ends, the code goes to the first thing that it found.
capturing.subscribe((isOn) => {
  const [section] = isOn ? [] : items.peek();
  const found = section?.type === "section" && section.origin === "action" && section.rows[0];
  if (found) pickInList(found);
});

export const usedRow = computed(() => rows.value.find((row) => row.key === rowInUse.value));

/** In a narrow window, whoever filters the list wants to see it. */
export function leaveCodeForList(): void {
  if (!isWide.value) codeInstead.value = false;
}
