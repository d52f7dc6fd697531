import assert from "node:assert/strict";
import { scenariosOn } from "./support/suite.js";

const scenario = scenariosOn("game");

scenario("values are grouped, and sections close", async ({ panel, page }) => {
  const titles = await page.locator(".heading .path, .scope").allTextContents();
  assert.deepEqual(titles, [
    "<u>Tags</u>",
    "Physics",
    "src/look.rs",
    "draw",
    "src/main.rs",
    "run",
    "jump",
    "main",
  ]);
  await page.getByRole("button", { name: "Physics" }).click();
  await panel.row("drag").waitFor({ state: "detached" });
  await page.getByRole("searchbox").fill("drag");
  await panel.lists(["drag"]);
});

scenario("search finds names, places, comments and text", async ({ panel, page }) => {
  await page.keyboard.press("/");
  for (const [words, names] of [
    ["PHYSICS", ["drag", "stiffness"]],
    ["ground top", ["speed"]],
    ["player one", ["title"]],
    ["main.rs jump", ["lift"]],
    ["nothing like it", []],
  ]) {
    await page.keyboard.type(words);
    await panel.lists(names);
    await page.keyboard.press("Control+f");
  }
  await panel.button("Clear the filters").click();
  await panel.row("speed").waitFor();
});

scenario("the changed view keeps the row being dragged", async ({ panel, page, program }) => {
  await panel.type("speed", "5");
  await panel.type("lives", "4");
  await panel.button("Changed").click();
  await panel.lists(["speed", "lives"]);
  const move = await panel.grab(panel.number("speed"));
  await move(-40);
  await panel.marks("speed", "source");
  await move(-80);
  await page.mouse.up();
  await program.reads("speed", "3.0");
  await panel.button("Reset speed").click();
  await panel.lists(["lives"]);
});

scenario("pins and settings outlast a reload", async ({ panel, page }) => {
  await panel.row("lift").hover();
  await panel.button("Pin lift").click();
  await panel.says("Pinned");
  await panel.button("Settings and keys").click();
  await page.getByLabel("Theme").selectOption("dark");
  await page.reload();
  assert.equal(await page.locator(".row .name").first().textContent(), "lift");
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).colorScheme), "dark");
});

scenario(
  "details show the source, the comment and an editor link",
  async ({ panel, page, project }) => {
    await panel.button("Details of speed").click();
    const details = page.locator(".details");
    assert.equal(await details.locator("code").textContent(), "let speed: f32 = tune!(4.0);");
    await details.getByText("Top speed on the ground.").waitFor();
    const line =
      project
        .read("src/main.rs")
        .split("\n")
        .findIndex((text) => text.includes("(4.0)")) + 1;
    const link = () => details.getByRole("link").getAttribute("href");
    assert.equal(await link(), `vscode://file${project.folder}/src/main.rs:${line}:28`);
    await panel.button("Settings and keys").click();
    await page.getByLabel("Open source in").selectOption("zed");
    assert.match(await link(), /^zed:\/\/file\//);
  },
);

scenario("the program's text stays text", async ({ panel, page }) => {
  await panel.type("<i>markup</i>", "<script>x</script>", "textbox");
  await panel.button("Details of <i>markup</i>").click();
  await page.locator(".details").getByText("<img src=x onerror=alert(1)>").waitFor();
  await page.locator("ins", { hasText: "<script>x</script>" }).waitFor();
  assert.equal(await page.locator("body :is(img, b, u, script, i:not(:empty))").count(), 0);
});

scenario("each row says whether the program has read it", async ({ panel, program }) => {
  const reading = (row, name) => panel.row(row).getByRole("img", { name }).waitFor();
  await reading("lift", "Not read yet");
  await reading("speed", "Being read");
  await program.perform("jump");
  await reading("lift", "Read earlier");
  await panel.type("enemies", "20");
  await reading("enemies", "The edit waits for a restart");
  await panel.type("speed", "6");
  await program.reads("speed", "6.0");
  await reading("speed", "Being read: an edit shows at once");
});

scenario("a capture in a running loop singles out the jump, and lasts", async (given) => {
  const { panel, page, program } = given;
  // That it was read a moment ago does not make it background.
  await program.perform("jump");
  await panel.button("Capture").click();
  await panel.says("Do something in the program");
  await program.perform("jump");
  await panel.lists(["lift"]);
  await panel.button("Stop").click();
  await panel.says("1 value new in the capture");

  await program.stop();
  await program.start();
  await page.reload();
  await panel.lists(["lift"]);
  await panel.button("Read anyway 14").click();
  await panel.row("speed").waitFor();
  assert.equal(await panel.row("enemies").count(), 0);

  await panel.button("Capture").click();
  await panel.row("lift").waitFor({ state: "detached" });
  await panel.button("Stop").click();
  await panel.button("Show all").click();
  await panel.row("enemies").waitFor();
});

scenario("comparing and bypassing leave the edits pending", async ({ panel, page, program }) => {
  await panel.type("lives", "9");
  await panel.type("speed", "6");
  const holds = [
    [() => page.keyboard.down("c"), () => page.keyboard.up("c")],
    [() => panel.grab(panel.button("Compare")), () => page.mouse.up()],
    [() => page.keyboard.down("Space"), () => page.keyboard.up("Space")],
  ];
  for (const [press, release] of holds) {
    await program.reads("speed", "6.0");
    await press();
    await program.reads("speed", "4.0");
    await panel.says("Running with the source's values");
    await panel.shows("speed", "6.0");
    await release();
  }

  await panel.row("speed").hover();
  await program.reads("speed", "6.0");
  await panel.button("Bypass speed").click();
  await program.reads("speed", "4.0");
  await program.reads("lives", "9");
  await panel.button("Bypass speed").and(page.locator("[aria-pressed=true]")).click();
  await program.reads("speed", "6.0");
  await panel.says("2 changes");
});

scenario("a bypass ends with its edit", async ({ panel, program }) => {
  await panel.type("speed", "6");
  await program.reads("speed", "6.0");
  await program.call("presets/save", { name: "fast" });
  await panel.row("speed").hover();
  await panel.button("Bypass speed").click();
  await program.reads("speed", "4.0");
  await panel.button("Reset speed").click();
  await panel.marks("speed", "source");
  await panel.button("Presets").click();
  await panel.button("fast").click();
  await program.reads("speed", "6.0");
  await panel.marks("speed", "edited");
  assert.equal(await panel.row("speed").getAttribute("data-bypassed"), "false");
});

scenario("comparing lasts for as long as the key is held", async ({ panel, page, program }) => {
  await panel.type("speed", "6");
  await program.reads("speed", "6.0");
  await page.keyboard.down("c");
  await program.reads("speed", "4.0");
  // Unrenewed, it would end after three seconds.
  for (let renewals = 0; renewals < 4; renewals++) await page.waitForResponse("**/api/compare");
  await program.reads("speed", "4.0");
  await page.evaluate(() => dispatchEvent(new Event("blur")));
  await program.reads("speed", "6.0");
});

scenario("undo goes by gesture, across reloads and restarts", async ({ panel, page, program }) => {
  await panel.scrub("speed", 40);
  await panel.scrub("speed", 40);
  await program.reads("speed", "6.0");
  await page.keyboard.press("Control+z");
  await program.reads("speed", "5.0");
  await panel.shows("speed", "5.0");
  await program.stop();
  await program.start();
  await page.reload();
  await panel.button("Undo speed").click();
  await program.reads("speed", "4.0");
  await page.keyboard.press("Control+Shift+z");
  await program.reads("speed", "5.0");
  await panel.button("Redo speed").click();
  await program.reads("speed", "6.0");
});

scenario("presets are saved, switched and deleted", async ({ panel, page, program }) => {
  for (const [name, speed] of [
    ["slow", "1"],
    ["fast", "9"],
  ]) {
    await panel.type("speed", speed);
    await page.getByRole("button", { name: "Presets" }).click();
    await panel.type("Preset name", name, "textbox");
    await panel.button(`Presets: ${name}`).waitFor();
    await page.keyboard.press("Escape");
  }
  await panel.button("Presets: fast").click();
  await panel.button("slow").click();
  await program.reads("speed", "1.0");
  await panel.button("fast").click();
  await program.reads("speed", "9.0");
  await panel.button("Delete slow").click();
  await panel.button("Really delete slow").click();
  await panel.button("slow").waitFor({ state: "detached" });
});

scenario("a plot follows the program and marks an edit", async (given) => {
  const { panel, page, program, openTab } = given;
  await program.perform("plot");
  await panel.find("img", "pace: 4 to 4, 0 edits").waitFor();
  await panel.type("speed", "6");
  await panel.find("img", "pace: 4 to 6, 1 edit").waitFor();
  const inked = await page
    .locator("canvas")
    .evaluate((canvas) =>
      canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean),
    );
  assert.ok(inked);
  await panel.button("Pause the plots").click();
  await panel.type("speed", "8");
  await page.locator("ins", { hasText: "8.0" }).waitFor();
  await panel.find("img", "pace: 4 to 6, 1 edit").waitFor();
  await panel.button("Pause the plots").click();
  await page.getByRole("img", { name: /to 8, 2 edits/ }).waitFor();

  // The program plots no more, so all that is drawn from here on is history.
  await program.perform("rest");
  await page.reload();
  await page.getByRole("img", { name: /to 8, [12] edit/ }).waitFor();
  await (await openTab()).page.getByRole("img", { name: /to 8, [12] edit/ }).waitFor();
});
