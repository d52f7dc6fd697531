import "./Banners.css";
import type { VNode } from "preact";
import { Failures } from "../restart/Failures";
import { restartStatus } from "../restart/state";
import { applying } from "../state/apply";
import { capture } from "../state/commands";
import { counted, dismiss, notice } from "../state/notice";
import { isHeldUp } from "../state/queue";
import { isGuest } from "../state/role";
import { capturedOnly, capturing, comparing, connection, status } from "../state/session";
import { singledOut } from "../state/values";
import { showsCapture } from "../state/view";
import { Button } from "../widgets/Button";
import { Icon } from "../widgets/Icon";

const OUTAGES: Record<string, string> = {
  disconnected: "Disconnected. The panel carries on when the program runs again.",
  refused: "The program at this address refused the token. Open the address that it printed.",
};

const GUEST_OUTAGES: Record<string, string> = {
  disconnected: "Disconnected. If the sharing has ended, scan a new code.",
  refused: "This sharing has ended. Scan the new code.",
};

/** States that last: an outage, the program's problems, a crash, a capture. */
export function Banners(): VNode {
  const outage = (isGuest.value ? GUEST_OUTAGES : OUTAGES)[connection.value];
  const read = counted(singledOut.value.size, "value");
  return (
    <>
      <div role="status">
        {(outage ? [outage] : status.value.problems).map((problem) => (
          <div key={problem} class={`banner ${outage ? "outage" : "problem"}`}>
            <Icon name="warning" />
            <p>{problem}</p>
          </div>
        ))}
      </div>
      <Failures />
      {(capturing.value || showsCapture.value) && (
        <div class="banner">
          <Icon name="capture" />
          <p>{capturing.value ? `Capturing: ${read} newly read` : `${read} new in the capture`}</p>
          {capturing.value ? (
            <Button onClick={() => capture(false)}>Stop</Button>
          ) : (
            <Button onClick={() => (capturedOnly.value = false)}>Show all</Button>
          )}
        </div>
      )}
    </>
  );
}

const ICONS = {
  held: "compare",
  busy: "busy",
  done: "check",
  noted: "warning",
  failed: "warning",
} as const;

function currentNews(): { text: string; tone: keyof typeof ICONS } | null {
  if (isHeldUp.value) return { text: "Waiting for the program. It may be paused.", tone: "busy" };
  if (comparing.value) return { text: "Running with the source's values", tone: "held" };
  if (applying.value === "checking") {
    return { text: "Checking that the project still builds…", tone: "busy" };
  }
  if (restartStatus.value?.activity === "building") return { text: "Building…", tone: "busy" };
  return notice.value;
}

/** News that passes. It floats, so that nothing moves under the pointer. */
export function Toast(): VNode {
  const news = currentNews();
  return (
    <div class="toasts" role="status">
      {news && (
        <div class={`toast ${news.tone}`}>
          <Icon name={ICONS[news.tone]} />
          <p>{news.text}</p>
          {(news.tone === "failed" || news.tone === "noted") && (
            <Button icon="close" label="Dismiss" onClick={dismiss} />
          )}
        </div>
      )}
    </div>
  );
}
