import type { VNode } from "preact";
import type { Value } from "../api/types";
import { command } from "../state/commands";
import { share } from "../state/session";
import { Button } from "../widgets/Button";

/** While the panel is shared, opens a row's strings to guests, or closes them. */
export function GuestsButton({ values }: { values: readonly Value[] }): VNode | null {
  const state = share.value;
  const ids = values.filter(needsPermission).map((value) => value.id);
  if (!state?.on || ids.length === 0) return null;
  const isOpen = ids.every((id) => state.strings.includes(id));
  return (
    <Button
      icon="phone"
      look="filled"
      title="Let guests see and change this string"
      aria-pressed={isOpen}
      onClick={() => command("share/allow", { ids, on: !isOpen })}
    >
      Guests
    </Button>
  );
}

function needsPermission({ kind, choices, text, effect }: Value): boolean {
  return kind === "string" && !choices && !text && effect !== "rebuild";
}
