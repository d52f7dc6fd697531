import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { Program, RunProject } from "./support/project.js";
import { scenariosOn } from "./support/suite.js";

const LIVE = "Being read: an edit shows at once";
const PARTLY = "Being read, but the edit waits in some uses";
const LATER = "Read earlier: an edit shows when its code next runs";
const UNREAD = "Not read yet: an edit shows when its code first runs";
const AT_START = "Read only at the start: an edit needs a restart";
const WAITS_FOR_CODE = "The edit waits until its code next runs";
const WAITS_FOR_RESTART = "The edit waits for a restart";
const ONE_WAITS = "Restart: 1 edit waits";

/** Longer than the panel takes to show that an edit waits, or to restart for it. */
const QUIET_MS = 2000;

const onArcade = scenariosOn("arcade", () => RunProject.fixture("arcade"));

/** Each starts once the game is in its loop. */
function scenario(title, body) {
  onArcade(title, { viewport: { width: 520, height: 1200 } }, async (given) => {
    const { panel, program } = given;
    const isMarked = (name, meaning) =>
      panel.row(name).getByRole("img", { name: meaning, exact: true }).waitFor();
    await isMarked("gravity", LIVE);
    await body({ ...given, isMarked, first: await program.reads("process", () => true) });
  });
}

/** Switches the option on. Gives a list that gets each restart that the page asks for. */
async function restartByItself(panel) {
  await panel.button("Automatic restart").click();
  await panel.find("switch", "When a drag ends, if the edit needs it").click();
  await panel.page.keyboard.press("Escape");
  const asked = [];
  panel.page.on("request", (request) => {
    if (request.url().endsWith("/api/restart")) asked.push(request.postData());
  });
  return asked;
}

/** Gives a function that tells every label that a row's mark and Restart have had since. */
async function watchLabels(panel, name) {
  const seen = await panel.row(name).evaluateHandle((row) => {
    const labels = new Set();
    const note = () => {
      labels.add(row.querySelector(".read-mark").ariaLabel);
      labels.add(document.querySelector(".restart-tools button").ariaLabel);
      for (const remark of row.querySelectorAll(".remark")) labels.add(remark.textContent);
    };
    const everything = { subtree: true, childList: true, attributes: true };
    new MutationObserver(note).observe(document.body, everything);
    note();
    return labels;
  });
  return () => seen.evaluate((labels) => [...labels]);
}

/** A drag that takes some seconds, with rests in it. */
async function dragSlowly(panel, name) {
  const move = await panel.grab(panel.number(name));
  for (let step = 1; step <= 20; step++) {
    await move(step * 5);
    await setTimeout(step % 5 === 0 ? 400 : 30);
  }
  await panel.page.mouse.up();
  await panel.marks(name, "edited");
}

scenario("a menu that was opened twice waits for its next opening", async (given) => {
  const { panel, program, isMarked, first } = given;
  const asked = await restartByItself(panel);
  await isMarked("width", AT_START);
  await program.perform("menu");
  await isMarked("width", LATER);

  await panel.scrub("width", 30);
  await isMarked("width", WAITS_FOR_CODE);
  await panel.button(ONE_WAITS).waitFor();
  await setTimeout(QUIET_MS);
  assert.deepEqual(asked, []);

  await program.perform("menu");
  await program.reads("width", (width) => +width > 300);
  await panel.button("Restart").waitFor();
  await isMarked("width", LATER);
  await program.reads("process", first);
});

scenario("tuning a jump that was captured keeps the game", async (given) => {
  const { panel, program, isMarked, first } = given;
  const asked = await restartByItself(panel);
  await isMarked("lift", UNREAD);
  await panel.button("Capture").click();
  await panel.says("Capturing");
  await program.perform("jump");
  await panel.button("Stop").click();
  await isMarked("lift", LATER);

  await panel.type("lift", "20");
  await isMarked("lift", WAITS_FOR_CODE);
  await panel.button(ONE_WAITS).waitFor();
  await setTimeout(QUIET_MS);
  assert.deepEqual(asked, []);

  await program.perform("jump");
  await program.reads("lift", "20");
  await panel.button("Restart").waitFor();
  await program.reads("process", first);
});

scenario("what a short game drew is not taken for its set-up", async (given) => {
  const { panel, program, isMarked, first } = given;
  await panel.type("seconds", "2");
  await panel.button(ONE_WAITS).click();
  const second = await program.reads("process", (id) => id !== first);
  await isMarked("gravity", LATER);
  await isMarked("enemies", AT_START);

  const asked = await restartByItself(panel);
  await panel.scrub("gravity", 30);
  await isMarked("gravity", WAITS_FOR_CODE);
  await setTimeout(QUIET_MS);
  assert.deepEqual(asked, []);

  await panel.button(ONE_WAITS).click();
  await program.reads("process", (id) => id !== second);
  await panel.button("Restart").waitFor();
});

scenario("Compare leaves no mark on a start-up value", async (given) => {
  const { panel, page, program, isMarked } = given;
  await panel.type("enemies", "20");
  await isMarked("enemies", WAITS_FOR_RESTART);
  await panel.button(ONE_WAITS).click();
  await program.reads("enemies", "20");
  await isMarked("gravity", LIVE);
  await isMarked("enemies", AT_START);

  const asked = await restartByItself(panel);
  await panel.grab(panel.button("Compare"));
  // The game has the edit, and so not what is to be compared with it.
  await isMarked("enemies", WAITS_FOR_RESTART);
  await page.mouse.up();
  await isMarked("enemies", AT_START);
  const labels = await watchLabels(panel, "enemies");
  await setTimeout(QUIET_MS);
  assert.deepEqual(await labels(), [AT_START, "Restart"]);
  assert.deepEqual(asked, []);
});

scenario("nothing flickers while a live value is dragged", async ({ panel, isMarked }) => {
  for (const name of ["gravity", "interest"]) {
    await isMarked(name, LIVE);
    const labels = await watchLabels(panel, name);
    await dragSlowly(panel, name);
    await setTimeout(QUIET_MS);
    assert.deepEqual(await labels(), [LIVE, "Restart"], name);
  }
});

scenario("a live value waits for a use that has not read it", async ({ panel, isMarked }) => {
  const asked = await restartByItself(panel);
  await isMarked("MARGIN", LIVE);
  await panel.type("MARGIN", "9");
  await isMarked("MARGIN", PARTLY);

  const labels = await watchLabels(panel, "MARGIN");
  await dragSlowly(panel, "MARGIN");
  assert.deepEqual(await labels(), [PARTLY, ONE_WAITS]);
  assert.deepEqual(asked, []);

  await panel.button("Reset MARGIN").click();
  await isMarked("MARGIN", LIVE);
  await panel.button("Restart").waitFor();
});

scenario("a drag that ends right after a restart gets one of its own", async (given) => {
  const { panel, page, program, first } = given;
  await restartByItself(panel);
  await panel.scrub("enemies", 20);
  const move = await panel.grab(panel.number("enemies"));
  await program.call("restart", {});
  await program.reads("process", (id) => id !== first);
  await move(40);
  await page.mouse.up();
  const wanted = await panel.number("enemies").inputValue();
  await program.reads("enemies", (enemies) => +enemies === +wanted);
  await panel.button("Restart").waitFor();
});

scenario("restarting by itself spares a program that may yet read its edit", async (given) => {
  const { panel, program, project, isMarked, first } = given;
  const source = `fn main() {
    let port = 7000;
    println!("port={port}");
    for _ in std::io::stdin().lines() {}
  }`;
  project.write("examples/server.rs", source);
  const { folder, target, server: command } = project;
  const server = new Program({ folder, target, server: [...command, "--example", "server"] });
  try {
    await server.start();
    await restartByItself(panel);
    await program.perform("jump");
    await isMarked("lift", LATER);
    await panel.type("lift", "20");
    await isMarked("lift", WAITS_FOR_CODE);
    await isMarked("port", AT_START);

    await panel.type("port", "7001");
    await server.reads("port", "7001");
    await panel.button(ONE_WAITS).and(panel.page.locator("[aria-disabled=false]")).waitFor();
    await program.perform("nothing");
    await program.reads("process", first);
  } finally {
    await server.stop();
  }
});
