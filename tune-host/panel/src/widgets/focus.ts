/** The controls that leave letters to the panel's shortcuts. */
export const TAKES_NO_LETTERS = "button, [data-caret=false]";

/**
 * When the keyboard's element goes from the page, gives the focus to the nearest thing around it
 * that is left. A neighbouring button would act on the next Enter.
 */
export function keepFocusNear(page: Document, signal: AbortSignal): void {
  const options = { signal, capture: true };
  let usesKeys = false;
  /** The focused element, and then all that is around it. */
  let path: HTMLElement[] = [];
  page.addEventListener("keydown", () => (usesKeys = true), options);
  page.addEventListener("pointerdown", () => (usesKeys = false), options);
  page.addEventListener(
    "focusin",
    (event) => (path = event.composedPath().filter(isElement)),
    options,
  );

  const observer = new MutationObserver(() => {
    const [focused, ...around] = path;
    if (!focused || focused.isConnected) return;
    path = [];
    if (usesKeys && page.activeElement === page.body) around.some(takesFocus);
  });
  observer.observe(page.body, { childList: true, subtree: true });
  signal.addEventListener("abort", () => observer.disconnect());
}

/** `instanceof` would fail in the window that pops out. */
function isElement(target: EventTarget): target is HTMLElement {
  return "tabIndex" in target;
}

function takesFocus(element: HTMLElement): boolean {
  if (!element.isConnected || !element.checkVisibility()) return false;
  if (element.tabIndex < 0 && !element.hasAttribute("tabindex")) {
    element.tabIndex = -1;
    element.addEventListener("blur", () => element.removeAttribute("tabindex"), { once: true });
  }
  element.focus({ preventScroll: true });
  return element.ownerDocument.activeElement === element;
}
