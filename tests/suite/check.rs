//! Apply asks the compiler about the edits that could break the build.

mod last_run;
mod risk;

use std::{fs, thread};

use serde_json::{Value, json};
use tune_tests::{GAME, Game, Project, assert_mentions, program};

const FRAGILE: &str = r#"
const BASE: u8 = 100;
const BOSS: u8 = BASE * 2;
const SLOTS: usize = 2;
const LEFT: u8 = 110;
const RIGHT: u8 = 120;
const BOTH: u8 = LEFT + RIGHT;
const RATIO: f32 = 0.5;
const FIRST: isize = 11;
const LIVES: u32 = 3;

struct Bag { items: [u8; 2] }
fn spawn(count: usize) -> usize { count }

pub fn show(input: &str) -> String {
    let bag = Bag { items: [7, 8] };
    let slot = 1;
    let picked = bag.items[slot];
    let spawned = spawn(4);
    format!("{BOSS} {BOTH} {LIVES} {RATIO} {SLOTS} {FIRST} {picked} {spawned}")
}
"#;

/// `--auto` leaves constants that are used so, but the user may write this after tuning them.
const LATER: &str = "
const _: () = assert!(RATIO < 1.0);
struct Row { cells: [u8; SLOTS] }
enum Level { Low = FIRST, High = 12 }
fn row() -> Row {
    Row { cells: [0, 0] }
}
";

fn reason<'a>(values: &'a [Value], name: &str) -> &'a str {
    let value = values.iter().find(|value| value["name"] == name).unwrap();
    value["conflict"]["reason"].as_str().unwrap_or_else(|| panic!("{value} is no conflict"))
}

#[test]
fn what_the_compiler_rejects_is_kept_as_a_conflict_and_the_rest_is_written() {
    let project = Project::new(FRAGILE);
    project.depend_on("");
    project.tune(&["build", "--auto"]).exits(0);
    let source = format!("{FRAGILE}{LATER}");
    project.write(GAME, &source);
    let executable = project.build();
    let built = fs::metadata(&executable).unwrap().modified().unwrap();

    for (name, value) in [("BASE", "150"), ("slot", "2"), ("game.rs:19", "-1"), ("RATIO", "1.5")] {
        project.tune(&["set", name, "--", value]).exits(0);
    }
    let refused = project.tune(&["apply", "--force"]).exits(3).stderr;
    assert_mentions(
        &refused,
        &["the compiler rejects it", "set another value", "(src/game.rs:3:18)", "(src/game.rs:18:18)"],
    );
    assert_eq!(project.source(), source);
    // On Windows, cargo keeps one record for all builds of an executable.
    #[cfg(not(windows))]
    assert!(!project.cargo(&["build"]).exits(0).stderr.contains("Compiling"));
    assert_eq!(fs::metadata(&executable).unwrap().modified().unwrap(), built);

    // `LEFT` and `RIGHT` fail only together.
    let more = [("SLOTS", "3"), ("FIRST", "12"), ("LEFT", "130"), ("RIGHT", "131"), ("LIVES", "5"), ("BASE", "127")];
    for (name, value) in more.into_iter().chain([("game.rs:16:29", "9")]) {
        project.tune(&["set", name, value]).exits(0);
    }
    project.tune(&["apply", "--force"]).exits(3);
    let written = [("= 100", "= 127"), ("= 110", "= 130"), ("u32 = 3", "u32 = 5"), ("[7,", "[9,")];
    assert_eq!(project.source(), written.iter().fold(source, |text, (old, new)| text.replace(old, new)));
    let values = project.listed();
    for (name, line) in [("SLOTS", 27), ("FIRST", 25), ("RIGHT", 7), ("RATIO", 23)] {
        assert_mentions(reason(&values, name), &[&format!("(src/game.rs:{line}:")]);
    }
    project.build();

    project.tune(&["set", "RIGHT", "131"]).exits(0);
    assert!(project.listed().iter().any(|value| value["name"] == "RIGHT" && value["state"] == "edited"));
}

const WRAPPED: &str = r#"    if input == "apply" {
        return format!("{:?}", tune_runtime::table::apply());
    }
    let slot = tune!(1);
    let lives = tune!(3);
    let speed = tune!(4.5);
    let picked = if input == "pick" { [1, 2, 3][slot] } else { 0 };
    format!("{picked} {lives} {speed}")"#;

#[test]
fn a_program_checks_its_edits_as_a_release_build_would_see_them() {
    let project = Project::showing(WRAPPED);
    let mut game = Game::start(project.command("cargo").args(["run", "--quiet"]).env("TUNE", "on"));
    game.set("slot", "7");
    let answer = game.api().post("/api/apply", json!({})).expect(200);
    assert_eq!((&answer["applied"], &answer["notes"]), (&json!(0), &json!([])));
    assert_mentions(
        reason(answer["conflicts"].as_array().unwrap(), "slot"),
        &["the compiler rejects it", "src/game.rs:10:"],
    );

    game.set("slot", "8");
    game.set("lives", "9");
    assert_eq!(game.ask("apply"), "Ok(Applied { written: 1, conflicts: 1 })");
    assert_eq!(project.source(), program(&WRAPPED.replace("tune!(3)", "tune!(9)")));

    project.write("src/main.rs", "mod game;\nfn main() { missing() }\n");
    game.set("speed", "5.5");
    game.set("lives", "10");
    let answer = game.api().post("/api/apply", json!({})).expect(200);
    assert_mentions(answer["notes"][0].as_str().unwrap(), &["not checked", "does not compile as it is", "missing"]);
    assert_mentions(&project.source(), &["tune!(10)", "tune!(5.5)"]);
}

#[test]
fn only_what_was_checked_is_written() {
    let project = Project::showing(WRAPPED);
    let (waiting, gate) = (project.path("../waiting"), project.path("../gate"));
    let wait =
        format!("std::fs::write({waiting:?}, \"\").unwrap(); while std::fs::exists({gate:?}).unwrap() {{ {PAUSE} }}");
    project.write("build.rs", format!("fn main() {{ {wait} }}"));
    let mut game = project.start();
    fs::remove_file(&waiting).unwrap();
    fs::write(&gate, "").unwrap();

    game.set("slot", "2");
    game.set("lives", "9");
    let api = game.api();
    let applying = thread::spawn(move || api.post("/api/apply", json!({})).expect(200));
    tune_tests::eventually(|| waiting.exists(), true);
    // Both locks are free while cargo runs.
    game.set("slot", "7");
    project.tune(&["set", "speed", "9"]).exits(0);
    let saved = format!("// Saved meanwhile.\n{}", project.source());
    project.write(GAME, &saved);
    fs::remove_file(&gate).unwrap();

    assert_mentions(applying.join().unwrap()["notes"][0].as_str().unwrap(), &["`slot`", "stays pending"]);
    assert_eq!(game.value("slot")["value"], "7");
    assert_eq!(project.source(), saved.replace("tune!(3)", "tune!(9)"));
}

const PAUSE: &str = "std::thread::sleep(std::time::Duration::from_millis(10));";

#[test]
fn an_edit_of_a_path_dependency_is_checked_with_its_user() {
    let project = Project::showing("    rules::slot(input).to_string()");
    let source = "pub fn slot(_: &str) -> u8 { [1, 2][tune_runtime::tune!(1, name = \"slot\")] }\n";
    project.depend_on(&(Project::runtime("") + &project.library("../rules", "rules", source)));
    project.build();
    project.tune(&["set", "slot", "2"]).exits(0);
    assert_mentions(&project.tune(&["apply"]).exits(3).stderr, &["the compiler rejects it", "../rules/src/lib.rs:1:"]);
}

#[test]
fn data_that_no_program_has_tried_is_written_with_a_warning() {
    // serde does not say which type it wants under `untagged`.
    let project = Project::showing(
        r#"#[derive(serde::Deserialize)] #[serde(untagged)] enum Lives { Some([u8; 1]) }
        if input == "ignore" {
            return tune_runtime::Data::<serde::de::IgnoredAny>::load("other.json").is_ok().to_string();
        }
        let Lives::Some([lives]) = *tune_runtime::Data::load("lives.json").unwrap().get();
        lives.to_string()"#,
    );
    project.depend_on(&(Project::runtime("") + "serde = { version = \"1\", features = [\"derive\"] }\n"));
    project.write("lives.json", "[3]");
    project.write("other.json", r#"{"deep": {"unused": 1}}"#);
    let executable = project.build();
    let mut game = project.launch(&executable);
    project.tune(&["set", "lives.json:1", "4"]).exits(0);
    assert_eq!(game.show(), "4");
    assert_eq!(game.api().post("/api/apply", json!({})).expect(200)["notes"], json!([]));
    project.tune(&["set", "lives.json:1", "5"]).exits(0);
    assert!(!project.tune(&["apply"]).exits(0).stderr.contains("warning"));
    assert_eq!(game.ask("ignore"), "true");
    assert_eq!(game.value("deep.unused")["read"], "never");
    assert!(!game.finish().concat().contains("ignores"));

    // This run has not loaded the file.
    let game = project.launch(&executable);
    project.tune(&["set", "deep.unused", "2"]).exits(0);
    assert_mentions(&project.tune(&["apply"]).exits(0).stderr, &["no running program has tried", "other.json"]);
    game.finish();
    project.tune(&["set", "lives.json:1", "6"]).exits(0);
    assert_mentions(&project.tune(&["apply"]).exits(0).stderr, &["no running program has tried", "lives.json"]);
    assert_eq!(project.read("lives.json"), "[6]");
}
