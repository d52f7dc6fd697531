import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { Value } from "../api/types";
import { Button } from "../widgets/Button";
import { Icon } from "../widgets/Icon";
import { isFluent, loadFluent } from "./fluent";
import { isFault, nearest, type Piece, piecesOf, withToken } from "./template";

interface Props {
  template: string;
  value: Value;
  label: string;
  onFix(template: string): void;
}

/** A template as the game would show it, and what is wrong with it. */
export function Preview({ template, value, label, onFix }: Props): VNode | null {
  const needsFluent = isFluent(value);
  useEffect(() => {
    if (needsFluent) void loadFluent();
  }, [needsFluent]);

  const pieces = piecesOf(value, template);
  const faults = new Map(pieces.filter(isFault).map((piece) => [piece.text, piece]));

  const explain = ({ type, text, name }: Piece): VNode => {
    const names = value.text?.tokens?.map(([known]) => known) ?? [];
    const meant = name === undefined ? undefined : nearest(name, names);
    return (
      <li key={text}>
        <Icon name="warning" />
        <p>
          {type === "unknown" && `The game has no token ${text} here.`}
          {type === "stray" &&
            `A lone ${text} is not a token. To show a brace, type ${text}${text}.`}
          {type === "broken" &&
            "This is not Fluent yet. Close each brace, and mark one variant of a selector with *."}
        </p>
        {name && meant && (
          <Button look="filled" onClick={() => onFix(withToken(value, template, name, meant))}>
            Use {meant}
          </Button>
        )}
      </li>
    );
  };

  if (template === "") return null;
  return (
    <>
      <div class="preview">
        <span class="muted">In the game</span>
        <output aria-label={label} aria-live="off" dir="auto">
          {pieces.map(({ type, text }) =>
            type === "plain" ? text : <mark data-piece={type}>{text}</mark>,
          )}
        </output>
      </div>
      {faults.size > 0 && <ul class="faults">{[...faults.values()].map(explain)}</ul>}
    </>
  );
}
