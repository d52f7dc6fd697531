import type { VNode } from "preact";

// Strokes on a 16 by 16 grid.
const PATHS = {
  busy: "M8 2.5A5.5 5.5 0 1 1 2.5 8",
  bypass: "M2 8s2.2-4 6-4 6 4 6 4-2.2 4-6 4-6-4-6-4ZM8 7.2v1.6M3 13 13 3",
  capture:
    "M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11ZM8 6.5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3ZM8 7.5v1",
  check: "m3.5 8.5 3 3 6-7",
  chevron: "m6.5 4.5 3.5 3.5-3.5 3.5",
  close: "m4.5 4.5 7 7m0-7-7 7",
  code: "m5 4.5-3.5 3.5L5 11.5m6-7L14.5 8 11 11.5M9 3 7 13",
  compare:
    "M8 2v12M5.5 4h-2a1 1 0 0 0-1 1v6a1 1 0 0 0 1 1h2M10.5 4h2a1 1 0 0 1 1 1v6a1 1 0 0 1-1 1h-2",
  link: "M6.5 5H5a3 3 0 0 0 0 6h1.5m3-6H11a3 3 0 0 1 0 6H9.5M5.5 8h5",
  list: "M2.5 4h.1m3 0h8m-11 4h.1m3 0h8m-11 4h.1m3 0h8",
  pad: "M3.5 2.5h9a1 1 0 0 1 1 1v9a1 1 0 0 1-1 1h-9a1 1 0 0 1-1-1v-9a1 1 0 0 1 1-1ZM8 5.5v5M5.5 8h5",
  pause: "M6 4v8m4-8v8",
  pencil: "m3 13 .6-3L11 2.6 13.4 5 6 12.4ZM9.5 4.1l2.4 2.4",
  phone: "M5.5 1.5h5a1 1 0 0 1 1 1v11a1 1 0 0 1-1 1h-5a1 1 0 0 1-1-1v-11a1 1 0 0 1 1-1ZM7 12.3h2",
  pin: "M5.5 2.5h5M6.5 2.5v4L4 9.5h8L9.5 6.5v-4M8 9.5v4",
  plus: "M8 3.5v9M3.5 8h9",
  popOut: "M6 12.5H3.5a1 1 0 0 1-1-1v-7a1 1 0 0 1 1-1h9a1 1 0 0 1 1 1V6M8.5 8.5h5v4h-5Z",
  presets: "m8 2.5 5.5 3L8 8.5l-5.5-3ZM2.5 8.2 8 11.2l5.5-3M2.5 10.9 8 13.9l5.5-3",
  redo: "m10.5 3.5 3 3-3 3m3-3H6a3 3 0 0 0 0 6h2",
  reset: "M3 3v3h3M3.3 6A5 5 0 1 1 3.2 9.5",
  restart: "M13.5 2.5v3h-3M13.1 5.5a5.6 5.6 0 1 0 .5 3M6.8 6v4L10 8Z",
  search: "M7 2.8a4.2 4.2 0 1 0 0 8.4 4.2 4.2 0 0 0 0-8.4ZM10.2 10.2l3.3 3.3",
  settings:
    "M2.5 5h6m3 0h2M2.5 11h2m3 0h6M10 3.5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3ZM6 9.5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3Z",
  step: "M4 4v8l6-4ZM12 4v8",
  trash: "M3 4.5h10M6.5 4.5v-2h3v2M4.5 4.5l.5 9h6l.5-9",
  undo: "m5.5 3.5-3 3 3 3m-3-3H10a3 3 0 0 1 0 6H8",
  warning: "M8 2.5 14 13H2ZM8 6.5V9m0 2v.1",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
