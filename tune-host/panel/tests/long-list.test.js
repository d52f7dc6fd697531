import assert from "node:assert/strict";
import { crowdOf } from "./support/crowd.js";
import { scenariosOn } from "./support/suite.js";

const scenario = scenariosOn("crowd", () => crowdOf(400));

scenario(
  "only the rows in view are drawn, and all can be reached",
  async ({ panel, page, program }) => {
    assert.ok((await page.getByRole("spinbutton").count()) < 60);
    await page.locator(".list").evaluate((list) => list.scrollTo(0, list.scrollHeight));
    await panel.type("value_399", "5");
    await program.reads("sum", "1601");
    const heading = await page.getByRole("button", { name: "part_003.rs" }).boundingBox();
    assert.equal(heading.y, (await page.locator(".list").boundingBox()).y);

    await page.getByRole("searchbox").fill("value_");
    await panel.number("value_1").waitFor();
    await page.getByRole("searchbox").fill("value_250");
    await panel.lists(["value_250"]);
  },
);

scenario("typing survives scrolling away", async ({ panel, page, program }) => {
  await panel.number("value_0").fill("1");
  await page.locator(".list").evaluate((list) => list.scrollTo(0, 6000));
  await panel.number("value_1").waitFor({ state: "detached" });
  await page.keyboard.type("4\n");
  await program.reads("sum", "1610");
});

scenario("Tab walks on into rows that were not drawn", async ({ panel, page, program }) => {
  await panel.number("value_0").focus();
  for (let presses = 0; presses < 2 * 50; presses++) await page.keyboard.press("Tab");
  await page.keyboard.type("6\n");
  await program.reads("sum", "1602");
  await panel.shows("value_50", "6.0");
});

scenario("an open row pushes the next one down", async ({ panel, page }) => {
  await panel.button("Details of value_2").click();
  await page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );
  const [open, next] = [
    await panel.row("value_2").boundingBox(),
    await panel.row("value_3").boundingBox(),
  ];
  assert.ok(open.height > 2 * next.height);
  assert.equal(next.y, open.y + open.height);
});
