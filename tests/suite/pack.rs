//! A pack goes to somebody who has no source, and the numbers come back.
// Elsewhere a test cannot choose the folder in which a pack keeps its edits.
#![cfg(target_os = "linux")]

mod choosing;
mod foreign;
mod formats;
mod shaders;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use tune_tests::{GAME, Game, Outcome, Project, assert_mentions, eventually, launcher};

/// Runs `cargo tune pack` into a folder beside the workspace.
fn pack(project: &Project, folder: &str, arguments: &[&str]) -> Outcome {
    let mut command = project.tune_command(&["pack", "--out", &format!("../{folder}")]);
    Outcome::of(command.args(arguments).env("TUNE_LAUNCHER", launcher()))
}

fn beside(project: &Project, name: &str) -> PathBuf {
    project.root().with_file_name(name)
}

/// The launcher in a folder, on a machine with no tools and a home of its own.
fn double_click(project: &Project, folder: &str) -> Command {
    let mut command = Command::new(beside(project, folder).join(format!("tune-{}", project.name())));
    command.env_clear().current_dir("/").env("HOME", beside(project, "home"));
    command.env("BROWSER", "/bin/true").env("TUNE_ADDR", "127.0.0.1:0");
    command
}

fn open(project: &Project, folder: &str) -> Game {
    Game::start(&mut double_click(project, folder))
}

/// Saves what Export gives beside the workspace, and gives its path from there.
fn export(project: &Project, game: &mut Game, file: &str, note: &str) -> String {
    let answer = game.api().post("/api/presets/export", json!({ "note": note })).expect(200);
    fs::write(beside(project, file), answer["text"].as_str().unwrap()).unwrap();
    format!("../{file}")
}

fn names(values: &[Value]) -> Vec<&str> {
    values.iter().map(|value| value["name"].as_str().unwrap()).collect()
}

/// The text of all the files in a folder, but for the executables.
fn texts(folder: &Path) -> String {
    let text = |path: PathBuf| if path.is_dir() { texts(&path) } else { fs::read_to_string(path).unwrap_or_default() };
    fs::read_dir(folder).unwrap().map(|entry| text(entry.unwrap().path())).collect()
}

const EVERYTHING: &str = r#"use std::{collections::BTreeMap, sync::LazyLock};
use tune_runtime::{Catalog, Data, Tokens, tune};

static WAVES: LazyLock<Data<BTreeMap<String, u8>>> = LazyLock::new(|| Data::load("levels/waves.json").unwrap());
static WORDS: LazyLock<Catalog> = LazyLock::new(|| Catalog::load("assets/en.json").unwrap());
static LIVES: LazyLock<u8> = LazyLock::new(|| lives());
const SLOTS: usize = 4;

// The butler did it.
/// How hard things fall.
const GRAVITY: f32 = 9.5;

#[derive(Debug)]
enum Ease { Smooth, Bounce }

fn lives() -> u8 {
    let lives = 3;
    assert!(lives < u8::MAX, "too many lives");
    lives
}

pub fn show(input: &str) -> String {
    let speed: f32 = tune!(4.0, range = 0.0..=10.0, group = "Feel");
    let secret_twist = [speed; SLOTS];
    let ease = Ease::Smooth;
    let jump = 2.5;
    // The butler hides here.
    std::hint::black_box([20, 30]);
    if input.len() > secret_twist.len() { std::hint::black_box([20, 30]); }
    std::hint::black_box([20, 30]);
    let package = std::path::PathBuf::from(std::env::var("CARGO_MANIFEST_DIR").unwrap());
    let hero = std::fs::read_to_string(package.join("assets/hero.txt")).unwrap();
    let greeting = WORDS.text("hello", &Tokens::new());
    format!("{speed} {GRAVITY} {ease:?} {jump} {} {} {greeting} {hero}", *LIVES, WAVES.get()["size"])
}
"#;

#[test]
fn a_designer_tunes_a_pack_and_the_numbers_come_back() {
    let project = Project::new(EVERYTHING);
    project.write("levels/waves.json", r#"{"size": 2}"#);
    project.write("levels/unreleased.json", r#"{"boss": "the butler"}"#);
    project.write("assets/en.json", r#"{"hello": "Hi"}"#);
    project.write("assets/hero.txt", "Mara");
    project.write("assets/.env", "the butler");
    std::os::unix::fs::symlink("mara@laptop", project.path("assets/.#hero.txt")).unwrap();
    // What other programs of the workspace have loaded or embed.
    project.write("server.json", r#"{"password": "butler"}"#);
    project.write(".tune/loaded.json", r#"{"format": 1, "files": {"server.json": "data/server"}}"#);
    project.write("examples/spoil.rs", r#"fn main() { tune_runtime::embed!("levels/unreleased.json"); }"#);
    let mut own = Game::start(&mut project.tune_command(&["run", "--auto"]));
    let token = own.api().token;
    eventually(|| own.api().values().iter().any(|value| value["name"] == "size"), true);
    own.finish();

    let said = pack(&project, "first", &["--auto"]).exits(0).stderr;
    assert_mentions(&said, &["1 doc comment", "assets/ (2 files", "levels/waves.json", "only a rebuild could change"]);
    assert_mentions(&said, &["Skipped server.json"]);
    fs::rename(beside(&project, "first"), beside(&project, "Mara's game (1)")).unwrap();
    let held = texts(&beside(&project, "Mara's game (1)"));
    for secret in ["butler", "secret_twist", "let speed", &token, project.root().to_str().unwrap()] {
        assert!(!held.contains(secret), "the pack holds {secret}");
    }

    fs::rename(project.root(), beside(&project, "away")).unwrap();
    let mut game = open(&project, "Mara's game (1)");
    let api = game.api();
    assert_eq!(game.first, "4 9.5 Smooth 2.5 3 2 Hi Mara");
    assert_eq!(api.events().receive().data["role"], "pack");
    let (values, speed) = (api.values(), api.value("speed"));
    assert!(values.iter().all(|value| value["effect"] != "rebuild") && !names(&values).contains(&"SLOTS"));
    assert_eq!([&speed["max"], &speed["group"], &speed["code"]], ["10.0", "Feel", ""]);
    assert_eq!(api.value("GRAVITY")["doc"], "How hard things fall.");
    for (path, body) in [("source", json!({"id": speed["id"]})), ("apply", json!({})), ("diff", json!({}))] {
        assert_mentions(&api.post(&format!("/api/{path}"), body).refused(400), &["a pack has no source"]);
    }
    assert_mentions(&api.post("/api/presets/export", json!({})).refused(400), &["nothing to export"]);
    assert_mentions(
        &Outcome::of(&mut double_click(&project, "Mara's game (1)")).exits(101).stderr,
        &["running already"],
    );

    api.set(&[("speed", "11")]).refused(400);
    let edits =
        [("speed", "6.5"), ("GRAVITY", "12"), ("ease", "Bounce"), ("jump", "3"), ("size", "7"), ("hello", "Yo")];
    api.set(&edits).expect(200);
    assert_eq!(game.show(), "6.5 12 Bounce 3 3 7 Yo Mara");
    api.post("/api/compare", json!({"on": true})).expect(200);
    assert_eq!(game.show(), game.first);
    api.post("/api/compare", json!({"on": false})).expect(200);

    // A crash, and the way back.
    let panel = api.events();
    game.set("lives", "255");
    api.post("/api/restart", json!({})).expect(200);
    game.tell("");
    let crashed = panel.until(|event| event.data["status"]["restart"]["crash"].is_object());
    assert_mentions(&crashed.data["status"]["restart"]["crash"].to_string(), &["too many lives"]);
    game.set("lives", "5");
    api.post("/api/restart", json!({})).expect(200);
    assert_eq!(game.show(), "6.5 12 Bounce 3 5 7 Yo Mara");
    api.post("/api/presets/save", json!({"name": "snappy"})).expect(200);
    game.kill();

    let mut game = open(&project, "Mara's game (1)");
    assert_eq!(game.first, "6.5 12 Bounce 3 5 7 Yo Mara");
    let file = export(&project, &mut game, "mara.json", "Heavier \u{1b}[31m");
    game.kill();
    fs::rename(beside(&project, "away"), project.root()).unwrap();

    // A week of other work. Only the packed text tells that `PULL` was `GRAVITY`.
    let later = format!("// Moved.\n{EVERYTHING}").replace("GRAVITY", "PULL").replace("jump = 2.5", "jump = 2.75");
    project.write(GAME, &later);
    project.write("levels/waves.json", r#"{"first": 1, "size": 2}"#);
    pack(&project, "second", &["--auto"]).exits(0);
    let mut game = open(&project, "second");
    assert_eq!(game.first, "6.5 12 Bounce 2.75 5 7 Yo Mara");
    assert_eq!(game.value("jump")["conflict"]["tuned"], "3.0");
    assert!(beside(&project, "second/tune-presets/snappy.json").exists());
    let refusal = Outcome::of(&mut double_click(&project, "Mara's game (1)")).exits(101).stderr;
    assert_mentions(&refusal, &["second is open"]);

    // A look at the older pack, which has this value in its source, costs the newer one nothing.
    game.set("jump", "2.5");
    game.api().post("/api/presets/save", json!({"name": "snappy"})).expect(200);
    game.kill();
    let mut game = open(&project, "Mara's game (1)");
    game.set("lives", "6");
    game.kill();
    pack(&project, "third", &["--auto"]).exits(0);
    let mut game = open(&project, "third");
    assert_eq!(game.first, "6.5 12 Bounce 2.5 6 7 Yo Mara");
    assert_eq!(project.read("../third/tune-presets/snappy.json"), project.read("../second/tune-presets/snappy.json"));

    pack(&project, "third", &["--auto"]).exits(0);
    assert_mentions(&game.api().post("/api/restart", json!({})).text, &["moved or replaced"]);
    game.kill();

    project.tune(&["set", "speed", "1.5"]).exits(0);
    let said = project.tune(&["preset", "load", &file]).exits(3).stderr;
    assert_mentions(&said, &["Heavier \\u{1b}[31m", "jump", "`before mara`"]);
    project.tune(&["apply"]).exits(3);
    let tuned = [("(4.0,", "(6.5,"), ("9.5", "12.0"), ("Ease::Smooth", "Ease::Bounce"), ("lives = 3", "lives = 5")];
    assert_eq!(project.source(), tuned.iter().fold(later, |text, (old, new)| text.replace(old, new)));
    assert_eq!(project.read("levels/waves.json"), r#"{"first": 1, "size": 7}"#);
    assert_eq!(project.read("assets/en.json"), r#"{"hello": "Yo"}"#);
    project.tune(&["preset", "load", "before mara"]).exits(0);
    assert_mentions(&project.tune(&["status"]).exits(0).stdout, &["6.5 -> 1.5"]);
}
