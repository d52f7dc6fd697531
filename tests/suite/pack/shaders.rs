//! Shaders in a pack: in a string, in an included file, and in an engine's asset.

use std::fs;

use tune_tests::{Project, assert_mentions, eventually};

use super::{beside, export, names, open, pack};
use crate::shaders::ENGINE;

const GAME: &str = r#"mod engine;
const GLOW: &str = "@fragment fn main() { let dim = 2u; let glow = .5; }";
pub fn show(input: &str) -> String {
    format!("{GLOW} {} {}", include_str!("fog.wgsl"), engine::show(input))
}
"#;

fn shown(glow: &str, fog: &str, foam: &str) -> String {
    format!("@fragment fn main() {{ let dim = 2u; let glow = {glow}; }} const FOG = {fog}; const FOAM = {foam};")
}

#[test]
fn a_designer_tunes_shaders_and_the_numbers_come_back() {
    let project = Project::new(GAME);
    project.write("src/game/engine.rs", ENGINE);
    project.write("src/fog.wgsl", "const FOG = 1e-3;");
    project.write("assets/sea.wgsl", "#import game::noise\nconst FOAM = 2.;");
    pack(&project, "all", &["--auto"]).exits(0);
    fs::rename(project.root(), beside(&project, "away")).unwrap();
    let mut game = open(&project, "all");
    assert_eq!(game.first, shown(".5", "1e-3", "2."));
    eventually(|| names(&game.api().values()).contains(&"FOAM"), true);
    game.api().set(&[("glow", "0.75"), ("FOG", "0.02"), ("FOAM", "3")]).expect(200);
    game.comes_to_show(&shown(".75", "2e-2", "3."));
    let file = export(&project, &mut game, "ana.json", "");
    game.kill();
    fs::rename(beside(&project, "away"), project.root()).unwrap();

    assert_mentions(&pack(&project, "some", &["--only", "glow"]).exits(0).stderr, &["1 whole shader"]);
    let mut game = open(&project, "some");
    game.set("glow", "0.25");
    assert!(game.show().contains("let dim = 2u; let glow = .25;"));
    assert!(!names(&game.api().values()).contains(&"dim"));
    game.kill();

    project.tune(&["preset", "load", &file]).exits(0);
    project.tune(&["apply"]).exits(0);
    assert_eq!(project.source(), GAME.replace(".5", ".75"));
    assert_eq!(project.read("src/fog.wgsl"), "const FOG = 2e-2;");
    assert_eq!(project.read("assets/sea.wgsl"), "#import game::noise\nconst FOAM = 3.;");
}
