// The documents of docs/http-api.md.

export type Kind = "int" | "float" | "bool" | "char" | "string" | "choice";
export type ReadState = "never" | "stale" | "current";
/** When an edit shows, as far as the program's reads tell. */
export type Effect = "live" | "later" | "restart" | "rebuild";

export interface Conflict {
  reason: string;
  was: string;
  now: string | null;
  tuned: string;
  forceable: boolean;
  /** The compiler or the program has refused the value. */
  rejected?: true;
  /** The line that accepting or forcing would write to. */
  place: { file: string; line: number; code: string } | null;
}

export interface Value {
  id: string;
  name: string;
  /** The name without the details that tell it from others. */
  shortName?: string;
  /** What a row shows in place of its name. It has code in it, with the literal between ‹ and ›. */
  caption?: string;
  file: string;
  line: number;
  column: number;
  type: string | null;
  kind: Kind;
  source: string;
  value: string;
  state: "source" | "edited" | "conflict";
  effect: Effect;
  /** Some use got another value when it last ran. The page shows `waitingIds`, which holds still. */
  waiting?: true;
  read: ReadState;
  readers?: string[];
  literal: string;
  scope: string;
  code: string;
  doc?: string;
  min?: string;
  max?: string;
  maxExcluded?: true;
  step?: string;
  log?: true;
  color?: true;
  group?: string;
  choices?: string[];
  /** For a named colour, the colour of each choice. Its value is a choice, or hex as these are. */
  swatches?: string[];
  row?: { id: string; name: string; part: string; call: string };
  conflict?: Conflict;
  aside?: { was: string; tuned: string };
  tier?: "constant" | "literal" | "minor" | "logic";
  dormant?: true;
  note?: string;
  catalog?: true;
  text?: { tokens: [name: string, value: string][] | null; lines: string[] };
  rebuild?: true;
  unticked?: true;
  elsewhere?: true;
  bypassed?: true;
  captured?: true;
  background?: true;
}

export interface Status {
  program: string;
  programs: string[];
  root: string;
  undo: string | null;
  redo: string | null;
  presets: string[];
  preset: string | null;
  editing: { id: string; time: number } | null;
  comparing: boolean;
  capturing: boolean;
  /** Counts the changes to files. */
  saves: number;
  problems: string[];
  /** `null` if this host did not start the program. */
  restart: RestartStatus | null;
  /** Each changes when `optimize` begins, or `rank` ends. */
  search: string | null;
  ranks: string | null;
  games: Game[];
}

/** A program that has Bevy's plugin. */
export interface Game {
  program: string;
  process: number;
  paused: boolean;
  speed: number;
  setUps: SetUp[];
}

export interface SetUp {
  number: number;
  name: string;
  schedule: string;
  on: boolean;
  note: string;
  problem: boolean;
}

export interface RestartStatus {
  programs: string[];
  activity: "idle" | "building" | "restarting";
  codeChanged: boolean;
  onSave: boolean;
  buildError: string | null;
  crash: { ending: string; panic: string | null; printed: string | null } | null;
  crashed: string | null;
  /** Whether the code of the program that has crashed is not the one that last ran. */
  codeSince: boolean;
  suspects: Suspect[];
}

/** A value that was edited since the program last ran. */
export interface Suspect {
  id: string;
  ran: string;
  tried: string;
  on: boolean;
}

/** A part of a listing's text, with its class, its id or its name. */
export type Stretch = readonly [start: number, end: number, what: string];

export interface Listing {
  file: string;
  version: string;
  text: string;
  highlights: Stretch[];
  sites: Stretch[];
  functions: Stretch[];
}

export interface Hunk {
  file: string;
  line: number;
  before: string;
  after: string;
  /** Empty for the change to a `use` item that the ticked colours need. */
  ids: string[];
}

export type Pin = Pick<Value, "id" | "file" | "scope" | "name">;

export interface StoredNotation extends Pin {
  notation: string;
  shape: string;
  source: string;
}

export interface Applied {
  applied: number;
  files: string[];
  conflicts: Value[];
  notes?: string[];
  failures?: string[];
}

export interface LoadedPreset {
  conflicts: number;
  refused?: string[];
  kept?: string;
  note?: string;
}

export interface Comparison {
  presets: { name: string; note: string | null }[];
  rows: {
    id: string;
    name: string;
    source: string;
    values: (string | null)[];
    conflicts: boolean[];
  }[];
  refused?: string[];
}

export type Role = "owner" | "pack" | "guest";

export interface Sharing {
  on: true;
  address: string;
  /** The QR code, as rows of `0` and `1`. */
  code: string[];
  guests: { address: string; device: string; connected: boolean }[];
  /** Whether game text is open to guests. */
  text: boolean;
  /** The ids of the other strings that are. */
  strings: string[];
}

/** `null` if the host cannot share its panel. */
export type Share = Sharing | { on: false } | null;

export interface Snapshot {
  role: Role;
  share: Share;
  values: Value[];
  status: Status;
  pins: Pin[];
  notations: StoredNotation[];
}

export interface Change {
  values: Value[];
  status: Status;
  removed: string[];
}

export type Sample = [time: number, value: number];

export interface PlotUpdate {
  now: number;
  series: Record<string, Sample[]>;
  nonFinite: [name: string, time: number, height: "Infinity" | "-Infinity" | "NaN"][];
  marks: number[];
}

/** `refused` means that a program answers at this address, but not to this token. */
export type Outage = "disconnected" | "refused";

/** An event of the stream, or the news that it has ended. */
export type StreamEvent =
  | { type: "snapshot"; data: Snapshot }
  | { type: "change"; data: Change }
  | { type: "pins"; data: Pin[] }
  | { type: "notations"; data: StoredNotation[] }
  | { type: "share"; data: Share }
  | { type: "plot"; data: PlotUpdate }
  | { type: "reads"; data: string[] }
  | { type: "outage"; data: Outage };
