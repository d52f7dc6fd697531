import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { Project } from "./support/project.js";
import { scenariosOn } from "./support/suite.js";

const main = `
use std::{collections::HashMap, io, sync::mpsc, thread, time::Duration};
use tune_runtime::{Catalog, Data, Tokens, text};

fn main() {
    let (sender, commands) = mpsc::channel();
    thread::spawn(move || io::stdin().lines().try_for_each(|line| sender.send(line)));
    let world = Data::<HashMap<String, f32>>::load("world.json").unwrap();
    let shop = Data::<HashMap<String, f32>>::load("shop.json").unwrap();
    let (strings, tokens) = (Catalog::load("en.json").unwrap(), Tokens::new());
    loop {
        let _ = world.get();
        let _ = strings.text("score", &tokens);
        if let Ok(Ok(command)) = commands.recv_timeout(Duration::from_millis(5)) {
            let _ = shop.get();
            let _ = strings.text("welcome", &tokens);
            let sold = text!("Sold", &tokens);
            println!("said={sold}\\ndone={command}");
        }
    }
}
`;
const files = {
  "src/main.rs": main,
  "world.json": '{"gravity": 9.5}',
  "shop.json": '{"price": 3.5}',
  "en.json": '{"score": "Score", "welcome": "Welcome",\n"farewell": "Bye"}',
};

const scenario = scenariosOn("shop", () => new Project("shop", files));

scenario("a capture covers data and text", async ({ panel, program }) => {
  await program.perform("buy");
  await panel.button("Capture").click();
  await panel.says("Capturing");
  await panel.button("Clear the filters").click();
  await program.perform("buy");
  await panel.button("Stop").click();
  await panel.says("3 values new in the capture");
  await panel.lists(["welcome", "price", "sold"]);
  await panel.button("Read anyway 2").click();
  await panel.lists(["welcome", "price", "sold", "score", "gravity"]);
  await panel.find("searchbox", "Search").fill("farewell");
  await panel.button("Show 1 value outside it").click();
  await panel.lists(["farewell"]);
});

scenario("a capture of format 1 opens whole", async ({ program, project }) => {
  await program.stop();
  const fixture = join(import.meta.dirname, "../../../tests/fixtures/capture-1/capture.json");
  project.write(".tune/capture.json", fs.readFileSync(fixture));
  await program.start();
  await program.perform("buy");
  const found = (await program.call("values")).values.filter((value) => value.captured);
  const names = found.map(({ name, background }) => (background ? `(${name})` : name));
  assert.deepEqual(names, ["(score)", "welcome", "price", "sold", "(gravity)"]);
});
