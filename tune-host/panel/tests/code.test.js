import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { audit } from "./support/audit.js";
import { eventually } from "./support/eventually.js";
import { scenariosOn } from "./support/suite.js";

const scenario = scenariosOn("game");
const WIDE = { viewport: { width: 1300, height: 900 } };
const NARROW = { viewport: { width: 340, height: 640 } };

const lineOf = (page, control) => page.locator(".code-line", { has: control });

scenario("every kind of value is tuned where it stands", WIDE, async (given) => {
  const { panel, page, program, project } = given;
  await panel.find("combobox", "File").selectOption("src/main.rs");
  await panel.find("combobox", "Function").selectOption("run");
  assert.deepEqual(await page.locator(".syntax-comment").allTextContents(), [
    "// Top speed on the ground.",
  ]);
  assert.equal(await page.locator(".syntax-keyword").first().textContent(), "fn");
  assert.match(await panel.inCode("seed").inputValue(), /^170_141_/);

  await panel.scrub("speed in the code", 40);
  await program.reads("speed", "5.0");
  await panel.shows("speed", "5.0");
  await panel.type("lives in the code", "*=3");
  await program.reads("lives", "9");
  await panel.button("Put lives back to 3").click();
  await program.reads("lives", "3");
  await panel.type("lives in the code", "300");
  const refusal = page.locator(".code").getByRole("alert").getByText("u8");
  await refusal.waitFor();
  project.write("src/main.rs", project.files["src/main.rs"].replace("tune!(3)", "tune!(2)"));
  await refusal.waitFor({ state: "detached" });
  project.write("src/main.rs", project.files["src/main.rs"]);
  await program.reads("lives", "3");
  await panel.shows("lives in the code", "3");
  await panel.inCode("sprint", "switch").click();
  await program.reads("sprint", "false");

  await panel.find("combobox", "File").selectOption("src/look.rs");
  await panel.inCode("Colour picker for sun", "button").click();
  await panel.type("sun hex", "#102030", "textbox");
  await program.reads("sun", "102030");
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    await audit(page);
  }
  const title = page.getByRole("button", { name: "title in the code:" });
  await title.click();
  await page.keyboard.press("Control+a");
  await page.keyboard.type("<img src=x> go");
  await page.keyboard.press("Enter");
  await program.reads("title", '"<img src=x> go"');
  await panel.focuses(title);
  await page.locator(".code").getByText("// <img src=x onerror=alert(1)>").waitFor();
  assert.equal(await page.locator(".code :is(img, b, u)").count(), 0);

  await panel.button("Apply").click();
  await project.hasChanged("src/main.rs", ["(4.0)", "(5.0)"], ["tune!(true)", "tune!(false)"]);
  await page.locator(".code .old").first().waitFor({ state: "detached" });
  await panel.shows("sun in the code", "0x102030");
});

scenario("keys lead from a row to its place and back at 340 px", NARROW, async (given) => {
  const { panel, page, program } = given;
  await panel.number("speed").focus();
  await page.keyboard.press("g");
  await panel.focuses(panel.inCode("speed"));
  await page.keyboard.press("ArrowUp");
  await program.reads("speed", "4.1");
  await panel.button("Put speed back to 4.0").waitFor();
  await page.keyboard.press("Tab");
  await panel.focuses(panel.inCode("drag"));
  await page.keyboard.type("0.5\n");
  await program.reads("drag", "0.5");
  await program.reads("speed", "4.1");
  const overflow = await page
    .locator(".scroller")
    .evaluate((view) => view.scrollWidth - view.clientWidth);
  assert.equal(overflow, 0);
  await audit(page);

  await page.reload();
  await panel.inCode("drag").focus();
  await page.keyboard.press("g");
  await panel.focuses(panel.number("drag"));

  await page.keyboard.press("Tab");
  await panel.focuses(panel.button("Details of stiffness"));

  // G is never typed, however often it is pressed.
  await panel.button("Details of title").focus();
  for (let trips = 0; trips < 2; trips++) {
    await page.keyboard.press("g");
    await panel.focuses(page.getByRole("button", { name: "title in the code:" }));
    await page.keyboard.press("g");
    await panel.focuses(panel.button("Details of title"));
  }

  // The way back opens a closed section.
  await page.getByRole("button", { name: "Physics" }).click();
  await panel.row("lift").hover();
  await panel.button("Show lift in the code").click();
  await panel.inCode("stiffness").click();
  await panel.button("Show stiffness in the list").click();
  await panel.focuses(panel.number("stiffness"));

  // The code opens at the value in use.
  await panel.number("enemies").focus();
  await panel.button("Code").click();
  await panel.button("Code").click();
  await panel.button("Code").click();
  await eventually(async () => {
    const { y } = await panel.inCode("enemies").boundingBox();
    assert.ok(y > 0 && y < NARROW.viewport.height, `it is at ${y}`);
  });
});

scenario("the code follows saves, and keeps its place in 20,000 lines", WIDE, async (given) => {
  const { panel, page, program, project } = given;
  const original = project.read("src/main.rs");
  await panel.number("lift").click();
  const lift = lineOf(page, panel.inCode("lift"));
  const number = Number(await lift.getAttribute("data-number"));

  // A comment moves no value, and letters beyond ASCII must not shift the controls.
  const noted = original
    .replace("    let lift", "    /* 跳 🦘 */ let lift")
    .replaceAll("\n", "\r\n");
  project.write("src/main.rs", `${noted}// The end.`);
  await page.locator(".code").getByText("// The end.").waitFor();
  assert.equal(await lift.textContent(), "/* 跳 🦘 */ let lift: f32 = tune!();");
  await page.locator(".scroller").evaluate((view) => view.scrollBy(0, 100));
  const { y } = await lift.boundingBox();

  const filler = "// More to come.\r\n".repeat(10_000);
  project.write("src/main.rs", filler + noted.replace("fn main", `${filler}fn main`));
  await page.locator(`[data-number="${number + 10_000}"]`).waitFor();
  await eventually(async () => assert.equal((await lift.boundingBox()).y, y));
  assert.ok((await page.locator(".code-line").count()) < 100);
  await panel.inCode("lift").focus();
  await page.keyboard.press("Tab");
  await panel.focuses(panel.inCode("enemies"));
  await page.locator(".code").getByText("resting").first().waitFor();

  // Half-typed code is shown as it is, and its values still work.
  project.write("src/main.rs", original.replace("fn jump(report", "fn jump((report"));
  await page.locator(".code").getByText("((report").waitFor();
  await panel.find("combobox", "Function").selectOption("run");
  await panel.type("speed in the code", "7");
  await program.reads("speed", "7.0");

  // A save that moves a value to another line neither sends half a number nor takes the focus.
  await panel.inCode("lives").click();
  await page.keyboard.type("1");
  project.write("src/main.rs", original.replace(/\n +let lives/, " let lives"));
  await lineOf(page, panel.inCode("epsilon")).getByText("lives").waitFor();
  await page.keyboard.type("2\n");
  await program.reads("lives", "12");
});

scenario(
  "the code follows a renamed file, and draws little of a dense one",
  WIDE,
  async (given) => {
    const { panel, page, project } = given;
    const [file, choice] = [panel.find("combobox", "File"), panel.find("combobox", "Function")];
    await panel.number("lift").click();
    const tiles = (at) => `fn row_${at}() { [${"tune!(1), ".repeat(8)}]; }`;
    const dense = Array.from({ length: 300 }, (_, at) => tiles(at)).join(" ");
    const look = project.read("src/look.rs");
    await file.selectOption("src/look.rs");
    fs.renameSync(join(project.folder, "src/look.rs"), join(project.folder, "src/paint.rs"));
    await panel.find("group", "src/paint.rs").waitFor();

    project.write("src/paint.rs", `${look}${dense}`);
    await page.locator(".code").getByText("row_0", { exact: true }).first().waitFor();
    assert.ok((await page.locator(".code .number").count()) < 600);
    await eventually(async () => assert.equal(await choice.locator("option").count(), 1));
    await choice.focus();
    await choice.selectOption("row_299");
    await page.locator(".scroller").getByText("row_299", { exact: true }).waitFor();
  },
);

scenario("a value glows as it is read", WIDE, async ({ panel, page, program }) => {
  const glows = (name, glow) =>
    page.locator(`[data-glow=${glow}]`, { has: panel.inCode(name) }).waitFor();
  await panel.number("lift").click();
  await glows("speed", "steady");
  // What is read as a watch begins does not flash, so this waits for the watch to be renewed.
  for (let calls = 0; calls < 2; calls++) await page.waitForRequest("**/api/reads");
  // A flash is too short to look for on a busy machine.
  await panel.inCode("lift").evaluate((field) => {
    const value = field.closest("[data-glow]");
    window.flashes = 0;
    const count = () => (window.flashes += Number(value.dataset.glow === "flash"));
    new MutationObserver(count).observe(value, { attributeFilter: ["data-glow"] });
  });
  // The first read of a site and a later one are found in different ways.
  for (let jumps = 0; jumps < 2; jumps++) {
    await glows("lift", "none");
    await program.perform("jump");
    await page.waitForFunction((before) => window.flashes > before, jumps);
  }
  await program.perform("rest");
  await glows("speed", "none");
  await glows("enemies", "none");
});

scenario("source is given only for a value's id", async ({ program }) => {
  const { values } = await program.call("values");
  const { id } = values.find((value) => value.name === "speed");
  const { file, version, text, sites } = await program.call("source", { id });
  const [start, end] = sites.find((site) => site[2] === id);
  assert.deepEqual([file, text.slice(start, end)], ["src/main.rs", "4.0"]);
  assert.deepEqual(await program.call("source", { id, known: version }), { file, version });
  await assert.rejects(program.call("source", { id: "src/main.rs" }), /no value has the id/);
  await assert.rejects(program.call("source", { id, file: "Cargo.toml" }), /unknown field/);
});
