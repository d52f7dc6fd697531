import assert from "node:assert/strict";
import { audit } from "./support/audit.js";
import { Panel } from "./support/panel.js";
import { scenariosOn } from "./support/suite.js";

const scenario = scenariosOn("game");
const PHONE = { hasTouch: true, isMobile: true, viewport: { width: 360, height: 740 } };

/** Moves one finger between two points, through the browser's own touch handling. */
async function swipe(page, from, to) {
  const session = await page.context().newCDPSession(page);
  const touch = (type, touchPoints) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", [from]);
  for (const part of [0.5, 0.75, 1]) {
    await touch("touchMove", [
      { x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part },
    ]);
  }
  await touch("touchEnd", []);
}

for (const colorScheme of ["light", "dark"]) {
  for (const width of [320, 1400]) {
    const options = { colorScheme, viewport: { width, height: 1500 } };
    scenario(
      `axe finds nothing at ${width} px, ${colorScheme}`,
      options,
      async ({ panel, page, program, project }) => {
        // Without its answer, the text would stay in its field and be sent again.
        const answered = page.waitForResponse("**/api/values");
        await panel.type("lives", "9");
        await (await answered).finished();
        await program.reads("lives", "9");
        await program.stop();
        project.write("src/main.rs", project.read("src/main.rs").replace("tune!(3)", "tune!(4)"));
        await program.start();
        await program.perform("plot");
        await panel.marks("lives", "conflict");
        await panel.type("speed", "6");
        await panel.type("drag", "7");
        for (const row of ["camera", "fog", "speed"])
          await panel.button(`Details of ${row}`).click();
        await panel.button("Capture").click();
        await panel.says("newly read");
        await page.getByRole("button", { name: "Read anyway" }).click();
        await page.locator("ins").waitFor();
        await audit(page);

        const overflowing = await page
          .locator(".app :is(button, input, textarea):visible")
          .evaluateAll((all) =>
            all
              .filter((one) => one.getBoundingClientRect().right > innerWidth)
              .map((one) => one.outerHTML),
          );
        assert.deepEqual(overflowing, []);
        await panel.button(width === 320 ? "Presets" : "Settings and keys").click();
        await audit(page);
      },
    );
  }
}

scenario("the main job needs only a keyboard", async ({ panel, page, program, project }) => {
  const tabTo = async (target) => {
    for (let presses = 0; presses < 80; presses++) {
      await page.keyboard.press("Tab");
      if (await target.evaluate((element) => element.matches(":focus"))) return;
    }
    assert.fail(`Tab never reached ${target}`);
  };
  await page.keyboard.type("/run");
  await tabTo(panel.number("speed"));
  await page.keyboard.type("5\n");
  await panel.marks("speed", "edited");
  await tabTo(panel.button("Details of lives"));
  await page.keyboard.press("Enter");
  await tabTo(panel.button("Pin"));
  await page.keyboard.press("Enter");
  await panel.says("Pinned");
  await panel.button("Pin").and(page.locator(":focus")).waitFor();
  await tabTo(panel.find("switch", "sprint"));
  await page.keyboard.press("Space");
  await program.reads("sprint", "false");
  await tabTo(panel.button("Apply"));
  await page.keyboard.press("Enter");
  await project.hasChanged(
    "src/main.rs",
    ["tune!(4.0)", "tune!(5.0)"],
    ["tune!(true)", "tune!(false)"],
  );
});

scenario("a finger scrubs, slides, taps and types", PHONE, async ({ panel, page, program }) => {
  const field = await panel.pointOn(panel.number("speed"));
  await swipe(page, field, { ...field, x: field.x - 40 });
  await program.reads("speed", "3.0");
  assert.equal(await page.locator("input:focus").count(), 0, "a scrub brought up the keyboard");

  const slider = panel.find("slider", "drag");
  await swipe(page, await panel.pointOn(slider, 0.25), await panel.pointOn(slider, 1.2));
  await program.reads("drag", "1.0");
  await panel.number("lives").tap();
  await page.keyboard.type("8\n");
  await program.reads("lives", "8");

  await panel.button("Pad for camera").tap();
  const pad = panel.find("slider", "camera pad");
  await swipe(page, await panel.pointOn(pad), await panel.pointOn(pad, 0.5, 0.25));
  await program.reads("camera", "(0.0, 2.5)");
});

scenario(
  "a finger that scrolls over a slider changes nothing",
  PHONE,
  async ({ panel, page, program }) => {
    const from = await panel.pointOn(panel.find("slider", "stiffness"), 0.9);
    await swipe(page, from, { ...from, y: from.y - 120 });
    await page.locator(".list").evaluate(async (list) => {
      while (list.scrollTop === 0) await new Promise(requestAnimationFrame);
    });
    await panel.type("lives", "5");
    await panel.says("1 change");
    await panel.button("Undo lives").waitFor();
    await program.reads("stiffness", "10.0");
  },
);

scenario("the panel pops out, works there and comes back", async ({ panel, page, program }) => {
  const opened = page.context().waitForEvent("page");
  await panel.button("Pop out on top").click();
  const floating = new Panel(await opened);
  await panel.says("in its own window");
  await floating.scrub("drag", -40);
  await program.reads("drag", "0.15");
  await floating.page.keyboard.press("Control+z");
  await program.reads("drag", "0.25");
  await floating.type("lives", "5");
  await panel.button("Bring it back").click();
  await panel.shows("lives", "5");
});
