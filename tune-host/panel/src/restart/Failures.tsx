import "./Restart.css";
import type { ComponentChildren, VNode } from "preact";
import { running, status } from "../state/session";
import { Button } from "../widgets/Button";
import { Icon } from "../widgets/Icon";
import { isBusy, restart, restartStatus, undoAndRestart, waitsForBuild } from "./state";

/** Why the program has ended, or why it could not be built again. */
export function Failures(): VNode | null {
  const { crash, crashed, programs = [], buildError } = restartStatus.value ?? {};
  if (buildError) {
    const title = running.value
      ? "The build failed. The old program runs on."
      : "The build failed.";
    return (
      <Failure
        title={title}
        output={buildError}
        again="Build again"
        offersUndo={waitsForBuild.value}
      />
    );
  }
  if (!crash) return null;
  return (
    <Failure
      title={`${programs.length > 1 ? crashed : "The program"} failed (${crash.ending}).`}
      output={crash.panic ?? crash.printed}
      again="Start again"
      offersUndo
    >
      {crash.panic === null && crash.printed === null && (
        <p class="muted">What it printed is in the terminal. Start it again to see that here.</p>
      )}
    </Failure>
  );
}

interface Props {
  title: string;
  output: string | null;
  again: string;
  offersUndo: boolean;
  children?: ComponentChildren;
}

function Failure({ title, output, again, offersUndo, children }: Props): VNode {
  const undo = offersUndo && status.value.undo;
  return (
    <div class="banner problem failure" role="alert">
      <Icon name="warning" />
      <div class="body">
        <p>{title}</p>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
        {output && <pre tabIndex={0}>{output}</pre>}
        {children}
        <div class="offers">
          {undo && (
            <Button
              look="filled"
              title={`Undo ${undo}`}
              aria-disabled={isBusy.value}
              onClick={undoAndRestart}
            >
              Undo the last edit and start again
            </Button>
          )}
          <Button look="filled" aria-disabled={isBusy.value} onClick={restart}>
            {again}
          </Button>
          {undo && <span class="clipped muted">Last edit: {undo}</span>}
        </div>
      </div>
    </div>
  );
}
