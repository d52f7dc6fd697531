import { useEffect, useRef, useState } from "preact/hooks";
import { beginGesture, type Gesture } from "../state/edits";
import { type Cell, shown } from "../state/values";
import { withLineEndsOf } from "./line-ends";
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
  /** Shows an empty variant. It is sent once it has text. */
  add(): void;
}

/** The variants of a string, as the writer has them. */
export function useDraft(cell: Cell): Draft {
  const value = cell.reported.value;
  const [typed, setTyped] = useState<string[] | null>(null);
  const [adding, setAdding] = useState(false);
  const unsent = useRef<{ variants?: string[]; gesture?: Gesture; timer?: number }>({}).current;

  const send = (variants: string[]): Promise<boolean> => {
    // The file may have an empty variant on purpose, for a line that is sometimes not said.
    let blanks = value.source && variantsOf(value, value.source).includes("") ? 1 : 0;
    const plain = variants.filter((variant) => variant !== "" || blanks-- > 0).join(SEPARATOR);
    unsent.gesture ??= beginGesture();
    return unsent.gesture.set([[cell, withLineEndsOf(value.source, plain)]]);
  };

  const commit = (variants = unsent.variants): void => {
    clearTimeout(unsent.timer);
    if (!variants) return;
    const typedBefore = unsent.variants;
    const accepted = send(variants);
    unsent.variants = unsent.gesture = undefined;
    setTyped(null);
    // Adding a variant takes the focus, and so commits what was typed before it.
    if (variants !== typedBefore) setAdding(false);
    // Refused text comes back, so that the writing is not lost.
    void accepted.then((ok) => {
      if (ok || unsent.variants) return;
      unsent.variants = variants;
      setTyped(variants);
    });
  };

  const type = (variants: string[]): void => {
    unsent.variants = variants;
    setTyped(variants);
    setAdding(false);
    clearTimeout(unsent.timer);
    if (variants.some((variant) => hasFault(value, variant))) return;
    unsent.timer = setTimeout(() => void send(variants), PAUSE_MS);
  };

  // The game can open another string while this one is being typed.
  const latest = useRef(commit);
  latest.current = commit;
  useEffect(() => () => latest.current(), []);

  const variants = [...(typed ?? variantsOf(value, shown(cell))), ...(adding ? [""] : [])];
  return { variants, typing: typed !== null, type, commit, add: () => setAdding(true) };
}
