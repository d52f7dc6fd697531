// Seeded random steps in two tabs. After each, both show the same and the program has it.

import assert from "node:assert/strict";
import fc from "fast-check";
import { eventually } from "./support/eventually.js";
import { scenariosOn } from "./support/suite.js";

const scenario = scenariosOn("game");

const LOOK = "src/look.rs";
const FIELDS = [
  { row: "speed", label: "speed" },
  { row: "camera", label: "camera x" },
  { row: "camera", label: "camera y" },
];
const KINDS = ["type", "type", "type", "tick", "tick", "bypass", "undo", "save", "apply"];

const steps = fc.sample(
  fc.record({
    kind: fc.constantFrom(...KINDS),
    tab: fc.nat(1),
    field: fc.constantFrom(...FIELDS),
    number: fc.integer({ min: 11, max: 99 }),
  }),
  { seed: 7, numRuns: 36, unbiased: true },
);

/** The three numbers, as the host lists them. */
async function listed(program) {
  const { values } = await program.call("values");
  const own = (row) => values.filter((value) => (value.row?.name ?? value.name) === row);
  return [...own("speed"), ...own("camera")];
}

async function agree(panel, values) {
  for (const [at, { row, label }] of FIELDS.entries()) {
    const parts = values.filter((_, other) => FIELDS[other].row === row);
    assert.equal(+(await panel.number(label).inputValue()), +values[at].value);
    const isBypassed = parts.some((value) => value.bypassed);
    assert.equal(await panel.row(row).getAttribute("data-bypassed"), String(isBypassed));
    const edits = parts.filter((value) => value.state === "edited");
    const boxes = await panel
      .find("checkbox", row)
      .evaluateAll((all) => all.map((it) => it.checked));
    assert.deepEqual(
      boxes,
      edits.slice(0, 1).map((value) => !value.unticked),
    );
  }
}

scenario("two tabs and the program agree after every step", async (given) => {
  const { panel, program, project, openTab } = given;
  const tabs = [panel, await openTab()];
  for (const { kind, tab, field, number } of steps) {
    const acting = tabs[tab];
    const before = await listed(program);
    const value = before[FIELDS.indexOf(field)];
    const becomes = (test) =>
      eventually(async () => assert.ok(test(await listed(program)), `${kind} ${field.label}`));
    const itBecomes = (test) => becomes((now) => test(now[FIELDS.indexOf(field)]));
    await acting.page.bringToFront();

    if (kind === "type") {
      await acting.type(field.label, String(number));
      await itBecomes((now) => +now.value === number);
    } else if (kind === "tick" && value.state === "edited") {
      await acting.find("checkbox", field.row).click();
      await itBecomes((now) => now.unticked !== value.unticked);
    } else if (kind === "bypass" && value.state === "edited") {
      await acting.row(field.row).hover();
      await acting.button(`Bypass ${field.row}`).click();
      await itBecomes((now) => now.bypassed !== value.bypassed);
    } else if (kind === "undo") {
      const answer = acting.page.waitForResponse("**/api/undo");
      await acting.row(field.row).locator(".name").press("Control+z");
      await answer;
    } else if (kind === "save") {
      const lookAlike = `    let pan${number} = tune!(vec2(${number}.5, -1.0));\n`;
      project.write(LOOK, project.read(LOOK).replace("    let camera", `${lookAlike}$&`));
      await becomes((now) => now[1].line > before[1].line);
      const held = (values) => values.map((one) => [one.value, one.unticked, one.bypassed]);
      assert.deepEqual(held(await listed(program)), held(before));
    } else if (kind === "apply" && before.some((one) => one.state === "edited" && !one.unticked)) {
      await acting.button("Apply").click();
      const written = before.map((one) => (one.unticked ? one.source : one.value));
      await becomes((now) => now.every((one, at) => +one.source === +written[at]));
    }

    const values = await listed(program);
    for (const each of tabs) await eventually(() => agree(each, values));
    const [speed, x, y] = values.map((one) => (one.bypassed ? one.source : one.value));
    await program.reads("speed", speed);
    await program.reads("camera", `(${x}, ${y})`);
  }
});
