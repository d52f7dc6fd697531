// What goes wrong with little room, a hasty hand or a program that stops.

import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { eventually } from "./support/eventually.js";
import { scenariosOn } from "./support/suite.js";

const scenario = scenariosOn("crowded");
const LONG_NAME = "seconds_before_the_platform_falls_away_for_good";

const isWhole = (element) => element.scrollWidth <= element.clientWidth;

scenario(
  "plots, names and small numbers have room at any width",
  async ({ panel, page, program }) => {
    const ids = (await program.call("values")).values
      .filter(({ name }) => name === "speed")
      .map(({ id }) => id);
    await program.call("pins", { ids, on: true });
    await panel.row("speed").getByText("chase", { exact: true }).waitFor();
    await panel.row("speed").getByText("walk", { exact: true }).waitFor();
    await page.locator(".graph").nth(7).waitFor();
    for (const width of [340, 760, 1000, 1400]) {
      await page.setViewportSize({ width, height: 640 });
      await eventually(async () => {
        const boxes = await page.locator(".graph").evaluateAll((graphs) =>
          graphs.map((graph) => ({
            ...graph.getBoundingClientRect().toJSON(),
            needs: graph.scrollHeight,
          })),
        );
        for (const [at, box] of boxes.entries()) {
          assert.ok(box.height >= box.needs, `a plot is cut short at ${width}`);
          assert.ok(
            boxes.slice(at + 1).every((next) => next.top >= box.bottom || next.left >= box.right),
          );
        }
        for (const [row, allowed] of Object.entries({ drift: [1, 3], size: [1] })) {
          const boxes = await Promise.all(
            [..."xyz"].map((part) => panel.number(`${row} ${part}`).boundingBox()),
          );
          const lines = new Set(boxes.map(({ y }) => y)).size;
          assert.ok(allowed.includes(lines), `${row} has ${lines} lines at ${width}`);
        }
        for (const part of "xyz")
          assert.ok(await panel.number(`drift ${part}`).evaluate(isWhole), `${part} at ${width}`);
      });
    }
    await page.setViewportSize({ width: 760, height: 640 });
    const name = panel.button(`Details of ${LONG_NAME}`);
    await eventually(async () =>
      assert.ok(await name.evaluate((button) => button.scrollHeight <= button.clientHeight)),
    );
    assert.ok((await name.boundingBox()).width > 300);

    await program.set("mask", "1");
    await page.getByRole("img", { name: "h: no samples" }).waitFor();
  },
);

scenario("a plot shows an infinity or a NaN as it is", async ({ panel, page }) => {
  const current = page
    .locator(".graph", { has: page.getByText("g", { exact: true }) })
    .locator("code");
  for (const [field, typed, expected] of [
    ["y", "0", "∞"],
    ["x", "-1", "-∞"],
    ["x", "0", "NaN"],
    ["y", "2", "0"],
  ]) {
    await panel.type(`size ${field}`, typed);
    await eventually(async () => assert.equal(await current.textContent(), expected));
  }
});

scenario("linked fields keep their proportions through zero", async ({ panel, page, program }) => {
  await panel.button("Pad for size").click();
  await panel.button("Link fields").click();
  for (const [field, typed, size] of [
    ["x", "0", "[0.0, 0.0, 0.0]"],
    ["y", "-2", "[-1.0, -2.0, -3.0]"],
    ["z", "0", "[0.0, 0.0, 0.0]"],
  ]) {
    await panel.type(`size ${field}`, typed);
    await program.reads("size", size);
  }
  await page.keyboard.press("Control+z");
  await program.reads("size", "[-1.0, -2.0, -3.0]");
  await panel.type("size x", "5");
  await program.reads("size", "[5.0, 10.0, 15.0]");
});

scenario(
  "hex is typed as it is shown, and undo works in every field",
  async ({ panel, page, program }) => {
    for (const [typed, mask] of [
      ["FF", "255"],
      ["80", "128"],
      ["200", "200"],
      ["c0", "192"],
    ]) {
      await panel.number("mask").blur();
      await panel.number("mask").focus();
      await page.keyboard.type(`${typed}\n`);
      await program.reads("mask", mask);
    }
    await page.keyboard.press("Control+z");
    await program.reads("mask", "200");
    await panel.number("mask").click();
    await page.keyboard.press("Control+z");
    await program.reads("mask", "128");

    assert.equal(await panel.button("Colour picker for word").count(), 0);
    await panel.button("Colour picker for accent").click();
    await panel.type("accent hex", "#0af8", "textbox");
    await panel.shows("accent", "00AAFF", "textbox");
    await program.reads("accent", "00aaff");
    await panel.find("textbox", "accent hex").click();
    await page.keyboard.press("Control+z");
    await program.reads("accent", "ff8800");
    await panel.shows("accent hex", "#ff8800", "textbox");
    await page.getByRole("searchbox").click();
    await page.keyboard.press("Control+z");
    await program.reads("mask", "255");
  },
);

scenario("a double click counts once, and a preset is not lost", async (given) => {
  const { panel, page, program, project } = given;
  await panel.type("mask", "3");
  await page.getByRole("button", { name: "Presets" }).click();
  await panel.type("Preset name", "Heavy", "textbox");
  await panel.button("Presets: Heavy").waitFor();
  await program.set("mask", "4");
  await panel.find("textbox", "Preset name").fill("heavy");
  await panel.button("Replace").click();
  await panel.button("Presets: Heavy").waitFor();
  await panel.button("Delete Heavy").dblclick();
  await panel.button("Really delete Heavy").waitFor();
  await page.keyboard.press("Escape");

  await panel.button("Apply").dblclick({ delay: 150 });
  await project.hasChanged("src/main.rs", ["0x1F", "0x04"]);
  await panel.says("No changes");
  await panel.button("Apply").click({ force: true });
  await panel.says("Wrote 1 value");
  await assert.rejects(
    program.call("presets/save", { name: "HEAVY" }),
    /would empty the preset `Heavy`/,
  );
  assert.deepEqual(fs.readdirSync(join(project.folder, "tune-presets")), ["Heavy.json"]);
  assert.match(project.read("tune-presets/Heavy.json"), /"4"/);
});

scenario("a failed Apply says which file it did write", async ({ panel, project }) => {
  await panel.type("mask", "3");
  await panel.type("size x", "3");
  await panel.number("speed").first().fill("5");
  await panel.number("speed").first().press("Enter");
  await panel.says("3 changes");
  fs.chmodSync(join(project.folder, "src/enemy.rs"), 0o444);
  await panel.button("Apply").click();
  await panel.says(/Wrote 2 values to src\/main.rs.\n.*enemy.rs/);
});

scenario("a message ends with its cause", async ({ panel, page, program }) => {
  const toast = page.locator(".toast");
  program.signal("SIGSTOP");
  await panel.type("mask", "7");
  await panel.says("Waiting for the program");
  await panel.shows("mask", "0x07");
  program.signal("SIGCONT");
  await program.reads("mask", "7");
  await toast.waitFor({ state: "detached" });

  await panel.grab(panel.button("Compare"));
  await panel.says("Running with the source's values");
  await program.stop();
  await toast.waitFor({ state: "detached" });
  await page.mouse.up();
  await panel.number("size x").press("ArrowUp");
  await panel.says("not connected");
  await panel.button("Undo mask").click();
  await panel.says("did not answer");
  await program.start();
  await page
    .getByText(/not connected|did not answer/)
    .first()
    .waitFor({ state: "detached" });
});
