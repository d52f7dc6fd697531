import assert from "node:assert/strict";
import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { eventually } from "./eventually.js";

const workspace = resolve(import.meta.dirname, "../../../..");
const runtime = join(workspace, "tune-runtime");
// The end-to-end tests build there too, so the runtime is compiled once for both.
const target = join(process.env.CARGO_TARGET_DIR ?? join(workspace, "target"), "projects");
const cli = join(dirname(target), "debug/cargo-tune");

/** Builds `cargo tune` with the features of `cargo test --workspace`, whose dependencies it shares. */
export function buildCli(...more) {
  const words = ["build", "--quiet", "--workspace", "--bin=cargo-tune", "--example=shim", ...more];
  execFileSync("cargo", words, { cwd: workspace, stdio: "inherit" });
}

export const SERDE = 'serde = { version = "1", features = ["derive"] }';

/** A Cargo project in a temporary folder that depends on this checkout's runtime. */
export class Project {
  /** `files` maps paths to their text. `dependencies` are further lines of the manifest. */
  constructor(name, files, dependencies = "") {
    this.name = name;
    this.target = target;
    this.executable = join(target, "debug", name);
    this.folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "tune-panel-")));
    this.files = {
      ...files,
      "Cargo.lock": fs.readFileSync(join(workspace, "Cargo.lock"), "utf8"),
      "Cargo.toml": `
        [package]
        name = "${name}"
        edition = "2024"
        [workspace]
        [profile.dev]
        debug = false
        [dependencies]
        tune-runtime = { path = ${JSON.stringify(runtime)} }
        ${dependencies}`,
    };
    this.restore();
  }

  /** The project of a folder under `tests/fixtures`. */
  static fixture(name, dependencies) {
    const folder = resolve(import.meta.dirname, "../fixtures", name);
    const files = fs
      .readdirSync(folder, { recursive: true })
      .filter((path) => fs.statSync(join(folder, path)).isFile())
      .map((path) => [path, fs.readFileSync(join(folder, path), "utf8")]);
    return new this(name, Object.fromEntries(files), dependencies);
  }

  build() {
    const options = { cwd: this.folder, stdio: "inherit" };
    execFileSync("cargo", ["build", "--quiet", "--target-dir", target], options);
  }

  /** The executable that serves the panel, and its arguments. */
  get server() {
    return [this.executable];
  }

  /** Puts every file back as it was, and drops edits, history and presets. */
  restore() {
    for (const entry of fs.readdirSync(this.folder)) {
      fs.rmSync(join(this.folder, entry), { recursive: true });
    }
    for (const [path, text] of Object.entries(this.files)) this.write(path, text);
  }

  remove() {
    fs.rmSync(this.folder, { recursive: true });
  }

  read(path) {
    return fs.readFileSync(join(this.folder, path), "utf8");
  }

  write(path, text) {
    fs.mkdirSync(dirname(join(this.folder, path)), { recursive: true });
    fs.writeFileSync(join(this.folder, path), text);
  }

  /** Waits until a file differs from the fixture by these `[from, to]` pairs and nothing else. */
  hasChanged(path, ...replacements) {
    let expected = this.files[path];
    for (const [from, to] of replacements) {
      assert.ok(expected.includes(from), `${path} never had ${from}`);
      expected = expected.replace(from, () => to);
    }
    return eventually(() => assert.equal(this.read(path), expected));
  }
}

/** A project that `cargo tune build --auto` builds. */
export class AutoProject extends Project {
  build() {
    buildCli();
    const where = ["--manifest-path", join(this.folder, "Cargo.toml"), "--target-dir", target];
    const options = { cwd: workspace, stdio: "inherit" };
    execFileSync(cli, ["build", "--auto", "--quiet", ...where], options);
    this.executable = join(target, "tune/auto/debug", this.name);
    for (const list of [".tune/auto.json", ".tune/covered.json", ".tune/menus.json"])
      this.files[list] = this.read(list);
  }
}

/** A project of several programs, whose panel comes from `cargo tune serve`. */
export class ServedProject extends Project {
  build() {
    super.build();
    buildCli();
  }

  get server() {
    return [cli, "serve"];
  }
}

/** A project that `cargo tune run --auto` builds and starts. */
export class RunProject extends Project {
  build() {
    buildCli();
    this.files["Cargo.toml"] = this.files["Cargo.toml"].replace(/tune-runtime = .*/, "");
    this.restore();
    const build = ["build", "--auto", "--quiet", "--target-dir", this.target];
    execFileSync(this.server[0], build, { cwd: this.folder, stdio: "inherit" });
  }

  get server() {
    return [cli, "run", "--auto"];
  }
}

/** A project with no dependency on tune, whose values `cargo tune serve` lists from an `--auto` build. */
export class SearchedProject extends AutoProject {
  build() {
    this.files["Cargo.toml"] = this.files["Cargo.toml"].replace(/tune-runtime = .*/, "");
    this.restore();
    super.build();
  }

  get server() {
    return [cli, "serve"];
  }

  /** Runs `cargo tune` to its end. */
  tune(...words) {
    const env = { ...process.env, CARGO_TARGET_DIR: target };
    return promisify(execFile)(cli, words, { cwd: this.folder, env });
  }
}

/** A project whose panel is that of its pack. It then stands for the designer's machine. */
export class PackedProject extends Project {
  build() {
    buildCli("--bin=tune-launcher");
    this.away = fs.mkdtempSync(join(tmpdir(), "tune-designer-"));
    const TUNE_LAUNCHER = join(dirname(cli), "tune-launcher");
    const env = { ...process.env, CARGO_TARGET_DIR: target, TUNE_LAUNCHER };
    const words = ["pack", "--auto", "--quiet", "--out", join(this.away, "the game")];
    execFileSync(cli, words, { cwd: this.folder, env, stdio: "inherit" });
    this.environment = { HOME: this.away, XDG_DATA_HOME: this.away, BROWSER: "true" };
  }

  /** The programmer's side keeps what it has packed. */
  restore() {
    if (!this.away) super.restore();
  }

  remove() {
    super.remove();
    fs.rmSync(this.away, { recursive: true });
  }

  get server() {
    return [join(this.away, "the game", `tune-${this.name}`)];
  }

  /** The programmer's own run. */
  get original() {
    return { folder: this.folder, target, server: [cli, "run", "--auto"] };
  }
}

/** A project that `cargo tune run --auto` starts, and that keeps its dependency on the runtime. */
export class SharedProject extends AutoProject {
  get server() {
    return [cli, "run", "--auto"];
  }
}

/** A project's running executable, which prints `name=value` lines and takes commands on stdin. */
export class Program {
  #child;
  #project;
  #command;
  #printed = new Map();
  #stderr = "";

  /** By default it is the one that serves the panel. `name` picks another of the project's. */
  constructor(project, name) {
    this.#project = project;
    this.#command = name ? [join(project.target, "debug", name)] : project.server;
  }

  /** Starts on any free port, and later on that same port again unless `port` names another. */
  async start(port = this.url?.port ?? 0) {
    const { folder, target, environment } = this.#project;
    const [executable, ...words] = this.#command;
    const TUNE_ADDR = `127.0.0.1:${port}`;
    // Apply's check would otherwise compile every dependency afresh.
    const env = { ...process.env, ...environment, TUNE: "on", TUNE_ADDR, CARGO_TARGET_DIR: target };
    this.#printed.clear();
    this.#child = spawn(executable, words, { cwd: folder, env });
    createInterface(this.#child.stdout).on("line", (line) => {
      const cut = line.indexOf("=");
      this.#printed.set(line.slice(0, cut), line.slice(cut + 1));
    });
    this.#stderr = "";
    this.#child.stderr.on("data", (chunk) => {
      this.#stderr += chunk;
    });
    this.url = new URL(await this.said(/tune: (http\S+)\n/));
  }

  /** Waits for a match on its stderr, and gives the first group. */
  said(pattern) {
    return eventually(() => {
      const found = pattern.exec(this.#stderr);
      assert.ok(found, `no ${pattern} in: ${this.#stderr}`);
      return found[1];
    });
  }

  /** `SIGSTOP` pauses it as a debugger does, and `SIGCONT` lets it go on. */
  signal(name) {
    this.#child.kill(name);
  }

  async stop() {
    if (this.#child?.kill("SIGKILL")) await once(this.#child, "close");
  }

  /** Waits until the program has read `expected`: its `Debug` text, or a test of that text. */
  reads(name, expected) {
    return eventually(() => {
      const text = this.#printed.get(name);
      if (typeof expected !== "function") assert.equal(text, expected);
      else assert.ok(text !== undefined && expected(text), `${name} is ${text}`);
      return text;
    });
  }

  /** Sends a line, and waits for the program's `done=LINE`. */
  async perform(command) {
    this.#printed.delete("done");
    this.#child.stdin.write(`${command}\n`);
    await this.reads("done", command);
  }

  /** Calls the HTTP API, as another client would. */
  async call(path, body) {
    const response = await fetch(new URL(`/api/${path}`, this.url), {
      headers: { Authorization: `Bearer ${this.url.hash.slice(1)}`, Connection: "close" },
      ...(body && { method: "POST", body: JSON.stringify(body) }),
    });
    const answer = await response.json();
    assert.ok(response.ok, answer.error);
    return answer;
  }

  /** Restarts with these `[from, to]` changes to a file, each of which must give a value a new id. */
  async restartWithNewIds(path, replacements, port) {
    const ids = async () => (await this.call("values")).values.map((value) => value.id);
    const before = await ids();
    await this.stop();
    const replace = (text, pair) => text.replace(...pair);
    this.#project.write(path, replacements.reduce(replace, this.#project.read(path)));
    await this.start(port);
    const after = await ids();
    assert.ok(before.filter((id) => !after.includes(id)).length >= replacements.length);
  }

  async set(name, value) {
    const { values } = await this.call("values");
    await this.call("values", { set: { [values.find((one) => one.name === name).id]: value } });
  }
}
