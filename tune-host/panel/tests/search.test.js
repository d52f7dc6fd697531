// What the panel shows of `cargo tune rank` and `cargo tune optimize`.

import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { audit } from "./support/audit.js";
import { eventually } from "./support/eventually.js";
import { SearchedProject } from "./support/project.js";
import { scenariosOn } from "./support/suite.js";

// From the 20th run on, a run waits while the file `hold` exists.
const main = `
fn main() {
    let gain: f64 = 2.0;
    let steps: u32 = 5;
    let idle = 3.5;
    let fragile: u8 = 4;
    let mut runs = std::fs::File::options().create(true).append(true).open("runs").unwrap();
    std::io::Write::write_all(&mut runs, b".").unwrap();
    while runs.metadata().unwrap().len() >= 20 && std::fs::exists("hold").unwrap() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    assert!(fragile == 4, "{idle}");
    println!("score: {}", f64::from(steps) - (gain - 7.0).abs());
}
`;

const scenario = scenariosOn(
  "searched",
  () => new SearchedProject("searched", { "src/main.rs": main }),
);
const WIDE = { viewport: { width: 1300, height: 900 } };
const SCORE = ["--maximize", "score: (.*)"];

scenario("the code is shaded by rank, in each tab", WIDE, async (given) => {
  const { panel, page, project, openTab } = given;
  const shades = ({ page }) =>
    page
      .locator(".code .inline-value[data-rank]")
      .evaluateAll((all) => all.map((it) => it.dataset.rank));
  await panel.find("combobox", "File").selectOption("src/main.rs");
  await project.tune("rank", ...SCORE, "--only", "^(gain|steps|idle|fragile)$");
  for (const tab of [panel, await openTab()]) {
    await eventually(async () =>
      assert.deepEqual(await shades(tab), ["2", "4", "nothing", "fails"]),
    );
  }

  await page.bringToFront();
  await panel.inCode("steps").focus();
  await panel.says("No. 1: 4 gives -1, 6 gives +1");
  await audit(page, ".code");
  await panel.button("Stop shading by rank").click();
  await eventually(async () => assert.deepEqual(await shades(panel), []));
});

scenario("a search is drawn as it goes, and a click loads a trial", WIDE, async (given) => {
  const { panel, page, program, project, openTab } = given;
  const edits = async () => {
    const edited = (await program.call("values")).values.filter((it) => it.state === "edited");
    return Object.fromEntries(edited.map(({ name, value }) => [name, +value]));
  };
  const hasEdits = (expected) => eventually(async () => assert.deepEqual(await edits(), expected));
  const vary = ["gain=0..10", "steps=6..=9", "idle"].flatMap((value) => ["--vary", value]);

  project.write("hold", "");
  const search = project.tune("optimize", ...SCORE, ...vary, "--jobs=1", "--timeout=10m");
  const release = () => fs.rmSync(join(project.folder, "hold"), { force: true });
  try {
    // Three of the runs were the baseline's.
    await panel.button("Searching 16 trials").waitFor({ timeout: 120_000 });
    const second = await openTab();
    await second.button("Searching 16 trials").waitFor();

    const chart = second.button("Score of each trial");
    const study = project.read(
      `.tune/searches/${project.read(".tune/search").split(" ")[0]}.jsonl`,
    );
    const { width, height } = await chart.boundingBox();
    await chart.click({ position: { x: width / 2, y: height / 2 } });
    const notice = await second.page
      .getByText(/Loaded the values of trial/)
      .first()
      .textContent();
    const line = study.split("\n")[+/\d+/.exec(notice)[0]];
    const [gain, steps, idle] = JSON.parse(line).trial.values.map(Number);
    await hasEdits({ gain, steps, idle });
  } finally {
    release();
    await search;
  }

  // The candidate replaces all that the click has loaded.
  await page.bringToFront();
  await panel.button("Gain confirmed 200 trials").waitFor();
  await panel.says("the score goes from 0 to");
  assert.deepEqual(Object.keys(await edits()).sort(), ["gain", "steps"]);
  await panel.shows("steps", "9");
  const colours = await panel
    .button("gain of each trial")
    .locator("canvas")
    .evaluate((it) => {
      const { data } = it.getContext("2d").getImageData(0, 0, it.width, it.height);
      return new Set(new Uint32Array(data.buffer)).size;
    });
  assert.ok(colours > 20, "the trials are not drawn");
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    await audit(page, ".search-pane");
  }

  await panel.button("Close the search").click();
  await page.reload();
  await panel.shows("steps", "9");
  assert.equal(await panel.find("region", "Optimisation").count(), 0);
});
