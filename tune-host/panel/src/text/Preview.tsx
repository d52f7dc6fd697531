import type { VNode } from "preact";
import { Button } from "../widgets/Button";
import { Icon } from "../widgets/Icon";
import { isFault, nearest, type Piece, piecesOf } from "./template";

interface Props {
  template: string;
  tokens: [string, string][] | null;
  label: string;
  onFix(template: string): void;
}

/** A template as the game would show it, and what is wrong with it. */
export function Preview({ template, tokens, label, onFix }: Props): VNode | null {
  const pieces = piecesOf(template, tokens);
  const faults = new Map(pieces.filter(isFault).map((piece) => [piece.text, piece]));

  const explain = ({ text, name }: Piece): VNode => {
    const names = tokens?.map(([known]) => known) ?? [];
    const meant = name === undefined ? undefined : nearest(name, names);
    return (
      <li key={text}>
        <Icon name="warning" />
        <p>
          {name === undefined
            ? `A lone ${text} is not a token. To show a brace, type ${text}${text}.`
            : `The game has no token ${text} here.`}
        </p>
        {meant && (
          <Button
            look="filled"
            onClick={() => onFix(template.replaceAll(text, () => `{${meant}}`))}
          >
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
