import { computed, signal } from "@preact/signals";
import type { Value } from "../api/types";
import { pinned } from "./pins";
import { collapsed, keptInTab } from "./preferences";
import { matches, type Row, rows } from "./rows";
import { capturedOnly, running } from "./session";
import { captured, changed, recency, singledOut } from "./values";

export const search = keptInTab<string>("search", "");
export const changedOnly = keptInTab<boolean>("changedOnly", false);
/** With no program and no findings there is nothing to wait for, and the list must stay of use. */
export const showsCapture = computed(
  () => capturedOnly.value && (running.value || singledOut.value.size > 0),
);
/** Keys of the rows whose details are open. */
export const expanded = keptInTab<readonly string[]>("expanded", []);
/** The row in use. It stays in the changed-only view while its value passes through the source's. */
export const rowInUse = signal<string | null>(null);

/** What gathers rows into a section, from the top of the list down. */
const ORIGINS = [
  "action",
  "background",
  "pins",
  "group",
  "file",
  "constants",
  "recent",
  "dormant",
  "unread",
  "logic",
  "keys",
  "minor",
  "elsewhere",
] as const;
type Origin = (typeof ORIGINS)[number];

const CLOSED_AT_FIRST: readonly Origin[] = ["background", "logic", "keys", "minor"];

const TITLES: Partial<Record<Origin, string>> = {
  action: "New in the capture",
  background: "Read anyway",
  pins: "Pinned",
  constants: "Constants",
  recent: "Read recently",
  dormant: "Read earlier",
  unread: "Not read yet",
  logic: "States and compared variants",
  keys: "Keys, paths and printed lines",
  minor: "Indices, zeros and ones",
  elsewhere: "In other programs",
};

export interface Section {
  readonly type: "section";
  readonly key: string;
  readonly origin: Origin;
  readonly title: string;
  readonly rows: Row[];
  readonly open: boolean;
}

export type Item =
  | Section
  | { readonly type: "scope"; readonly key: string; readonly title: string }
  | { readonly type: "row"; readonly key: string; readonly row: Row; readonly owner?: string };

const found = computed(() => {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  return rows.value.filter((row) => matches(row, words));
});

/** The rows that the search and **Changed** leave, in or outside a capture. */
export const matchingRows = computed(() => {
  if (!changedOnly.value) return found.value;
  const [edited, kept] = [changed.value, rowInUse.value];
  return found.value.filter((row) => row.key === kept || row.cells.some((c) => edited.has(c)));
});

export const visibleRows = computed(() => {
  if (!showsCapture.value) return matchingRows.value;
  const read = captured.value;
  return matchingRows.value.filter((row) => row.cells.some((cell) => read.has(cell)));
});

/** Whether a filter holds every section open, so that none hides a match. */
export const filtering = computed(() => search.value.trim() !== "" || changedOnly.value);

function isSingledOut(row: Row): boolean {
  return row.cells.some((cell) => singledOut.value.has(cell));
}

/** The keys of the rows that the filters leave out, or that a capture folds away. */
export const passedOver = computed((): ReadonlySet<string> => {
  if (!filtering.value && !showsCapture.value) return new Set();
  const keys = new Set(rows.value.map((row) => row.key));
  for (const row of visibleRows.value) {
    if (!showsCapture.value || isSingledOut(row)) keys.delete(row.key);
  }
  return keys;
});

export function sectionOf(row: Row): Pick<Section, "key" | "origin" | "title"> {
  const { group, file } = row.place;
  let origin = pinned.value.has(row.key) ? "pins" : originOf(row.place);
  if (showsCapture.value) origin = isSingledOut(row) ? "action" : "background";
  const title = TITLES[origin] ?? (group || file);
  return { key: `${origin} ${title}`, origin, title };
}

/** The list from top to bottom: pins, then declared groups, then files by function, then `--auto`. */
export const items = computed((): Item[] => {
  const toggled = new Set(collapsed.value);
  const sections = new Map<string, Section>();
  for (const row of visibleRows.value) {
    const { key, origin, title } = sectionOf(row);
    const section = sections.get(key);
    if (section) section.rows.push(row);
    else
      sections.set(key, {
        type: "section",
        key,
        origin,
        title,
        rows: [row],
        open: filtering.value || toggled.has(key) === CLOSED_AT_FIRST.includes(origin),
      });
  }
  // An action's zeros, ones and states are seldom what it is tuned by.
  const isMinor = ({ place }: Row): number =>
    Number(place.tier === "minor" || place.tier === "logic");
  sections.get(`action ${TITLES.action}`)?.rows.sort((a, b) => isMinor(a) - isMinor(b));
  return [...sections.values()]
    .sort((a, b) => ORIGINS.indexOf(a.origin) - ORIGINS.indexOf(b.origin))
    .flatMap(itemsOf);
});

function originOf(value: Value): Origin {
  const { group, tier, kind } = value;
  if (value.elsewhere) return "elsewhere";
  if (!tier) return group ? "group" : "file";
  if (tier === "literal") return recency(value);
  if (tier === "minor" && kind === "string") return "keys";
  return tier === "constant" ? "constants" : tier;
}

/** The subheading that a row stands under, where its section has any. */
function scopeOf(origin: Origin, { file, scope }: Value): string {
  if (origin === "pins" || origin === "group") return "";
  return origin === "file" ? scope : [file, scope].filter(Boolean).join(" › ");
}

function itemsOf(section: Section): Item[] {
  const list: Item[] = [section];
  if (!section.open) return list;
  // These sections gather rows from anywhere, and have no subheadings.
  const isMixed = section.origin === "pins" || section.origin === "group";
  const owners = isMixed ? ownersOf(section.rows) : undefined;
  let scope = "";
  for (const row of section.rows) {
    const own = scopeOf(section.origin, row.place);
    if (own !== scope) {
      scope = own;
      list.push({ type: "scope", key: `scope ${row.key}`, title: scope || "top level" });
    }
    list.push({ type: "row", key: row.key, row, owner: owners?.get(row) });
  }
  return list;
}

/** For each row that shares its name: its function, or else what it takes to tell them apart. */
function ownersOf(mixed: readonly Row[]): Map<Row, string> {
  const byName = new Map<string, Row[]>();
  for (const row of mixed) {
    const namesakes = byName.get(row.name);
    if (namesakes) namesakes.push(row);
    else byName.set(row.name, [row]);
  }
  const owners = new Map<Row, string>();
  for (const namesakes of byName.values()) {
    if (namesakes.length === 1) continue;
    const differs = (spell: (value: Value) => string): boolean =>
      new Set(namesakes.map((row) => spell(row.place))).size === namesakes.length;
    const spell = OWNER_SPELLINGS.find(differs);
    for (const row of namesakes) owners.set(row, spell?.(row.place) ?? "");
  }
  return owners;
}

const OWNER_SPELLINGS: ((value: Value) => string)[] = [
  ({ scope, file }) => scope || baseName(file),
  ({ file }) => baseName(file),
  ({ file, line }) => `${baseName(file)}:${line}`,
  ({ file, line, column }) => `${file}:${line}:${column}`,
];

function baseName(file: string): string {
  return file.slice(file.lastIndexOf("/") + 1);
}

export function clearFilters(): void {
  search.value = "";
  changedOnly.value = false;
  capturedOnly.value = false;
}
