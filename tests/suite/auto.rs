//! `cargo tune run --auto`, on projects that know nothing of tune.

mod choices;
mod kept;
mod loops;
mod optimised;
mod reach;
mod sharing;
mod unchanged;

use tune_tests::{GAME, Game, Project, assert_mentions, named};

fn run(project: &Project, arguments: &[&str]) -> Game {
    Game::start(&mut project.tune_command(&[&["run"], arguments].concat()))
}

fn set_edition(project: &Project, edition: &str) {
    project.write("Cargo.toml", project.read("Cargo.toml").replace("\"2024\"", &format!("{edition:?}")));
}

/// Runs it with `--auto`, which must give nothing up, warn of nothing, and answer as an ordinary build does.
#[track_caller]
fn run_alike(project: &Project, arguments: &[&str]) -> Game {
    let expected = project.start().first.clone();
    let mut game = run(project, &[&["--auto"], arguments].concat());
    assert_eq!(game.first, expected);
    game.message("Running");
    let is_trouble = |line: &String| line.contains("warning") || line.contains("Retrying");
    assert!(!game.messages().iter().any(is_trouble), "{:#?}", game.messages());
    game
}

const JUMP: &str = r#"//! Jumping.
const GRAVITY: f32 = 9.5;
const TERMINAL: f32 = GRAVITY * 2.0;
const LABEL: &str = "g";

pub fn show(_: &str) -> String {
    let jump = 550.0;
    let is_flying = false;
    let first = [7u128, 1][0];
    format!("{LABEL} {GRAVITY} {} {jump} {is_flying} {first}", TERMINAL)
}
"#;

#[test]
fn values_are_live_and_apply_changes_only_numbers() {
    let project = Project::plain(JUMP);
    let files = || ["Cargo.toml", "Cargo.lock", "src/main.rs", GAME].map(|file| project.read(file));
    let before = files();
    let ordinary = project.build();
    let mut game = run(&project, &["--auto"]);
    assert_eq!((game.first.as_str(), files()), ("g 9.5 19 550 false 7", before));
    let tiers: Vec<_> = project.listed().iter().map(|value| value["tier"].as_str().unwrap().to_owned()).collect();
    assert_eq!(tiers, ["constant", "constant", "constant", "literal", "literal", "literal", "minor", "minor"]);

    game.api().set(&[("GRAVITY", "20"), ("is_flying", "true"), ("LABEL", "G")]).expect(200);
    assert_eq!(game.show(), "G 20 40 550 true 7");
    project.edit("7u128", "70000000000000000000000u128");
    game.comes_to_show("G 20 40 550 true 70000000000000000000000");
    project.edit("70000000000000000000000u128", "7u128");
    game.kill();

    project.tune(&["set", "jump", "600"]).exits(0);
    assert_eq!(run(&project, &["--release", "--auto", "-q"]).first, "G 20 40 600 true 7");
    assert_eq!(project.launch(&ordinary).finish(), [""; 0]);
    project.tune(&["apply"]).exits(0);
    let applied = JUMP.replace("9.5", "20.0").replace("550", "600").replace("false", "true").replace("\"g\"", "\"G\"");
    assert_eq!(project.source(), applied);
}

#[test]
fn what_the_compiler_rejects_is_given_up_remembered_and_explained() {
    let project = Project::plain(
        r#"const HALF: usize = 1;
const SLOTS: usize = 3;
macro_rules! zeros { ($count:expr) => { [0u8; $count] } }
fn half() -> usize { zeros!(HALF).len() }
fn kept() -> &'static u64 { use std::borrow::Borrow; 4_000_000_000u64.borrow() }
pub fn show(_: &str) -> String {
    let big = *kept();
    let raw = unsafe { std::mem::transmute::<u32, f32>(8) }.to_bits();
    let speed = 6;
    format!("{big} {raw} {speed} {}", [0; SLOTS].len())
}
"#,
    );
    let mut game = run(&project, &["--auto"]);
    game.message("Retrying");
    game.set("speed", "7");
    assert_eq!(game.show(), "4000000000 8 7 3");
    game.kill();
    let left = project.tune(&["list", "--left"]).exits(0).stdout;
    assert_mentions(&left, &["src/game.rs:1:1: HALF: the compiler said", "SLOTS: it is used as an array's length"]);
    assert_mentions(&left, &["4_000_000_000u64: the compiler said", ": 8: it is in unsafe code"]);

    project.edit("let speed", "\n    let speed");
    assert!(!project.tune(&["build", "--auto"]).exits(0).stderr.contains("Retrying"));
    project.edit("zeros!(HALF).len()", "HALF");
    project.tune(&["build", "--auto"]).exits(0);
    named(&project.listed(), "HALF");
}

#[test]
#[cfg(unix)]
fn the_users_own_errors_show_as_usual() {
    let project = Project::plain(&JUMP.replace("let jump = 550.0", "let jump: u8 = 550.0"));
    let errors = |stderr: String| stderr[stderr.find("error").unwrap()..].to_owned();
    let usual = errors(project.cargo(&["build"]).exits(101).stderr);
    assert_eq!(errors(project.tune(&["build", "--auto"]).exits(101).stderr), usual);
    project.write(GAME, JUMP);
    std::os::unix::fs::symlink(project.root(), project.path("../link")).unwrap();
    let mut game = run(&project, &["--auto", "--manifest-path", "../link/Cargo.toml"]);
    assert_eq!(game.value("jump")["read"], "current");
    game.kill();
    named(&project.listed(), "jump");
}

#[test]
fn constants_cross_crates_and_tests_see_pending_edits() {
    let project = Project::new(
        r#"use engine::*;
const DOUBLE: f32 = SPEED * 2.0;
pub fn show(_: &str) -> String { format!("{DOUBLE} {} {}", SHOWN, 3) }
#[test]
fn is_fast() { assert!(DOUBLE > 9.0); }
"#,
    );
    let engine = "pub const SPEED: f32 = 4.0;\n/// ```\n/// assert_eq!(engine::SHOWN + 1, 2);\n/// ```\npub const SHOWN: u8 = 1;\n";
    let dependency = project.library("engine", "engine", engine);
    project.write(
        "engine/Cargo.toml",
        project.read("engine/Cargo.toml").replace(&Project::runtime(""), "[lib]\nname = 'engine'\n"),
    );
    project.depend_on(&dependency);

    let mut game = run(&project, &["--auto=engine/src"]);
    let effects: Vec<_> =
        project.listed().iter().map(|value| format!("{} {}", value["name"], value["effect"])).collect();
    assert_eq!(effects.len(), 2);
    assert_eq!(effects[1], r#""SHOWN" "rebuild""#);
    assert_mentions(&project.tune(&["test", "--auto=engine"]).exits(101).stdout, &["assertion failed: DOUBLE > 9.0"]);
    game.set("SPEED", "5");
    assert_eq!(game.show(), "10 1 3");
    assert_mentions(
        &project.tune(&["test", "--workspace", "--auto=engine"]).exits(0).stdout,
        &["SHOWN (line 2) ... ok"],
    );
    assert_mentions(&project.tune(&["build", "--auto=nowhere"]).exits(2).stderr, &["nowhere"]);
}

#[test]
fn wrappers_by_hand_keep_their_options_and_share_the_panel() {
    let project = Project::new(
        r#"use tune_runtime::{tunable, tune};
const BASE: f32 = 2.0;
#[tunable(range = 0.0..=50.0)]
const GRAVITY: f32 = BASE * 4.5;
pub fn show(input: &str) -> String {
    tune_runtime::start();
    if input == "frame" { tune_runtime::frame(); }
    let (bare, drag) = (3, tune!(0.5, range = 0.0..=1.0, name = "drag"));
    format!("{bare} {drag} {GRAVITY}")
}
"#,
    );
    let mut game = run(&project, &["--auto"]);
    assert_eq!(game.ask("frame"), "3 0.5 9");
    game.api().set(&[("drag", "2")]).expect(400);
    game.api().set(&[("drag", "1"), ("BASE", "4"), ("GRAVITY", "5")]).expect(200);
    assert_eq!([game.show(), game.ask("frame")], ["3 0.5 9", "3 1 20"]);
    assert_eq!(game.finish().iter().filter(|line| line.contains("tune: http")).count(), 1);
    project.tune(&["apply"]).exits(0);
    assert_mentions(&project.source(), &["BASE: f32 = 4.0", "BASE * 5.0", "tune!(1.0, "]);
}

#[test]
fn the_records_of_a_build_in_format_1_are_read() {
    let project = Project::new("fn f() { let speed = tune!(4.0); let other = 5.0; }");
    let id = project.listed()[0]["id"].clone();
    project.edit("tune!(4.0)", "4.0");
    project.write(".tune/auto.json", format!(r#"{{"files":{{"src/game.rs":{id}}},"format":1}}"#));
    let left = r#"{"file":"src/game.rs","line":1,"column":39,"name":"5.0","reason":"why"}"#;
    let rejected = r#"{"0123456789ab":{"reason":"why","cause":["src/game.rs","let other"]}}"#;
    project.write(".tune/left.json", format!(r#"{{"format":1,"left":[{left}],"rejected":{rejected}}}"#));
    assert_eq!(project.listed().iter().map(|value| value["name"].clone()).collect::<Vec<_>>(), ["speed"]);
    assert_eq!(project.tune(&["list", "--left"]).exits(0).stdout, "src/game.rs:1:39: 5.0: why\n");
}

#[test]
fn a_project_that_was_moved_is_built_where_it_is_now() {
    let project = Project::plain(JUMP);
    project.tune(&["build", "--auto"]).exits(0);
    let moved = project.path("../moved");
    std::fs::rename(project.root(), &moved).unwrap();
    std::fs::create_dir(project.root()).unwrap();
    std::fs::write(moved.join(GAME), JUMP.replace("550.0", "551.0")).unwrap();
    let mut game = Game::start(project.tune_command(&["run", "--auto"]).current_dir(&moved));
    assert_eq!(game.first, "g 9.5 19 551 false 7");
    game.set("jump", "552");
    assert_eq!(game.show(), "g 9.5 19 552 false 7");
}

#[test]
#[cfg(unix)]
fn a_file_that_is_reached_through_a_link_too_is_live_both_times() {
    let project =
        Project::plain("mod a;\nmod b;\npub fn show(_: &str) -> String { format!(\"{} {}\", a::f(), b::f()) }\n");
    project.write("src/game/a.rs", "pub fn f() -> u8 {\n    let speed = 5;\n    speed\n}\n");
    std::os::unix::fs::symlink("a.rs", project.path("src/game/b.rs")).unwrap();
    let mut game = run(&project, &["--auto"]);
    game.set("speed", "9");
    assert_eq!(game.show(), "9 9");
}

#[test]
fn an_item_that_cannot_take_the_attribute_is_given_up_alone() {
    let project = Project::plain(
        r#"pub fn show(_: &str) -> String { let speed = 4; format!("{speed} {} {}", bare::f(), crate::limit!()) }
#[no_implicit_prelude]
mod bare {
    const fn other() {}
    pub fn f() -> u8 { 5 }
}
pub const LIMIT: u8 = 6;
#[macro_export]
macro_rules! limit { () => { $crate::game::LIMIT }; } struct SameLine;
"#,
    );
    let mut game = run(&project, &["--auto"]);
    game.set("speed", "7");
    assert_eq!(game.show(), "7 5 6");
}
