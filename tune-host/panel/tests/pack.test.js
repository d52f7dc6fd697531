import assert from "node:assert/strict";
import fs from "node:fs";
import { audit } from "./support/audit.js";
import { eventually } from "./support/eventually.js";
import { Panel } from "./support/panel.js";
import { PackedProject, Program } from "./support/project.js";
import { scenariosOn } from "./support/suite.js";

const scenario = scenariosOn("voyage", () => PackedProject.fixture("voyage"));
const viewport = { width: 1100, height: 800 };

async function exported(panel, author, note) {
  await panel.button("Export").click();
  await panel.find("textbox", "Your name").fill(author);
  await panel.find("textbox", "Note").fill(note);
  await audit(panel.page, ".menu:popover-open");
  const downloading = panel.page.waitForEvent("download");
  await panel.button("Save the file").click();
  const download = await downloading;
  assert.match(download.suggestedFilename(), new RegExp(`^${author} \\d{4}-\\d\\d-\\d\\d\\.json$`));
  return [`${author}.json`, fs.readFileSync(await download.path(), "utf8")];
}

async function drop(page, ...files) {
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, text] of files) transfer.items.add(new File([text], name));
    return transfer;
  }, files);
  await page.dispatchEvent("main", "drop", { dataTransfer });
}

scenario("designers tune a pack, and their files come back", { viewport }, async (given) => {
  const { panel, page, program, project } = given;
  const refusals = [];
  page.on("response", (response) => response.ok() || refusals.push(response.url()));
  await panel.button("Details of GRAVITY").click();
  await page.locator(".details", { hasText: "How hard things fall." }).waitFor();
  await page.keyboard.press("g");
  for (const name of ["Apply", "Code", "Show in the code", "Details of SLOTS"]) {
    assert.equal(await panel.button(name).count(), 0, name);
  }
  // A data file is in the pack, so its line is no secret.
  const lines = await page.locator(".code, .source, .details a").allTextContents();
  assert.deepEqual(lines, [project.read("assets/en.json").trim()]);

  await panel.drag(panel.row("speed").locator(".slider"), [0.4, 0.5], [1.1, 0.5]);
  await program.reads("speed", "10");
  await panel.button("Undo speed").click();
  await program.reads("speed", "4");
  await panel.type("speed", "6.5");
  await panel.type("cheer", "Huzzah", "textbox");
  await program.reads("cheer", "Huzzah");
  await panel.grab(panel.button("Compare"));
  await program.reads("speed", "4");
  await page.mouse.up();
  await page.locator(".plots canvas").first().waitFor();

  await panel.type("lives", "255");
  await page.getByRole("button", { name: /^Restart/ }).click();
  await panel.says("too many lives");
  await panel.button("Go back to the last values that ran").click();
  await panel.button("Drop those that are off").click();
  await panel.type("GRAVITY", "12");
  await panel.type("speed", "6.5");
  await panel.type("cheer", "Huzzah", "textbox");
  await panel.button("Drop the edit of GRAVITY").waitFor();
  await audit(page);
  const ana = await exported(panel, "Ana", "Heavier, <b>and</b> faster");
  await panel.button("Reset all").click();
  await panel.type("speed", "2");
  const ben = await exported(panel, "Ben", "");
  assert.deepEqual(refusals, []);
  await program.stop();

  const later = project.read("src/main.rs").replace("= 9.5", "= 8.5");
  project.write("src/main.rs", `//! Moved.\n${later}`);
  const own = new Program(project.original);
  try {
    await own.start();
    await page.goto(own.url.href);
    const review = new Panel(page);
    await review.row("speed").waitFor();
    await drop(page, ["photo.json", "GIF89a"]);
    await review.says("cannot load photo.json");

    await drop(page, ana, ben, ["Eve.json", ben[1].replace("src/main.rs", "Cargo.toml")]);
    await review.says("not listed here: `speed` at Cargo.toml");
    await review.says("Heavier, <b>and</b> faster");
    const cells = (name) => page.getByRole("row", { name }).getByRole("cell").allTextContents();
    assert.deepEqual(await cells("speed"), ["4.0", "6.5", "2.0", "–"]);
    assert.deepEqual(await cells("GRAVITY"), ["8.5", "12.0 (conflict)", "–", "–"]);
    await audit(page, "dialog");
    await page.locator("dialog").getByRole("button", { name: "Ben" }).click();
    await own.reads("speed", "2");
    await page.keyboard.press("Escape");

    await drop(page, ana);
    await own.reads("speed", "6.5");
    await review.find("article", "Conflict in GRAVITY").waitFor();
    await page.locator("ins", { hasText: "tune!(6.5," }).waitFor();
    await review.button("Apply").click();
    const applied = `//! Moved.\n${later.replace("tune!(4.0", "tune!(6.5")}`;
    await eventually(() => assert.equal(project.read("src/main.rs"), applied));
    await project.hasChanged("assets/en.json", ["Hooray", "Huzzah"]);
  } finally {
    await own.stop();
  }
});
