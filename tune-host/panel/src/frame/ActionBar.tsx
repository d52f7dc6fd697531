import "./ActionBar.css";
import type { VNode } from "preact";
import { Export } from "../presets/Export";
import { applying, applyTicked } from "../state/apply";
import { compare, reset } from "../state/commands";
import { counted } from "../state/notice";
import { changesOpen } from "../state/preferences";
import { hasSource, role } from "../state/role";
import { comparing, running } from "../state/session";
import { ticked, writable } from "../state/ticks";
import { changed } from "../state/values";
import { Button } from "../widgets/Button";

/** What can be done with all the pending edits. */
export function ActionBar({ collapsible }: { collapsible: boolean }): VNode {
  const pending = [...changed.value];
  const none = pending.length === 0;
  const unsettled = pending.length > writable.value.length;
  const summary = summaryOf(pending.length, writable.value.length, ticked.value.length);
  const hold = (event: KeyboardEvent): void => {
    if (event.key === " " || event.key === "Enter") compare(event.type === "keydown");
  };

  return (
    <div class="bar action-bar">
      {/* In a box of its own, or its button would take over the next one's element mid-click. */}
      <div class="bar spacer">
        {collapsible && !none ? (
          <Button
            icon={unsettled ? "warning" : "chevron"}
            class="summary"
            title="Show or hide the changes"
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
        aria-disabled={none || !running.value}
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
      {role.value === "pack" && <Export />}
      {/* Never truly disabled: the click that ends typing must also write what was typed. */}
      {hasSource.value && (
        <Button
          look="primary"
          title="Write the ticked edits into the source"
          aria-disabled={ticked.value.length === 0 || applying.value !== "no"}
          onClick={applyTicked}
        >
          Apply
        </Button>
      )}
    </div>
  );
}

function summaryOf(changes: number, writable: number, ticked: number): string {
  if (ticked < writable) return `${ticked} of ${writable} ticked`;
  return changes === 0 ? "No changes" : counted(changes, "change");
}
