import "./App.css";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Changes } from "../changes/Changes";
import { CodeView } from "../code/CodeView";
import { GameBar } from "../game/GameBar";
import { hasHadGame } from "../game/state";
import { List } from "../list/List";
import { PlotPane } from "../plots/PlotPane";
import { ComparisonView } from "../presets/ComparisonView";
import { comparison } from "../presets/commands";
import { listenForFiles } from "../presets/files";
import { SearchPane } from "../search/SearchPane";
import { isWide, showsCode } from "../state/places";
import { changesOpen, theme } from "../state/preferences";
import { comparing, connection, poppedOut } from "../state/session";
import { editing } from "../text/editing";
import { TextEditor } from "../text/TextEditor";
import { Button } from "../widgets/Button";
import { useSize } from "../widgets/size";
import { ActionBar } from "./ActionBar";
import { Banners, Toast } from "./Banners";
import { FilterBar } from "./FilterBar";
import { popOut } from "./pop-out";
import { listenForShortcuts } from "./shortcuts";
import { TitleBar } from "./TitleBar";

/** From this width the panes stand beside the list. */
const WIDE_PIXELS = 880;

/** What the tab shows: the panel, or the way back to it. */
export function Page(): VNode {
  const away = poppedOut.value;
  if (!away) return <App onPopOut={() => popOut(<App />)} />;
  return (
    <main class="empty">
      <h1>The panel is in its own window, on top of the others.</h1>
      <Button look="filled" onClick={() => away.close()}>
        Bring it back
      </Button>
    </main>
  );
}

function App({ onPopOut }: { onPopOut?: () => void }): VNode {
  const frame = useRef<HTMLDivElement>(null);
  const wide = (useSize(frame).width || innerWidth) >= WIDE_PIXELS;
  useLayoutEffect(() => {
    isWide.value = wide;
  }, [wide]);
  const chosenTheme = theme.value;
  useLayoutEffect(() => listenForShortcuts(frame.current?.ownerDocument ?? document), []);
  useLayoutEffect(() => listenForFiles(frame.current?.ownerDocument ?? document), []);
  useLayoutEffect(() => {
    frame.current?.ownerDocument.documentElement.setAttribute("data-theme", chosenTheme);
  }, [chosenTheme]);

  return (
    <div
      ref={frame}
      class={`app ${wide ? "wide" : "narrow"} ${showsCode.value ? "with-code" : ""} ${comparing.value ? "comparing" : ""}`}
      data-editing={editing.value !== undefined}
      data-connection={connection.value}
    >
      <header>
        <div class="bars">
          <TitleBar onPopOut={onPopOut}>{wide && <FilterBar />}</TitleBar>
          {!wide && <FilterBar />}
          {hasHadGame.value && <GameBar />}
        </div>
        <Banners />
      </header>
      <List />
      {showsCode.value && (wide || !editing.value) && <CodeView isAlone={!wide} />}
      {editing.value && <TextEditor key={editing.value.id} cell={editing.value} />}
      <aside aria-label="Plots and changes">
        <SearchPane />
        <PlotPane />
        {(wide || changesOpen.value) && <Changes />}
      </aside>
      <footer>
        <Toast />
        <ActionBar collapsible={!wide} />
      </footer>
      {comparison.value && <ComparisonView {...comparison.value} />}
    </div>
  );
}
