import assert from "node:assert/strict";
import fs from "node:fs";
import { scenariosOn } from "../support/suite.js";
import { Game, WebProject } from "./support.js";

const LIB = `
const RADIUS: f32 = 50.0;

#[unsafe(no_mangle)]
extern "C" fn frame() -> *const std::ffi::c_char {
    let moons = 3;
    std::ffi::CString::new(format!("radius={}\\nmoons={moons}", RADIUS)).unwrap().into_raw()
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
  }
}

const scenario = scenariosOn("plain", () => new Plain("plain", { "src/lib.rs": LIB }));

scenario("--auto tunes a module that knows nothing of tune", async (given) => {
  const { program, project } = given;
  await program.set("RADIUS", "150");
  const game = await Game.open(given, "auto/");
  assert.deepEqual(await game.first(), { radius: "150", moons: "3" });
  await program.set("moons", "4");
  await game.reads("moons", "4");
  await program.call("apply", {});
  await project.hasChanged("src/lib.rs", ["50.0", "150.0"], ["= 3", "= 4"]);
});

scenario("a release module holds nothing of tune", async ({ project }) => {
  project.write("src/lib.rs", LIB.replace("= 3", "= tune_runtime::tune!(3)"));
  const module = fs.readFileSync(project.compile("--release", "--features=tune-runtime"), "latin1");
  assert.match(module, /moons=/);
  assert.doesNotMatch(module, /__tune|tune_agent|tune_runtime|tune-link/);
});
