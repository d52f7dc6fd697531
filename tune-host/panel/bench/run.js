// Opens, drags and scrolls 10,000 values in the panel and in its rivals.
// Usage: npm run bench -- [ROUNDS] [NAME]

import assert from "node:assert/strict";
import { launchChromium } from "../tests/support/browser.js";
import { crowdOf } from "../tests/support/crowd.js";
import { Program } from "../tests/support/project.js";
import { rivalsWith } from "./rivals.js";

const COUNT = 10_000;
const ACTION_MS = 3000;
const SCROLL_PIXELS_PER_FRAME = 60;
const [rounds = 3, only] = process.argv.slice(2);

/** Runs in the page: the time from navigation until a frame with a slider in it has been drawn. */
function watchOpening(slider) {
  const frame = () => new Promise(requestAnimationFrame);
  window.opening = (async () => {
    while (!document.querySelector(slider)) await frame();
    await frame();
    await frame();
    return performance.now();
  })();
}

/** Runs in the page: frames a second for a while, scrolling `element` by `pixels` in each. */
async function frameRate(element, { milliseconds, pixels }) {
  const frame = () => new Promise(requestAnimationFrame);
  const start = await frame();
  let [frames, now] = [0, start];
  for (; now - start < milliseconds; frames++) {
    if (pixels) element.scrollTop += pixels;
    now = await frame();
  }
  return (1000 * frames) / (now - start);
}

async function measure(browser, subject) {
  const page = await browser.newPage({ viewport: { width: 400, height: 800 } });
  page.setDefaultTimeout(300_000);
  await page.addInitScript(watchOpening, subject.slider);
  await subject.open(page);
  const open = await page.evaluate(() => window.opening);

  const scroller = await page.$(subject.scroller);
  const field = await page.$(subject.field);
  const box = await (await page.$(subject.slider)).boundingBox();
  const moveTo = (across) => page.mouse.move(box.x + box.width * across, box.y + box.height / 2);
  await moveTo(0.4);
  await page.mouse.down();
  let drag;
  const dragging = scroller.evaluate(frameRate, { milliseconds: ACTION_MS }).then((rate) => {
    drag = rate;
  });
  // The browser takes one mouse move a frame.
  for (let step = 0; drag === undefined; step++) await moveTo(0.7 + 0.2 * Math.sin(step / 5));
  await dragging;
  await page.mouse.up();
  assert.ok(Number(await field.inputValue()) > 4, `the drag did not move ${subject.name}`);

  const scrolling = { milliseconds: ACTION_MS, pixels: SCROLL_PIXELS_PER_FRAME };
  const scroll = await scroller.evaluate(frameRate, scrolling);
  assert.ok(await scroller.evaluate((list) => list.scrollTop), `${subject.name} did not scroll`);
  await page.close();
  return { "open, ms": open, "drag, frames/s": drag, "scroll, frames/s": scroll };
}

function medians(results) {
  const median = (key) => results.map((one) => one[key]).sort((a, b) => a - b)[results.length >> 1];
  return Object.fromEntries(Object.keys(results[0]).map((key) => [key, Math.round(median(key))]));
}

const project = crowdOf(COUNT);
const program = new Program(project);
const browser = await launchChromium();
try {
  project.build();
  await program.start();
  await program.reads("sum", String(4 * COUNT));
  const panel = {
    name: "tune",
    slider: "[role=slider]",
    field: "[role=spinbutton]",
    scroller: ".list",
    async open(page) {
      await program.call("reset", {});
      await page.goto(program.url.href, { waitUntil: "commit" });
    },
  };

  const table = {};
  for (const subject of [panel, ...rivalsWith(COUNT)]) {
    if (only && subject.name !== only) continue;
    const results = [];
    while (results.length < Number(rounds)) results.push(await measure(browser, subject));
    table[subject.name] = medians(results);
    // The rivals have no program to share the machine with.
    await program.stop();
  }
  console.log(`${COUNT} values, median of ${rounds}, Chromium ${browser.version()}`);
  console.table(table);
} finally {
  await Promise.all([browser.close(), program.stop()]);
  project.remove();
}
