// Times an edit from its request until a frame of a wasm program has read it.
// Usage: npm run bench:web

import { setTimeout as sleep } from "node:timers/promises";
import { launchChromium } from "../tests/support/browser.js";
import { crowdOf } from "../tests/support/crowd.js";
import { Program } from "../tests/support/project.js";
import { Game, WebProject } from "../tests/web/support.js";

const EDITS = 101;
const FRAME_MS = 1000 / 60;
const TARGET_MS = 2 * FRAME_MS;

/** The crowd's values in a module that reads them all in each frame. */
function moduleOf(count) {
  const crowd = crowdOf(count);
  crowd.remove();
  const parts = Object.entries(crowd.files).filter(([path]) => path.startsWith("src/part_"));
  const names = parts.map(([path]) => path.slice("src/".length, -".rs".length));
  const lib = `${names.map((name) => `mod ${name};`).join("\n")}

#[unsafe(no_mangle)]
extern "C" fn frame() -> *const std::ffi::c_char {
    let sum = ${names.map((name) => `${name}::read()`).join(" + ")};
    std::ffi::CString::new(format!("sum={sum}")).unwrap().into_raw()
}
`;
  return new WebProject("crowd", { ...Object.fromEntries(parts), "src/lib.rs": lib });
}

/** Runs in the page: notes when each sum was first read, and when each frame was. */
function noteReads() {
  window.firstRead = {};
  window.frameTimes = [];
  window.shown.push = ({ sum }) => {
    window.frameTimes.push(Date.now());
    window.firstRead[sum] ??= Date.now();
  };
}

async function measure(browser, count) {
  const project = moduleOf(count);
  const program = new Program(project);
  const context = await browser.newContext();
  try {
    project.build();
    project.addBare("game", project.compile());
    await program.start();
    const { page } = await Game.open({ page: await context.newPage(), program }, "game/");
    await page.evaluate(noteReads);
    const [{ id }] = (await program.call("values")).values;
    const [edits, nextFrames] = [[], []];
    for (let edit = 1; edit <= EDITS; edit++) {
      await sleep(50 + Math.random() * FRAME_MS);
      const sent = Date.now();
      await program.call("values", { set: { [id]: `${4 + edit}` } });
      const read = await page.waitForFunction((sum) => window.firstRead[sum], 4 * count + edit);
      edits.push((await read.jsonValue()) - sent);
      const next = await page.evaluate((sent) => window.frameTimes.find((at) => at >= sent), sent);
      nextFrames.push(next - sent);
    }
    const [median, slowest] = [quantile(edits, 0.5), quantile(edits, 1)];
    const verdict = median <= TARGET_MS ? "met" : "MISSED";
    if (verdict !== "met") process.exitCode = 1;
    return { "the next frame": quantile(nextFrames, 0.5), median, slowest, "two frames": verdict };
  } finally {
    await context.close();
    await program.stop();
    project.remove();
  }
}

function quantile(samples, share) {
  return samples.toSorted((a, b) => a - b)[Math.round((samples.length - 1) * share)];
}

const browser = await launchChromium();
try {
  const table = {};
  for (const count of [1000, 10_000]) table[`${count} values`] = await measure(browser, count);
  console.log(`Milliseconds from an edit until a frame has read it, Chromium ${browser.version()}`);
  console.table(table);
} finally {
  await browser.close();
}
