import assert from "node:assert/strict";
import { RunProject } from "./support/project.js";
import { scenariosOn } from "./support/suite.js";

const water = `const ROW = 1;
const STEPS = 8;

@fragment
fn fragment(@location(0) uv: vec2<f32>) -> @location(0) vec4<f32> {
    // How deep <b>it</b> looks.
    let deep = vec3(0.1, 0.4, 0.8);
    let drift = vec2f(2., -1.);
    var sum = array<f32, 3>(uv.x, uv.y, drift.x)[ROW];
    for (var i = 0; i < STEPS; i++) { sum += drift.y; }
    return vec4(deep * sum, 1.0);
}
`;

const main = `const GLOW: &str = r#"#version 100
void main() {
    float glow = .5;
    gl_FragColor = vec4(glow);
}"#;

fn main() {
    loop {
        for line in include_str!("water.wgsl").lines().chain(GLOW.lines()) {
            if let Some((declared, value)) = line.split_once(" = ") {
                println!("{}={value}", declared.split_whitespace().last().unwrap());
            }
        }
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
}
`;

const files = { "src/main.rs": main, "src/water.wgsl": water };
const scenario = scenariosOn("shaded", () => new RunProject("shaded", files));
const WIDE = { viewport: { width: 1300, height: 900 } };

scenario("a shader has controls, colours, and the compiler's reason", WIDE, async (given) => {
  const { panel, page, program, project } = given;
  const coloured = (kind) => page.locator(`.syntax-${kind}`).allTextContents();
  await panel.find("combobox", "File").selectOption("src/main.rs");
  await panel.type("glow in the code", "0.75");
  await program.reads("glow", ".75;");
  await panel.row("glow").getByText("nothing has checked").waitFor();
  assert.deepEqual((await coloured("type")).slice(1, 4), ["void", "float", "vec4"]);

  await panel.find("combobox", "File").selectOption("src/water.wgsl");
  await panel.inCode("ROW").waitFor();
  assert.deepEqual(
    await coloured("keyword"),
    "const const fn let let var for var return".split(" "),
  );
  assert.deepEqual(await coloured("attribute"), ["@fragment", "@location", "@location"]);
  assert.deepEqual(await coloured("comment"), ["// How deep <b>it</b> looks."]);

  // WGSL's colours are linear light.
  await panel.inCode("Colour picker for deep", "button").click();
  await panel.type("deep hex", "#ff8000", "textbox");
  await program.reads("deep", "vec3(1.0, 0.2159, 0.0);");
  await panel.button("Pad for drift").click();
  await panel.drag(panel.find("slider", "drift pad"), [0.5, 0.5], [0.25, 0.25]);
  await program.reads("drift", "vec2f(-2.5, 2.5);");
  await panel.drag(panel.row("STEPS").locator(".slider"), [0.5, 0.5], [1.2, 0.5]);
  await program.reads("STEPS", "16;");

  await panel.type("ROW", "2");
  await program.reads("ROW", "2;");
  await panel.type("ROW", "3");
  await panel.row("ROW").getByText("out of bounds").waitFor();
  await panel.shows("ROW", "2");

  await page
    .getByRole("button", { name: /^Apply/ })
    .first()
    .click();
  await project.hasChanged("src/main.rs", [".5", ".75"]);
  await project.hasChanged(
    "src/water.wgsl",
    ["0.1, 0.4, 0.8", "1.0, 0.2159, 0.0"],
    ["2., -1.", "-2.5, 2.5"],
    ["STEPS = 8", "STEPS = 16"],
  );
  await program.reads("ROW", "2;");
});
