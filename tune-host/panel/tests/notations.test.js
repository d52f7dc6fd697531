import { scenariosOn } from "./support/suite.js";

const scenario = scenariosOn("paint");

const MAIN = "src/main.rs";

async function pick(panel, name, hex) {
  const swatch = panel.button(`Colour picker for ${name}`);
  if ((await swatch.getAttribute("aria-expanded")) === "false") await swatch.click();
  await panel.type(`${name} hex`, hex, "textbox");
  await panel.marks(name, "edited");
}

scenario("a notation outlasts Apply, a restart and a new id", async (given) => {
  const { panel, program, project, openTab } = given;
  // Each of these, judged by its digits alone, has another notation afterwards.
  await pick(panel, "pixel", "#3366ff");
  await pick(panel, "glass", "#0080ff80");
  // This one is changed as the command line would, with no picker to tell of its notation.
  const { values } = await program.call("values");
  const bytes = values.filter((value) => value.row?.name === "bytes");
  const set = Object.fromEntries(bytes.map(({ id }, at) => [id, ["1", "0", "1"][at]]));
  await program.call("values", { set });
  await panel.marks("bytes", "edited");
  await pick(panel, "glow", "#330000ff");
  await panel.button("Apply").click();
  await project.hasChanged(
    MAIN,
    ["0x00FF8040", "0x003366FF"],
    ["0xFF804080", "0x0080FF80"],
    ["255.0, 128.0, 64.0", "1.0, 0.0, 1.0"],
    ["5.0, 2.0, 0.0", "1.0, 0.0, 0.0"],
  );
  await panel.says("No changes");
  await panel.shows("pixel hex", "#3366ff", "textbox");

  await panel.page.close();
  const changes = [
    ["color);", "color).to_le();"],
    ["let bytes", "let ink"],
  ];
  await program.restartWithNewIds(MAIN, changes, 0);
  const later = await openTab();
  await pick(later, "pixel", "#102030");
  await pick(later, "glass", "#10203040");
  await pick(later, "ink", "#ff8000");
  await pick(later, "glow", "#ff0000ff");
  await later.button("Apply").click();
  await project.hasChanged(
    MAIN,
    ...changes,
    ["0x00FF8040", "0x00102030"],
    ["0xFF804080", "0x10203040"],
    ["128.0, 64.0", "128.0, 0.0"],
    ["5.0, 2.0, 0.0", "5.0, 0.0, 0.0"],
  );
});

scenario("a wrong guess is seen and corrected", async ({ panel, page, project }) => {
  await panel.button("Colour picker for glass").click();
  await panel.shows("glass order", "rgba", "combobox");
  await panel.find("combobox", "glass order").selectOption({ label: "0xAARRGGBB" });
  await panel.shows("glass hex", "#804080ff", "textbox");
  await panel.marks("glass", "source");
  await page.reload();
  await pick(panel, "glass", "#10203040");
  await panel.button("Apply").click();
  await project.hasChanged(MAIN, ["0xFF804080", "0x40102030"]);
});
