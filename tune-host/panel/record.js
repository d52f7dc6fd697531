// Records the README's animation: the real demo in a terminal, beside its panel.
// Usage: npm run record. It needs Xvfb, xterm, xdotool, ffmpeg and Chromium.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { launchChromium } from "./tests/support/browser.js";
import { eventually } from "./tests/support/eventually.js";
import { Panel } from "./tests/support/panel.js";

const [GAME_WIDTH, PANEL_WIDTH, HEIGHT] = [600, 400, 480];
const checkout = resolve(import.meta.dirname, "../..");
const started = [];

function run(program, ...words) {
  return execFileSync(program, words.map(String), { encoding: "utf8" });
}

function start(program, words, options = {}) {
  const child = spawn(program, words.map(String), options);
  started.push(child);
  return child;
}

/** Runs the demo from a clone, since the recording ends with Apply. Gives the panel's address. */
async function startDemo(clone) {
  run("git", "clone", "--quiet", checkout, clone);
  run("cargo", "build", "-q", "-p", "platformer", "--manifest-path", join(clone, "Cargo.toml"));
  const look = ["-fa", "DejaVu Sans Mono", "-fs", 6, "-b", 0, "-bw", 0, "-bg", "black"];
  const demo = join(clone, "target/debug/platformer");
  const env = { ...process.env, COLORTERM: "truecolor", LANG: "C.UTF-8" };
  const terminal = start("xterm", [...look, "-e", demo], { cwd: clone, env });
  const window = run("xdotool", "search", "--sync", "--onlyvisible", "--pid", terminal.pid).trim();
  run("xdotool", "windowsize", window, GAME_WIDTH, HEIGHT);
  return eventually(() => fs.readFileSync(join(clone, ".tune/host"), "utf8").trim());
}

/** The first Apply that asks the compiler checks the dependencies too, which nobody wants to watch. */
async function rehearseApply(panel) {
  await drag(panel, "stars", 0.1, 0.05);
  await apply(panel);
}

async function apply(panel) {
  await glide(panel, panel.button("Apply"), 0.5, 20);
  run("xdotool", "click", 1);
  await panel.page.getByText("No changes").waitFor({ timeout: 120_000 });
}

/** Moves the screen's own pointer, which the recording shows, to a place on an element. */
async function glide(panel, element, across, steps) {
  const box = await element.boundingBox();
  const origin = await panel.page.evaluate(() => [screenX, screenY + outerHeight - innerHeight]);
  const to = [origin[0] + box.x + box.width * across, origin[1] + box.y + box.height / 2];
  const from = run("xdotool", "getmouselocation").match(/\d+/g).map(Number);
  for (let step = 1; step <= steps; step++) {
    const at = (axis) => Math.round(from[axis] + ((to[axis] - from[axis]) * step) / steps);
    run("xdotool", "mousemove", at(0), at(1));
    await sleep(30);
  }
}

async function drag(panel, name, from, to) {
  const slider = panel.row(name).locator(".slider");
  await glide(panel, slider, from, 12);
  run("xdotool", "mousedown", 1);
  await glide(panel, slider, to, 35);
  run("xdotool", "mouseup", 1);
  await sleep(300);
}

async function showScenery(panel) {
  await panel.find("searchbox", "Search").fill("Scenery");
  await panel.row("stars").waitFor();
}

async function perform(panel) {
  await drag(panel, "mountain_height", 0.62, 0.3);
  await drag(panel, "sun_radius", 0.22, 0.6);
  await drag(panel, "stars", 0.05, 0.45);
  await apply(panel);
  await sleep(1500);
}

const folder = fs.mkdtempSync(join(tmpdir(), "tune-record-"));
const screen = `${GAME_WIDTH + PANEL_WIDTH}x${HEIGHT}`;
let browser;
try {
  const server = start("Xvfb", ["-displayfd", 1, "-screen", 0, "1600x900x24"]);
  process.env.DISPLAY = `:${String(await once(server.stdout, "data")).trim()}`;
  process.env.TUNE_ADDR = "127.0.0.1:0";
  const address = await startDemo(join(folder, "tune"));

  browser = await launchChromium({ headless: false });
  const page = await browser.newPage({ viewport: null, colorScheme: "dark" });
  // The browser's own bars go above the top of the screen.
  const bars = await page.evaluate(() => outerHeight - innerHeight);
  const window = run("xdotool", "search", "--sync", "--onlyvisible", "--class", "chromium").trim();
  run("xdotool", "windowsize", window, PANEL_WIDTH, HEIGHT + bars);
  run("xdotool", "windowmove", window, GAME_WIDTH, -bars);
  await page.goto(address);
  const panel = new Panel(page);
  await showScenery(panel);
  await rehearseApply(panel);
  // This clears the message of that Apply.
  await page.reload();
  await showScenery(panel);
  run("xdotool", "mousemove", GAME_WIDTH + PANEL_WIDTH / 2, HEIGHT / 2);

  const video = join(folder, "screen.mkv");
  const grab = [
    "-f",
    "x11grab",
    "-framerate",
    12,
    "-video_size",
    screen,
    "-i",
    process.env.DISPLAY,
  ];
  const camera = start("ffmpeg", ["-v", "error", ...grab, "-c:v", "ffvhuff", video]);
  await sleep(1000);
  await perform(panel);
  camera.stdin.end("q");
  await once(camera, "exit");
  const animation = join(checkout, "docs/images/demo.webp");
  const encoding = ["-c:v", "libwebp_anim", "-quality", 80, "-loop", 0];
  run("ffmpeg", "-v", "error", "-y", "-i", video, ...encoding, animation);
} finally {
  await browser?.close();
  for (const child of started.reverse()) child.kill();
  fs.rmSync(folder, { recursive: true });
}
