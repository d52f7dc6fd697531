import "./GameBar.css";
import { Fragment, type VNode } from "preact";
import type { Game, SetUp } from "../api/types";
import { Button } from "../widgets/Button";
import { Menu } from "../widgets/Menu";
import { games, order } from "./state";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2];

const KEYS = {
  "Alt X": "Start or stop a capture",
  "Alt C": "Hold to compare",
  "Alt ,": "Step the selected number down",
  "Alt .": "And up; with Shift, by ten",
};

/** The time and the set-up of a game that has Bevy's plugin. */
export function GameBar(): VNode {
  const [game] = games.value;
  const speed = game?.speed ?? 1;
  const hasProblem = games.value.some(({ setUps }) => setUps.some((it) => it.problem));
  return (
    <div class="bar game-bar" role="toolbar" aria-label="Game" data-problem={hasProblem}>
      <Button
        icon="pause"
        label="Pause the game"
        aria-pressed={game?.paused ?? false}
        aria-disabled={!game}
        onClick={() => order(game?.paused ? "resume" : "pause")}
      />
      <Button
        icon="step"
        label="Step one frame"
        aria-disabled={!game}
        data-repeats
        onClick={() => order("step")}
      />
      <select
        class="field"
        aria-label="Speed of the game"
        disabled={!game}
        value={speed}
        onChange={(event) => order("speed", Number(event.currentTarget.value))}
      >
        {[...new Set([...SPEEDS, speed])].map((it) => (
          <option key={it} value={it}>
            {Number(it.toPrecision(3))}×
          </option>
        ))}
      </select>
      <span class="spacer" />
      <Button
        title="Replace all that set-up has spawned, with today's values"
        aria-disabled={!game}
        onClick={() => order("afresh")}
      >
        Spawn afresh
      </Button>
      <Menu icon={hasProblem ? "warning" : "list"} label="Set-up systems" caption="Set-up">
        <h2>Set-up that follows edits</h2>
        <ul class="set-ups">
          {games.value.flatMap((game) =>
            game.setUps.map((it) => (
              <Line key={`${game.process} ${it.number}`} game={game} setUp={it} />
            )),
          )}
        </ul>
        <h2>Keys in the game's window</h2>
        <dl class="keys">
          {Object.entries(KEYS).map(([key, meaning]) => (
            <Fragment key={key}>
              <dt>
                <kbd>{key}</kbd>
              </dt>
              <dd>{meaning}</dd>
            </Fragment>
          ))}
        </dl>
      </Menu>
    </div>
  );
}

function Line({ game, setUp }: { game: Game; setUp: SetUp }): VNode {
  const { name, schedule, on, note, number } = setUp;
  return (
    <li data-problem={setUp.problem}>
      <button
        type="button"
        class="switch"
        role="switch"
        aria-label={`Run ${name} again`}
        aria-checked={on}
        onClick={() => order(on ? "off" : "on", number, game)}
      />
      <p>
        {name}{" "}
        <span class="muted">
          {games.value.length > 1 ? `${game.program} · ${schedule}` : schedule}
        </span>
      </p>
      {note && <p class="note">{note}</p>}
    </li>
  );
}
