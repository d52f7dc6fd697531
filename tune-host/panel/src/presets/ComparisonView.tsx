import "./ComparisonView.css";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Comparison } from "../api/types";
import { Plain } from "../controls/Plain";
import { counted } from "../state/notice";
import { status } from "../state/session";
import { cellOf } from "../state/values";
import { readable } from "../text/template";
import { Button } from "../widgets/Button";
import { comparison, leftOut, loadPreset } from "./commands";

const MOST_ROWS = 500;

/** Presets side by side. A column's title puts it in force. */
export function ComparisonView({ presets, rows, refused }: Comparison): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      class="comparison"
      aria-label="Presets side by side"
      onClose={() => (comparison.value = null)}
    >
      <div class="bar">
        <h2 class="spacer">Choose a preset to run with its values</h2>
        <Button icon="close" label="Close" onClick={() => dialog.current?.close()} />
      </div>
      <table>
        <thead>
          <tr>
            <th>Value</th>
            <th>Source</th>
            {presets.map(({ name, note }) => (
              <th key={name}>
                <Button
                  look="filled"
                  aria-pressed={name === status.value.preset}
                  onClick={() => loadPreset(name)}
                >
                  {name}
                </Button>
                {note && <p>{note}</p>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, MOST_ROWS).map((row) => (
            <Line key={row.id} {...row} />
          ))}
        </tbody>
      </table>
      {rows.length > MOST_ROWS && (
        <p class="muted">And {counted(rows.length - MOST_ROWS, "more value")}</p>
      )}
      {refused && <p class="muted">{leftOut(refused)}</p>}
    </dialog>
  );
}

function Line({ id, name, source, values, conflicts }: Comparison["rows"][number]): VNode {
  const value = cellOf(id)?.reported.peek();
  const spell = (plain: string): VNode | string =>
    value ? <Plain value={value} plain={plain} /> : readable(plain);
  return (
    <tr>
      <th scope="row">{name}</th>
      <td class="muted">{spell(source)}</td>
      {values.map((plain, at) => (
        <td key={at} data-conflict={conflicts[at]}>
          {plain === null ? <span class="muted">–</span> : spell(plain)}
          {conflicts[at] && " (conflict)"}
        </td>
      ))}
    </tr>
  );
}
