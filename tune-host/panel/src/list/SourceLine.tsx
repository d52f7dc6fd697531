import type { ComponentChild, VNode } from "preact";
import type { Value } from "../api/types";

/** The line of source that holds these values, with their literals marked. */
export function SourceLine({ values }: { values: readonly Value[] }): VNode | null {
  const [first] = values;
  const code = first?.code ?? "";
  if (!code) return null;
  const here = values.filter((value) => value.line === first?.line);
  // The line is trimmed, so columns give only the distances between its literals.
  const offsets = here.map((value) => value.column - (first?.column ?? 0));
  const fits = (start: number): boolean =>
    here.every(({ literal }, at) => code.startsWith(literal, start + (offsets[at] ?? 0)));
  const starts = Array.from(code, (_, start) => start).filter(
    (start) => fits(start) && !/[\w.]/.test(code.charAt(start - 1)),
  );
  const [start] = starts;
  if (start === undefined || starts.length > 1) return <code class="source">{code}</code>;

  const pieces: ComponentChild[] = [];
  let done = 0;
  here.forEach(({ literal }, at) => {
    const from = start + (offsets[at] ?? 0);
    pieces.push(code.slice(done, from), <mark>{literal}</mark>);
    done = from + literal.length;
  });
  return (
    <code class="source">
      {pieces}
      {code.slice(done)}
    </code>
  );
}
