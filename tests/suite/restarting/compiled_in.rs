//! A program that is started directly says which edits it was built with.

use serde_json::Value;
use tune_tests::{Project, assert_mentions, eventually};

const LANES: &str = r#"const LANES: usize = 3;
pub fn show(_: &str) -> String {
    let gap = 4;
    format!("{} {gap} {}", [(); LANES].len(), [(); engine::ROWS].len())
}"#;

#[test]
fn a_missing_edit_is_not_restored_and_a_dropped_one_is_named() {
    let project = Project::plain(LANES);
    let name = format!("{}_engine", project.name());
    project.write("engine/Cargo.toml", format!("[package]\nname = {name:?}\nedition = '2024'"));
    project.write("engine/src/lib.rs", "#![no_std]\npub const ROWS: usize = 6;\n");
    project.depend_on(&format!("engine = {{ path = 'engine', package = {name:?} }}"));
    let program = project.build_auto();
    for (name, value) in [("LANES", "5"), ("ROWS", "7"), ("gap", "9")] {
        project.tune(&["set", name, value]).exits(0);
    }
    let mut game = project.launch(&program);
    assert_eq!(game.first, "3 9 6");
    assert_mentions(&game.message("restored"), &["restored 1 pending edit;", "2 edits not compiled into this build"]);
    assert_mentions(&game.message("`LANES`"), &["src/game.rs:1", "is 3 in this build, not 5"]);
    assert_eq!(game.value("ROWS")["waiting"], true);
    assert_mentions(game.value("ROWS")["note"].as_str().unwrap(), &["has 6 compiled in"]);
    game.finish();

    let mut game = project.launch(&project.build_auto());
    assert_eq!(game.first, "5 9 7");
    assert_mentions(&game.message("restored"), &["restored 3 pending edits; drop"]);
    assert_eq!([&game.value("LANES")["waiting"], &game.value("ROWS")["waiting"]], [&Value::Null; 2]);
    project.tune(&["apply", "--only", "ROWS"]).exits(0);
    project.tune(&["reset"]).exits(0);
    eventually(|| game.value("LANES")["waiting"].clone(), true);
    assert_eq!(game.value("ROWS")["waiting"], Value::Null);
    game.finish();

    let mut game = project.launch(&program);
    assert_eq!(game.first, "5 4 7");
    assert_mentions(&game.message("`LANES`"), &["is 5 in this build, not 3", "no longer in force"]);
    assert!(!game.finish().iter().any(|line| line.contains("ROWS") || line.contains("restored")));

    project.tune(&["set", "LANES", "6"]).exits(0);
    let mut game = project.launch(&program);
    game.message("is 5 in this build, not 6");
    assert_eq!(game.finish().iter().filter(|line| line.contains("`LANES`")).count(), 1);
}
