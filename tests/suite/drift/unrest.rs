//! Merges, moved files and undo, while a program runs.

use std::fs;

use serde_json::json;
use tune_tests::{GAME, Game, Project, assert_mentions, eventually};

use crate::SPEED_AND_LIVES;

#[test]
fn a_running_program_keeps_its_values_through_a_merge() {
    let project = Project::showing(SPEED_AND_LIVES);
    let original = project.source();
    let mut game = project.start();
    game.set("speed", "5.5");

    let line = "    let speed: f32 = tune!(4.0);\n";
    let (ours, theirs) = (line.replace("4.0", "7.0"), line.replace("4.0", "6.0"));
    let marked =
        original.replace(line, &format!("<<<<<<< HEAD\n{ours}||||||| base\n{line}=======\n{theirs}>>>>>>> other\n"));
    project.write_by_rename(GAME, &marked);
    game.message("line 4 has a merge conflict marker");
    assert_eq!((game.show().as_str(), game.api().values().len()), ("5.5 3", 2));
    assert_eq!(game.api().post("/api/apply", json!({"force": true})).expect(200)["applied"], 0);
    assert_mentions(&project.tune(&["apply"]).exits(3).stderr, &["speed", "merge conflict"]);
    assert_eq!(project.source(), marked);

    project.write_by_rename(GAME, original.replace("(3)", "(8)"));
    game.comes_to_show("5.5 8");
    project.tune(&["apply"]).exits(0);
    assert_eq!(project.source(), original.replace("(3)", "(8)").replace("4.0", "5.5"));
}

#[test]
fn edits_follow_moved_code_under_auto_with_no_build() {
    let jump = "pub fn jump() -> f32 {\n    let boost = 1.5;\n    boost\n}\n";
    let show = "mod foes;\nconst SPEED: f32 = 1.0;\n\
        pub fn show(_: &str) -> String { format!(\"{} {SPEED} {}\", jump(), foes::speed()) }\n";
    let foes = "const SPEED: f32 = 2.0;\npub fn speed() -> f32 { SPEED }\n";
    let project = Project::plain(&format!("{show}{jump}"));
    project.write("src/game/foes.rs", foes);
    let mut game = Game::start(&mut project.tune_command(&["run", "--auto"]));
    project.tune(&["set", "boost", "4"]).exits(0);
    project.tune(&["set", "src/game/foes.rs:1", "3"]).exits(0);
    game.comes_to_show("4 1 3");

    project.write(GAME, format!("{show}mod moves;\nuse moves::jump;\n"));
    project.write("src/game/moves.rs", jump);
    fs::create_dir(project.path("src/game/foes")).unwrap();
    fs::rename(project.path("src/game/foes.rs"), project.path("src/game/foes/mod.rs")).unwrap();
    let api = game.api();
    let edited = || api.values().into_iter().filter(|it| it["state"] == "edited").map(|it| it["file"].clone());
    eventually(|| edited().collect::<Vec<_>>(), ["src/game/foes/mod.rs", "src/game/moves.rs"]);
    project.tune(&["set", "boost", "5"]).exits(0);
    project.tune(&["set", "src/game/foes/mod.rs:1", "6"]).exits(0);
    game.comes_to_show("5 1 6");

    project.tune(&["apply"]).exits(0);
    assert_eq!(project.read("src/game/moves.rs"), jump.replace("1.5", "5.0"));
    assert_eq!(project.read("src/game/foes/mod.rs"), foes.replace("2.0", "6.0"));
    assert_eq!(game.show(), "5 1 6");
}

#[test]
fn undo_after_a_reset_leaves_a_typed_literal_in_force() {
    let project = Project::showing(SPEED_AND_LIVES);
    let mut game = project.start();
    game.set("speed", "7.25");
    project.edit("4.0", "6.0");
    game.comes_to_show("6 3");
    for call in ["/api/reset", "/api/undo"] {
        game.api().post(call, json!({})).expect(200);
    }
    assert_eq!(game.show(), "6 3");
    assert_eq!(game.value("speed")["aside"]["tuned"], "7.25");
}
