import type { VNode } from "preact";

interface Props {
  tokens: [string, string][] | null;
  onInsert(name: string): void;
}

/** The tokens that the game last offered to a string. */
export function TokenList({ tokens, onInsert }: Props): VNode {
  const hint = !tokens
    ? "They are listed here once the game has shown this text."
    : tokens.length === 0
      ? "The game offers none to this text."
      : "Click one to insert it. The game fills in its value.";
  return (
    <div class="tokens">
      <h3>Tokens</h3>
      <p class="muted">{hint}</p>
      <ul>
        {tokens?.map(([name, value]) => (
          <li key={name}>
            <button type="button" onClick={() => onInsert(name)}>
              <span class="unseen">Insert </span>
              <code>{name}</code>
              <span class={`clipped ${value ? "" : "muted"}`}>{value || "(empty)"}</span>
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}
