import { Fragment, type VNode } from "preact";
import type { Suspect } from "../api/types";
import { Plain } from "../controls/Plain";
import { isNumber } from "../controls/vector";
import { display } from "../numbers/format";
import { byRow } from "../state/rows";
import { switchSuspects } from "./state";

/** The edits since the program last ran, with a switch for each row. */
export function Suspects({ suspects }: { suspects: readonly Suspect[] }): VNode {
  return (
    <ul class="suspects" aria-label="Edits since it last ran">
      {byRow(suspects, (suspect) => suspect.id).map(({ row, items }) => {
        const isOn = items.some((suspect) => suspect.on);
        const spell = (which: "ran" | "tried"): VNode[] =>
          row.cells.map(({ id, reported: { value } }, at) => {
            const plain = items.find((one) => one.id === id)?.[which] ?? value.value;
            return (
              <Fragment key={id}>
                {at > 0 && ", "}
                {isNumber(value) ? display(plain, value) : <Plain value={value} plain={plain} />}
              </Fragment>
            );
          });
        return (
          <li key={row.key}>
            <button
              type="button"
              class="switch"
              role="switch"
              aria-label={`Edit of ${row.name}`}
              aria-checked={isOn}
              onClick={() => switchSuspects(items, !isOn)}
            />
            <span class="clipped">{row.name}</span>
            <code class="clipped muted">
              {spell("ran")} → {spell("tried")}
            </code>
          </li>
        );
      })}
    </ul>
  );
}
