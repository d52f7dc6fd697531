import "./TitleBar.css";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { redo, undo } from "../state/commands";
import { connection, status } from "../state/session";
import { Button } from "../widgets/Button";
import { Presets } from "./Presets";
import { canPopOut } from "./pop-out";
import { Settings } from "./Settings";

interface Props {
  onPopOut: (() => void) | undefined;
  children: ComponentChildren;
}

export function TitleBar({ onPopOut, children }: Props): VNode {
  const { program, undo: undoes, redo: redoes } = status.value;
  const state = connection.value === "live" ? "Connected" : "Not connected";
  useLayoutEffect(() => {
    document.title = program ? `${program} · tune` : "tune";
  }, [program]);

  return (
    <div class="bar title-bar">
      <div class="program">
        <span class="lamp" role="img" aria-label={state} title={state} />
        <h1 class="clipped">{program || "tune"}</h1>
      </div>
      {children}
      <div class="tools">
        <Button icon="undo" label={`Undo ${undoes ?? ""}`} aria-disabled={!undoes} onClick={undo} />
        <Button icon="redo" label={`Redo ${redoes ?? ""}`} aria-disabled={!redoes} onClick={redo} />
        <span class="divider" />
        <Presets />
        {canPopOut && onPopOut && (
          <Button icon="popOut" label="Pop out on top" onClick={onPopOut} />
        )}
        <Settings />
      </div>
    </div>
  );
}
