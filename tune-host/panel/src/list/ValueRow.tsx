import "./ValueRow.css";
import type { VNode } from "preact";
import { Controls } from "../controls/Controls";
import { bypass, reset } from "../state/commands";
import { pinned, togglePin } from "../state/pins";
import { goToCode, pickInList } from "../state/places";
import { toggle } from "../state/preferences";
import { hasSource, isGuest } from "../state/role";
import { type Row, readersOf, stateOf } from "../state/rows";
import { showsReaders } from "../state/session";
import { expanded, rowInUse } from "../state/view";
import { Button } from "../widgets/Button";
import { Caption, partsOf } from "./Caption";
import { Details } from "./Details";
import { ReadMark, readingOf } from "./ReadMark";
import { Remarks } from "./Remarks";
import { SourceLine } from "./SourceLine";

export function ValueRow({ row, owner }: { row: Row; owner?: string }): VNode {
  const { key, name, cells } = row;
  const values = cells.map((cell) => cell.reported.value);
  const state = stateOf(values);
  const bypassed = values.some((value) => value.bypassed);
  const open = expanded.value.includes(key);
  const reading = readingOf(values);
  const readers = showsReaders.value ? readersOf(row) : [];
  // What tells it from its namesakes goes under the name, where there is room for it.
  const [head = name, ...details] = partsOf(values[0]?.caption ?? name);
  const subtitle = [owner, ...details, readers.join(", ")].filter(Boolean).join(" · ");
  const use = (): void => pickInList(row);

  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for a form, and lays out badly
    <div
      class="row"
      role="group"
      aria-label={`${name} row`}
      data-state={state}
      data-read={reading}
      data-bypassed={bypassed}
      data-open={open}
      onFocusIn={use}
      onPointerDown={use}
    >
      <div class="line">
        <ReadMark reading={reading} readers={readers} />
        <button
          type="button"
          class="name clipped"
          title={row.place.doc ? `${name}\n${row.place.doc}` : name}
          aria-label={`Details of ${name}`}
          aria-expanded={open}
          onClick={() => toggle(expanded, key)}
        >
          <Caption text={head} />
        </button>
        {subtitle && (
          <span class="subtitle clipped muted">
            <Caption text={subtitle} />
          </span>
        )}
        <Controls row={row} />
        {/* These are short cuts for a pointer. The details hold them for the keyboard. */}
        <div class="actions">
          {hasSource.value && (
            <Button
              icon="code"
              label={`Show ${name} in the code`}
              class="extra to-code"
              tabIndex={-1}
              onClick={() => goToCode(row)}
            />
          )}
          {!isGuest.value && (
            <Button
              icon="pin"
              label={`Pin ${name}`}
              class="extra pin"
              tabIndex={-1}
              aria-pressed={pinned.value.has(key)}
              onClick={() => togglePin(row)}
            />
          )}
          {(values.some((value) => value.state === "edited") || bypassed) && (
            <Button
              icon="bypass"
              label={`Bypass ${name}`}
              class="extra bypass"
              tabIndex={-1}
              aria-pressed={bypassed}
              onClick={() => bypass(cells, !bypassed)}
            />
          )}
          {state !== "source" && (
            <Button
              icon="reset"
              label={`Reset ${name}`}
              class="reset"
              tabIndex={-1}
              onClick={({ currentTarget }) => {
                // The button is about to go, and the keyboard's place must not go with it.
                currentTarget.closest(".line")?.querySelector<HTMLElement>(".name")?.focus();
                rowInUse.value = null;
                reset(cells);
              }}
            />
          )}
        </div>
        <div class="aside clipped">
          <SourceLine values={values} />
          {row.place.doc && <span class="muted">{row.place.doc}</span>}
        </div>
      </div>
      {cells.map((cell) => (
        <Remarks key={cell.id} cell={cell} />
      ))}
      {open && <Details row={row} />}
    </div>
  );
}
