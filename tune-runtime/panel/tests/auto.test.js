import { AutoProject } from "./support/project.js";
import { scenariosOn } from "./support/suite.js";

const main = `
fn later() -> f32 {
    let bonus = 7.5;
    bonus
}

fn main() {
    let start = 0;
    let speed = 4.0;
    println!("first={start} {speed} {GRAVITY}");
    for line in std::io::stdin().lines() {
        println!("bonus={}\\ndone={}", later(), line.unwrap());
    }
}

const GRAVITY: f32 = 9.5;
`;

// Under one name, cargo would reuse the build of an earlier run, whose folder is gone.
const name = `bare_${process.pid}`;
const scenario = scenariosOn(name, () => new AutoProject(name, { "src/main.rs": main }));

scenario("constants and read values come first, and zeros stay folded", async (given) => {
  const { panel, program, project } = given;
  await panel.lists(["GRAVITY", "speed", "bonus"]);
  await program.perform("read");
  await panel.lists(["GRAVITY", "bonus", "speed"]);
  await panel.page.getByRole("button", { name: "Indices, zeros and ones" }).click();
  await panel.lists(["GRAVITY", "bonus", "speed", "start"]);

  await panel.type("bonus", "8");
  await panel.marks("bonus", "edited");
  await panel.button("Apply").click();
  await project.hasChanged("src/main.rs", ["7.5", "8.0"]);
});
