//! What a released version stored still opens whole. Never make these fixtures again: a test that
//! fails here means that users' edits need a migration.

use serde_json::json;
use tune_tests::{GAME, Project, assert_mentions, checkout};

#[test]
fn edits_history_writes_and_presets_of_format_1_open_whole() {
    let project = Project::new("");
    project.depend_on(&(Project::runtime("") + "serde_json = \"1\"\n"));
    for file in [GAME, "assets/en.json", "assets/waves.json", "tune-presets/heavy.json", "store/edits.jsonl"] {
        let bytes = std::fs::read(checkout().join("tests/fixtures/format-1").join(file)).unwrap();
        project.write(file.replace("store", ".tune"), bytes);
    }
    let mut game = project.start();
    assert_eq!(game.first, "20 16 5 [1, 7, 1] Hard Night 2 9 Argh");

    for _ in 0..6 {
        game.api().post("/api/undo", json!({})).expect(200);
    }
    assert_eq!(game.show(), "20 3 5 [1, 1, 1] Easy Day 2 2 Ow");

    project.tune(&["undo"]).exits(0);
    assert_mentions(&project.source(), &["speed: f32 = tune!(4.0)"]);

    project.tune(&["preset", "load", "heavy"]).exits(0);
    game.comes_to_show("20 16 4 [1, 7, 1] Easy Day 2 2 Ow");
}
