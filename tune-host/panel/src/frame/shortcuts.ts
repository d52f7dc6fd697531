import { compare, redo, undo } from "../state/commands";
import { goToCode, goToList, toggleCode, usedRow } from "../state/places";
import { hasSource } from "../state/role";
import { keepFocusNear } from "../widgets/focus";
import { ignoreSecondClicks } from "./double-clicks";

type Field = HTMLInputElement | HTMLTextAreaElement;

/** Takes back the letter that the latest press of C typed. */
let untype: (() => void) | undefined;

/** Handles the keys that work anywhere in a document, until the returned function is called. */
export function listenForShortcuts(page: Document): () => void {
  const listeners = new AbortController();
  const options = { signal: listeners.signal };
  page.addEventListener("keydown", (event) => onKeyDown(event, page), options);
  page.addEventListener("keyup", (event) => isCompareKey(event) && compare(false), options);
  ignoreSecondClicks(page, listeners.signal);
  keepFocusNear(page, listeners.signal);
  // The key's release would go to another window.
  page.defaultView?.addEventListener("blur", () => compare(false), options);
  return () => {
    listeners.abort();
    compare(false);
  };
}

function onKeyDown(event: KeyboardEvent, page: Document): void {
  const target = event.target as HTMLElement;
  const inField = target.matches("input:not([type=checkbox]), textarea");
  // A value's field leaves undo to the panel until it holds text of the user's.
  const typing = inField && target.dataset.typing !== "false";
  // A letter chooses in a drop-down.
  const isDropDown = target.matches("select");
  const takesNoLetters = inField ? target.dataset.caret === "false" : !isDropDown;
  const key = event.key?.toLowerCase();
  const findSearch = (): void => {
    const box = page.querySelector<HTMLInputElement>("[type=search]");
    box?.focus();
    box?.select();
  };

  if (event.ctrlKey || event.metaKey) {
    // The browser's own search would miss the rows that are out of view.
    if (key === "f") findSearch();
    else if (key === "z" && !typing) (event.shiftKey ? redo : undo)();
    else if (key === "y" && !typing) redo();
    else return;
  } else if (key === "/" && !inField) {
    findSearch();
  } else if (isLetter(event, "g") && hasSource.value && takesNoLetters && !event.altKey) {
    if (!event.repeat) goAcross(target);
  } else if (isCompareKey(event) && takesNoLetters && !target.matches("[data-hex=true]")) {
    untype = undefined;
    compare(true);
  } else if (isCompareKey(event) && event.repeat) {
    // Only now is it plain that the key is being held, and was not meant as a letter.
    untype?.();
    untype = undefined;
    compare(true);
  } else {
    if (!isCompareKey(event)) untype = undefined;
    else if (isDropDown) untype = choiceRestorerOf(target as HTMLSelectElement);
    else untype = restorerOf(target as Field);
    return;
  }
  event.preventDefault();
}

function restorerOf(field: Field): () => void {
  const { value, selectionStart, selectionEnd } = field;
  const wasAtRest = field.dataset.typing === "false";
  return () => {
    field.value = value;
    field.dispatchEvent(new Event("input", { bubbles: true }));
    if (wasAtRest) {
      // Leaving a field ends the typing, and takes back what the editor has sent meanwhile.
      field.blur();
      field.focus();
    }
    field.setSelectionRange(selectionStart, selectionEnd);
  };
}

function choiceRestorerOf(dropDown: HTMLSelectElement): () => void {
  const { value } = dropDown;
  return () => {
    if (dropDown.value === value) return;
    dropDown.value = value;
    dropDown.dispatchEvent(new Event("change", { bubbles: true }));
  };
}

/** Goes from the row in use to its place in the code, or back. */
function goAcross(from: Element): void {
  const row = usedRow.value;
  if (!row) toggleCode();
  else if (from.closest(".code")) goToList(row);
  else goToCode(row);
}

function isCompareKey(event: KeyboardEvent): boolean {
  return isLetter(event, "c");
}

function isLetter({ key, code }: KeyboardEvent, letter: string): boolean {
  // On a layout with no Latin letters, the key in the same place serves.
  if (/^[a-z]$/i.test(key)) return key.toLowerCase() === letter;
  return code === `Key${letter.toUpperCase()}`;
}
