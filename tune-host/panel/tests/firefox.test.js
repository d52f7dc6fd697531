// The main flows, once more in Firefox.

import assert from "node:assert/strict";
import { launchFirefox } from "./support/browser.js";
import { eventually } from "./support/eventually.js";
import { scenariosOn } from "./support/suite.js";

const scenario = scenariosOn("game", undefined, launchFirefox);

scenario("values are tuned, compared, undone and applied in the list", async (given) => {
  const { panel, page, program, project } = given;
  await panel.scrub("speed", 40);
  await program.reads("speed", "5.0");
  await page.keyboard.down("c");
  await program.reads("speed", "4.0");
  await page.keyboard.up("c");
  await program.reads("speed", "5.0");
  await panel.drag(panel.find("slider", "drag"), [0.25, 0.5], [1.2, 0.5]);
  await program.reads("drag", "1.0");
  await page.keyboard.press("Control+z");
  await program.reads("drag", "0.25");
  await panel.type("title", "Go", "textbox");
  await program.reads("title", '"Go"');
  await panel.button("Colour picker for sun").click();
  await panel.type("sun hex", "#102030", "textbox");
  await program.reads("sun", "102030");

  await panel.button("Presets").click();
  await panel.type("Preset name", "fast", "textbox");
  await panel.button("Presets: fast").waitFor();
  await page.keyboard.press("Escape");
  await program.perform("plot");
  await page.getByRole("img", { name: "pace: 5 to 5" }).waitFor();
  await program.stop();
  await panel.says("Disconnected");
  await program.start();
  await page.locator("[data-connection=live]").waitFor();
  await panel.button("Apply").click();
  await project.hasChanged("src/main.rs", ["(4.0)", "(5.0)"]);
  await project.hasChanged("src/look.rs", ["FFB040", "102030"], ["Ready, player one", "Go"]);
});

scenario("a captured value is found and tuned in the code", async ({ panel, page, program }) => {
  await page.setViewportSize({ width: 1300, height: 800 });
  await panel.button("Capture").click();
  await panel.says("Capturing");
  await program.perform("jump");
  await panel.lists(["lift"]);
  await panel.button("Stop").click();
  await panel.number("lift").focus();
  await page.keyboard.press("g");
  await panel.focuses(panel.inCode("lift"));
  await page.keyboard.type("600\n");
  await panel.button("Put lift back to 550.0").waitFor();
  await panel.scrub("speed in the code", 40);
  await program.reads("speed", "5.0");
  await panel.inCode("sprint", "switch").click();
  await program.reads("sprint", "false");
  await eventually(async () => {
    const { scrollWidth, clientWidth } = await panel
      .inCode("epsilon")
      .evaluate((field) => ({ scrollWidth: field.scrollWidth, clientWidth: field.clientWidth }));
    assert.ok(scrollWidth <= clientWidth);
  });
});
