import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { eventually } from "../support/eventually.js";
import { scenariosOn } from "../support/suite.js";
import { WebProject } from "./support.js";

const example = join(import.meta.dirname, "../../../../examples/window");
const MODULE = "target/wasm32-unknown-unknown/debug/window.wasm";

/** `examples/window`, as a copy. */
class Window extends WebProject {
  build() {
    this.files["Cargo.toml"] += `\n${/macroquad = .*/.exec(this.#original("Cargo.toml"))}`;
    for (const file of ["Cargo.lock", "src/main.rs", "src/editor.rs", "src/fountain.rs"]) {
      this.files[file] = this.#original(file);
    }
    super.build();
    fs.cpSync(this.compile(), join(this.site, MODULE));
    fs.cpSync(join(example, "index.html"), join(this.site, "index.html"));
  }

  #original(file) {
    return fs.readFileSync(join(example, file), "utf8");
  }

  /** The loader that the page would fetch from macroquad's site. Its crate has a copy. */
  get loader() {
    const macroquad = this.packages().find((one) => one.name === "macroquad");
    return join(dirname(macroquad.manifest_path), "js/mq_js_bundle.js");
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

scenario("the example is tuned with macroquad's loader", async ({ page, program, project }) => {
  const game = await page.context().newPage();
  const { loader } = project;
  await game.route("https://**", (route) => route.fulfill({ path: loader }));
  await game.goto(await program.said(/tune: game at (\S+)\n/));
  await eventually(async () => assert.deepEqual(await game.evaluate(sky), [16, 20, 32, 255]));
  await program.set("sky", `${0x40_00_80}`);
  await eventually(async () => assert.deepEqual(await game.evaluate(sky), [64, 0, 128, 255]));
});
