// Opens, drags and scrolls 10,000 values in the panel and in its rivals, and 20,000 lines of code.
// Usage: npm run bench -- [ROUNDS] [NAME]

import assert from "node:assert/strict";
import { launchChromium } from "../tests/support/browser.js";
import { crowdOf, longFileOf } from "../tests/support/crowd.js";
import { Program } from "../tests/support/project.js";
import { rivalsWith } from "./rivals.js";

const COUNT = 10_000;
const LINES = 20_000;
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
  const page = await browser.newPage({ viewport: { width: subject.width ?? 400, height: 800 } });
  page.setDefaultTimeout(300_000);
  await page.addInitScript(watchOpening, subject.slider);
  await subject.open(page);
  const open = await page.evaluate(() => window.opening);

  const scroller = await page.$(subject.scroller);
  const field = await page.$(subject.field);
  const slider = await (await page.$(subject.slider)).boundingBox();
  // A number in the code is dragged far beyond its own width.
  const box =
    subject.slider === subject.field ? { ...slider, x: slider.x - 70, width: 200 } : slider;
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

async function summarize(browser, subject) {
  const results = [];
  while (results.length < Number(rounds)) results.push(await measure(browser, subject));
  return medians(results);
}

/** Measures a view of the panel, served by a project's running program. `prepare` gives it its source. */
async function summarizePanel(browser, project, view, prepare) {
  const program = new Program(project);
  try {
    project.build();
    await prepare(program);
    const open = async (page) => {
      await program.call("reset", {});
      await page.goto(program.url.href, { waitUntil: "commit" });
    };
    return await summarize(browser, { ...view, open });
  } finally {
    await program.stop();
    project.remove();
  }
}

function summarizeList(browser) {
  const view = {
    name: "tune",
    slider: "[role=slider]",
    field: "[role=spinbutton]",
    scroller: ".list",
  };
  return summarizePanel(browser, crowdOf(COUNT), view, async (program) => {
    await program.start();
    await program.reads("sum", String(4 * COUNT));
  });
}

function summarizeCode(browser) {
  const { project, whole } = longFileOf(LINES);
  const field = ".code [role=spinbutton]";
  const view = { name: "code", width: 1400, slider: field, field, scroller: ".code .scroller" };
  return summarizePanel(browser, project, view, async (program) => {
    project.write("src/main.rs", whole);
    await program.start();
    await program.reads("sum", "8");
  });
}

const subjects = [
  ["tune", summarizeList],
  ...rivalsWith(COUNT).map((rival) => [rival.name, (browser) => summarize(browser, rival)]),
  ["code", summarizeCode],
];
const browser = await launchChromium();
try {
  const table = {};
  for (const [name, summarizeOne] of subjects) {
    if (!only || name === only) table[name] = await summarizeOne(browser);
  }
  console.log(
    `${COUNT} values or ${LINES} lines, median of ${rounds}, Chromium ${browser.version()}`,
  );
  console.table(table);
} finally {
  await browser.close();
}
