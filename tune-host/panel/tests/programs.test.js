import assert from "node:assert/strict";
import { audit } from "./support/audit.js";
import { eventually } from "./support/eventually.js";
import { ServedProject } from "./support/project.js";
import { scenariosOn } from "./support/suite.js";

const scenario = scenariosOn("duo", () => ServedProject.fixture("duo"));

function isReadBy(panel, name, readers) {
  const shown = () => panel.row(name).locator(".subtitle").allTextContents();
  return eventually(async () => assert.deepEqual(await shown(), readers ? [readers] : []));
}

scenario("two programs share a panel that says who read what", async ({ panel, page, launch }) => {
  const viewer = await launch("viewer");
  await panel.find("heading", "viewer").waitFor();
  await panel.row("zoom").getByRole("img", { name: "Being read" }).waitFor();
  await isReadBy(panel, "zoom", null);

  const referee = await launch("referee");
  await panel.find("heading", "referee, viewer").waitFor();
  await isReadBy(panel, "gravity", "referee, viewer");
  await isReadBy(panel, "zoom", "viewer");
  await isReadBy(panel, "rounds", "referee");
  await isReadBy(panel, "spare", null);
  await audit(page);
  await panel.type("gravity", "4");
  await viewer.reads("gravity", "4");
  await referee.reads("gravity", "4");

  // Only its reader ties `gravity` to this word, and the search follows that reader's life.
  await panel.find("searchbox", "Search").fill("viewer");
  await panel.lists(["zoom", "gravity"]);
  await viewer.stop();
  await panel.lists(["zoom"]);
  await viewer.start();
  await panel.lists(["zoom", "gravity"]);
  await referee.stop();
  await isReadBy(panel, "gravity", "viewer");
});

scenario("with no program, edits wait for the next", async ({ panel, page, launch }) => {
  await panel.find("heading", "No program runs").waitFor();
  await panel.says("Edits wait for the next");
  assert.equal(await page.title(), "No program runs · tune");
  await panel.type("zoom", "3");
  await panel.marks("zoom", "edited");
  assert.equal(await page.locator(".row:not([data-read=idle])").count(), 0);
  await audit(page);

  const calls = [];
  page.on("request", (request) => calls.push(new URL(request.url()).pathname));
  for (const name of ["Capture", "Compare"]) {
    assert.equal(await panel.button(name).getAttribute("aria-disabled"), "true");
    await panel.button(name).click({ force: true });
  }
  await page.keyboard.press("c");
  await panel.type("gravity", "4");
  await panel.marks("gravity", "edited");
  assert.deepEqual(
    calls.filter((path) => /capture|compare/.test(path)),
    [],
  );

  const viewer = await launch("viewer");
  await viewer.reads("zoom", "3");
  await panel.button("Capture").click();
  await panel.button("Read anyway 2").click();
  await panel.lists(["zoom", "gravity"]);
  await viewer.stop();
  await panel.lists(["rounds", "zoom", "gravity", "spare"]);
  assert.equal(await panel.button("Capture").getAttribute("aria-pressed"), "false");
});

scenario("a restart keeps the tab, its history and its plots", async (tools) => {
  const { panel, page, program: host, launch } = tools;
  const plotSpans = (range) => page.getByRole("img", { name: `scale: ${range},` }).waitFor();
  const viewer = await launch("viewer");
  await plotSpans("2 to 2");
  await panel.type("zoom", "3");
  await plotSpans("2 to 3");

  await viewer.stop();
  await panel.find("heading", "No program runs").waitFor();
  await panel.type("zoom", "5");
  await panel.marks("zoom", "edited");
  await eventually(async () => {
    const { values } = await host.call("values");
    assert.equal(values.find(({ name }) => name === "zoom").value, "5.0");
  });
  await viewer.start();
  await page.getByRole("img", { name: /^scale: [23] to 5,/ }).waitFor();
  await panel.button("Undo zoom").click();
  await viewer.reads("zoom", "3");

  // A new host starts a new clock.
  await viewer.stop();
  await host.stop();
  await host.start();
  await panel.find("heading", "No program runs").waitFor();
  await host.set("zoom", "1");
  await viewer.start();
  await page.getByRole("img", { name: /^scale: 1 to [35],/ }).waitFor();
});
