//! What a released version stored still opens whole. Never make these fixtures again: a test that
//! fails here means that users' edits need a migration.

use std::fs;

use serde_json::json;
use tune_tests::{GAME, Page, Project, assert_mentions, checkout};

/// A project with a fixture's files, whose `store` becomes `.tune`.
pub fn restored(fixture: &str) -> Project {
    let project = Project::new("");
    project.depend_on(&(Project::runtime("") + "serde_json = \"1\"\n"));
    for folder in ["src", "assets", "tune-presets", "store", "store/texts"] {
        let entries = fs::read_dir(checkout().join("tests/fixtures").join(fixture).join(folder));
        for entry in entries.into_iter().flatten().flatten().filter(|entry| entry.path().is_file()) {
            let name = format!("{}/{}", folder.replace("store", ".tune"), entry.file_name().display());
            project.write(name, fs::read(entry.path()).unwrap());
        }
    }
    project
}

#[test]
fn edits_history_writes_and_presets_of_format_1_open_whole() {
    let project = restored("format-1");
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

#[test]
fn edits_history_writes_and_presets_of_format_2_open_whole() {
    let project = restored("format-2");
    let mut game = project.start();
    assert_eq!(game.first, "20 16 7 [1, 1, 1] Hard Day 2 9 Argh");
    assert_eq!(game.api().value("speed")["id"], "88db6cb2dbda");

    // The edit that a typed literal set aside.
    project.tune(&["accept", "88db6cb2dbda"]).exits(0);
    game.comes_to_show("20 16 8 [1, 1, 1] Hard Day 2 9 Argh");

    for _ in 0..8 {
        game.api().post("/api/undo", json!({})).expect(200);
    }
    assert_eq!(game.show(), "9.8 3 5 [1, 1, 1] Easy Day 2 2 Ow");

    // An anchor gives up on a renamed constant, so this needs the stored text.
    drop(game);
    project.write(GAME, project.source().replace("GRAVITY", "PULL").replace("tune!(7.0)", "tune!(6.0)"));
    project.tune(&["undo"]).exits(0);
    project.tune(&["preset", "load", "heavy"]).exits(0);
    assert_eq!(project.start().first, "20 16 5 [1, 1, 1] Hard Day 2 2 Ow");
}

#[test]
fn a_dropped_conflict_and_a_renamable_edit_of_format_3_open_whole() {
    let project = restored("format-3");
    // `src/game.rs` has the same constant.
    fs::rename(project.path("src/foes.rs"), project.path("src/orcs.rs")).unwrap();
    let mut game = project.start();
    game.api().post("/api/undo", json!({})).expect(200);
    assert_eq!(game.show(), "6");
    assert_eq!(game.value("jump")["conflict"]["tuned"], "7.25");
    project.tune(&["apply"]).exits(3);
    assert_mentions(&project.read("src/orcs.rs"), &["SPEED: f32 = 3.5;"]);
}

#[test]
fn ticks_of_format_4_and_pins_and_notations_of_format_2_open_whole() {
    let project = restored("format-4");
    project.write(GAME, project.source().replace("jump", "leap").replace("sky", "air"));
    let mut game = project.start();
    assert_eq!(game.first, "2.5 7.5 [10, 20, 30]");
    let notes = game.api().events().receive().data;
    assert_eq!(notes["pins"][0]["id"], game.value("leap")["id"]);
    assert_mentions(&notes["notations"][0].to_string(), &["air", "bgr 255", "10 20 30"]);

    project.tune(&["apply"]).exits(0);
    assert_mentions(&project.source(), &["tune!(2.5)", "tune!(6.0)"]);
    project.tune(&["tick", "leap"]).exits(0);
    project.tune(&["apply"]).exits(0);
    assert_mentions(&project.source(), &["tune!(7.5)"]);
}

#[test]
fn a_write_of_colours_of_format_4_is_undone_with_its_imports() {
    let project = restored("format-4-colours");
    project.tune(&["undo"]).exits(0);
    assert_mentions(&project.source(), &["use macroquad::color::{GOLD, RED};", "let ink = RED;", "let rim = GOLD;"]);
    assert_mentions(&project.tune(&["status"]).exits(0).stdout, &["RED -> #336699", "GOLD -> BLUE"]);
}

#[test]
fn the_preset_in_the_manual_loads_also_as_people_edit_it() {
    let page = Page::read("docs/formats.md");
    let shown = page.example("json");
    let project = restored("format-1");
    fs::remove_file(project.root().join(".tune/edits.jsonl")).unwrap();
    let edited = shown.replace("\"20.0\"", "/* heavier */ 30.5").replace("}\n  ]", "},\r\n  ]");
    for (preset, value) in [(shown.to_owned(), "20.0"), (format!("\u{feff}{edited}"), "30.5")] {
        project.write("tune-presets/shown.json", preset);
        project.tune(&["preset", "load", "shown"]).exits(0);
        assert_mentions(&project.tune(&["diff"]).exits(0).stdout, &[&format!("+const GRAVITY: f32 = {value};")]);
    }
    for (good, bad, message) in [
        ("\"line\":4", "\"line\":\"4\"", "`values[0].line`: invalid type"),
        ("\"20.0\"", "[20]", "`values[0].value`: invalid type"),
        ("\"value\"", "\"valeu\"", "`values[0]`: missing field `value`"),
    ] {
        project.write("tune-presets/shown.json", shown.replace(good, bad));
        assert_mentions(&project.tune(&["preset", "load", "shown"]).exits(2).stderr, &["shown.json", message]);
    }
}
