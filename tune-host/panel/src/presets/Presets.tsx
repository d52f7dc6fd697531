import "./Presets.css";
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { keptInTab } from "../state/preferences";
import { status } from "../state/session";
import { Button } from "../widgets/Button";
import { Menu } from "../widgets/Menu";
import { comparePresets, deletePreset, loadPreset, savePreset } from "./commands";
import { importFiles } from "./files";

const typed = keptInTab<string>("presetName", "");

export function Presets(): VNode {
  const { presets, preset: current } = status.value;
  const name = typed.value.trim();
  const picker = useRef<HTMLInputElement>(null);

  const save = async (event: Event): Promise<void> => {
    event.preventDefault();
    if (name && (await savePreset(name))) typed.value = "";
  };

  return (
    <Menu
      icon="presets"
      label={current ? `Presets: ${current}` : "Presets"}
      caption={<span class="clipped preset-name">{current ?? "Presets"}</span>}
    >
      <h2>Presets</h2>
      {presets.length === 0 ? (
        <p class="muted">A preset keeps the pending edits under a name, in a file.</p>
      ) : (
        <ul class="presets">
          {presets.map((preset) => (
            <Preset key={preset} name={preset} current={preset === current} />
          ))}
        </ul>
      )}
      <form class="bar" onSubmit={save}>
        <input
          class="field"
          aria-label="Preset name"
          placeholder="Name the pending edits"
          data-typing={typed.value !== ""}
          value={typed.value}
          onInput={(event) => (typed.value = event.currentTarget.value)}
        />
        <Button type="submit" look="filled" aria-disabled={!name}>
          {presets.some((preset) => preset.toLowerCase() === name.toLowerCase())
            ? "Replace"
            : "Save"}
        </Button>
      </form>
      <div class="bar">
        <Button
          look="filled"
          title="Load exported files. You can also drop them on the panel."
          onClick={() => picker.current?.click()}
        >
          Import…
        </Button>
        {presets.length > 1 && (
          <Button look="filled" onClick={() => comparePresets(presets)}>
            Side by side
          </Button>
        )}
        <input
          ref={picker}
          type="file"
          hidden
          multiple
          onChange={({ currentTarget }) => {
            void importFiles([...(currentTarget.files ?? [])]);
            // The same file may be picked again.
            currentTarget.value = "";
          }}
        />
      </div>
    </Menu>
  );
}

function Preset({ name, current }: { name: string; current: boolean }): VNode {
  // Deleting a file has no undo, so it takes a second press.
  const [asking, setAsking] = useState(false);
  return (
    <li class="bar">
      <Button icon="check" class="load" aria-pressed={current} onClick={() => loadPreset(name)}>
        <span class="clipped">{name}</span>
      </Button>
      <Button
        icon="trash"
        class={asking ? "asking" : ""}
        label={asking ? `Really delete ${name}` : `Delete ${name}`}
        onClick={() => (asking ? deletePreset(name) : setAsking(true))}
        onBlur={() => setAsking(false)}
      >
        {asking && "Really delete"}
      </Button>
    </li>
  );
}
