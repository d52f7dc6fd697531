import "./Settings.css";
import type { Signal } from "@preact/signals";
import { Fragment, type VNode } from "preact";
import { EDITORS } from "../list/editors";
import { READINGS, type Reading, ReadMark } from "../list/ReadMark";
import { editor, theme } from "../state/preferences";
import { hasSource, isGuest } from "../state/role";
import { Menu } from "../widgets/Menu";

const THEMES = { system: "As the system", light: "Light", dark: "Dark" };
const COMMAND = /Mac|iP/.test(navigator.userAgent) ? "⌘" : "Ctrl";

const KEYS: [keys: string[], meaning: string][] = [
  [["↑", "↓"], "Step a number"],
  [["Shift", "Alt"], "Coarser, finer"],
  [["1/60", "*=2"], "Type arithmetic"],
  [["Esc"], "Cancel a drag or typing"],
  [["C"], "Hold to compare"],
  [["R"], "Restart the program"],
  [["G"], "Go to the code, and back"],
  [[`${COMMAND} Z`], "Undo; with Shift, redo"],
  [["/", `${COMMAND} F`], "Search"],
  [["Shift Enter"], "New line in text"],
];

export function Settings(): VNode {
  const lacking = [!hasSource.value && "G", isGuest.value && "R"];
  return (
    <Menu icon="settings" label="Settings and keys">
      <h2>Settings</h2>
      <Choice label="Theme" options={THEMES} preference={theme} />
      {hasSource.value && <Choice label="Open source in" options={EDITORS} preference={editor} />}
      <h2>Keys</h2>
      <dl class="keys">
        {KEYS.filter(([[key = ""]]) => !lacking.includes(key)).map(([keys, meaning]) => (
          <Fragment key={meaning}>
            <dt>
              {keys.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dt>
            <dd>{meaning}</dd>
          </Fragment>
        ))}
      </dl>
      <h2>Marks</h2>
      <ul class="marks">
        {Object.entries(READINGS).map(([reading, meaning]) => (
          <li key={reading} class="bar">
            <ReadMark reading={reading as Reading} />
            {meaning}
          </li>
        ))}
      </ul>
    </Menu>
  );
}

interface ChoiceProps {
  label: string;
  options: Record<string, string>;
  preference: Signal<string>;
}

function Choice({ label, options, preference }: ChoiceProps): VNode {
  return (
    <label class="choice">
      {label}
      <select
        class="field"
        value={preference.value}
        onChange={(event) => (preference.value = event.currentTarget.value)}
      >
        {Object.entries(options).map(([value, name]) => (
          <option key={value} value={value}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}
