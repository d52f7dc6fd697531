import { useEffect, useRef, useState } from "preact/hooks";
import { beginGesture, type Gesture, type Outcome } from "../state/edits";
import { deliver, holdBack, setTyped, stateOfFiles, typedIn } from "../state/typing";
import { type Cell, shown } from "../state/values";
import { sendText } from "./send";
import { hasFault, SEPARATOR, variantsOf } from "./template";

/** Text with no mistakes reaches the game after a pause this long. */
const PAUSE_MS = 350;

export interface Draft {
  variants: string[];
  /** Whether the writer has typed since the last commit. */
  typing: boolean;
  type(variants: string[]): void;
  /** Sends the variants, mistakes and all, and ends the undo step. */
  commit(variants?: string[]): void;
  /** Commits on the way to another variant. An emptied one stays, so that the others keep their places. */
  moveOn(): void;
  /** Shows an empty variant. It is sent once it has text. */
  add(): void;
}

/** The variants of a string, as the writer has them. */
export function useDraft(cell: Cell): Draft {
  const value = cell.reported.value;
  const typed = typedIn(cell);
  const [adding, setAdding] = useState(false);
  const step = useRef<{ gesture?: Gesture; timer?: number }>({}).current;

  const send = (text: string): Promise<Outcome> => {
    step.gesture ??= beginGesture();
    return sendText(cell, text, step.gesture);
  };

  const hold = (variants: string[]): void => {
    setTyped(cell, { field: "value", text: variants.join(SEPARATOR) });
    setAdding(false);
    clearTimeout(step.timer);
  };

  const commit = (variants?: string[]): void => {
    if (variants) hold(variants);
    clearTimeout(step.timer);
    const text = typedIn(cell);
    if (text !== null) deliver(cell, send(text));
    step.gesture = undefined;
  };

  const sendSoFar = async (): Promise<void> => {
    const [sent, text, files] = [cell.typed.peek(), typedIn(cell), stateOfFiles.peek()];
    if (text === null) return;
    const outcome = await send(text);
    if (outcome !== "accepted" && cell.typed.peek() === sent) holdBack(cell, outcome, files);
  };

  const type = (variants: string[]): void => {
    hold(variants);
    if (variants.some((variant) => hasFault(value, variant))) return;
    step.timer = setTimeout(sendSoFar, PAUSE_MS);
  };

  const moveOn = (): void => {
    const hasEmpty = variantsOf(value, typedIn(cell) ?? shown(cell)).includes("");
    if (hasEmpty) void sendSoFar();
    else commit();
  };

  // The game can open another string while this one is being typed.
  const latest = useRef(commit);
  latest.current = commit;
  useEffect(() => () => latest.current(), []);

  const variants = [...variantsOf(value, typed ?? shown(cell)), ...(adding ? [""] : [])];
  return { variants, typing: typed !== null, type, commit, moveOn, add: () => setAdding(true) };
}
