import "./Presets.css";
import type { TargetedSubmitEvent, VNode } from "preact";
import { keptInTab, remembered } from "../state/preferences";
import { status } from "../state/session";
import { changed } from "../state/values";
import { Button } from "../widgets/Button";
import { Menu } from "../widgets/Menu";
import { exportEdits } from "./files";

const author = remembered<string>("author", "");
const note = keptInTab<string>("exportNote", "");

/** What a pack has in place of Apply. */
export function Export(): VNode {
  const save = async (event: TargetedSubmitEvent<HTMLFormElement>): Promise<void> => {
    event.preventDefault();
    const sheet = event.currentTarget.parentElement;
    const name = author.value.trim() || status.value.program || "tuned";
    if (await exportEdits(name, note.value)) sheet?.hidePopover();
  };
  return (
    <Menu label="Export" caption="Export" look="primary" class="low">
      <h2>Export your changes</h2>
      <form class="export" onSubmit={save}>
        <input
          class="field"
          aria-label="Your name"
          placeholder="Your name, for the file"
          value={author.value}
          onInput={(event) => (author.value = event.currentTarget.value)}
        />
        <textarea
          class="field"
          rows={3}
          aria-label="Note"
          placeholder="A note for the programmer, if you like"
          value={note.value}
          onInput={(event) => (note.value = event.currentTarget.value)}
        />
        <Button type="submit" look="primary" aria-disabled={changed.value.size === 0}>
          Save the file
        </Button>
      </form>
    </Menu>
  );
}
