//! What packs have stored still opens whole. Never make the fixture again.

use std::fs;

use tune_tests::{GAME, assert_mentions, checkout};

use super::{beside, open, pack};
use crate::formats::restored;

#[test]
fn a_store_an_export_and_a_folder_of_format_1_open_whole() {
    let (project, fixture) = (restored("pack-1"), checkout().join("tests/fixtures/pack-1"));
    project.depend_on("");
    let series = format!("{}-{}", project.name(), project.read("tune-presets/pack-id").trim());
    let journal = fs::read(fixture.join("designer/edits.jsonl")).unwrap();
    project.write(format!("../home/.local/share/tune/packs/{series}/.tune/edits.jsonl"), journal);
    project.write("../out/program/launch.json", fs::read(fixture.join("designer/launch.json")).unwrap());
    project.write("../out/tune-game", "the old launcher");

    // An anchor gives up on a renamed constant, so this needs the packed text.
    project.write(GAME, project.source().replace("GRAVITY", "PULL"));
    pack(&project, "out", &["--auto"]).exits(0);
    assert!(!beside(&project, "out/tune-game").exists());
    assert_eq!(open(&project, "out").first, "12 6.5 Bounce");

    let said = project.tune(&["preset", "load", fixture.join("designer/export.json").to_str().unwrap()]).exits(0);
    assert_mentions(&said.stderr, &["Heavier"]);
    assert_mentions(&project.tune(&["diff"]).exits(0).stdout, &["PULL: f32 = 12.0", "= 6.5", "Ease::Bounce"]);
}
