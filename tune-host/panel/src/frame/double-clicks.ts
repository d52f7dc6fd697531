// A button often changes what is under the pointer: it turns into "Really delete", or its row goes.
// So a double click, or a held Enter, counts once. `data-repeats` marks the buttons that may repeat.

const DOUBLE_CLICK_MS = 500;
const DOUBLE_CLICK_PIXELS = 4;

export function ignoreSecondClicks(page: Document, signal: AbortSignal): void {
  const options = { signal, capture: true };
  let last: MouseEvent | undefined;
  const ignore = (event: Event): void => {
    event.preventDefault();
    event.stopPropagation();
  };
  const isOn = ({ target }: Event, selector: string): boolean =>
    (target as Element).closest(selector) !== null;
  const isOnce = (event: Event): boolean => isOn(event, "button:not([data-repeats])");

  const onClick = (event: MouseEvent): void => {
    if (event.detail > 1 && (isOnce(event) || (last && isOn(event, "button, a, input")))) {
      ignore(event);
    } else {
      last = isOnce(event) ? event : undefined;
    }
  };
  // A slider acts before any click, and a press does not say whether it is a second one.
  const onPointerDown = (event: PointerEvent): void => {
    if (!last || !isOn(event, "[role=slider]")) return;
    const distance = Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY);
    const isSoon = event.timeStamp - last.timeStamp < DOUBLE_CLICK_MS;
    if (isSoon && distance < DOUBLE_CLICK_PIXELS) ignore(event);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.repeat && event.key === "Enter" && isOnce(event)) event.preventDefault();
  };
  page.addEventListener("click", onClick, options);
  page.addEventListener("pointerdown", onPointerDown, options);
  page.addEventListener("keydown", onKeyDown, options);
}
