import type { VNode } from "preact";

/** A switch in a menu. */
export function Option(props: {
  on: boolean;
  onChange: (on: boolean) => void;
  children: string;
}): VNode {
  return (
    <label class="option">
      {props.children}
      <button
        type="button"
        class="switch"
        role="switch"
        aria-checked={props.on}
        onClick={() => props.onChange(!props.on)}
      />
    </label>
  );
}
