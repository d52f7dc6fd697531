import type { VNode } from "preact";

/** A name, or a stretch of code whose marked literal stays in view however little room there is. */
export function Caption({ text }: { text: string }): VNode {
  const [, before, gap, literal, after] = /^(.*?)( ?)‹(.+)›(.*)$/s.exec(text) ?? [];
  if (!literal) return <>{text.split(/(?<=_)/).flatMap((word) => [word, <wbr />])}</>;
  return (
    <span class="stretch">
      <span class="before clipped">
        <bdi dir="ltr">{before}</bdi>
      </span>
      <span>{gap}</span>
      <mark class={/^r?#*"/.test(literal) ? "clipped quoted" : "clipped"}>{literal}</mark>
      <span class="after clipped">{after}</span>
    </span>
  );
}

/** A caption's head, and then its details. A marked string may have the separator in it. */
export function partsOf(caption: string): string[] {
  return caption.split(/ · (?![^‹]*›)/);
}
