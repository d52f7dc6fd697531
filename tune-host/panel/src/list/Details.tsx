import "./Details.css";
import type { VNode } from "preact";
import type { Value } from "../api/types";
import { Editor } from "../controls/Controls";
import { typeOf } from "../controls/names";
import { GuestsButton } from "../share/GuestsButton";
import { bypass, reset } from "../state/commands";
import { pinned, togglePin } from "../state/pins";
import { goToCode } from "../state/places";
import { editor } from "../state/preferences";
import { hasSource, isGuest } from "../state/role";
import { type Row, readersOf } from "../state/rows";
import { root } from "../state/session";
import { Button } from "../widgets/Button";
import { editorLink } from "./editors";
import { meaningOf, readingOf } from "./ReadMark";
import { SourceLine } from "./SourceLine";

/** What an open row shows: its large control, and where the value comes from. */
export function Details({ row }: { row: Row }): VNode {
  const value = row.cells[0].reported.value;
  const values = row.cells.map((cell) => cell.reported.value);
  const bypassed = values.some((part) => part.bypassed);
  const facts = [
    typeOf(value),
    rangeOf(value),
    value.step && `step ${value.step}`,
    value.log && "log",
    meaningOf(readingOf(values), readersOf(row)),
  ];

  return (
    <div class="details">
      <Editor row={row} />
      {value.doc && <p class="doc">{value.doc}</p>}
      <SourceLine values={values} />
      <p class="muted">{facts.filter(Boolean).join(" · ")}</p>
      <div class="tools">
        {hasSource.value && (
          <a
            class="clipped"
            href={editorLink(editor.value, root.value, value)}
            title="Open in the editor"
          >
            {value.file}:{value.line}
          </a>
        )}
        <span class="spacer" />
        {values.some((part) => part.state !== "source") && (
          <Button icon="reset" look="filled" label="Reset" onClick={() => reset(row.cells)} />
        )}
        {(bypassed || values.some((part) => part.state === "edited")) && (
          <Button
            icon="bypass"
            look="filled"
            title="Let the program read the source's value, and keep the edit"
            aria-pressed={bypassed}
            onClick={() => bypass(row.cells, !bypassed)}
          >
            Bypass
          </Button>
        )}
        <GuestsButton values={values} />
        {hasSource.value && (
          <Button
            icon="code"
            look="filled"
            label="Show in the code"
            onClick={() => goToCode(row)}
          />
        )}
        {!isGuest.value && (
          <Button
            icon="pin"
            look="filled"
            aria-pressed={pinned.value.has(row.key)}
            onClick={() => togglePin(row)}
          >
            Pin
          </Button>
        )}
      </div>
    </div>
  );
}

function rangeOf({ min, max, maxExcluded }: Value): string | undefined {
  if (max === undefined) return min && `${min}..`;
  return `${min ?? ""}..${maxExcluded ? "" : "="}${max}`;
}
