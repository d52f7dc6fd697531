import "./Menu.css";
import type { ComponentChildren, VNode } from "preact";
import { useId } from "preact/hooks";
import { Button } from "./Button";
import type { IconName } from "./Icon";

interface Props {
  icon?: IconName;
  label: string;
  caption?: ComponentChildren;
  look?: "primary";
  /** That of the sheet. `low` puts it above the bottom bar. */
  class?: string;
  onOpen?: () => void;
  children: ComponentChildren;
}

/** A button of a bar, and the sheet that it opens. The browser handles Esc and focus. */
export function Menu({ icon, label, caption, look, onOpen, children, ...sheet }: Props): VNode {
  const id = useId();
  return (
    <>
      <Button icon={icon} label={label} look={look} popovertarget={id}>
        {caption}
      </Button>
      <div
        id={id}
        class={`menu ${sheet.class ?? ""}`}
        popover="auto"
        role="dialog"
        aria-label={label}
        onToggle={(event) => event.newState === "open" && onOpen?.()}
      >
        {children}
      </div>
    </>
  );
}
