import assert from "node:assert/strict";
import { audit } from "./support/audit.js";
import { eventually } from "./support/eventually.js";
import { Project, SERDE } from "./support/project.js";
import { scenariosOn } from "./support/suite.js";

const scenario = scenariosOn("story", () => Project.fixture("story", SERDE));

const CATALOG = "assets/en.json";
const FLEET = "assets/fleet.json";
const VOYAGE = '"{CAPTAIN} returns in {DAYS} days"';

const apply = (panel) => panel.page.getByRole("button", { name: "Apply" }).click();
const previews = (panel, name, text) =>
  eventually(async () =>
    assert.equal(await panel.find("status", `Preview of ${name}`).textContent(), text),
  );

scenario("a nested value is edited and applied", async ({ panel, program, project }) => {
  await program.reads("fleet", '30 ["2 Sloop", "2 Galleon"]');
  await panel.type("waves[1].size", "7");
  await panel.type("wind", "45.5");
  await panel.find("combobox", "waves[0].ship").selectOption("galleon");
  await program.reads("fleet", '45.5 ["2 Galleon", "7 Galleon"]');
  await project.hasChanged(FLEET);

  await apply(panel);
  await project.hasChanged(FLEET, ["30", "45.5"], ["2 }\n", "7 }\n"], ["sloop", "galleon"]);
  await panel.marks("waves[1].size", "source");
});

scenario("a bad save is explained until the next good one", async ({ panel, project }) => {
  project.write(FLEET, '{"wind": "strong", "waves": []}');
  await panel.says("assets/fleet.json:1:10: `wind`: expected f32");
  project.write(FLEET, '{"wind": 5, "waves": []}');
  await panel.page.getByText("the old values stay").waitFor({ state: "detached" });
  await panel.shows("wind", "5.0");
});

scenario("a broken file's rows show what the program reads", async (given) => {
  const { panel, page, program, project } = given;
  await panel.type("wind", "45");
  await program.reads("fleet", '45 ["2 Sloop", "2 Galleon"]');
  project.write(FLEET, project.files[FLEET].replace("2 },", "9 ,"));
  await panel.row("wind").getByText("Its file does not load").waitFor();
  await panel.shows("wind", "45.0");
  await panel.shows("waves[0].size", "2");
  await panel.marks("wind", "edited");
  assert.equal(await page.getByRole("article").count(), 0);

  project.write(FLEET, project.files[FLEET]);
  await panel.row("wind").locator(".remark").waitFor({ state: "detached" });
  await apply(panel);
  await project.hasChanged(FLEET, ["30", "45"]);
});

scenario(
  "a rendered line gets a variant in the file",
  async ({ panel, page, program, project }) => {
    await program.reads("voyage", "Mara returns in 3 days");
    await program.perform("voyage");
    await previews(panel, "voyage", "Mara returns in 3 days");
    await panel.find("main", "Editor for voyage").getByText("when the crew leaves port").waitFor();

    await panel.button("Add a variant").click();
    await page.keyboard.type('"Back soon," says .');
    await page.keyboard.press("ArrowLeft");
    await panel.button("Insert CAPTAIN Mara").click();
    await page.keyboard.type(" <b>");
    await previews(panel, "voyage variant 2", '"Back soon," says Mara <b>.');

    await apply(panel);
    await project.hasChanged(CATALOG, [
      VOYAGE,
      `[${VOYAGE}, "\\"Back soon,\\" says {CAPTAIN} <b>."]`,
    ]);
  },
);

scenario("words on screen find their string", async ({ panel, program, project }) => {
  await program.reads("banner", "Day 3 at sea");
  await panel.find("searchbox", "Search").fill("mara returns in 3");
  await panel.lists(["voyage"]);
  await panel.find("searchbox", "Search").fill("day 3 at");
  await panel.lists(["banner"]);

  await panel.button("Edit banner").click();
  await panel.find("textbox", "banner").fill("{CAPTAIN}'s log");
  await program.reads("banner", "Mara's log");
  assert.equal(await panel.button("Add a variant").count(), 0);
  await panel.page.keyboard.press("Escape");
  await panel.marks("banner", "edited");
  await apply(panel);
  await project.hasChanged("src/main.rs", ["Day {DAYS} at sea", "{CAPTAIN}'s log"]);
});

scenario("the preview agrees with the game, and marks mistakes", async ({ panel, program }) => {
  await program.perform("voyage");
  // Until the editor has opened, the list has a text box of the same name.
  await previews(panel, "voyage", "Mara returns in 3 days");
  await panel.type("voyage", "{{{DAYS}}} {TITLE}{CAPTIAN} {DAYS] {", "textbox");
  await previews(panel, "voyage", "{3} {CAPTIAN} {DAYS] {");
  await program.reads("voyage", "{3} {CAPTIAN} {DAYS] {");
  await panel.says("The game has no token {CAPTIAN} here.");
  await panel.button("Use CAPTAIN").click();
  await program.reads("voyage", "{3} Mara {DAYS] {");
  await panel.button("Reset").click();
  await program.reads("voyage", "Mara returns in 3 days");

  await panel.type("voyage", "{DYAS} to go", "textbox");
  await apply(panel);
  await panel.says("uses `{DYAS}`, and the game has no such token; did you mean `{DAYS}`?");
});

scenario("a key is filled in and a variant removed", async ({ panel, page, program, project }) => {
  await program.reads("farewell", "farewell");
  await panel.button("Missing: write it").click();
  await page.keyboard.type("Bye, {CAPTAIN}");
  await panel.button("Add a variant").click();
  await page.keyboard.type("x");
  await panel.shows("farewell variant 2", "x", "textbox");
  await page.keyboard.press("Backspace");
  // Text that is still being typed is kept when the game opens another string.
  await program.perform("cheer");
  await program.reads("farewell", "Bye, Mara");
  await panel.button("Remove variant 1").click();
  await program.reads("cheer", "Fair winds!");

  await apply(panel);
  await project.hasChanged(
    CATALOG,
    ['"Hooray for {CAPTAIN}!",\n        ', ""],
    ["    ]\n", '    ],\n    "farewell": "Bye, {CAPTAIN}"\n'],
  );
});

for (const colorScheme of ["light", "dark"]) {
  const options = { colorScheme, viewport: { width: 320, height: 700 } };
  scenario(`the editor fits 320 px, ${colorScheme}`, options, async ({ panel, page, program }) => {
    await panel.button("Missing: write it").waitFor();
    await audit(page);
    await program.perform("cheer");
    await panel.type("cheer variant 1", "{CAPTAIN} {DYAS} }", "textbox");
    await panel.button("Reset").waitFor();
    await audit(page);
    const editor = panel.find("main", "Editor for cheer");
    assert.ok(await editor.evaluate((main) => main.scrollWidth <= main.clientWidth));
  });
}

scenario("a slip of the hand loses neither a variant nor the focus", async (given) => {
  const { panel, page, program } = given;
  const variant = (number) => panel.find("textbox", `cheer variant ${number}`);
  await program.set("cheer", ["One", "Two", "Three", "Four"].join("\u001e"));
  await panel.button("Edit cheer").click();
  await panel.button("Remove variant 1").dblclick();
  await panel.shows("cheer variant 3", "Four", "textbox");

  await variant(2).fill("");
  await variant(3).click();
  await page.keyboard.type("!\n");
  await panel.shows("cheer variant 2", "Four!", "textbox");
  await page.keyboard.press("Escape");

  const ship = panel.find("combobox", "waves[0].ship");
  await ship.focus();
  await page.keyboard.press("ArrowDown");
  await program.reads("fleet", '30 ["2 Galleon", "2 Galleon"]');
  await page.keyboard.press("Control+z");
  await program.reads("fleet", '30 ["2 Sloop", "2 Galleon"]');
  await panel.shows("waves[0].ship", "sloop", "combobox");
});
