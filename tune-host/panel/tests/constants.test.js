import assert from "node:assert/strict";
import { scenariosOn } from "./support/suite.js";

const scenario = scenariosOn("constants");

scenario(
  "a choice is a drop-down, written back as its variant",
  async ({ panel, program, project }) => {
    const easing = panel.find("combobox", "easing");
    assert.deepEqual(await easing.locator("option").allTextContents(), [
      "Linear",
      "Smooth",
      "Bounce",
    ]);
    await easing.selectOption("Bounce");
    await program.reads("easing", "Bounce");
    await panel.marks("easing", "edited");
    await panel.button("Apply").click();
    await project.hasChanged("src/main.rs", ["Easing::Smooth", "Easing::Bounce"]);
  },
);

scenario("a constant shows its doc comment", async ({ panel, program }) => {
  await panel.type("GRAVITY", "20");
  await program.reads("GRAVITY", "20");
  await panel.row("GRAVITY").locator(".name").click();
  await panel
    .row("GRAVITY")
    .getByText("Pull towards the ground.")
    .locator("visible=true")
    .first()
    .waitFor();
});
