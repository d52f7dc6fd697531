import { batch, computed, effect, signal } from "@preact/signals";
import { connection } from "../api/client";
import { shareStream } from "../api/shared-stream";
import type { Pin, Share, Status, StoredNotation, StreamEvent } from "../api/types";
import { addReads, isHeard } from "./glow";
import { addSamples, endPlots, plotsSoFar } from "./plots";
import { keptInTab } from "./preferences";
import { role } from "./role";
import { cells, replaceValues, updateValues } from "./values";

export { connection };

const BLANK: Status = {
  program: "",
  programs: [],
  root: "",
  undo: null,
  redo: null,
  presets: [],
  preset: null,
  editing: null,
  comparing: false,
  capturing: false,
  saves: 0,
  problems: [],
  restart: null,
  search: null,
  ranks: null,
  games: [],
};

export const status = signal(BLANK);
export const share = signal<Share>(null);

// Every event brings a new status. These change only when their own field does.
export const running = computed(() => status.value.programs.length > 0);
/** The status is the last that was heard, so it may tell of a program that has stopped. */
export const isAtWork = computed(() => running.value && connection.value === "live");
export const comparing = computed(() => isAtWork.value && status.value.comparing);
export const capturing = computed(() => isAtWork.value && status.value.capturing);
export const root = computed(() => status.value.root);

/** Several programs have run at once. It stays on, so that rows keep still while one restarts. */
export const showsReaders = signal(false);

export const pins = signal<Pin[]>([]);
export const storedNotations = signal<StoredNotation[]>([]);

/** Counts the events that may have changed a value. */
export const revision = signal(0);

/** The always-on-top window, while the panel is in it. */
export const poppedOut = signal<Window | null>(null);

/** Keeps the state in step with the host for as long as the panel can be seen. */
export function connect(): void {
  const hidden = signal(document.hidden);
  document.addEventListener("visibilitychange", () => {
    hidden.value = document.hidden;
  });
  // A browser may freeze a hidden tab, so it must not be the one that the others depend on.
  const visible = computed(() => !hidden.value || poppedOut.value !== null);
  effect(() => {
    isHeard.value = visible.value && isAtWork.value;
  });
  effect(() => {
    if (!visible.value) return undefined;
    const stop = new AbortController();
    shareStream(receive, replay, stop.signal);
    return () => stop.abort();
  });
}

function receive(event: StreamEvent): void {
  batch(() => {
    if (event.type === "plot") {
      // With no program, the mark of an edit would only push the last run out of view.
      if (running.value || Object.keys(event.data.series).length > 0) addSamples(event.data);
    } else if (event.type === "reads") {
      addReads(event.data);
    } else if (event.type === "pins") {
      pins.value = event.data;
    } else if (event.type === "notations") {
      storedNotations.value = event.data;
    } else if (event.type === "share") {
      share.value = event.data;
    } else if (event.type === "outage") {
      connection.value = event.data;
      endPlots();
    } else if (event.type === "snapshot" || event.type === "change") {
      if (event.type === "snapshot") {
        role.value = event.data.role;
        share.value = event.data.share;
        replaceValues(event.data.values);
        pins.value = event.data.pins;
        storedNotations.value = event.data.notations;
        connection.value = "live";
      } else {
        updateValues(event.data.values, event.data.removed);
      }
      const { programs } = event.data.status;
      if (status.value.programs.some((name) => !programs.includes(name))) endPlots();
      if (programs.length > 1) showsReaders.value = true;
      // A guest is told only some of it.
      status.value = { ...BLANK, ...event.data.status };
      revision.value++;
    }
  });
}

function replay(): StreamEvent[] {
  const state = connection.value;
  if (state === "connecting") return [];
  if (state !== "live") return [{ type: "outage", data: state }];
  const values = cells.value.filter((cell) => !cell.gone.value).map((cell) => cell.reported.value);
  const marks = { pins: pins.value, notations: storedNotations.value };
  const access = { role: role.value, share: share.value };
  return [
    { type: "snapshot", data: { values, status: status.value, ...marks, ...access } },
    { type: "plot", data: plotsSoFar() },
  ];
}

/** Whether the list keeps to what the last capture has read. */
export const capturedOnly = keptInTab<boolean>("capturedOnly", false);
