import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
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

const scenario = scenariosOn("bare", () => new AutoProject("bare", { "src/main.rs": main }));

scenario("a saved literal gets a row that shows its code", async ({ panel, page, project }) => {
  const added = "fn blink(frame: u32) {\n    if frame / 6 > frame {}\n    update(2.0 / 60.0);\n}\n";
  project.write("src/main.rs", main + added);
  const code = ["if frame / 6 > frame", "update(2.0 / 60.0)", "update(2.0 / 60.0)"];
  await panel.lists(["GRAVITY", "speed", "bonus", ...code]);
  assert.deepEqual(await page.locator(".name mark").allTextContents(), ["6", "2.0", "60.0"]);
  await panel.row("frame /").getByRole("img", { name: "Added since the build" }).waitFor();

  await panel.drag(panel.row("frame /").locator(".slider"), [0.5, 0.5], [-0.5, 0.5]);
  await panel.shows("frame /", "1");
});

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

scenario("the list holds still while Tab walks through it", async ({ panel, page, program }) => {
  await panel.number("GRAVITY").focus();
  await program.perform("read");
  await panel
    .row("bonus")
    .getByRole("img", { name: /^Read / })
    .waitFor();
  for (let presses = 0; presses < 3; presses++) await page.keyboard.press("Tab");
  await panel.lists(["GRAVITY", "speed", "bonus"]);
  await page.getByRole("searchbox").focus();
  await panel.lists(["GRAVITY", "bonus", "speed"]);
});

scenario("the list is let go when the focused row disappears", async (given) => {
  const { panel, program, project } = given;
  const added = "fn added() -> f32 {\n    let extra = tune!(2.5);\n    extra\n}\n";
  project.write("src/main.rs", main + added);
  await panel.number("extra").focus();
  project.write("src/main.rs", main);
  await panel.lists(["GRAVITY", "speed", "bonus"]);
  await program.perform("read");
  await panel.lists(["GRAVITY", "bonus", "speed"]);
});

scenario("a value that is no longer read sinks, but not from under the pointer", async (given) => {
  const { panel, program } = given;
  await panel.lists(["GRAVITY", "speed", "bonus"]);
  await panel.page.getByRole("spinbutton", { name: "speed" }).hover();
  const isDormant = async () =>
    (await program.call("values")).values.some((value) => value.dormant);
  for (let turn = 0; turn < 300 && !(await isDormant()); turn++) {
    await program.perform("read");
    await setTimeout(200);
  }
  await panel.lists(["GRAVITY", "speed", "bonus"]);

  await panel.page.getByRole("searchbox").hover();
  await panel.page.getByRole("button", { name: "Read earlier 1" }).waitFor();
  await panel.lists(["GRAVITY", "bonus", "speed"]);
});

const painted = `
fn hsl(hue: f32, saturation: f32, lightness: f32) -> [f32; 3] {
    [hue, saturation, lightness]
}

fn main() {
    let sky = hsl(210.0, 0.5, 0.4);
    let middle = sky[0] / 2.0 + sky[1] * 3.0;
    let total = middle * 4.0;
    println!("first={total}");
    for line in std::io::stdin().lines() {
        println!("done={}", line.unwrap());
    }
}
`;

const tool = 'const BRUSH: u8 = 3;\nfn main() {\n    println!("{}", BRUSH);\n}\n';

const paintedScenario = scenariosOn(
  "painted",
  () => new AutoProject("painted", { "src/main.rs": painted, "src/bin/painted_tool.rs": tool }),
);

paintedScenario("a bare colour has its picker, and namesakes are told apart", async (given) => {
  const { panel, page, project } = given;
  await panel.lists(["sky", "middle", "middle", "total", "BRUSH"]);
  await panel.button("In other programs 1").waitFor();
  const code = (name) => panel.row(name).locator(".subtitle").textContent();
  assert.equal(await code("total"), "middle * 4.0");
  assert.equal(await code("middle · sky[_] *"), "sky[0] / 2.0 + sky[1] * 3.0");

  await panel.button("Colour picker for sky").click();
  await page.getByLabel("sky hex").fill("#ff6600");
  await page.keyboard.press("Enter");
  await panel.marks("sky", "edited");
  await panel.button("Apply").click();
  await project.hasChanged("src/main.rs", ["210.0, 0.5, 0.4", "24.0, 1.0, 0.5"]);
});
