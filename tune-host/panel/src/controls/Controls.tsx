import "./Controls.css";
import type { VNode } from "preact";
import { toHex } from "../colors/hsv";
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
import { NumberField } from "./NumberField";
import { Slider } from "./Slider";
import { Switch } from "./Switch";
import { TextField } from "./TextField";
import { VectorPad } from "./VectorPad";
import { isNumber, isVector, link, linked } from "./vector";

// This file alone decides which control fits which value.

/** The controls on a row's own line. */
export function Controls({ row }: { row: Row }): VNode {
  const values = row.cells.map((cell) => cell.reported.value);
  const notation = notationFor(row);
  const vector = !notation && isVector(values);
  const axes = row.cells.filter((cell) => isNumber(cell.reported.value)).map(axisOf);
  const isLinked = vector && linked.value.includes(row.key);
  const axisFor = (cell: Cell): Axis | undefined => {
    const axis = axes.find((candidate) => candidate.cell === cell);
    return axis && isLinked ? link(axis, axes) : axis;
  };
  const opener = {
    "aria-expanded": expanded.value.includes(row.key),
    onClick: () => toggle(expanded, row.key),
  };
  const letters = notation?.order ?? (vector ? "xyzw" : "");

  return (
    <div class="controls">
      {notation && (
        <button
          type="button"
          class="swatch"
          aria-label={`Colour picker for ${row.name}`}
          style={{ "--color": toHex(notation.read(row.cells.map(shown))) }}
          {...opener}
        />
      )}
      {vector && (
        <Button icon={isLinked ? "link" : "pad"} label={`Pad for ${row.name}`} {...opener} />
      )}
      {values.length === 1 ? (
        <>
          {axes[0] && !notation && <Slider axis={axes[0]} label={row.name} />}
          <Field cell={row.cells[0]} axis={axes[0]} label={row.name} />
        </>
      ) : (
        <div class={`parts ${letters ? "lettered" : ""}`} data-count={values.length}>
          {row.cells.map((cell, at) => (
            <Part key={cell.id} row={row} cell={cell} axis={axisFor(cell)} letter={letters[at]} />
          ))}
        </div>
      )}
    </div>
  );
}

/** The large control that an open row shows, if it has one. */
export function Editor({ row }: { row: Row }): VNode | null {
  const values = row.cells.map((cell) => cell.reported.value);
  const notation = notationFor(row);
  if (notation) return <ColorPicker row={row} notation={notation} />;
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
