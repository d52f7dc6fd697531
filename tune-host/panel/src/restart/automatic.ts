import { effect, signal } from "@preact/signals";
import { request } from "../api/client";
import { command } from "../state/commands";
import { remembered } from "../state/preferences";
import { type Cell, changed, shown } from "../state/values";
import { waitingIds } from "../state/waiting";
import { canRestart, hasCrashed, isBusy, restartIfNeeded } from "./state";

/** Key presses closer together than this are one edit. */
const KEY_PAUSE_MS = 500;
/** A program that is still starting may take this long to tell which values it has read. */
const NEWS_MS = 5000;
const STILL_HERE_MS = 20_000;

export const afterEdit = remembered<boolean>("restartAfterEdit", false);
/** The host acts on it, since the tab is often hidden while code is written. */
const afterSave = remembered<boolean>("restartAfterSave", false);

export function restartAfterSave(on: boolean): void {
  afterSave.value = on;
  void command("restart/on-save", { on });
}

type Edits = Map<Cell, string>;

function allEdits(): Edits {
  return new Map([...changed.value].map((cell) => [cell, shown(cell)]));
}

function editedSince(before: Edits): Cell[] {
  const now = allEdits();
  return [...before.keys(), ...now.keys()].filter((cell) => before.get(cell) !== now.get(cell));
}

/** Code that has run since the start may run again, so no game is thrown away for its sake. */
function needsRestart(cell: Cell): boolean {
  const { effect } = cell.reported.value;
  const needsNewStart = effect === "restart" || effect === "rebuild";
  return hasCrashed.value || (needsNewStart && waitingIds.value.has(cell.id));
}

/** Restarts when a drag, a click or typing in `page` has made an edit that needs it. Gives the way to stop. */
export function restartAfterEdits(page: Document): () => void {
  /** The edits as they were before the user's latest action. */
  let before: Edits | null = null;
  const hasEnded = signal(false);
  let timer: number | undefined;

  const forget = (): void => {
    clearTimeout(timer);
    before = null;
    hasEnded.value = false;
  };
  const expire = (): void => {
    if (isBusy.value) timer = setTimeout(expire, NEWS_MS);
    else forget();
  };
  const begin = (): void => {
    clearTimeout(timer);
    hasEnded.value = false;
    if (afterEdit.value) before ??= allEdits();
  };
  const end = (): void => {
    clearTimeout(timer);
    timer = setTimeout(expire, NEWS_MS);
    hasEnded.value = true;
  };
  let isPointerDown = false;
  const onPointer = (event: PointerEvent): void => {
    isPointerDown = event.type === "pointerdown";
    if (isPointerDown) begin();
    else end();
  };
  const onKeyUp = (): void => {
    // Shift and Alt are also held during a drag.
    if (isPointerDown) return;
    clearTimeout(timer);
    timer = setTimeout(end, KEY_PAUSE_MS);
  };

  const listeners = new AbortController();
  const options = { signal: listeners.signal, capture: true };
  for (const type of ["pointerdown", "pointerup", "pointercancel"] as const) {
    page.addEventListener(type, onPointer, options);
  }
  page.addEventListener("keydown", begin, options);
  page.addEventListener("keyup", onKeyUp, options);
  const stopWatching = effect(() => {
    if (!hasEnded.value || before === null || !afterEdit.value) return;
    if (isBusy.value || !editedSince(before).some(needsRestart)) return;
    forget();
    void restartIfNeeded();
  });
  return () => {
    listeners.abort();
    stopWatching();
    forget();
  };
}

/**
 * Tells each host what this browser prefers, and that a panel is open although its tab is hidden
 * and has no stream. A game that covers the browser hides it. Gives the way to stop.
 */
export function keepHostInformed(): () => void {
  const tell = (on: boolean): void => {
    const options = { method: "POST", body: JSON.stringify({ on }), keepalive: true };
    request("restart/hidden-panel", options).catch(() => undefined);
  };
  const tellIfHidden = (): void => {
    if (canRestart.value && document.hidden) tell(true);
  };
  const listeners = new AbortController();
  const options = { signal: listeners.signal };
  document.addEventListener(
    "visibilitychange",
    () => canRestart.value && tell(document.hidden),
    options,
  );
  // A page that closes is hidden too, just before or after this.
  addEventListener(
    "pagehide",
    (event) => {
      if (!event.persisted) listeners.abort();
      if (canRestart.value) tell(false);
    },
    options,
  );
  const timer = setInterval(tellIfHidden, STILL_HERE_MS);
  const stopWatching = effect(() => {
    if (canRestart.value && afterSave.peek()) restartAfterSave(true);
  });
  return () => {
    listeners.abort();
    clearInterval(timer);
    stopWatching();
  };
}
