import { token } from "./client";
import { followStream, type Listener } from "./stream";
import type { StreamEvent } from "./types";

type Message =
  | { type: "join" }
  | { type: "welcome"; events: StreamEvent[] }
  | { type: "relay"; event: StreamEvent };

/**
 * Follows the program's events until `stop`, over one connection for all tabs.
 *
 * A browser allows six connections to a host, so six streams would starve every edit. The tab that
 * holds a lock reads the stream and relays it. It greets a new tab with `replay()`, the events that
 * rebuild its own state. When it leaves, the lock passes to the next tab.
 */
export function shareStream(
  listener: Listener,
  replay: () => StreamEvent[],
  stop: AbortSignal,
): void {
  // Without locks, each tab reads a stream of its own.
  if (!navigator.locks) {
    void followStream(listener, stop);
    return;
  }

  const name = `tune ${token}`;
  const channel = new BroadcastChannel(name);
  const post = (message: Message): void => channel.postMessage(message);
  let role: "joining" | "following" | "leading" = "joining";

  channel.onmessage = ({ data: message }: MessageEvent<Message>) => {
    if (role === "leading") {
      if (message.type === "join") post({ type: "welcome", events: replay() });
    } else if (message.type === "relay") {
      listener(message.event);
    } else if (message.type === "welcome" && role === "joining") {
      role = "following";
      message.events.forEach(listener);
    }
  };
  stop.addEventListener("abort", () => channel.close());
  post({ type: "join" });

  const lead = (): Promise<void> => {
    role = "leading";
    return followStream((event) => {
      if (stop.aborted) return;
      post({ type: "relay", event });
      listener(event);
    }, stop);
  };
  navigator.locks.request(name, { signal: stop }, lead).catch(() => {
    // Locks are also denied where the user blocks site data.
    if (!stop.aborted) void followStream(listener, stop);
  });
}
