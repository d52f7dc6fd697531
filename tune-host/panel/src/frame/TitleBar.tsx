import "./TitleBar.css";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Presets } from "../presets/Presets";
import { RestartButton } from "../restart/RestartButton";
import { hasCrashed, isBusy } from "../restart/state";
import { Share } from "../share/Share";
import { redo, undo } from "../state/commands";
import { isGuest } from "../state/role";
import { connection, running, status } from "../state/session";
import { Button } from "../widgets/Button";
import { canPopOut } from "./pop-out";
import { Settings } from "./Settings";

interface Props {
  onPopOut: (() => void) | undefined;
  children: ComponentChildren;
}

export function TitleBar({ onPopOut, children }: Props): VNode {
  const { program, undo: undoes, redo: redoes } = status.value;
  const connected = connection.value === "live";
  const state = connected ? "Connected" : "Not connected";
  const idle = connected && !running.value;
  const stopped = hasCrashed.value ? "Failed" : "No program runs";
  const absence = isBusy.value ? "Restarting…" : stopped;
  const title = idle ? absence : program;
  useLayoutEffect(() => {
    document.title = title ? `${title} · tune` : "tune";
  }, [title]);

  return (
    <div class="bar title-bar">
      <div class="program" data-idle={idle}>
        <span class="lamp" role="img" aria-label={state} title={state} />
        {/* Not a banner, which would move the list at every restart. */}
        <hgroup>
          <h1 class="clipped" title={title}>
            {title || "tune"}
          </h1>
          {idle && !isBusy.value && !hasCrashed.value && (
            <p class="clipped muted">Edits wait for the next</p>
          )}
        </hgroup>
      </div>
      {children}
      <div class="tools">
        <RestartButton />
        <Button
          icon="undo"
          label={`Undo ${undoes ?? ""}`}
          aria-disabled={!undoes}
          data-repeats
          onClick={undo}
        />
        <Button
          icon="redo"
          label={`Redo ${redoes ?? ""}`}
          aria-disabled={!redoes}
          data-repeats
          onClick={redo}
        />
        <span class="divider" />
        {!isGuest.value && <Presets />}
        {!isGuest.value && <Share />}
        {canPopOut && onPopOut && (
          <Button icon="popOut" label="Pop out on top" onClick={onPopOut} />
        )}
        <Settings />
      </div>
    </div>
  );
}
