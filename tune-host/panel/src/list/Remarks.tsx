import type { ComponentChildren, VNode } from "preact";
import { reasonOf } from "../api/client";
import { isNumber } from "../controls/vector";
import { readTyped, toPlain } from "../numbers/format";
import { accept, reset } from "../state/commands";
import { beginGesture } from "../state/edits";
import { changesOpen } from "../state/preferences";
import { status } from "../state/session";
import { deliver, discardTyped, typedIn } from "../state/typing";
import { type Cell, shown } from "../state/values";
import { sendText } from "../text/send";
import { readable } from "../text/template";
import { Button } from "../widgets/Button";
import { Icon } from "../widgets/Icon";

/** How the program starts an error about a value. Under its row, that goes without saying. */
const OWN_PLACE = /^`.*?` at .+?:\d+:\d+: /;

/** What keeps a value from being what the user asked for. */
export function Remarks({ cell, withoutNotes }: { cell: Cell; withoutNotes?: true }): VNode {
  const { conflict, aside, note } = cell.reported.value;
  const error = cell.error.value;
  return (
    <>
      {error && (
        <div class="remark" role="alert">
          <Icon name="warning" />
          <p>{error.replace(OWN_PLACE, "")}</p>
          <Button icon="close" label="Dismiss" onClick={() => (cell.error.value = null)} />
        </div>
      )}
      <Unsent cell={cell} />
      {conflict && (
        <div class="remark">
          <Icon name="warning" />
          <p class="brief">Conflict: {conflict.reason}</p>
          {!changesOpen.value && (
            <Button look="filled" onClick={() => (changesOpen.value = true)}>
              Settle
            </Button>
          )}
        </div>
      )}
      {aside && (
        <Note text={`Set aside: ${readable(aside.tuned)}`} brief>
          <AsideChoices cell={cell} />
        </Note>
      )}
      {note && !conflict && !withoutNotes && <Note text={shortened(note)} />}
    </>
  );
}

/** Every row of a broken file has the note that the banner shows already. */
function shortened(note: string): string {
  const isInBanner = status.value.problems.some((problem) => problem.includes(note));
  return isInBanner ? "Its file does not load." : note;
}

export function AsideChoices({ cell }: { cell: Cell }): VNode {
  return (
    <>
      <Button look="filled" onClick={() => accept(cell)}>
        Bring back
      </Button>
      <Button look="filled" onClick={() => reset([cell])}>
        Drop
      </Button>
    </>
  );
}

function Note(props: { text: string; brief?: true; children?: ComponentChildren }): VNode {
  return (
    <div class="remark note">
      <Icon name="warning" />
      <p class={props.brief && "brief"}>{props.text}</p>
      {props.children}
    </div>
  );
}

/** Offers typed text that the program has not got. */
function Unsent({ cell }: { cell: Cell }): VNode | null {
  const typed = cell.typed.value;
  const gone = cell.gone.value;
  if (!typed || !(typed.waiting || gone)) return null;
  // The field would send its text as it lost the focus.
  const keepFocus = (event: Event): void => event.preventDefault();
  const isHex = typed.field === "hex";
  const waiting = isHex ? `${typed.text} is not sent yet.` : "Not sent yet.";
  return (
    <Note text={gone ? "The program does not have this value now. Your text is kept." : waiting}>
      {!gone && !isHex && (
        <Button
          look="filled"
          onMouseDown={keepFocus}
          onClick={() => send(cell, typedIn(cell) ?? "")}
        >
          Send
        </Button>
      )}
      <Button look="filled" onMouseDown={keepFocus} onClick={() => discardTyped(cell)}>
        Discard
      </Button>
    </Note>
  );
}

function send(cell: Cell, text: string): void {
  const value = cell.reported.value;
  if (!isNumber(value)) {
    deliver(cell, sendText(cell, text));
    return;
  }
  try {
    const plain = toPlain(readTyped(text, shown(cell), value), value);
    deliver(cell, beginGesture().set([[cell, plain]]));
  } catch (error) {
    cell.error.value = reasonOf(error);
  }
}
