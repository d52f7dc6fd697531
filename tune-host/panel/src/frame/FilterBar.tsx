import "./FilterBar.css";
import type { VNode } from "preact";
import { capture } from "../state/commands";
import { leaveCodeForList, showsCode, toggleCode } from "../state/places";
import { hasSource } from "../state/role";
import { capturing, running } from "../state/session";
import { changedOnly, rowInUse, search } from "../state/view";
import { Button } from "../widgets/Button";
import { Icon } from "../widgets/Icon";

export function FilterBar(): VNode {
  return (
    <search class="bar filter-bar">
      {hasSource.value && (
        <Button
          icon="code"
          look="filled"
          label="Code"
          title="Tune in the code (G)"
          aria-pressed={showsCode.value}
          onClick={toggleCode}
        >
          <span class="caption">Code</span>
        </Button>
      )}
      <div class="search">
        <Icon name="search" />
        <input
          class="field"
          type="search"
          aria-label="Search"
          placeholder="Search"
          data-typing={search.value !== ""}
          spellcheck={false}
          value={search.value}
          onInput={(event) => {
            search.value = event.currentTarget.value;
            leaveCodeForList();
          }}
        />
      </div>
      <Button
        look="filled"
        title="Show only the changed values"
        aria-pressed={changedOnly.value}
        onClick={() => {
          rowInUse.value = null;
          changedOnly.value = !changedOnly.value;
        }}
      >
        Changed
      </Button>
      <Button
        icon="capture"
        look="filled"
        title="Find the values that the program reads from now on"
        aria-pressed={capturing.value}
        aria-disabled={!running.value}
        onClick={() => capture(!capturing.value)}
      >
        Capture
      </Button>
    </search>
  );
}
