import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { eventually } from "../support/eventually.js";
import { scenariosOn } from "../support/suite.js";
import { WebProject } from "./support.js";

const example = join(import.meta.dirname, "../../../../examples/window");
const BUILT = "target/wasm32-unknown-unknown/debug";

/** `examples/window`, as a copy. */
class Window extends WebProject {
  build() {
    const original = (file) => fs.readFileSync(join(example, file), "utf8");
    const sources = fs.readdirSync(join(example, "src")).map((name) => `src/${name}`);
    for (const file of ["Cargo.lock", "build.rs", ...sources]) this.files[file] = original(file);
    const runtime = JSON.stringify(join(example, "../../tune-runtime"));
    const manifest = original("Cargo.toml").replace('"../../tune-runtime"', () => runtime);
    this.files["Cargo.toml"] = `${manifest}[profile.dev]\ndebug = false\n`;
    super.build();
    const folder = dirname(this.compile());
    for (const file of ["window.wasm", "mq_js_bundle.js"]) {
      fs.cpSync(join(folder, file), join(this.site, BUILT, file));
    }
    fs.cpSync(join(example, "index.html"), join(this.site, "index.html"));
  }
}

const scenario = scenariosOn("window", () => new Window("window", {}));

/** The colour in the top left corner, read before the browser clears the frame. */
function sky() {
  return new Promise((resolve) => {
    requestAnimationFrame(() => {
      const copy = new OffscreenCanvas(1, 1).getContext("2d");
      copy.drawImage(document.querySelector("canvas"), 0, 0);
      resolve([...copy.getImageData(0, 0, 1, 1).data]);
    });
  });
}

scenario("the example is tuned with macroquad's loader", async ({ page, program }) => {
  const game = await page.context().newPage();
  await game.goto(await program.said(/tune: game at (\S+)\n/));
  await eventually(async () => assert.deepEqual(await game.evaluate(sky), [16, 20, 32, 255]));
  await program.set("sky", `${0x40_00_80}`);
  await eventually(async () => assert.deepEqual(await game.evaluate(sky), [64, 0, 128, 255]));
});
