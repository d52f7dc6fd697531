import { signal } from "@preact/signals";
import { connection, NO_ANSWER } from "../api/client";

export interface Notice {
  text: string;
  tone: "done" | "noted" | "failed";
}

const SHOWN_MS = 4000;

/** The outcome of the last command. A note or a failure stays until it is dismissed or replaced. */
export const notice = signal<Notice | null>(null);
let timer: number | undefined;

export function announce(text: string, tone: Notice["tone"] = "done"): void {
  clearTimeout(timer);
  notice.value = { text, tone };
  if (tone === "done") timer = setTimeout(dismiss, SHOWN_MS);
}

export function dismiss(): void {
  notice.value = null;
}

connection.subscribe((state) => {
  if (state === "live" && notice.peek()?.text.endsWith(NO_ANSWER)) dismiss();
});

/** `counted(2, "value")` is "2 values". */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
