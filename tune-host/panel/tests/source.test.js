import assert from "node:assert/strict";
import { once } from "node:events";
import { audit } from "./support/audit.js";
import { eventually } from "./support/eventually.js";
import { scenariosOn } from "./support/suite.js";

const scenario = scenariosOn("game");

const MAIN = "src/main.rs";
const LOOK = "src/look.rs";

scenario("a drag changes the program, and Apply the file", async ({ panel, program, project }) => {
  await program.reads("speed", "4.0");
  await panel.scrub("speed", 60);
  await program.reads("speed", "5.5");
  await panel.marks("speed", "edited");
  await project.hasChanged(MAIN);

  await panel.page.getByRole("button", { name: "Apply" }).click();
  await project.hasChanged(MAIN, ["tune!(4.0)", "tune!(5.5)"]);
  await panel.marks("speed", "source");
  await panel.says("Wrote 1 value to the source.");
  await program.reads("speed", "5.5");
});

scenario(
  "Apply takes a number that was typed but not entered",
  async ({ panel, page, project }) => {
    await panel.number("lives").fill("7");
    await panel.grab(panel.button("Apply"));
    await panel.says("1 change");
    await page.mouse.up();
    await project.hasChanged(MAIN, ["tune!(3)", "tune!(7)"]);
  },
);

scenario("reset drops one edit, or all", async ({ panel, program }) => {
  await panel.type("speed", "6");
  await panel.type("lives", "9");
  await panel.type("drag", "0.5");
  await panel.button("Reset speed").click();
  await panel.shows("speed", "4.0");
  await program.reads("speed", "4.0");
  await program.reads("lives", "9");
  await panel.button("Reset all").click();
  await program.reads("lives", "3");
  await program.reads("drag", "0.25");
  await panel.says("No changes");
});

scenario("the diff is in view, and some of it can be written", async ({ panel, page, project }) => {
  await panel.type("speed", "6");
  await panel.type("lives", "9");
  await eventually(async () =>
    assert.deepEqual(await page.locator("del, ins").allTextContents(), [
      "let speed: f32 = tune!(4.0);",
      "let speed: f32 = tune!(6.0);",
      "let lives: u8 = tune!(3);",
      "let lives: u8 = tune!(9);",
    ]),
  );
  assert.deepEqual(await page.locator("ins mark").allTextContents(), ["6.0", "9"]);
  await page.getByRole("checkbox").first().uncheck();
  assert.equal(await page.getByRole("button", { name: "Apply" }).count(), 1);
  await panel.says("1 of 2 ticked");
  await panel.button("Apply").click();
  await project.hasChanged(MAIN, ["tune!(3)", "tune!(9)"]);
  await panel.marks("lives", "source");
  await panel.marks("speed", "edited");
});

scenario("a row has one tick, which lasts as long as its edits", async (given) => {
  const { panel, page, program, project } = given;
  await panel.type("camera x", "3");
  await panel.find("checkbox", "camera").uncheck();
  await panel.type("camera y", "4");
  await panel.says("0 of 2 ticked");

  // Through a save, a restart and a reload.
  const changed = ["let camera = ", "let camera: (f32, f32) = "];
  await program.stop();
  project.write(LOOK, project.read(LOOK).replace(...changed));
  await program.start();
  await page.reload();
  await panel.says("0 of 2 ticked");
  await panel.button("Apply").click({ force: true });
  await page.locator(".toast.noted").getByText("Nothing written").waitFor();
  await project.hasChanged(LOOK, changed);

  await panel.button("Reset all").click();
  await panel.says("No changes");
  await panel.type("camera y", "5");
  await panel.button("Apply").click();
  await project.hasChanged(LOOK, changed, ["2.0, -1.0", "2.0, 5.0"]);
});

scenario("a literal saved in the editor shows in the panel", async ({ panel, project }) => {
  project.write(MAIN, `\n\n${project.read(MAIN).replace("tune!(4.0)", "tune!(7.25)")}`);
  await panel.shows("speed", "7.25");
  await panel.marks("speed", "source");
});

scenario("a row says why a saved literal is not in force", async ({ panel, project }) => {
  const saved = project.read(MAIN).replace("tune!(3)", "tune!(300)");
  project.write(MAIN, saved.replace("let sprint", "let fresh = tune!(1.5);\n    let sprint"));
  await panel.row("lives").getByText("does not fit u8").waitFor();
  await panel.shows("lives", "3");
  await panel.row("fresh").getByRole("img", { name: "Added since the build" }).waitFor();
  project.write(MAIN, project.files[MAIN]);
  await panel.row("fresh").waitFor({ state: "detached" });
});

scenario("conflicts are shown and settled", async ({ panel, program, project }) => {
  await panel.type("speed", "6");
  await panel.type("lives", "9");
  await program.reads("lives", "9");
  await program.stop();
  const saved = project.read(MAIN).replace("tune!(4.0)", "tune!(5.0)");
  project.write(MAIN, saved.replace("tune!(3)", "tune!(4)"));
  await program.start();

  await panel.marks("speed", "conflict");
  const speed = panel.find("article", "Conflict in speed");
  assert.deepEqual(await speed.getByRole("definition").allTextContents(), ["4.0", "5.0", "6.0"]);
  await panel.button("Apply").click({ force: true });
  await panel.says("2 conflicts left to settle");
  await speed.getByRole("button", { name: "Write the tuned value" }).click();
  await speed.waitFor({ state: "detached" });
  await panel.button("Drop the edit").press("Enter");
  await panel.says("No changes");
  await panel.page.locator("aside:focus-within").waitFor({ state: "attached" });
  await project.hasChanged(MAIN, ["tune!(4.0)", "tune!(6.0)"], ["tune!(3)", "tune!(4)"]);
});

scenario("a conflict shows its line, and tuning goes on there", async (given) => {
  const { panel, program, project } = given;
  await program.set("speed", "6");
  await program.stop();
  project.write(MAIN, project.read(MAIN).replace("tune!(4.0)", "tune!(5.0)"));
  await program.start();
  const card = panel.find("article", "Conflict in speed");
  await card.getByText("let speed: f32 = tune!(5.0);").waitFor();
  await card.getByRole("button", { name: "Go on tuning here" }).click();
  await panel.marks("speed", "edited");
  await program.reads("speed", "6.0");
  await project.hasChanged(MAIN, ["tune!(4.0)", "tune!(5.0)"]);
});

scenario("an edit that a save set aside is brought back or dropped", async (given) => {
  const { panel, page, program, project } = given;
  await program.set("speed", "6");
  await program.set("lives", "9");
  await program.set("drag", "0.5");
  const saved = [
    ["tune!(4.0)", "tune!(5.0)"],
    ["tune!(3)", "tune!(4)"],
  ];
  project.write(
    MAIN,
    saved.reduce((text, pair) => text.replace(...pair), project.read(MAIN)),
  );
  await panel.row("speed").getByText("Set aside: 6.0").waitFor();
  const card = panel.find("article", "Edit of lives, set aside");
  assert.deepEqual(await card.getByRole("definition").allTextContents(), ["3", "4", "9"]);
  await audit(page);

  await panel.button("Apply").click();
  await project.hasChanged(MAIN, ...saved, ["0.25", "0.5"]);
  await panel.row("speed").getByRole("button", { name: "Bring back" }).click();
  await program.reads("speed", "6.0");
  await card.getByRole("button", { name: "Drop" }).click();
  await panel.says("1 change");
  await program.reads("lives", "4");
});

scenario("a slow Apply says that it is checking, and then how it went", async (given) => {
  const { panel, page, program, project } = given;
  const compiler = new EventTarget();
  const finished = once(compiler, "finish");
  let calls = 0;
  await page.route("**/api/apply", async (route) => {
    calls++;
    await finished;
    const answer = await (await route.fetch()).json();
    const failures = ["src/look.rs is read-only."];
    await route.fulfill({ json: { ...answer, notes: ["Not checked."], failures } });
  });
  await panel.type("lives", "9");
  await panel.button("Apply").click();
  await panel.says("Checking that the project still builds");
  await panel.button("Apply").click({ force: true });
  await panel.type("speed", "6");
  await program.reads("speed", "6.0");
  compiler.dispatchEvent(new Event("finish"));
  await panel.says("Wrote 1 value to src/main.rs. src/look.rs is read-only. Not checked.");
  await project.hasChanged(MAIN, ["tune!(3)", "tune!(9)"]);
  assert.equal(calls, 1);
});

scenario("the page says when it is cut off, and carries on", async ({ panel, page, program }) => {
  await panel.type("speed", "6");
  await program.reads("speed", "6.0");
  await program.stop();
  await panel.says("Disconnected");
  await panel.type("speed", "8");
  await panel.says("the program is not connected");
  await panel.says("Not sent yet");

  await program.start();
  await page.getByText("Disconnected").waitFor({ state: "detached" });
  await program.reads("speed", "6.0");
  await panel.button("Send").click();
  await program.reads("speed", "8.0");
});

scenario("a wrong or missing token is explained", async ({ panel, page, program }) => {
  await page.goto(`${program.url.origin}/#wrong`);
  await panel.says("refused the token");
  await panel.lists([]);
  await page.goto(program.url.origin);
  await panel.says("This address has no token");
  await page.goto(program.url.href);
  await panel.shows("speed", "4.0");
  assert.deepEqual(await page.context().cookies(), []);
});

scenario("ten tabs edit and see each other's edits", async ({ panel, program, openTab }) => {
  const tabs = [panel];
  while (tabs.length < 10) tabs.push(await openTab());
  for (const [at, tab] of tabs.entries()) {
    await tab.type("lives", String(10 + at));
    await program.reads("lives", String(10 + at));
  }
  for (const tab of tabs) await tab.shows("lives", "19");

  // The first tab was reading the stream for all of them.
  await tabs.shift().page.close();
  await program.set("lives", "42");
  for (const tab of tabs) await tab.shows("lives", "42");
});

scenario(
  "a hidden tab hands the stream on, and catches up",
  async ({ panel, program, openTab }) => {
    // A headless browser never hides a tab.
    const setHidden = (value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    };
    const other = await openTab();
    await panel.page.evaluate(setHidden, true);
    await program.set("lives", "8");
    await other.shows("lives", "8");
    await panel.shows("lives", "3");
    await panel.page.evaluate(setHidden, false);
    await panel.shows("lives", "8");
  },
);
