import assert from "node:assert/strict";
import { resolve } from "node:path";
import { audit } from "./support/audit.js";
import { eventually } from "./support/eventually.js";
import { AutoProject } from "./support/project.js";
import { scenariosOn } from "./support/suite.js";

const MAIN = "src/main.rs";
const WIDE = { viewport: { width: 1300, height: 900 } };
const palette = JSON.stringify(resolve(import.meta.dirname, "fixtures/palette"));
const scenario = scenariosOn("menu", () =>
  AutoProject.fixture("menu", `bevy_color = { path = ${palette} }`),
);

const hasTexts = (elements, texts) =>
  eventually(async () => assert.deepEqual(await elements.allTextContents(), texts));

scenario("a named colour takes a name or any colour, and its import follows", async (given) => {
  const { panel, page, program, project } = given;
  const names = panel.find("listbox", "Names for ink");
  const marked = names.getByRole("option", { selected: true });
  await panel.button("ink: GOLD").click();
  await hasTexts(marked, ["GOLD"]);
  await panel.shows("ink hex", "#ffd700ff", "textbox");
  await panel.find("option", "GLASS").click();
  await program.reads("ink", "[1.0, 1.0, 1.0, 0.2]");
  await panel.drag(panel.find("slider", "ink alpha"), [0.5, 0.5], [1.1, 0.5]);
  await panel.button("ink: #ffffff").waitFor();
  await program.reads("ink", "[1.0, 1.0, 1.0, 1.0]");
  await hasTexts(marked, []);
  await panel.button("Undo ink").click();
  await hasTexts(marked, ["GLASS"]);

  await panel.type("Search the names for ink", "red", "combobox");
  await hasTexts(names.getByRole("option"), ["DARK_RED", "RED"]);
  await program.reads("ink", "[1.0, 0.0, 0.0, 1.0]");
  await page.keyboard.down("c");
  await program.reads("ink", "[1.0, 0.843, 0.0, 1.0]");
  await page.keyboard.up("c");
  await panel.button("Pin ink").click();
  await panel.button("Pinned 1").waitFor();
  await panel.button("ink: RED").waitFor();
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    await audit(page);
  }

  await panel.button("Colour picker for paper").click();
  await panel.type("paper hex", "#33669980", "textbox");
  await program.reads("paper", "[0.2, 0.4, 0.6, 0.502]");
  const imports = page.locator(".hunk:not(:has(input)) :is(del, ins)");
  const renamed = ["use bevy_color::css::GOLD;", "use bevy_color::css::RED;"];
  await hasTexts(imports, [...renamed, "use bevy_color::css;"]);
  await panel.find("checkbox", "paper").uncheck();
  await hasTexts(imports, renamed);
  await panel.find("checkbox", "paper").check();
  await panel.button("Apply").click();
  await project.hasChanged(
    MAIN,
    ["css::GOLD", "css::RED"],
    ["    use bevy_color::css;\n", ""],
    ["ink = GOLD", "ink = RED"],
    ["css::TEAL", "Srgba::new(0.2, 0.4, 0.6, 0.502)"],
  );
  await panel.says("the source now has this colour as numbers");
  await panel.button("paper: #33669980").waitFor();
});

scenario("names are searched and stepped through, also in the code", WIDE, async (given) => {
  const { panel, page, program, project } = given;
  await panel.find("combobox", "jump").focus();
  await hasTexts(panel.find("combobox", "jump").locator("option").first(), ["ArrowDown"]);
  await page.keyboard.press("t");
  await program.reads("jump", "Tab");
  assert.equal(await panel.button("Search the names for align").count(), 0);

  const opener = panel.inCode("Search the names for jump", "button");
  await opener.click();
  await page.keyboard.type("arrow");
  await program.reads("jump", "Tab");
  for (const name of ["ArrowDown", "ArrowLeft", "ArrowRight"]) {
    await page.keyboard.press("ArrowDown");
    await program.reads("jump", name);
  }
  await page.keyboard.type("s");
  await panel.says("No name has that.");
  await audit(page);
  await page.keyboard.press("Escape");
  await hasTexts(page.locator(".peek [aria-selected=true]"), ["ArrowRight"]);
  await page.keyboard.press("Escape");
  await panel.focuses(opener);

  await panel.button("ink in the code: GOLD").click();
  await panel.find("listbox", "Names for ink").press("ArrowDown");
  await program.reads("ink", "[0.0, 1.0, 0.0, 1.0]");
  await panel.button("ink in the code: LIME").waitFor();

  await program.stop();
  project.write(MAIN, project.read(MAIN).replaceAll("GOLD", "BLUE"));
  await program.start();
  const card = panel.find("article", "Conflict in ink");
  await hasTexts(card.getByRole("definition"), ["GOLD", "BLUE", "LIME"]);
  assert.equal(await card.locator(".swatch").count(), 3);
});

scenario("strings and lengths keep their spelling, and states stay folded", async (given) => {
  const { panel, page, program, project } = given;
  for (const name of ["rim", "glow"]) {
    await panel.button(`Colour picker for ${name}`).click();
    await panel.type(`${name} hex`, "#aabbcc", "textbox");
    await panel.button(`Colour picker for ${name}`).click();
  }
  await program.reads("rim", "#aabbcc");
  await program.reads("glow", "AABBCC");

  // Its letters are hex digits, and a colour is on its line.
  const text = panel.row("draw_text text");
  assert.equal(await text.getByRole("textbox").inputValue(), "Dead");
  assert.equal(await text.locator(".swatch").count(), 0);
  await text.getByRole("textbox").fill("Alive");
  await page.keyboard.press("Enter");
  await program.reads("text", "Alive");

  const caption = panel.row("hint").locator(".subtitle mark");
  assert.match(await caption.textContent(), /^"Press any key · or wait/);
  await panel.button("Keys, paths and printed lines 1").click();
  await panel.shows("font", "fonts/title.ttf", "textbox");

  await panel.shows("width", "12");
  await panel.number("width").press("ArrowUp");
  await panel.shows("width", "13");
  await panel.scrub("width", 37);
  await program.reads("width", (width) => +width > 13 && Number.isInteger(+width));
  await panel.type("width", "12.5");
  await program.reads("width", "12.5");

  const states = page.locator(".row select", { hasText: "Game" });
  const fold = panel.button("States and compared variants 2");
  await fold.waitFor();
  assert.equal(await states.count(), 0);
  await panel.find("searchbox", "Search").fill("Screen::Game");
  await hasTexts(states.locator("option"), ["Menu", "Game"]);

  await panel.button("Apply").click();
  const spellings = [
    ["px(12)", "px(12.5)"],
    ["#ff8800", "#aabbcc"],
    ["FF8800", "AABBCC"],
    ["Dead", "Alive"],
  ];
  await project.hasChanged(MAIN, ...spellings);
});
