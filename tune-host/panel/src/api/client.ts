import { signal } from "@preact/signals";
import type { Outage } from "./types";

export const token = location.hash.slice(1);

const PATIENCE_SECONDS = 30;

export const NO_ANSWER = "The program did not answer.";
export const NOT_CONNECTED = "Not changed: the program is not connected.";

/** The state of the event stream. */
export const connection = signal<"connecting" | "live" | Outage>("connecting");

export function request(path: string, options: RequestInit): Promise<Response> {
  return fetch(`/api/${path}`, {
    ...options,
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    // Another app's cookies reach this port too, and count towards the limit on headers.
    credentials: "omit",
    cache: "no-store",
  });
}

/** The program has judged the request itself, so sending it again would not help. */
export class Refusal extends Error {}

/**
 * A GET, or a POST if there is a body. Rejects with a sentence for the user.
 *
 * A paused program carries out the request when it goes on. So that no request is called failed and
 * then lands, the time limit runs only while the stream is live. `stop` takes the limit's place.
 */
export async function call<Answer>(
  path: string,
  body?: object,
  stop?: AbortSignal | null,
): Promise<Answer> {
  const limit = new AbortController();
  let seconds = 0;
  const clock = setInterval(() => {
    if (connection.peek() === "live" && ++seconds > PATIENCE_SECONDS) limit.abort();
  }, 1000);
  const response = await request(path, {
    signal: stop === undefined ? limit.signal : stop,
    ...(body && { method: "POST", body: JSON.stringify(body) }),
  })
    .catch(() => {
      throw new Error(NO_ANSWER);
    })
    .finally(() => clearInterval(clock));
  if (response.ok) return response.json();
  const answer: { error?: string } = await response.json().catch(() => ({}));
  const reason = answer.error ?? `The program answered with status ${response.status}.`;
  throw response.status === 400 ? new Refusal(reason) : new Error(reason);
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
