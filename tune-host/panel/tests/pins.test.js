import assert from "node:assert/strict";
import { eventually } from "./support/eventually.js";
import { scenariosOn } from "./support/suite.js";

const scenario = scenariosOn("game");

const MAIN = "src/main.rs";

async function togglePin(panel, name) {
  await panel.row(name).hover();
  await panel.button(`Pin ${name}`).click();
}

function pins({ page }, names) {
  const pinned = page.locator(".row:has(.pin[aria-pressed=true]) .name");
  return eventually(async () => assert.deepEqual(await pinned.allTextContents(), names));
}

scenario("every tab shows a pin, on any port", async ({ panel, program, openTab }) => {
  const other = await openTab();
  await togglePin(panel, "lift");
  await pins(other, ["lift"]);
  await pins(await openTab(), ["lift"]);

  const { port } = program.url;
  while (program.url.port === port) {
    await program.stop();
    await program.start(0);
  }
  const moved = await openTab();
  await pins(moved, ["lift"]);
  await togglePin(moved, "lift");
  await pins(moved, []);
});

scenario("a pin follows a renamed variable, and does not go to a namesake", async (given) => {
  const { panel, page, project } = given;
  await togglePin(panel, "lift");
  await pins(panel, ["lift"]);
  const changed = project.read(MAIN).replace("tune!(550.0)", "boost() * tune!(551.0)");
  project.write(MAIN, changed);
  await panel.shows("lift", "551.0");
  await pins(panel, ["lift"]);

  const renamed = changed.replace("let lift", "let rise");
  project.write(MAIN, renamed);
  await pins(panel, ["rise"]);
  project.write(MAIN, renamed.replace("let rise", "let rise = tune!(2.0).max(x);\n    let rise"));
  await eventually(async () => assert.equal(await panel.row("rise").count(), 2));
  const pinned = page.locator(".row:has(.pin[aria-pressed=true])").getByRole("spinbutton");
  await eventually(async () => assert.equal(await pinned.inputValue(), "551.0"));
});

scenario("pins in the browser's storage move to the project", async ({ panel, page, program }) => {
  const { values } = await program.call("values");
  const { id } = values.find((value) => value.name === "lift");
  const { row } = values.find((value) => value.row);
  const ofAnotherProject = "0123456789ab";
  const stored = JSON.stringify([id, row.id, ofAnotherProject]);
  await page.evaluate((text) => localStorage.setItem("tune.1.pins", text), stored);
  await page.reload();
  await pins(panel, [row.name, "lift"]);

  await togglePin(panel, "lift");
  await pins(panel, [row.name]);
  await page.reload();
  await pins(panel, [row.name]);
  const left = await page.evaluate(() => localStorage.getItem("tune.1.pins"));
  assert.deepEqual(JSON.parse(left), [ofAnotherProject]);
});
