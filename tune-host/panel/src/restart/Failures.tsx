import "./Restart.css";
import type { ComponentChildren, VNode } from "preact";
import { command } from "../state/commands";
import { running } from "../state/session";
import { Button } from "../widgets/Button";
import { Icon } from "../widgets/Icon";
import { Suspects } from "./Suspects";
import { goBack, isBusy, restart, restartStatus } from "./state";

/** Why the program has ended or could not be built again, and the edits that may be the cause. */
export function Failures(): VNode | null {
  if (!restartStatus.value) return null;
  const { crash, crashed, codeSince, programs, buildError, suspects } = restartStatus.value;
  if (buildError) {
    const title = running.value
      ? "The build failed. The old program runs on."
      : "The build failed.";
    return <Failure title={title} output={buildError} again="Build again" />;
  }
  if (crash) {
    return (
      <Failure
        title={`${programs.length > 1 ? crashed : "The program"} failed (${crash.ending}).`}
        output={crash.panic ?? crash.printed}
        again="Start again"
      >
        {crash.panic === null && crash.printed === null && (
          <p class="muted">What it printed is in the terminal. Start it again to see that here.</p>
        )}
        {codeSince && <p>Its code has changed since it last ran.</p>}
      </Failure>
    );
  }
  if (suspects.every((suspect) => suspect.on)) return null;
  return (
    <div class="banner failure">
      <Icon name="warning" />
      <div class="body">
        <p>Switch your edits back on one by one, to find the one that failed.</p>
        <Suspects suspects={suspects} />
        <Button look="filled" onClick={() => command("suspects/forget")}>
          Drop those that are off
        </Button>
      </div>
    </div>
  );
}

interface Props {
  title: string;
  output: string | null;
  again: string;
  children?: ComponentChildren;
}

function Failure({ title, output, again, children }: Props): VNode {
  const suspects = restartStatus.value?.suspects ?? [];
  return (
    <div class="banner problem failure" role="alert">
      <Icon name="warning" />
      <div class="body">
        <p>{title}</p>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
        {output && <pre tabIndex={0}>{output}</pre>}
        {children}
        {suspects.length > 0 && <Suspects suspects={suspects} />}
        <div class="offers">
          {suspects.some((suspect) => suspect.on) && (
            <Button
              look="filled"
              title="Switch these edits off, and start again"
              aria-disabled={isBusy.value}
              onClick={goBack}
            >
              Go back to the last values that ran
            </Button>
          )}
          <Button look="filled" aria-disabled={isBusy.value} onClick={restart}>
            {again}
          </Button>
        </div>
      </div>
    </div>
  );
}
