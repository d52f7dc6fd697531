import assert from "node:assert/strict";
import { eventually } from "./support/eventually.js";
import { Program, RunProject } from "./support/project.js";
import { scenariosOn } from "./support/suite.js";

const main = `
const LANES: usize = 3;
const _: () = assert!(LANES != 13, "unlucky");

fn main() {
    let width = 40;
    let height = 0x07;
    println!("height={height}");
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
  await panel.find("switch", "Edit of LANES").waitFor();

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

scenario("after a crash, each edit since the last run has a switch", async (given) => {
  const { panel, page, program, project } = given;
  const edit = (name) => panel.find("switch", `Edit of ${name}`);
  const runsAgain = async (height) => {
    await eventually(async () => {
      assert.equal(await page.getByRole("alert").count(), 0);
      const { values } = await program.call("values");
      for (const name of ["height", "width"]) {
        assert.equal(values.find((value) => value.name === name).read, "current");
      }
    });
    await program.reads("height", height);
  };
  await panel.type("width", "120");
  await panel.type("height", "9");
  await panel.find("checkbox", "height").uncheck();
  await page.keyboard.press("r");
  await page.getByRole("alert").getByText("the paddle is <b>too</b> wide").waitFor();
  const listed = await page.locator(".suspects li").allTextContents();
  assert.deepEqual(listed, ["height0x07 → 0x09", "width40 → 120"]);

  await panel.button("Go back to the last values that ran").click();
  await runsAgain("7");

  await edit("height").click();
  await panel.shows("height", "0x09");
  assert.equal(await panel.find("checkbox", "height").isChecked(), false);
  await panel.button("Restart: 1 edit waits").click();
  await runsAgain("9");

  // What has run in the meantime is no longer suspected.
  await edit("width").click();
  await panel.button("Restart: 1 edit waits").click();
  await page.getByRole("alert").waitFor();
  assert.deepEqual(await page.locator(".suspects li").allTextContents(), ["width40 → 120"]);
  await panel.button("Go back to the last values that ran").click();
  await runsAgain("9");
  await panel.button("Drop those that are off").click();
  await edit("width").waitFor({ state: "detached" });

  // No edit is to blame for this one.
  project.write("src/main.rs", main.replace("width < 100", "width > 100"));
  await panel.button("Restart: the code has changed").click();
  await panel.says("Its code has changed since it last ran");
  assert.equal(await panel.button("Go back to the last values that ran").count(), 0);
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
