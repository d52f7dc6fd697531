import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { eventually } from "../support/eventually.js";
import { buildCli, Project } from "../support/project.js";

const WASM = "wasm32-unknown-unknown";
const workspace = resolve(import.meta.dirname, "../../../..");
// `WASM_RUST` is the `bin` folder of a toolchain that has the target, if the usual one lacks it.
const PATH = [process.env.WASM_RUST, process.env.PATH].filter(Boolean).join(delimiter);

const LOOP = `
  window.shown = [];
  const next = () => {
    shown.push(Object.fromEntries(frame(window.isJumping).split("\\n").map((line) => line.split("="))));
    requestAnimationFrame(next);
  };
  next();`;

export const BARE = `<!doctype html><script type="module">
  const { instance } = await WebAssembly.instantiate(await (await fetch("game.wasm")).arrayBuffer());
  const frame = (isJumping) => {
    const start = instance.exports.frame(isJumping);
    const memory = new Uint8Array(instance.exports.memory.buffer);
    return new TextDecoder().decode(memory.subarray(start, memory.indexOf(0, start)));
  };${LOOP}</script>`;

const BINDGEN = `<!doctype html><script type="module">
  import init, { frame } from "./game.js";
  await init();${LOOP}</script>`;

/** A project that is built for wasm32 in several ways, each into a folder of `site`. */
export class WebProject extends Project {
  site = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "tune-site-")));
  #targets = dirname(this.target);

  build() {
    buildCli();
    if (this.files["src/lib.rs"]) this.files["Cargo.toml"] += '\n[lib]\ncrate-type = ["cdylib"]\n';
    this.restore();
  }

  /** Builds it, and gives the module. `words` are cargo's, or with `--auto` those of `cargo tune`. */
  compile(...words) {
    const isAuto = words.includes("--auto");
    const target = join(this.#targets, "web");
    const all = ["build", "--quiet", "--target", WASM, "--target-dir", target, ...words];
    // The cargo that is named here is the one that `cargo tune` starts.
    const { CARGO, ...env } = { ...process.env, PATH };
    execFileSync(isAuto ? this.server[0] : "cargo", all, {
      cwd: this.folder,
      stdio: "inherit",
      env,
    });
    if (isAuto) this.files[".tune/auto.json"] = this.read(".tune/auto.json");
    const profile = words.includes("--release") ? "release" : "debug";
    return join(target, isAuto ? "tune/auto" : "", WASM, profile, `${this.name}.wasm`);
  }

  addBare(folder, module) {
    fs.cpSync(module, join(this.site, folder, "game.wasm"));
    fs.writeFileSync(join(this.site, folder, "index.html"), BARE);
  }

  addWithBindgen(folder, module) {
    const game = join(this.site, "game.wasm");
    fs.cpSync(module, game);
    const tool = [
      "--manifest-path=tests/bindgen/Cargo.toml",
      "--target-dir",
      join(this.#targets, "bindgen"),
    ];
    const words = ["run", "--quiet", "--locked", ...tool, "--", game, join(this.site, folder)];
    execFileSync("cargo", words, { cwd: workspace, stdio: "inherit" });
    fs.writeFileSync(join(this.site, folder, "index.html"), BINDGEN);
  }

  get server() {
    return [join(this.#targets, "debug/cargo-tune"), "serve", "--web", this.site];
  }

  /** The files are written anew, and must not look newer than the modules. */
  restore() {
    super.restore();
    const built = this.site ? fs.readdirSync(this.site, { recursive: true }) : [];
    // A `Date` is rounded down, and a file's time is not.
    const later = new Date(Date.now() + 2);
    for (const path of built) fs.utimesSync(join(this.site, path), later, later);
  }

  remove() {
    super.remove();
    fs.rmSync(this.site, { recursive: true });
  }
}

/** The game's own tab. */
export class Game {
  constructor(page) {
    this.page = page;
  }

  /** Opens `path` beside the panel, at the address that `program` has printed. */
  static async open({ page, program }, path) {
    const game = new Game(await page.context().newPage());
    const address = new URL(await program.said(/tune: game at (\S+)\n/));
    await game.page.goto(new URL(path + address.hash, address).href);
    await game.first();
    return game;
  }

  /** What its first frame read. */
  async first() {
    return (await this.page.waitForFunction(() => window.shown?.[0])).jsonValue();
  }

  reads(name, expected) {
    const latest = () => this.page.evaluate((name) => window.shown.at(-1)[name], name);
    return eventually(async () => assert.equal(await latest(), expected));
  }
}
