import assert from "node:assert/strict";
import { eventually } from "./support/eventually.js";
import { Project, SERDE } from "./support/project.js";
import { scenariosOn } from "./support/suite.js";

const scenario = scenariosOn("story", () => Project.fixture("story", SERDE));

const CATALOG = "assets/en.json";
const FLEET = "assets/fleet.json";
const MAIN = "src/main.rs";

scenario("typing goes on through a restart", async ({ panel, page, program }) => {
  await panel.find("textbox", "voyage").fill("Half");
  await program.stop();
  await panel.says("Disconnected");
  await page.keyboard.type(" a");
  await program.start();
  await page.getByText("Disconnected").waitFor({ state: "detached" });
  await program.reads("voyage", "Mara returns in 3 days");
  await page.keyboard.type(" line\n");
  await program.reads("voyage", "Half a line");
});

scenario("the editor's text outlasts a broken catalog", async (given) => {
  const { panel, page, program, project } = given;
  await panel.button("Edit voyage").click();
  await panel.find("textbox", "voyage").fill("Ahoy, {CAPT");
  project.write(CATALOG, '{"voyage": ');
  await panel.says("assets/en.json:1");
  await page.keyboard.type("AI");
  await panel.shows("voyage", "Ahoy, {CAPTAI", "textbox");
  await page.reload();
  await panel.shows("voyage", "Ahoy, {CAPTAI", "textbox");
  project.write(CATALOG, project.files[CATALOG]);
  await page.getByText("assets/en.json:1").first().waitFor({ state: "detached" });
  await page.keyboard.type("N}\n");
  await program.reads("voyage", "Ahoy, Mara");
});

scenario("held text leaves the other variants to newer changes", async (given) => {
  const { panel, page, program, project } = given;
  await panel.button("Edit cheer").click();
  await panel.find("textbox", "cheer variant 1").fill("Up {CAPT");
  await program.set("cheer", ["First", "Hooray for {CAPTAIN}!", "Fair winds!"].join("\u001e"));
  await panel.focuses(panel.find("textbox", "cheer variant 2"));
  await page.keyboard.type("AIN");
  await program.set("cheer", ["Second", "Up {CAPT", "Calm seas"].join("\u001e"));
  await panel.shows("cheer variant 3", "Calm seas", "textbox");
  await page.keyboard.type("}\n");
  await panel.button("Apply").click();
  await eventually(() =>
    assert.match(project.read(CATALOG), /\[\s*"Second",\s*"Up {CAPTAIN}",\s*"Calm seas"\s*\]/),
  );
});

scenario("refused text holds up Apply and the tab, until its file is mended", async (given) => {
  const { panel, page, program, project } = given;
  await program.set("voyage", "Older");
  await panel.button("Edit voyage").click();
  for (const [text, key] of [
    ["Paused", "Shift"],
    ["Entered", "Enter"],
  ]) {
    project.write(CATALOG, '{"voyage": ');
    await panel.says("assets/en.json:1");
    await panel.find("textbox", "voyage").fill(text);
    await page.keyboard.press(key);
    await panel.find("main", "Editor for voyage").getByText("Not sent yet").waitFor();
    if (key === "Enter") {
      await panel.button("Apply").click({ force: true });
      await panel.says("“voyage” has newer text");
      const asked = page.waitForEvent("dialog");
      await page.close({ runBeforeUnload: true });
      assert.equal((await asked).type(), "beforeunload");
      await (await asked).dismiss();
    }
    project.write(CATALOG, project.files[CATALOG]);
    await program.reads("voyage", text);
    await page.getByText("assets/en.json:1").first().waitFor({ state: "detached" });
  }
  await panel.button("Apply").click();
  await project.hasChanged(CATALOG, ["{CAPTAIN} returns in {DAYS} days", "Entered"]);
  page.on("dialog", () => assert.fail("nothing is left to lose"));
  await page.reload();
});

scenario("Reset also drops the text that a broken catalog refused", async (given) => {
  const { panel, program, project } = given;
  const editor = panel.find("main", "Editor for voyage");
  await program.set("voyage", "Older");
  await panel.button("Edit voyage").click();
  project.write(CATALOG, '{"voyage": ');
  await panel.says("assets/en.json:1");
  await panel.find("textbox", "voyage").fill("Newer");
  await editor.getByText("Not sent yet").waitFor();
  await editor.getByRole("button", { name: "Reset" }).click();
  await panel.says("No changes");
  project.write(CATALOG, project.files[CATALOG]);
  await panel.shows("voyage", "{CAPTAIN} returns in {DAYS} days", "textbox");
  await program.reads("voyage", "Mara returns in 3 days");
});

scenario("letters choose in a drop-down, and G passes it by", async ({ panel, page, program }) => {
  await panel.find("combobox", "waves[0].ship").focus();
  await page.keyboard.press("g");
  await program.reads("fleet", '30 ["2 Galleon", "2 Galleon"]');
  await panel.button("Details of waves[0].ship").focus();
  await page.keyboard.press("g");
  await panel.focuses(page.locator(".inline-value"));
  await page.keyboard.press("g");
  await panel.focuses(panel.button("Details of waves[0].ship"));
});

scenario("every field has its text after a reload", async ({ panel, page, program }) => {
  await panel.button("Presets").click();
  await panel.find("textbox", "Preset name").fill("storm");
  await page.keyboard.press("Escape");
  await panel.find("searchbox", "Search").fill("wind");
  await panel.number("wind").fill("*=2");
  await page.reload();
  await panel.shows("Search", "wind", "searchbox");
  await panel.shows("wind", "*=2");
  await program.reads("fleet", (text) => text.startsWith("30 "));
  await panel.button("Send").click();
  await program.reads("fleet", (text) => text.startsWith("60 "));
  await panel.button("Presets").click();
  await panel.shows("Preset name", "storm", "textbox");
  await page.reload();
  await panel.shows("wind", "60.0");
});

scenario("text stays in sight when its value goes", async ({ panel, page, project }) => {
  await panel.number("waves[1].size").fill("12");
  project.write(FLEET, '{"wind": 30, "waves": []}');
  await panel.says("Your text is kept");
  await page.reload();
  await panel.shows("waves[1].size", "12");
  await panel.button("Discard").click();
  await panel.row("waves[1].size").waitFor({ state: "detached" });
  await page.reload();
  await panel.row("wind").waitFor();
  assert.equal(await panel.row("waves[1].size").count(), 0);
});

scenario("the editor follows its string to a new id", async ({ panel, program }) => {
  await panel.button("Edit banner").click();
  await panel.find("textbox", "banner").fill("Land ho {");
  await program.restartWithNewIds(MAIN, [['sea", &tokens)', 'sea", &tokens).to_owned()']]);
  await panel.find("main", "Editor for banner").getByRole("button", { name: "Send" }).click();
  await panel.button("Back to the list").click();
  await panel.marks("banner", "edited");
  await panel.shows("banner", "Land ho {", "textbox");
});

scenario("holding C compares, whichever field was used last", async ({ panel, page, program }) => {
  const compares = async () => {
    await page.keyboard.down("c");
    // A held key repeats.
    await page.keyboard.down("c");
    await page.keyboard.down("c");
    await panel.says("Running with the source's values");
    await program.reads("fleet", '30 ["2 Sloop", "2 Galleon"]');
    await page.keyboard.up("c");
    await program.reads("fleet", '30 ["2 Galleon", "2 Galleon"]');
  };
  const ship = panel.find("combobox", "waves[0].ship");
  await ship.focus();
  await ship.selectOption("galleon");
  await compares();

  await panel.type("voyage", "Entered", "textbox");
  await page.keyboard.press("c");
  await compares();
  await panel.shows("voyage", "Entered", "textbox");

  await panel.button("Edit voyage").click();
  await page.keyboard.type(" c");
  await compares();
  await page.keyboard.press("Enter");
  await page.keyboard.press("c");
  await compares();
  await program.reads("voyage", "Entered c");
  assert.equal(await panel.find("textbox", "voyage").inputValue(), "Entered c");
});
