//! The rows and the messages say what the program really reads.

use serde_json::json;
use tune_tests::{Game, Project, assert_mentions, eventually};

use crate::SPEED_AND_LIVES;

#[test]
fn a_bypass_ends_with_its_edit() {
    let project = Project::showing(SPEED_AND_LIVES);
    let mut game = project.start();
    game.set("speed", "7");
    project.tune(&["preset", "save", "fast"]).exits(0);
    let bypass = |game: &mut Game| {
        let ids = [game.value("speed")["id"].clone()];
        game.api().post("/api/bypass", json!({"ids": ids, "on": true})).expect(200);
    };
    let routes: [(&[&[&str]], &str); 4] = [
        (&[&["set", "speed", "6"]], "6 3"),
        (&[&["preset", "load", "fast"]], "7 3"),
        (&[&["reset"], &["set", "speed", "5"]], "5 3"),
        (&[&["apply"], &["set", "speed", "8"]], "8 3"),
    ];
    for (commands, shown) in routes {
        game.set("speed", "5");
        bypass(&mut game);
        assert_eq!((game.show(), &game.value("speed")["bypassed"]), ("4 3".to_owned(), &json!(true)));
        for command in commands {
            project.tune(command).exits(0);
        }
        game.comes_to_show(shown);
        assert_eq!(game.value("speed")["bypassed"], json!(null));
    }

    bypass(&mut game);
    game.api().post("/api/reset", json!({})).expect(200);
    game.api().post("/api/undo", json!({})).expect(200);
    assert_eq!(game.show(), "8 3");
}

const LOADER: &str = r#"use std::{collections::BTreeMap, sync::LazyLock};
use tune_runtime::{Catalog, Data};
static DATA: LazyLock<Data<BTreeMap<String, u8>>> = LazyLock::new(|| Data::load("data.json").unwrap());
static LINES: LazyLock<Catalog> = LazyLock::new(|| Catalog::load("lines.json").unwrap());
pub fn show(_: &str) -> String {
    format!("{:?} {}", DATA.get().values().collect::<Vec<_>>(), LINES.text("greeting", &tune_runtime::Tokens::new()))
}"#;

#[test]
fn a_broken_file_keeps_its_rows_and_its_edits() {
    let project = Project::new(LOADER);
    let (data, lines) = (r#"{"lives": 3, "speed": 4}"#, r#"{"greeting": "hi"}"#);
    project.write("data.json", data);
    project.write("lines.json", lines);
    let mut game = project.start();
    game.api().set(&[("speed", "9"), ("greeting", "ho")]).expect(200);
    let shown = |game: &mut Game, name: &str| {
        let row = game.value(name);
        json!([row["value"], row["state"]])
    };

    for (file, good, broken, name, value) in [
        ("data.json", data, r#"{"lives": 5, "speed": "#, "speed", "9"),
        ("data.json", data, r#"{"lives": 5, "speed": 6, "more": 300}"#, "speed", "9"),
        ("lines.json", lines, r#"{"greeting": "hey" "#, "greeting", "ho"),
        ("lines.json", lines, r#"{"greeting": 5}"#, "greeting", "ho"),
    ] {
        project.write_by_rename(file, broken);
        assert_mentions(game.value(name)["note"].as_str().unwrap(), &[&format!("{file}:1:")]);
        assert_eq!(shown(&mut game, name), json!([value, "edited"]), "{broken}");
        assert_eq!(shown(&mut game, "lives"), json!(["3", "source"]), "{broken}");
        let ids = [game.value(name)["id"].clone()];
        assert_mentions(&game.api().post("/api/apply", json!({"ids": ids})).text, &["fix the file first"]);
        assert_eq!((project.read(file), game.show()), (broken.to_owned(), "[3, 9] ho".to_owned()));

        project.write_by_rename(file, good);
        assert_eq!(game.value(name)["note"], json!(null));
        assert_eq!(shown(&mut game, name), json!([value, "edited"]), "{broken}");
    }

    project.write_by_rename("data.json", "{");
    eventually(|| game.value("speed")["note"].is_string(), true);
    game.api().post("/api/reset", json!({"ids": [game.value("speed")["id"]]})).expect(200);
    game.comes_to_show("[3, 4] ho");
    game.api().post("/api/undo", json!({})).expect(200);
    game.comes_to_show("[3, 9] ho");
    game.kill();

    let status = project.tune(&["status"]).exits(0).stdout;
    assert!(status.contains("data.json is broken") && !status.contains("reset"), "{status}");
    project.write("data.json", data.replace('3', "5"));
    assert_eq!(project.start().first, "[5, 9] ho");
}

#[test]
fn an_ordinary_build_says_that_an_edit_to_a_bare_literal_waits() {
    let project = Project::showing("let speed = tune!(4.0);\nlet lives = 3;\nformat!(\"{speed} {lives}\")");
    project.tune(&["build", "--auto"]).exits(0);
    project.tune(&["set", "speed", "6"]).exits(0);
    project.tune(&["set", "lives", "9"]).exits(0);
    let mut game = project.start();
    assert_eq!(game.first, "6 3");
    assert_mentions(&game.message("restored"), &["restored 1 pending edit;", "1 edit to a bare literal waits"]);
    let lives = game.value("lives");
    assert_eq!(lives["rebuild"], true);
    assert_mentions(lives["note"].as_str().unwrap(), &["not in force", "cargo tune run --auto"]);
    assert_eq!(game.value("speed")["note"], json!(null));
}
