//! `cargo tune run` starts its program again, builds it when it must, and outlasts a crash.

mod compiled_in;
mod inputs;
#[cfg(unix)]
mod processes;
mod several;

use serde_json::{Value, json};
use tune_tests::{Api, GAME, Game, Project, assert_mentions, eventually, native};

/// Says whether there was a build.
#[track_caller]
fn restart(api: &Api) -> bool {
    api.post("/api/restart", json!({})).expect(200)["built"].as_bool().unwrap()
}

fn status(api: &Api) -> Value {
    api.events().receive().data["status"]["restart"].clone()
}

/// The names of the rows that wait for a restart, or are said to be newer than the build.
fn unsettled(api: &Api) -> Value {
    let values = api.values().into_iter().filter(|value| value["waiting"] == true || value["rebuild"] == true);
    values.map(|value| value["name"].clone()).collect()
}

const LANES: &str = r#"const LANES: usize = 3;
const fn twice(number: u32) -> u32 { number * 2 }
static FIRST: std::sync::LazyLock<f32> = std::sync::LazyLock::new(|| { let speed = 220.0; speed });
const _: () = assert!(LANES != 13, "unlucky");
pub fn show(_: &str) -> String {
    const fn margin() -> u32 { 7 } let gap = 4;
    format!("{} {} {} {gap} {}{}", *FIRST, [(); LANES].len(), twice(margin()), include_str!("note.txt"), "")
}"#;

#[test]
fn a_restart_builds_only_when_it_must() {
    let project = Project::plain(LANES);
    project.write("src/note.txt", "a");
    let mut game = Game::start(&mut project.tune_command(&["run", "--auto"]));
    let api = game.api();
    assert_eq!(game.first, "220 3 14 4 a");

    game.set("speed", "300");
    eventually(|| api.value("speed")["waiting"].clone(), true);
    assert_mentions(&project.tune(&["list", "--only", "speed"]).exits(0).stdout, &["needs a restart"]);
    assert_mentions(&project.tune(&["status"]).exits(0).stdout, &["needs a restart"]);
    assert!(!restart(&api));
    assert_eq!(game.show(), "300 3 14 4 a");
    assert_eq!(api.value("speed")["waiting"], Value::Null);

    // The longer literal moves a live one along its line.
    api.set(&[("LANES", "5"), ("margin", "1000")]).expect(200);
    assert_eq!([&api.value("LANES")["effect"], &api.value("LANES")["waiting"]], [&json!("rebuild"), &json!(true)]);
    assert_mentions(&project.tune(&["list", "--only", "LANES"]).exits(0).stdout, &["3 -> 5", "needs a rebuild"]);
    assert_mentions(&project.tune(&["restart"]).exits(0).stderr, &["after a build"]);
    game.set("gap", "6");
    assert_eq!(game.show(), "300 5 2000 6 a");
    assert_eq!(api.value("LANES")["waiting"], Value::Null);
    assert_eq!(project.source(), LANES);

    game.set("LANES", "13");
    assert_mentions(&api.post("/api/restart", json!({})).refused(422), &["unlucky", &native("src/game.rs:4")]);
    assert_mentions(status(&api)["buildError"].as_str().unwrap(), &["unlucky"]);
    assert_eq!(game.show(), "300 5 2000 6 a");

    api.post("/api/undo", json!({})).expect(200);
    api.post("/api/apply", json!({})).expect(200);
    assert_mentions(&project.source(), &["usize = 5;", "{ 1000 }", "speed = 300.0"]);
    assert!(!restart(&api), "the program has all that was written");
    assert_eq!(status(&api)["buildError"], Value::Null);

    project.write("src/note.txt", "b");
    assert!(restart(&api));
    assert_eq!(game.show(), "300 5 2000 6 b");

    // The program was built from what Apply wrote, and has those values whether they are written or pending.
    for command in ["undo", "apply"] {
        project.tune(&[command]).exits(0);
        assert_eq!((unsettled(&api), &status(&api)["codeChanged"]), (json!([]), &json!(false)), "{command}");
    }

    project.edit("\"\")", "\"!\")");
    eventually(|| status(&api)["codeChanged"].clone(), true);
    assert!(restart(&api));
    assert_eq!(game.show(), "300 5 2000 6 b!");

    api.post("/api/restart/on-save", json!({"on": true})).expect(200);
    let events = api.events();
    project.edit("\"!\")", "\"?\")");
    events.until(|event| event.data["status"]["restart"]["activity"] == "building");
    events.until(|event| event.data["status"]["restart"]["activity"] == "idle");
    assert_eq!(game.show(), "300 5 2000 6 b?");

    let starts = |game: &mut Game| game.messages().iter().filter(|line| line.contains("Restarting")).count();
    eventually(|| starts(&mut game), 6);
    project.edit("300.0", "310.0");
    eventually(|| starts(&mut game), 7);
    assert_eq!(game.show(), "310 5 2000 6 b?");

    assert_eq!(game.messages().iter().filter(|line| line.contains("tune: http://")).count(), 1);

    // A stored edit is compiled into the first build, unless it breaks that.
    game.set("LANES", "8");
    game.finish();
    let mut game = Game::start(&mut project.tune_command(&["run", "--auto"]));
    assert_eq!(game.first, "310 8 2000 6 b?");
    game.set("LANES", "13");
    game.finish();
    let mut game = Game::start(&mut project.tune_command(&["run", "--auto"]));
    assert_eq!(game.first, "310 5 2000 6 b?");
    game.message("unlucky");
    assert_eq!(game.value("LANES")["waiting"], true);
    game.finish();
}

const SHAPES: &str = r#"pub fn show(input: &str) -> String {
    if input == "bonus" { let bonus = 50; return bonus.to_string(); }
    let cells = [0.5; 4];
    let grade = match input.len() { 0..=2 => 10, _ => 20 };
    format!("{} {grade}", cells.len())
}"#;

#[test]
fn lengths_and_patterns_are_rows() {
    let project = Project::plain(SHAPES);
    let mut game = Game::start(&mut project.tune_command(&["run", "--auto"]));
    let api = game.api();
    assert_eq!(game.ask("abc"), "4 20");
    let id_of = |source: &str| {
        let values = api.values();
        values.iter().find(|value| value["source"] == source).unwrap()["id"].as_str().unwrap().to_owned()
    };

    // Another build leaves its program in the same place. Windows does not let it.
    if cfg!(unix) {
        game.set("cells length", "9");
        project.tune(&["build", "--auto"]).exits(0);
        api.post("/api/undo", json!({})).expect(200);
        assert!(restart(&api));
    }

    // Code that runs once, long after the start, keeps an edit that is then taken back.
    game.set("bonus", "15");
    assert_eq!(game.ask("bonus"), "15");
    eventually(|| api.value("bonus")["effect"].clone(), "restart");
    assert_eq!(api.value("bonus")["waiting"], Value::Null);
    api.post("/api/undo", json!({})).expect(200);
    eventually(|| api.value("bonus")["waiting"].clone(), true);

    api.set(&[("cells length", "100"), (&id_of("2"), "30"), (&id_of("10"), "11"), ("bonus", "7")]).expect(200);
    assert!(restart(&api));
    assert_eq!(game.ask("abc"), "100 11");

    // What counts is the value that such code has read, and not the one at the start.
    game.set("bonus", "50");
    assert_eq!(game.ask("bonus"), "50");
    eventually(|| api.value("bonus")["effect"].clone(), "restart");
    game.set("bonus", "20");
    api.post("/api/undo", json!({})).expect(200);
    assert_eq!(unsettled(&api), json!([]));

    api.post("/api/apply", json!({})).expect(200);
    assert_mentions(&project.source(), &["[0.5; 100]", "0..=30 => 11"]);
    game.set(&id_of("11"), "12");
    assert_eq!(game.ask("abc"), "100 12");
    restart(&api);
    assert_eq!(game.ask("abc"), "100 12");

    // The literals go back and their edits are pending again, so no value changes.
    project.tune(&["undo"]).exits(0);
    assert_eq!((game.ask("abc").as_str(), unsettled(&api)), ("100 12", json!([])));
    game.finish();
}

const FRAGILE: &str = r#"    let width = tune!(4);
    assert!(width < 10, "the paddle is <b>too</b> wide");
    width.to_string()"#;

#[test]
fn a_crash_ends_the_command_unless_a_panel_is_open() {
    let project = Project::showing(FRAGILE);
    let mut alone = project.start();
    assert_mentions(&alone.api().post("/api/restart", json!({})).refused(409), &["cargo tune run"]);
    alone.finish();
    assert_mentions(&project.tune(&["restart"]).exits(101).stderr, &["no program"]);

    let mut game = Game::start(&mut project.tune_command(&["run"]));
    game.set("width", "11");
    game.tell("");
    game.exits(101);

    project.tune(&["reset"]).exits(0);
    let mut game = Game::start(&mut project.tune_command(&["run"]));
    let api = game.api();
    let events = api.events();
    game.set("width", "12");
    game.tell("");
    let event = events.until(|event| event.data["status"]["restart"]["crash"].is_object());
    let crash = &event.data["status"]["restart"]["crash"];
    assert_mentions(crash["ending"].as_str().unwrap(), &["101"]);
    assert_mentions(crash["panic"].as_str().unwrap(), &[&native("src/game.rs:5"), "the paddle is <b>too</b> wide"]);

    api.post("/api/undo", json!({})).expect(200);
    assert!(!restart(&api));
    assert_eq!(game.show(), "4");
    assert_eq!(status(&api)["crash"], Value::Null);

    project.write(GAME, project.source().replace("width.to_string()", "width.to_text()"));
    assert_mentions(&project.tune(&["restart"]).exits(101).stderr, &["the build failed", "to_text"]);
    assert_eq!(game.show(), "4");
    game.finish();
}

const FUSSY: &str = r#"const LANES: usize = 3;
fn main() -> Result<(), String> {
    assert!([(); LANES].len().to_string() != "13", "unlucky");
    let width = 4;
    if width.to_string() == "99" {
        return Err("too wide".to_owned());
    }
    println!("ready");
    for _ in std::io::stdin().lines() {}
    Ok(())
}"#;

#[test]
fn an_early_panic_and_an_error_are_explained() {
    let project = Project::plain("");
    project.write("src/main.rs", FUSSY);
    let mut game = Game::start(&mut project.tune_command(&["run", "--auto"]));
    let api = game.api();
    let _panel = api.events();
    let crash = || {
        restart(&api);
        eventually(|| status(&api)["crash"].is_object(), true);
        status(&api)["crash"].clone()
    };

    game.set("width", "99");
    assert_eq!(crash()["printed"], Value::Null, "an ordinary run keeps its own stderr");
    assert_mentions(crash()["printed"].as_str().unwrap(), &["Error: \"too wide\""]);

    game.set("LANES", "13");
    assert_eq!(crash()["panic"], native("panicked at src/main.rs:3:5:\nunlucky"));
    game.kill();
}

const LEVEL: &str = r#"    static SIZE: std::sync::LazyLock<u8> =
        std::sync::LazyLock::new(|| *tune_runtime::Data::load("size.json").unwrap().get());
    SIZE.to_string()"#;

#[test]
fn data_that_was_read_once_waits_whether_or_not_it_is_applied() {
    let project = Project::showing(LEVEL);
    project.write("size.json", "3");
    let mut game = Game::start(&mut project.tune_command(&["run"]));
    let api = game.api();
    eventually(|| api.values().first().map(|value| value["effect"].clone()), Some(json!("restart")));
    for (command, waiting) in [(&["set", "value", "4"][..], 1), (&["apply"], 1), (&["undo"], 1), (&["reset"], 0)] {
        project.tune(command).exits(0);
        assert_eq!(unsettled(&api).as_array().unwrap().len(), waiting, "{command:?}");
    }
    game.finish();
}
