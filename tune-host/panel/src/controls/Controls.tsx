import "./Controls.css";
import type { ButtonHTMLAttributes, VNode } from "preact";
import { toHex } from "../colors/hsv";
import type { Notation } from "../colors/notation";
import { display } from "../numbers/format";
import { notationFor } from "../state/notations";
import { toggle } from "../state/preferences";
import type { Row } from "../state/rows";
import { type Cell, shown } from "../state/values";
import { expanded } from "../state/view";
import { TextControl } from "../text/TextControl";
import { Button } from "../widgets/Button";
import { type Axis, axisOf } from "./axis";
import { ColorPicker } from "./ColorPicker";
import { DropDown } from "./DropDown";
import { NameList } from "./NameList";
import { NumberField } from "./NumberField";
import { hasNameList } from "./names";
import { Slider } from "./Slider";
import { Switch } from "./Switch";
import { TextField } from "./TextField";
import { VectorPad } from "./VectorPad";
import { isNumber, isVector, link, linked } from "./vector";

// This file alone decides which control fits which value.

const DIGIT_PIXELS = 7;
/** From this width, the style sheet shows the fields' letters. */
const LETTERED_PIXELS = 250;

/** The controls on a row's own line. */
export function Controls({ row }: { row: Row }): VNode {
  const values = row.cells.map((cell) => cell.reported.value);
  const notation = notationFor(row);
  const vector = !notation && isVector(values);
  const isLinked = vector && linked.value.includes(row.key);
  const [first] = row.cells;
  const axis = axisIn(row, first);
  const opener = {
    "aria-expanded": expanded.value.includes(row.key),
    onClick: () => toggle(expanded, row.key),
  };
  const letters = notation?.order ?? (vector ? "xyzw" : "");

  if (notation && first.reported.value.swatches) {
    return (
      <div class="controls">
        <Swatch
          row={row}
          notation={notation}
          aria-label={`Colour picker for ${row.name}`}
          tabIndex={-1}
          {...opener}
        />
        <button
          type="button"
          class="field color-name clipped"
          aria-label={`${row.name}: ${shown(first)}`}
          data-state={first.reported.value.state}
          {...opener}
        >
          {shown(first)}
        </button>
      </div>
    );
  }
  return (
    <div class="controls">
      {notation && (
        <Swatch
          row={row}
          notation={notation}
          aria-label={`Colour picker for ${row.name}`}
          {...opener}
        />
      )}
      {vector && (
        <Button icon={isLinked ? "link" : "pad"} label={`Pad for ${row.name}`} {...opener} />
      )}
      {hasNameList(first.reported.value) && (
        <Button icon="search" label={`Search the names for ${row.name}`} {...opener} />
      )}
      {values.length === 1 ? (
        <>
          {axis && !notation && <Slider axis={axis} label={row.name} />}
          <Field cell={first} axis={axis} label={row.name} />
        </>
      ) : (
        <div
          class={`parts ${letters ? "lettered" : ""}`}
          data-count={values.length}
          style={{ "--part-width": `${partPixels(row)}px` }}
        >
          {row.cells.map((cell, at) => (
            <Part
              key={cell.id}
              row={row}
              cell={cell}
              axis={axisIn(row, cell)}
              letter={letters[at]}
            />
          ))}
        </div>
      )}
    </div>
  );
}

/** The width at which every number of a row shows all its digits. */
function partPixels({ cells }: Row): number {
  const lengths = cells.flatMap((cell) => {
    const value = cell.reported.value;
    return isNumber(value)
      ? [value.source, shown(cell)].map((plain) => display(plain, value).length)
      : [];
  });
  const longest = Math.max(5, ...lengths);
  const [bare, lettered] = [longest * DIGIT_PIXELS + 11, longest * DIGIT_PIXELS + 22];
  // Fields that have room for their letters wherever those show need ask for none.
  return (lettered + 2) * cells.length <= LETTERED_PIXELS ? bare : lettered;
}

/** How a number of a row moves: alone, or with the fields that are linked to it. */
export function axisIn(row: Row, cell: Cell): Axis | undefined {
  if (!isNumber(cell.reported.value)) return undefined;
  const axis = axisOf(cell);
  return linked.value.includes(row.key) ? link(axis, row.cells.map(axisOf)) : axis;
}

interface SwatchProps extends ButtonHTMLAttributes<HTMLButtonElement> {
  row: Row;
  notation: Notation;
}

export function Swatch({ row, notation, ...rest }: SwatchProps): VNode {
  const color = toHex(notation.read(row.cells.map(shown)));
  return <button type="button" class="swatch" style={{ "--color": color }} {...rest} />;
}

/** The large control that an open row shows, if it has one. */
export function Editor({ row }: { row: Row }): VNode | null {
  const values = row.cells.map((cell) => cell.reported.value);
  const notation = notationFor(row);
  const [first] = row.cells;
  const picker = notation && <ColorPicker row={row} notation={notation} />;
  const names = hasNameList(first.reported.value) && <NameList cell={first} label={row.name} />;
  if (picker && names) {
    return (
      <div class="palette">
        {picker}
        {names}
      </div>
    );
  }
  if (picker) return picker;
  if (names) return names;
  return isVector(values) ? <VectorPad row={row} /> : null;
}

interface FieldProps {
  cell: Cell;
  axis: Axis | undefined;
}

function Field({ cell, axis, label }: FieldProps & { label: string }): VNode {
  if (axis) return <NumberField axis={axis} label={label} />;
  if (cell.reported.value.kind === "bool") return <Switch cell={cell} label={label} />;
  if (cell.reported.value.choices) return <DropDown cell={cell} label={label} />;
  if (cell.reported.value.text) return <TextControl cell={cell} label={label} />;
  return <TextField cell={cell} label={label} />;
}

function Part({ row, cell, axis, letter }: FieldProps & { row: Row; letter?: string }): VNode {
  const value = cell.reported.value;
  const field = /^\D/.test(value.row?.part ?? "") ? value.row?.part : undefined;
  const caption = letter ? undefined : field;
  return (
    <div class={`part ${value.kind} ${caption ? "captioned" : ""}`} data-letter={letter}>
      {caption && <span class="clipped muted">{caption}</span>}
      <Field cell={cell} axis={axis} label={`${row.name} ${field ?? letter ?? value.row?.part}`} />
    </div>
  );
}
