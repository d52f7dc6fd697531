import assert from "node:assert/strict";
import { eventually } from "./support/eventually.js";
import { Program, RunProject } from "./support/project.js";
import { scenariosOn } from "./support/suite.js";

const main = `
const LANES: usize = 3;
const _: () = assert!(LANES != 13, "unlucky");

fn main() {
    let width = 40;
    assert!(width < 100, "the paddle is <b>too</b> wide");
    println!("width={width}\\nlanes={}\\nprocess={}", [(); LANES].len(), std::process::id());
    for _ in std::io::stdin().lines() {}
}
`;

const scenario = scenariosOn("lanes", () => new RunProject("lanes", { "src/main.rs": main }));

scenario("the button counts what waits, and a failed build changes nothing", async (given) => {
  const { panel, page, program, project } = given;
  await panel.row("LANES").getByRole("img", { name: "Needed at compile time" }).waitFor();
  const first = await program.reads("process", () => true);

  await panel.type("LANES", "13");
  await panel.button("Restart: 1 edit waits").click();
  await page.getByRole("alert").getByText("unlucky").waitFor();
  await panel.says("The old program runs on");
  await program.reads("process", first);

  await panel.type("LANES", "5");
  await page.keyboard.press("r");
  await program.reads("lanes", "5");
  await panel.button("Restart").waitFor();
  assert.equal(await page.getByRole("alert").count(), 0);
  await project.hasChanged("src/main.rs");

  // The history has outlasted the restart.
  await panel.button("Undo LANES").click();
  await panel.shows("LANES", "13");
});

scenario("a drag's end and a save restart it by themselves", async (given) => {
  const { panel, page, program, project } = given;
  await panel.button("Automatic restart").click();
  await panel.find("switch", "When a drag ends, if the edit needs it").click();
  await panel.find("switch", "When code is saved").click();
  await page.keyboard.press("Escape");

  const move = await panel.grab(panel.number("LANES"));
  await move(30);
  await panel.button("Restart: 1 edit waits").and(page.locator("[aria-disabled=false]")).waitFor();
  await page.mouse.up();
  await program.reads("lanes", await panel.number("LANES").inputValue());

  project.write("src/main.rs", main.replace("width={width}", "width={width}px"));
  await program.reads("width", "40px");
});

scenario("a crash is shown, and undone", async ({ panel, page, program }) => {
  await panel.type("width", "120");
  await page.keyboard.press("r");
  await page.getByRole("alert").getByText("the paddle is <b>too</b> wide").waitFor();

  const first = await program.reads("process", () => true);
  await panel.button("Undo the last edit and start again").click();
  await program.reads("process", (id) => id !== first);
  await program.reads("width", "40");
  await eventually(async () => assert.equal(await page.getByRole("alert").count(), 0));
});

scenario("one of two programs is restarted from the menu", async ({ panel, program, project }) => {
  project.write("examples/client.rs", main);
  const { folder, target, server } = project;
  const client = new Program({ folder, target, server: [...server, "--example", "client"] });
  try {
    await client.start();
    const [ownId, clientId] = await Promise.all(
      [program, client].map((it) => it.reads("process", () => true)),
    );
    await panel.button("Automatic restart").click();
    await panel.button("client").click();
    await client.reads("process", (id) => id !== clientId);
    await program.reads("process", ownId);
  } finally {
    await client.stop();
  }
});
