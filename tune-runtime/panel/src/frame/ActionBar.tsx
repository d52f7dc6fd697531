import "./ActionBar.css";
import type { VNode } from "preact";
import { apply, compare, reset } from "../state/commands";
import { counted } from "../state/notice";
import { changesOpen } from "../state/preferences";
import { comparing } from "../state/session";
import { changed } from "../state/values";
import { Button } from "../widgets/Button";

/** What can be done with all the pending edits. */
export function ActionBar({ collapsible }: { collapsible: boolean }): VNode {
  const pending = [...changed.value];
  const none = pending.length === 0;
  const conflicted = pending.some((cell) => cell.reported.peek().state === "conflict");
  const summary = none ? "No changes" : counted(pending.length, "change");
  const hold = (event: KeyboardEvent): void => {
    if (event.key === " " || event.key === "Enter") compare(event.type === "keydown");
  };

  return (
    <div class="bar action-bar">
      {/* In a box of its own, or its button would take over the next one's element mid-click. */}
      <div class="bar spacer">
        {collapsible && !none ? (
          <Button
            icon={conflicted ? "warning" : "chevron"}
            class="summary"
            title="Show or hide the diff"
            aria-expanded={changesOpen.value}
            onClick={() => (changesOpen.value = !changesOpen.value)}
          >
            <span class="clipped">{summary}</span>
          </Button>
        ) : (
          <span class="clipped muted">{summary}</span>
        )}
      </div>
      <Button
        icon="compare"
        class="compare"
        title="Hold, or hold C, to run with the source's values"
        aria-pressed={comparing.value}
        aria-disabled={none}
        onPointerDown={(event) => {
          event.currentTarget.setPointerCapture(event.pointerId);
          compare(event.button === 0);
        }}
        onLostPointerCapture={() => compare(false)}
        onContextMenu={(event) => event.preventDefault()}
        onKeyDown={hold}
        onKeyUp={hold}
        onBlur={() => compare(false)}
      >
        Compare
      </Button>
      <Button icon="reset" label="Reset all" aria-disabled={none} onClick={() => reset()} />
      {/* Never truly disabled: the click that ends typing must also write what was typed. */}
      <Button
        look="primary"
        title="Write every edit into the source"
        aria-disabled={none}
        onClick={() => apply()}
      >
        Apply
      </Button>
    </div>
  );
}
