import assert from "node:assert/strict";
import fs from "node:fs";
import { audit } from "./support/audit.js";
import { RunProject } from "./support/project.js";
import { scenariosOn } from "./support/suite.js";

// With the features and the lock file of the plugin's tests, Bevy is built once for both.
const BEVY = `bevy = { version = "0.19", default-features = false, features = ["std", "bevy_asset", "bevy_scene", "bevy_state", "keyboard", "multi_threaded"] }`;
const LOCK = new URL("../../../tune-bevy/Cargo.lock", import.meta.url);

const scenario = scenariosOn("lamp", () => {
  const project = RunProject.fixture("lamp", BEVY);
  project.files["Cargo.lock"] = fs.readFileSync(LOCK, "utf8");
  return project;
});

scenario("the bar steers a Bevy game's time", async ({ panel, page, program, openTab }) => {
  await panel.find("combobox", "Speed of the game").selectOption("0.25");
  await program.reads("speed", "0.25");
  await panel.button("Pause the game").click();
  await program.reads("speed", "0");
  const paused = await program.reads("clock", () => true);

  const second = await openTab();
  await second.page.getByRole("button", { name: "Pause the game", pressed: true }).waitFor();
  await second.button("Step one frame").click();
  await program.reads("clock", (clock) => clock !== paused);
  await program.reads("speed", "0");
  await panel.button("Pause the game").click();
  await program.reads("speed", "0.25");
  await audit(page);
});

scenario("set-up follows, fails, is switched off and starts afresh", async (it) => {
  const { panel, page, program } = it;
  const lamp = await program.reads("lamp", () => true);
  const selected = page.waitForRequest("**/api/select");
  await panel.type("WATTS", "40");
  await program.reads("power", "80");
  await program.reads("lamp", lamp);
  const { values } = await program.call("values");
  const watts = values.find(({ name }) => name === "WATTS");
  assert.equal((await selected).postDataJSON().id, watts.id);

  await panel.type("bulbs", "0");
  await panel.says("hang_lamp: It panicked");
  await panel.type("bulbs", "3");
  await program.reads("power", "120");

  const toggle = async (checked) => {
    await panel.button("Set-up systems").click();
    await panel.find("switch", "Run hang_lamp again").click();
    await page.getByRole("switch", { name: "Run hang_lamp again", checked }).waitFor();
    await audit(page);
    await page.keyboard.press("Escape");
  };
  await toggle(false);
  await panel.type("WATTS", "10");
  await panel.marks("WATTS", "edited");
  const now = await program.reads("clock", () => true);
  await program.reads("clock", (clock) => clock !== now);
  await program.reads("power", "120");
  await toggle(true);
  await program.reads("power", "30");

  await panel.button("Spawn afresh").click();
  await program.reads("lamp", (entity) => entity !== lamp);
});
