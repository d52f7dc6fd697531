import "./Button.css";
import type { ButtonHTMLAttributes, VNode } from "preact";
import { Icon, type IconName } from "./Icon";

interface Props extends ButtonHTMLAttributes<HTMLButtonElement> {
  icon?: IconName;
  /** The name, and the tooltip, of a button that shows no text. */
  label?: string;
  look?: "plain" | "filled" | "primary";
  class?: string;
}

export function Button({ icon, label, look = "plain", children, ...rest }: Props): VNode {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      {...rest}
      class={`button ${look} ${children ? "" : "square"} ${rest.class ?? ""}`}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}
