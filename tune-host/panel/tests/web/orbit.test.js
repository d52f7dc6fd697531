import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { join } from "node:path";
import { eventually } from "../support/eventually.js";
import { scenariosOn } from "../support/suite.js";
import { BARE, Game, WebProject } from "./support.js";

const GAME = "src/game.rs";

class Orbit extends WebProject {
  build() {
    super.build();
    this.addBare("bare", this.compile());
    this.addWithBindgen("bindgen", this.compile("--features=wasm-bindgen"));
    this.addWithBindgen("auto", this.compile("--features=wasm-bindgen", "--auto"));
    this.autoReport = this.files[".tune/auto.json"];
    delete this.files[".tune/auto.json"];
  }
}

// The version is that of `tests/bindgen`.
const BINDGEN = 'wasm-bindgen = { version = "=0.2.131", optional = true }';
const scenario = scenariosOn("orbit", () => Orbit.fixture("orbit", BINDGEN));

for (const loader of ["bare", "bindgen"]) {
  scenario(`a drag reaches the program and then the source: ${loader}`, async (given) => {
    const { panel, project } = given;
    const game = await Game.open(given, loader);
    assert.equal((await game.first()).radius, "50");

    await panel.scrub("radius", 60);
    await panel.marks("radius", "edited");
    const dragged = Number(await panel.number("radius").inputValue());
    assert.ok(dragged > 50);
    await game.reads("radius", `${dragged}`);
    assert.ok(await game.page.evaluate(() => shown.some((frame) => frame.changed === "true")));

    await panel.page
      .getByRole("button", { name: /^Apply/ })
      .first()
      .click();
    await project.hasChanged(GAME, ["tune!(50.0", `tune!(${dragged}.0`]);
  });
}

scenario("edits and saves are in force from the first read, and later", async (given) => {
  const { program, project } = given;
  await program.set("radius", "150");
  project.write(GAME, project.read(GAME).replace("tune!(3)", "tune!(4)"));
  project.write("assets/en.json", '{"greeting": "Hi"}');
  const game = await Game.open(given, "bare/");
  const { radius, moons, greeting, gravity, address } = await game.first();
  assert.deepEqual([radius, moons, greeting, gravity, address], ["150", "4", "Hi", "10", "None"]);

  for (const [name, value] of [
    ["rooms", "5"],
    ["title", "Moon"],
    ["gravity", "20"],
    ["greeting", "Hey"],
  ]) {
    await eventually(() => program.set(name, value));
    await game.reads(name, value);
  }
  await assert.rejects(program.set("gravity", "256"), /does not fit u8/);
  await assert.rejects(program.set("moons", "4294967296"), /does not fit usize/);
  await program.set("moons", "4294967295");
  await game.reads("moons", "4294967295");

  await program.call("apply", {});
  await project.hasChanged("assets/world.json", ["10", "20"]);
  project.write("assets/world.json", '{"gravity": 30}');
  await game.reads("gravity", "30");

  // A bad save leaves the last text in force, and after a reload the embedded one.
  const complaint = game.page.waitForEvent("console", (line) => line.text().includes("world.json"));
  project.write("assets/world.json", '{"gravity": 300}');
  await complaint;
  await game.reads("gravity", "30");
  await game.page.reload();
  assert.equal((await game.first()).gravity, "10");

  // The width is remembered while no program runs.
  await game.page.close();
  await eventually(() => assert.match(project.read(".tune/seen.json"), /usize\/32/));
  await program.stop();
  await program.start();
  await assert.rejects(program.set("moons", "4294967296"), /does not fit usize/);
});

scenario("an edit shows in the frame after it arrives", async (given) => {
  await given.page.context().addInitScript(() => {
    window.arrivals = [];
    window.WebSocket = class extends WebSocket {
      constructor(url) {
        super(url);
        this.addEventListener("message", ({ data }) => {
          if (new TextDecoder().decode(data).includes("123.0")) arrivals.push(shown.length);
        });
      }
    };
  });
  const game = await Game.open(given, "bare/");
  await given.program.set("radius", "123");
  await game.reads("radius", "123");
  assert.equal(await game.page.evaluate(() => shown[arrivals[0]].radius), "123");
});

scenario("plots, Capture and Restart work, and a new host is joined", async (given) => {
  const { panel, page, program } = given;
  const game = await Game.open(given, "bare/");
  await page.getByRole("img", { name: /size/ }).waitFor();

  await panel.button("Capture").click();
  await panel.says("Capturing");
  await game.page.evaluate("window.isJumping = true");
  await game.reads("leap", "9");
  await panel.button("Stop").click();
  await panel.lists(["leap"]);

  await program.set("seed", "8");
  await game.reads("seed", "7");
  const restart = page.getByRole("button", { name: /^Restart/ });
  const label = () => restart.getAttribute("title");
  await eventually(async () => assert.equal(await label(), "Restart: 1 edit waits (R)"));
  await restart.click();
  await game.reads("seed", "8");
  await panel.button("Restart").waitFor();

  await program.stop();
  await game.reads("seed", "8");
  await program.start();
  await program.set("radius", "75");
  await game.reads("radius", "75");
});

scenario("--auto shares the runtime's agent", async (given) => {
  const { program, project } = given;
  await program.stop();
  project.write(".tune/auto.json", project.autoReport);
  await program.start();
  await program.set("bare", "12");
  const game = await Game.open(given, "auto/");
  assert.equal((await game.first()).bare, "12");
  await program.set("radius", "60");
  await game.reads("radius", "60");
});

scenario("another server needs only the line, and a module needs no host", async (given) => {
  const { program, project } = given;
  const line = await program.said(/tune: (<script.*)\n/);
  const module = fs.readFileSync(join(project.site, "bare/game.wasm"));
  const key = await program.said(/end of its address: (\S+)\n/);
  const pages = { "/with": line + BARE, "/without": BARE };
  const server = http.createServer((request, response) =>
    response.end(pages[request.url.split("?")[0]] ?? module),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await program.set("radius", "150");
  try {
    const game = await Game.open(given, "bare/");
    const served = game.page.url();
    const fetchFrom = (url, mode) =>
      game.page.evaluate(([url, mode]) => fetch(url, { mode }).then(String), [url, mode]);
    await assert.rejects(fetchFrom(`${program.url.origin}/api/values`, "cors"), /Failed to fetch/);
    for (const [path, radius] of [
      ["with?keyless", "50"],
      ["with?wrong#tune=wrong", "50"],
      [`with?key${key}`, "150"],
      ["with?later", "150"],
      ["without", "50"],
    ]) {
      await game.page.goto(`http://localhost:${port}/${path}`);
      assert.equal((await game.first()).radius, radius, path);
    }
    for (const mode of ["cors", "no-cors"]) {
      await assert.rejects(fetchFrom(served, mode), /Failed to fetch/);
    }
  } finally {
    server.close();
    server.closeAllConnections();
  }
});

scenario("the printed address lets a browser join, in any tab", async (given) => {
  const { page, program } = given;
  await program.set("radius", "150");
  const address = await program.said(/tune: game at (\S+)\n/);
  const visit = async (url) => {
    const game = new Game(await page.context().newPage());
    await game.page.goto(new URL(url, address).href);
    return game;
  };
  assert.equal((await (await visit("bare/")).first()).radius, "50");

  // The folder has no page of its own.
  assert.equal(await (await visit(address)).page.evaluate("location.hash"), "");
  const tabs = [await visit("bare/"), await visit("bindgen/")];
  for (const tab of tabs) assert.equal((await tab.first()).radius, "150");
  await program.set("radius", "60");
  for (const tab of tabs) await tab.reads("radius", "60");

  await tabs[0].page.evaluate("localStorage.clear()");
  await tabs[0].page.reload();
  assert.equal((await tabs[0].first()).radius, "60");
});

scenario("the page is sent neither the token nor the source", async (given) => {
  let received = "";
  given.page.context().on("page", (page) => {
    page.on("websocket", (socket) =>
      socket.on("framereceived", ({ payload }) => (received += payload)),
    );
  });
  await Game.open(given, "bare/");
  await eventually(() => assert.match(received, /Hello/));
  assert.ok(!received.includes(given.program.url.hash.slice(1)));
  assert.ok(!received.includes("kept in the source"));
});
