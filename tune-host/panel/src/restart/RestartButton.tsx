import "./Restart.css";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { counted } from "../state/notice";
import { hasSource } from "../state/role";
import { Button } from "../widgets/Button";
import { Menu } from "../widgets/Menu";
import { Option } from "../widgets/Option";
import { afterEdit, keepHostInformed, restartAfterEdits, restartAfterSave } from "./automatic";
import { isBusy, restart, restartOnly, restartStatus, waiting } from "./state";

/** The button, its key, and the menu of automatic restarts. Only a host that can restart shows them. */
export function RestartButton(): VNode {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // It may be in the window that was popped out.
    const page = box.current?.ownerDocument ?? document;
    const stops = [listenForKey(page), restartAfterEdits(page), keepHostInformed()];
    return () => {
      for (const stop of stops) stop();
    };
  }, []);

  const status = restartStatus.value;
  const count = waiting.value;
  const reasons = [
    count > 0 && `${counted(count, "edit")} ${count === 1 ? "waits" : "wait"}`,
    status?.codeChanged && "the code has changed",
  ].filter(Boolean);
  const programs = [...new Set(status?.programs)];
  const label = reasons.length > 0 ? `Restart: ${reasons.join(", and ")}` : "Restart";
  return (
    <div ref={box} class="restart-tools">
      {status && (
        <>
          <Button
            icon={isBusy.value ? "busy" : "restart"}
            label={label}
            title={`${label} (R)`}
            data-due={reasons.length > 0}
            aria-disabled={isBusy.value}
            onClick={restart}
          >
            <span class="word">Restart</span>
            {count > 0 && <span class="count">{count.toLocaleString("en")}</span>}
          </Button>
          <Menu icon="chevron" label="Automatic restart">
            <h2>Restart by itself</h2>
            <Option on={afterEdit.value} onChange={(on) => (afterEdit.value = on)}>
              When a drag ends, if the edit needs it
            </Option>
            {hasSource.value && (
              <Option on={status.onSave} onChange={restartAfterSave}>
                When code is saved
              </Option>
            )}
            {programs.length > 1 && (
              <>
                <h2>Restart only</h2>
                {programs.map((name) => (
                  <Button
                    key={name}
                    look="filled"
                    aria-disabled={isBusy.value}
                    onClick={() => restartOnly(name)}
                  >
                    {name}
                  </Button>
                ))}
              </>
            )}
          </Menu>
          <span class="divider" />
        </>
      )}
    </div>
  );
}

function listenForKey(page: Document): () => void {
  const onKeyDown = (event: KeyboardEvent): void => {
    const { key, code, ctrlKey, metaKey, altKey, repeat } = event;
    // On a layout with no Latin letters, the key in the same place serves.
    const isRestartKey = /^[a-z]$/i.test(key) ? key.toLowerCase() === "r" : code === "KeyR";
    const target = event.target as HTMLElement;
    // A number's field has the focus after a drag, and no use for the letter.
    const isIdleNumber = target.role === "spinbutton" && target.dataset.typing === "false";
    const takesLetters = target.matches("input:not([type=checkbox]), textarea, select");
    if (!isRestartKey || ctrlKey || metaKey || altKey || !restartStatus.value) return;
    if (takesLetters && !isIdleNumber) return;
    event.preventDefault();
    if (!repeat) void restart();
  };
  page.addEventListener("keydown", onKeyDown);
  return () => page.removeEventListener("keydown", onKeyDown);
}
