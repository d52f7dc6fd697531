import assert from "node:assert/strict";
import { eventually } from "./support/eventually.js";
import { scenariosOn } from "./support/suite.js";

const scenario = scenariosOn("game");

const LOOK = "src/look.rs";

scenario("Shift scrubs coarser and Alt finer", async ({ panel, program }) => {
  await panel.scrub("speed", -20, "Alt");
  await program.reads("speed", "3.95");
  await panel.scrub("speed", 20, "Shift");
  await program.reads("speed", "8.95");
});

scenario("a tiny number drags by its own size, with no noise", async ({ panel, program }) => {
  await panel.scrub("epsilon", 24);
  await program.reads("epsilon", "1.7e-5");
  await panel.shows("epsilon", "0.000017");
});

scenario("Esc cancels a drag and leaves nothing to undo", async ({ panel, page, program }) => {
  for (const control of [panel.number("speed"), panel.find("slider", "speed")]) {
    const move = await panel.grab(control);
    await move(40);
    await program.reads("speed", (speed) => speed > 4);
    await page.keyboard.press("Escape");
    await move(60);
    await page.mouse.up();
    await program.reads("speed", "4.0");
    await panel.marks("speed", "source");
  }
  await panel.button("Undo").and(page.locator("[aria-disabled=true]")).waitFor();
});

scenario("arrows step, and stop at the type's limit", async ({ panel, program }) => {
  for (const key of ["ArrowUp", "ArrowUp", "Shift+ArrowUp", "Alt+ArrowDown"]) {
    await panel.number("speed").press(key);
  }
  await program.reads("speed", "5.19");
  await panel.number("lives").press("PageDown");
  await program.reads("lives", "0");
  await panel.number("seed").press("ArrowUp");
  await program.reads("seed", String(2n ** 127n));
  await panel.shows("seed", String(2n ** 127n));
});

scenario("a guessed range stretches, and a declared one holds", async ({ panel, program }) => {
  const speed = panel.find("slider", "speed");
  assert.equal(await speed.getAttribute("aria-valuemax"), "10");
  await panel.drag(speed, [0.4], [1.2]);
  await program.reads("speed", "12.0");
  await eventually(async () => assert.equal(await speed.getAttribute("aria-valuemax"), "20"));
  await panel.drag(panel.find("slider", "drag"), [0.25], [1.3]);
  await program.reads("drag", "1.0");
  await panel.scrub("drag", -150, "Shift");
  await program.reads("drag", "0.0");
});

scenario("a log slider gives each decade the same room", async ({ panel, program }) => {
  await panel.drag(panel.find("slider", "stiffness"), [0.5], [0.75]);
  await program.reads("stiffness", "100.0");
  await panel.drag(panel.find("slider", "stiffness"), [0.75], [0.25]);
  await program.reads("stiffness", "1.0");
});

scenario("typing takes arithmetic", async ({ panel, page, program }) => {
  await panel.number("speed").click();
  await page.keyboard.type("*=2\n");
  await program.reads("speed", "8.0");
  await page.keyboard.type("1/60\n");
  await program.reads("speed", "0.016666668");
  await page.keyboard.type("2 +\n");
  await panel.says("A number is missing");
  await panel.shows("speed", "2 +");
  await page.keyboard.press("Escape");
  await panel.shows("speed", "0.016666668");
});

scenario("an update never disturbs typing", async ({ panel, page, program }) => {
  await panel.number("speed").focus();
  await program.set("speed", "9");
  await panel.shows("speed", "9.0");
  await page.keyboard.type("12");
  await program.set("speed", "2");
  await panel.find("slider", "speed").and(page.locator("[aria-valuenow='2']")).waitFor();
  await page.keyboard.type(".5\n");
  await program.reads("speed", "12.5");
});

scenario("a refused edit is never shown as made", async ({ panel, program }) => {
  for (const [name, typed, kept, reason] of [
    ["lives", "300", "3", /u8/],
    ["speed", "1e-50", "4.0", /too small for f32/],
    ["drag", "1.5", "0.25", /range/],
  ]) {
    await panel.type(name, typed);
    assert.match(await panel.row(name).getByRole("alert").textContent(), reason);
    await panel.shows(name, kept);
    await panel.marks(name, "source");
    await program.reads(name, kept);
  }
  assert.equal(await panel.find("slider", "lives").getAttribute("aria-valuemax"), "10");
});

scenario("switches, text and chars", async ({ panel, page, program, project }) => {
  await panel.find("switch", "sprint").uncheck();
  await program.reads("sprint", "false");
  await panel.find("textbox", "title").fill('Say "go"');
  await page.keyboard.press("Shift+Enter");
  await page.keyboard.type("now\n");
  await program.reads("title", String.raw`"Say \"go\"\nnow"`);

  await panel.type("coin", "ab", "textbox");
  await panel.row("coin").getByRole("alert").waitFor();
  await panel.find("textbox", "coin").and(page.locator("[aria-invalid=true]")).waitFor();
  await panel.type("coin", "é", "textbox");
  await program.reads("coin", "'é'");
  await panel.button("Apply").click();
  await project.hasChanged(
    LOOK,
    ["'o'", "'é'"],
    ['"Ready, player one"', String.raw`"Say \"go\"\nnow"`],
  );
});

scenario("a vector has a pad and linked fields", async ({ panel, page, program }) => {
  await panel.button("Pad for camera").click();
  await panel.drag(panel.find("slider", "camera pad"), [0.5, 0.5], [0.25, 0.25]);
  await program.reads("camera", "(-2.5, 2.5)");
  await page.keyboard.press("Shift+ArrowRight");
  await program.reads("camera", "(-1.5, 2.5)");

  await panel.button("Link fields").click();
  await panel.type("camera x", "*=2");
  await program.reads("camera", "(-3.0, 5.0)");
  await panel.find("slider", "camera pad").press("Shift+ArrowUp");
  await program.reads("camera", "(-3.06, 5.1)");
  await panel.drag(panel.find("slider", "camera pad"), [0.5, 0.5], [0.5, 0.75]);
  await program.reads("camera", (text) => {
    const [x, y] = text.slice(1, -1).split(",").map(Number);
    return y < 0 && Math.abs(x / y + 0.6) < 1e-4;
  });
});

scenario("colours keep the source's notation", async ({ panel, page, program, project }) => {
  await panel.button("Colour picker for sky").click();
  await panel.drag(panel.find("slider", "sky saturation and brightness"), [0.5, 0.5], [1.05, -0.1]);
  await panel.drag(panel.find("slider", "sky hue"), [0.5], [-0.05]);
  await program.reads("sky", "[1.0, 0.0, 0.0]");
  await panel.button("Colour picker for fog").click();
  await panel.drag(panel.find("slider", "fog alpha"), [0.5], [1.05]);
  await program.reads("fog", "[200, 180, 220, 255]");
  await page.keyboard.press("Shift+ArrowLeft");
  await program.reads("fog", "[200, 180, 220, 230]");
  await panel.button("Colour picker for sun").click();
  await panel.type("sun hex", "#0a8cff", "textbox");
  await program.reads("sun", "0A8CFF");
  await panel.shows("sun", "0x0A8CFF");

  await panel.button("Apply").click();
  await project.hasChanged(
    LOOK,
    ["0.2, 0.4, 0.9", "1.0, 0.0, 0.0"],
    ["128]", "230]"],
    ["0xFFB040", "0x0A8CFF"],
  );
});

scenario("a hue survives a trip through black", async ({ panel, program }) => {
  await panel.button("Colour picker for sun").click();
  await panel.type("sun hex", "#00f", "textbox");
  const shade = panel.find("slider", "sun saturation and brightness");
  await panel.drag(shade, [0.5, 0.5], [0.5, 1.05]);
  await program.reads("sun", "000000");
  await panel.drag(shade, [0.5, 0.9], [1.05, -0.1]);
  await program.reads("sun", "0000FF");
});

scenario("holding C leaves each field as it was", async ({ panel, page, program }) => {
  await panel.type("speed", "6");
  await panel.button("Colour picker for sky").click();
  const fields = ["sky hex", "title"].map((name) => panel.find("textbox", name));
  for (const field of [...fields, panel.number("sun")]) {
    const before = await field.inputValue();
    await field.focus();
    await page.keyboard.down("c");
    await page.keyboard.down("c");
    await program.reads("speed", "4.0");
    await page.keyboard.up("c");
    await program.reads("speed", "6.0");
    await panel.focuses(field.and(page.locator("[data-typing=false]")));
    assert.equal(await field.inputValue(), before);
  }
  await page.keyboard.press("Control+z");
  await panel.says("No changes");
});
