export interface Drag {
  /** The pointer has moved, by `pixels` to the right since the last call. */
  move(event: PointerEvent, pixels: number): void;
  /** The pointer was released without having moved. */
  tap?(event: PointerEvent): void;
  /** Esc was pressed, or the browser took the touch to scroll. */
  cancel(): void;
  /** Called last, however the drag ended. */
  end?(): void;
}

/** A hand that clicks moves a little. A finger that is about to scroll moves more. */
const SLACK_PIXELS = { mouse: 3, touch: 8 };

/** Follows the pointer that has just gone down, until it is released. */
export function followDrag(down: PointerEvent, drag: Drag): void {
  const element = down.currentTarget as HTMLElement;
  const view = element.ownerDocument.defaultView ?? window;
  const listeners = new AbortController();
  const options = { signal: listeners.signal, capture: true };
  const slack = down.pointerType === "touch" ? SLACK_PIXELS.touch : SLACK_PIXELS.mouse;
  let moved = false;
  let lastX = down.clientX;

  const finish = (): void => {
    listeners.abort();
    drag.end?.();
  };
  const cancel = (): void => {
    drag.cancel();
    finish();
  };
  const on = (
    type: `pointer${"move" | "up" | "cancel"}`,
    act: (event: PointerEvent) => void,
  ): void =>
    view.addEventListener(
      type,
      (event) => event.pointerId === down.pointerId && act(event),
      options,
    );

  element.setPointerCapture(down.pointerId);
  on("pointermove", (event) => {
    moved ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) >= slack;
    if (!moved) return;
    drag.move(event, event.clientX - lastX);
    lastX = event.clientX;
  });
  on("pointerup", (event) => {
    if (!moved) drag.tap?.(event);
    finish();
  });
  on("pointercancel", cancel);
  view.addEventListener(
    "keydown",
    (event) => {
      if (event.key !== "Escape") return;
      event.stopPropagation();
      cancel();
    },
    options,
  );
  // Releasing Alt would open the browser's menu bar.
  view.addEventListener("keyup", (event) => event.key === "Alt" && event.preventDefault(), options);
}

/** Where the pointer is in a box, from (0, 0) at the bottom left to (1, 1), and beyond outside. */
export function placeIn(box: DOMRect, event: PointerEvent): [x: number, y: number] {
  return [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
}

/** The direction of an arrow key, with up as positive. */
export function arrowOf({ key }: KeyboardEvent): [x: number, y: number] | undefined {
  const x = Number(key === "ArrowRight") - Number(key === "ArrowLeft");
  const y = Number(key === "ArrowUp") - Number(key === "ArrowDown");
  return x || y ? [x, y] : undefined;
}

export function percent(fraction: number): string {
  return `${(fraction * 100).toFixed(2)}%`;
}
