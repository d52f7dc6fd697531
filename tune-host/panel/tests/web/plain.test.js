import assert from "node:assert/strict";
import fs from "node:fs";
import { eventually } from "../support/eventually.js";
import { scenariosOn } from "../support/suite.js";
import { Game, WebProject } from "./support.js";

const LIB = `
const RADIUS: f32 = 50.0;
const SLOTS: usize = 2;

#[unsafe(no_mangle)]
extern "C" fn frame() -> *const std::ffi::c_char {
    let moons = 3;
    std::ffi::CString::new(format!("radius={}\\nmoons={moons}\\nslots={}", RADIUS, [(); SLOTS].len())).unwrap().into_raw()
}
`;

class Plain extends WebProject {
  build() {
    const manifest = this.files["Cargo.toml"];
    this.files["Cargo.toml"] = manifest.replace(
      /(tune-runtime = .*) }/,
      '$1, optional = true, default-features = false, features = ["agent"] }',
    );
    super.build();
    this.addBare("auto", this.compile("--auto"));
    this.files[".tune/fixed.json"] = this.read(".tune/fixed.json");
  }
}

const scenario = scenariosOn("plain", () => new Plain("plain", { "src/lib.rs": LIB }));

scenario("--auto tunes a module that knows nothing of tune", async (given) => {
  const { program, project } = given;
  await program.set("RADIUS", "150");
  const game = await Game.open(given, "auto/");
  assert.deepEqual(await game.first(), { radius: "150", moons: "3", slots: "2" });
  await program.set("moons", "4");
  await game.reads("moons", "4");
  await program.call("apply", {});
  await project.hasChanged("src/lib.rs", ["50.0", "150.0"], ["= 3", "= 4"]);
});

scenario("an edit that needs a build waits until the page has that build", async (given) => {
  const { page, program, project } = given;
  const button = page.getByRole("button", { name: /^Restart/ });
  const says = (label) =>
    eventually(async () => assert.equal(await button.getAttribute("title"), label));
  const restart = async (slots) => {
    await program.call("restart", {});
    await game.reads("slots", slots);
  };
  const game = await Game.open(given, "auto/");
  project.write("src/lib.rs", LIB.replace("= 3", "= 4"));
  await game.reads("moons", "4");
  await program.set("SLOTS", "5");
  await restart("2");
  await says("Restart: 1 edit waits (R)");

  project.addBare("auto", project.compile("--auto"));
  await restart("5");
  await says("Restart (R)");
});

scenario("a release module holds nothing of tune", async ({ project }) => {
  project.write("src/lib.rs", LIB.replace("= 3", "= tune_runtime::tune!(3)"));
  // The scanner is slow to optimise, and none of it may be linked.
  const quick = "--config=profile.release.package.tune-source.opt-level=0";
  const built = project.compile("--release", "--features=tune-runtime", quick);
  const module = fs.readFileSync(built, "latin1");
  assert.match(module, /moons=/);
  assert.doesNotMatch(module, /__tune|tune_agent|tune_runtime|tune-link/);
});
