import "./SearchPane.css";
import { computed, signal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { labelOf } from "../plots/label";
import { command } from "../state/commands";
import { announce, counted } from "../state/notice";
import { remembered, theme } from "../state/preferences";
import { connection } from "../state/session";
import { Button } from "../widgets/Button";
import { Icon } from "../widgets/Icon";
import { useSize } from "../widgets/size";
import { acrossRange, type Chart, drawChart, scoresOf, trialAt } from "./chart";
import { closeStudy, followStudy, type Study, study, type Varied } from "./study";

const KEY_STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

const isOpen = remembered<boolean>("searchOpen", true);
const scores = computed(() => study.value && scoresOf(study.value));
/** The index of the trial under the pointer, or that the arrow keys have reached. */
const pointed = signal<number | null>(null);
/** The trial that the captions tell of, and that a click loads. */
const shownIndex = computed(() => pointed.value ?? scores.value?.records.at(-1) ?? -1);

/** The trials of `cargo tune optimize`: in turn, and against each value. */
export function SearchPane(): VNode | null {
  useLayoutEffect(followStudy, []);
  const current = study.value;
  if (!current) return null;
  return (
    <section class="plots search-pane" aria-label="Optimisation">
      <h2 class="pane-title">
        <button
          type="button"
          aria-expanded={isOpen.value}
          onClick={() => (isOpen.value = !isOpen.value)}
        >
          <Icon name="chevron" />
          {stageOf(current)}
          <span class="muted clipped">{counted(current.trials.length, "trial")}</span>
        </button>
        <Button icon="close" label="Close the search" onClick={closeStudy} />
      </h2>
      {isOpen.value && <Charts study={current} />}
    </section>
  );
}

function stageOf({ verdict, isRunning, isChecking }: Study): string {
  if (verdict) return verdict.confirmed ? "Gain confirmed" : "No gain confirmed";
  if (!isRunning || connection.value !== "live") return "Search stopped";
  return isChecking ? "Checking" : "Searching";
}

function Charts({ study }: { study: Study }): VNode | null {
  if (!scores.value) return null;
  const { setup, trials, verdict } = study;
  const shared = { study, scores: scores.value };
  const last = Math.max(1, trials.length - 1);
  const trial = trials[shownIndex.value];
  const score = trial?.score ?? null;
  const which = pointed.value === null ? "Best: trial" : "Trial";
  return (
    <div class="graphs">
      {verdict && (
        <p class="verdict" data-confirmed={verdict.confirmed}>
          {verdict.summary}
        </p>
      )}
      <Figure
        name="Score"
        chart={{ ...shared, across: (_, index) => index / last, isInTurn: true }}
        remark={trial ? `${which} ${shownIndex.value + 1}` : ""}
        reading={
          score === null
            ? (trial?.failure ?? "")
            : labelOf(score, shared.scores.low, shared.scores.high)
        }
      />
      {setup.values.map((varied, column) => (
        <Figure
          key={varied.id}
          name={varied.name}
          chart={{ ...shared, across: acrossRange(varied, column), isInTurn: false }}
          ends={endsOf(varied)}
          reading={trial?.values[column] ?? ""}
        />
      ))}
    </div>
  );
}

function endsOf(varied: Varied): readonly (string | number)[] {
  return "choices" in varied ? varied.choices : [varied.min, varied.max];
}

interface FigureProps {
  name: string;
  chart: Chart;
  remark?: string;
  reading: string;
  /** The labels of the axis below it. */
  ends?: readonly (string | number)[];
}

function Figure({ name, chart, remark, reading, ends }: FigureProps): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useSize(canvas);
  const marked = pointed.value;
  useLayoutEffect(() => {
    if (canvas.current) drawChart(canvas.current, chart, marked);
  });
  const point = (event: PointerEvent): void => {
    if (!canvas.current) return;
    const { left, top } = canvas.current.getBoundingClientRect();
    pointed.value = trialAt(canvas.current, chart, event.clientX - left, event.clientY - top);
  };
  const step = (event: KeyboardEvent): void => {
    const steps = KEY_STEPS[event.key];
    if (!steps) return;
    event.preventDefault();
    pointed.value = Math.max(0, Math.min(chart.study.trials.length - 1, shownIndex.value + steps));
  };
  const leave = (): void => {
    pointed.value = null;
  };
  return (
    <figure class={`graph ${chart.isInTurn ? "in-turn" : ""}`} data-theme={theme.value}>
      <figcaption>
        <span class="clipped" title={name}>
          {name}
        </span>
        <span class="spacer clipped muted range">{remark}</span>
        <code class="clipped">{reading}</code>
      </figcaption>
      <button
        type="button"
        aria-label={`${name} of each trial`}
        title="Click a trial to load its values. The arrow keys go from trial to trial."
        onPointerDown={point}
        onPointerMove={point}
        // A finger leaves before its click comes.
        onPointerLeave={(event) => event.pointerType === "mouse" && leave()}
        onBlur={leave}
        onKeyDown={step}
        onClick={() => void load(chart.study, shownIndex.value)}
      >
        <canvas ref={canvas} />
      </button>
      {ends && (
        <p class="ends muted" data-numbers={typeof ends[0] === "number"}>
          {ends.map((end) => (
            <span key={end} class="clipped">
              {end}
            </span>
          ))}
        </p>
      )}
    </figure>
  );
}

/** All its values are one step of the history. */
async function load({ setup, trials }: Study, index: number): Promise<void> {
  const trial = trials[index];
  if (!trial) return;
  const set = Object.fromEntries(setup.values.map(({ id }, column) => [id, trial.values[column]]));
  if (await command("values", { set })) announce(`Loaded the values of trial ${index + 1}.`);
}
