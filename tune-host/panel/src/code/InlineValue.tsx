import "./InlineValue.css";
import type { VNode } from "preact";
import { axisIn, Swatch } from "../controls/Controls";
import { DropDown } from "../controls/DropDown";
import { NumberField } from "../controls/NumberField";
import { hasNameList } from "../controls/names";
import { ranks } from "../search/ranks";
import { reset } from "../state/commands";
import { beginGesture } from "../state/edits";
import { notationFor } from "../state/notations";
import { peeked, pickInCode } from "../state/places";
import { ownName, type Row } from "../state/rows";
import { running } from "../state/session";
import { type Cell, shown } from "../state/values";
import { passedOver } from "../state/view";
import { readable } from "../text/template";
import { Button } from "../widgets/Button";

/** The most characters of an old literal that stand beside its edit. */
const LONGEST_OLD = 24;

interface Props {
  row: Row;
  cell: Cell;
}

/** A value's control, standing in the code in place of its literal. */
export function InlineValue({ row, cell }: Props): VNode {
  const value = cell.reported.value;
  const name = ownName(value);
  const notation = cell === row.cells[0] && notationFor(row);
  const pick = (): void => pickInCode(row);
  const old = value.literal.replace(/\s+/g, " ");
  return (
    <span
      class="inline-value"
      tabIndex={-1}
      data-id={cell.id}
      data-state={value.state}
      data-read={running.value ? value.read : "idle"}
      data-effect={value.effect}
      data-bypassed={value.bypassed}
      data-dimmed={passedOver.value.has(row.key)}
      data-glow={cell.glow}
      data-rank={ranks.value.get(cell.id)?.shade}
      onFocusIn={pick}
      onPointerDown={pick}
    >
      {notation && (
        <Swatch
          row={row}
          notation={notation}
          aria-label={`Colour picker for ${row.name} in the code`}
          {...peekOpener(row)}
        />
      )}
      {!notation && hasNameList(value) && (
        <Button
          icon="search"
          label={`Search the names for ${name} in the code`}
          {...peekOpener(row)}
        />
      )}
      <span class="chip">
        <Control row={row} cell={cell} label={`${name} in the code`} />
      </span>
      {value.state === "edited" && (
        <button
          type="button"
          class="old"
          aria-label={`Put ${name} back to ${old}`}
          title={`Put back ${old}`}
          // Tab leads to the next value. The bar below the code has Reset for the keyboard.
          tabIndex={-1}
          onClick={() => reset([cell])}
        >
          {old.length > LONGEST_OLD ? `${old.slice(0, LONGEST_OLD)}…` : old}
        </button>
      )}
    </span>
  );
}

/** What makes a button open and close a row's large control under its line. */
export function peekOpener({ key }: Row): { "aria-expanded": boolean; onClick(): void } {
  const isOpen = peeked.value === key;
  return { "aria-expanded": isOpen, onClick: () => (peeked.value = isOpen ? null : key) };
}

function Control({ row, cell, label }: Props & { label: string }): VNode {
  const { kind, choices, swatches, source, literal } = cell.reported.value;
  const plain = shown(cell);
  const axis = axisIn(row, cell);
  if (axis) return <NumberField axis={axis} label={label} asSpelled />;
  if (choices && !swatches) return <DropDown cell={cell} label={label} />;
  if (kind === "bool") {
    return (
      <button
        type="button"
        role="switch"
        aria-label={label}
        aria-checked={plain === "true"}
        data-repeats
        onClick={() => void beginGesture().set([[cell, String(plain !== "true")]])}
      >
        {plain}
      </button>
    );
  }
  const quoted = kind === "char" ? `'${plain}'` : JSON.stringify(readable(plain));
  // A list of variants may be laid out in any way, but a string's line breaks are part of it.
  const lineBreak = literal.startsWith("[") ? " " : "↵";
  const text = plain === source ? literal.replace(/\s*\n\s*/g, lineBreak) : quoted;
  const words = swatches ? plain : text;
  return (
    <button type="button" class="words" aria-label={`${label}: ${words}`} {...peekOpener(row)}>
      {words}
    </button>
  );
}
