import { createParser } from "eventsource-parser";
import { request } from "./client";
import type { Outage, StreamEvent } from "./types";

export type Listener = (event: StreamEvent) => void;

const RETRY_MS = 250;
/** Over two missed heartbeats: the program is frozen, or stopped in a debugger. */
const SILENCE_MS = 12_000;

/** Reads the program's events until `stop`, and reconnects whenever the stream ends. */
export async function followStream(listener: Listener, stop: AbortSignal): Promise<void> {
  while (!stop.aborted) {
    const outage = await readStream(listener, stop);
    if (stop.aborted) return;
    listener({ type: "outage", data: outage });
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

async function readStream(listener: Listener, stop: AbortSignal): Promise<Outage> {
  const attempt = new AbortController();
  const watch = (): number => setTimeout(() => attempt.abort(), SILENCE_MS);
  let watchdog = watch();
  const parser = createParser({
    onEvent: ({ event, data }) => listener({ type: event, data: JSON.parse(data) } as StreamEvent),
  });
  try {
    const response = await request("events", { signal: AbortSignal.any([stop, attempt.signal]) });
    if (response.status === 401 || response.status === 403) return "refused";
    if (!response.ok || !response.body) return "disconnected";
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      clearTimeout(watchdog);
      watchdog = watch();
      parser.feed(chunk.value);
    }
    return "disconnected";
  } catch {
    return "disconnected";
  } finally {
    clearTimeout(watchdog);
    attempt.abort();
  }
}
