import "./Menu.css";
import type { ComponentChildren, VNode } from "preact";
import { useId } from "preact/hooks";
import { Button } from "./Button";
import type { IconName } from "./Icon";

interface Props {
  icon: IconName;
  label: string;
  caption?: ComponentChildren;
  children: ComponentChildren;
}

/** A button of the top bar, and the sheet that it opens. The browser handles Esc and focus. */
export function Menu({ icon, label, caption, children }: Props): VNode {
  const id = useId();
  return (
    <>
      <Button icon={icon} label={label} popovertarget={id}>
        {caption}
      </Button>
      <div id={id} class="menu" popover="auto" role="dialog" aria-label={label}>
        {children}
      </div>
    </>
  );
}
