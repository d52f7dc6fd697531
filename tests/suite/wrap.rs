//! `cargo tune wrap`, and taking it back.

use std::fs;
use std::io::{BufRead, BufReader};
#[cfg(unix)]
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use tune_tests::{GAME, Project, assert_mentions, native};

const SMALL: &str = r#"/// Pull towards the ground.
pub const GRAVITY: f32 = 9.5; // m/s²
const TERMINAL: f32 = GRAVITY * 2.0;

pub fn show(_: &str) -> String {
    format!("{GRAVITY} {}", TERMINAL)
}
"#;

const WRAPPED: &str = r#"/// Pull towards the ground.
#[tune_runtime::tunable]
pub const GRAVITY: f32 = 9.5; // m/s²
#[tune_runtime::tunable]
const TERMINAL: f32 = GRAVITY.get() * 2.0;

pub fn show(_: &str) -> String {
    format!("{GRAVITY} {}", TERMINAL.get())
}
"#;

#[test]
fn wrap_tune_and_apply_with_strip_changes_only_the_number() {
    let project = Project::new(SMALL);
    // The runtime needs a newer version than the one that is locked.
    project.depend_on("bitflags = '2'");
    project.cargo(&["update", "--quiet", "--workspace"]).exits(0);
    project.cargo(&["update", "--quiet", "bitflags", "--precise", "2.5.0"]).exits(0);
    project.cargo(&["check", "--quiet"]).exits(0);
    let settings = || ["Cargo.toml", "Cargo.lock"].map(|file| project.read(file));
    let before = settings();

    let preview = project.tune(&["wrap", "--dry-run"]).exits(0);
    assert_mentions(&preview.stdout, &["+#[tune_runtime::tunable]", "+tune-runtime = "]);
    assert_eq!((project.source().as_str(), settings()), (SMALL, before.clone()));

    project.tune(&["wrap"]).exits(0);
    assert_eq!(project.source(), WRAPPED);
    assert_mentions(&project.tune(&["wrap"]).exits(0).stderr, &["nothing to wrap"]);
    let mut game = project.start();
    game.set("GRAVITY", "20");
    assert_eq!(game.show(), "20 40");
    game.kill();

    project.tune(&["apply", "--strip"]).exits(0);
    assert_eq!((project.source(), settings()), (SMALL.replace("9.5", "20.0"), before.clone()));

    project.tune(&["undo"]).exits(0);
    assert_eq!(project.source(), WRAPPED);
    assert_mentions(&project.tune(&["status"]).exits(0).stdout, &["9.5 -> 20.0"]);
    project.tune(&["undo"]).exits(0);
    assert_eq!((project.source().as_str(), settings()), (SMALL, before));
    project.tune(&["apply"]).exits(0);
    assert_eq!(project.source(), SMALL.replace("9.5", "20.0"));
}

#[test]
fn constants_that_must_stay_are_left_with_a_reason() {
    let project = Project::new(
        r#"const BASE: usize = 2;
const SLOTS: usize = BASE + 1;
const ESCAPE: u8 = 27;
const SEED: u32 = 7;
const WIDTH: usize = 4;
const HALF: f32 = 0.5;
const DEPTH: usize = 3;
const ELSEWHERE: u8 = 1;
const BYTES: [u8; 2] = [1, 2];
const FREE: u32 = 5;
static START: u32 = SEED;
trait Animal { const LEGS: u32 = 4; }
struct Grid<const N: usize>;
fn half() -> &'static f32 { &{ HALF } }
#[cfg(windows)]
fn key(code: u8) -> bool { match code { ELSEWHERE => true, _ => false } }
macro_rules! sized { ($length:expr) => { [0u8; $length] } }

pub fn show(_: &str) -> String {
    let bag = [0u8; SLOTS];
    let first = [BYTES].as_ptr();
    let quit = match bag[0] { ESCAPE => 1, code if code > FREE as u8 => 2, _ => 3 };
    format!("{quit:WIDTH$} {} {} {FREE}", half(), sized!(DEPTH).len())
}
const NAMED: u8 = 1;
macro_rules! labelled { ($value:expr) => { (stringify!($value), $value) } }
fn label() -> (&'static str, u8) { labelled!(NAMED) }
"#,
    );
    let report = project.tune(&["wrap"]).exits(0).stderr;
    for (name, reason) in [
        ("BASE (src/game.rs:1)", "by `SLOTS`"),
        ("SLOTS", "array's length (src/game.rs:20)"),
        ("ESCAPE", "pattern"),
        ("SEED", "`static`"),
        ("WIDTH", "format string"),
        ("HALF", "behind a reference"),
        ("DEPTH", "the compiler said"),
        ("ELSEWHERE", "pattern"),
        ("NAMED", "into text"),
        ("BYTES", "behind a reference"),
        ("Animal::LEGS", "trait"),
    ] {
        let line = report.lines().find(|line| line.contains(&format!("Left {name}")));
        assert_mentions(line.unwrap_or_else(|| panic!("{name} is not in:\n{report}")), &[reason]);
    }
    let mut game = project.start();
    assert_eq!((game.first.as_str(), project.listed().len()), ("   3 0.5 3 5", 1));
    game.set("FREE", "6");
    assert_eq!(game.show(), "   3 0.5 3 6");
}

#[test]
fn uses_follow_across_crates_and_a_published_api_stays() {
    let project = Project::new(
        r#"use engine::prelude::*;
use published::LIMIT as CAP;
use engine::Ship as Boat;
const MAX: f32 = 3.0;
const DOUBLE: f32 = SPEED * 2.0;
pub fn show(_: &str) -> String {
    format!("{} {} {} {} {}", DOUBLE, Boat::HULL, CAP, published::scale(), MAX.min(f32::MAX))
}
"#,
    );
    let engine = "mod inner { pub const SPEED: f32 = 4.0; }\npub mod prelude { pub use crate::inner::*; }\n\
                  pub struct Ship;\nimpl Ship { pub const HULL: u8 = 9; }\n";
    let published =
        "pub const LIMIT: u8 = 1;\nmod hidden { pub const SCALE: u8 = 2; }\npub fn scale() -> u8 { hidden::SCALE }\n";
    project.depend_on(
        &(project.library("engine", "engine", engine) + &project.library("published", "published", published)),
    );
    let manifest = project.read("published/Cargo.toml");
    project.write("published/Cargo.toml", manifest.replace("edition", "description = 'A'\nlicense = 'MIT'\nedition"));

    project.tune(&["wrap", "engine"]).exits(0);
    assert_mentions(&project.source(), &["tunable]\nconst DOUBLE: f32 = SPEED.get()", "Boat;\nconst MAX"]);
    assert_mentions(
        &project.tune(&["wrap"]).exits(0).stderr,
        &["Left LIMIT (published/src/lib.rs:1): it is part of a published"],
    );
    let mut game = project.start();
    game.api().set(&[("SPEED", "5"), ("HULL", "8"), ("SCALE", "7"), ("MAX", "6")]).expect(200);
    assert_eq!(game.show(), "10 8 1 7 6");

    assert_mentions(&project.tune(&["strip", "src"]).exits(0).stderr, &["Left DOUBLE", "follows `SPEED`"]);
    project.tune(&["strip"]).exits(0);
    assert_eq!([project.read("engine/src/lib.rs"), project.read("published/src/lib.rs")], [engine, published]);
}

#[test]
#[cfg(unix)]
fn a_failure_or_an_interrupt_leaves_the_files_as_they_were() {
    let project = Project::new(&SMALL.replace("format!", "missing(); format!"));
    let refusal = project.tune(&["wrap"]).exits(101).stderr;
    assert_mentions(&refusal, &["must compile before", "src/game.rs:6", "missing"]);
    assert!(!project.source().contains("tunable"));

    project.write(GAME, SMALL);
    tune_tests::allow_interrupts();
    let mut wrap = project.tune_command(&["wrap"]).stderr(Stdio::piped()).spawn().unwrap();
    let mut progress = BufReader::new(wrap.stderr.take().unwrap()).lines();
    assert_mentions(&progress.next().unwrap().unwrap(), &["Trying 2 constants"]);
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", wrap.id())]).status().unwrap().success());
    assert!(!wrap.wait().unwrap().success());
    assert_eq!(project.source(), SMALL);

    // This file is written second, so the first must be put back.
    let main = format!("{}fn other() -> f32 {{ game::GRAVITY }}\n", project.read("src/main.rs"));
    project.write("src/main.rs", &main);
    fs::set_permissions(project.path(GAME), fs::Permissions::from_mode(0o444)).unwrap();
    assert_mentions(&project.tune(&["wrap"]).exits(101).stderr, &["no file was changed", "read-only"]);
    assert_eq!([project.read("src/main.rs"), project.source()], [main.as_str(), SMALL]);
    assert_mentions(&project.tune(&["undo"]).exits(0).stderr, &["no write to take back"]);
    assert_mentions(&project.tune(&["wrap", "nowhere"]).exits(2).stderr, &["nowhere"]);
}

#[test]
fn undo_keeps_what_was_typed_since_or_changes_nothing() {
    let project = Project::new(SMALL);
    project.tune(&["wrap"]).exits(0);
    let typed = |source: &str| format!("// Physics\n{}", source.replace("9.5", "1.25"));
    project.write(GAME, typed(WRAPPED).replace("TERMINAL.get()", "TERMINAL"));
    let edited = project.source();
    assert_mentions(&project.tune(&["undo"]).exits(101).stderr, &["src/game.rs:8", "nothing was changed"]);
    assert_eq!(project.source(), edited);

    project.write(GAME, typed(WRAPPED));
    project.tune(&["undo"]).exits(0);
    assert_eq!(project.source(), typed(SMALL));
}

#[test]
fn a_stored_rewrite_of_format_1_is_undone_and_a_newer_one_is_kept() {
    let project = Project::new("const A: u8 = B.get();\n");
    let stored = r#"{"format":1,"rewrites":[{"command":"wrap","follows":null,"joined":false,
        "files":[{"name":"src/game.rs","text":"const A: u8 = B.get();\n","reverse":[[15,21,""]]}]}]}"#;
    project.write(".tune/rewrites.json", stored.replace(r#""format":1"#, r#""format":2"#));
    assert_mentions(&project.tune(&["undo"]).exits(101).stderr, &["rewrites.json", "format 2"]);
    project.write(".tune/rewrites.json", stored);
    project.tune(&["undo"]).exits(0);
    assert_eq!(project.source(), "const A: u8 = B;\n");
}

#[test]
fn a_syntax_error_is_reported_by_the_compiler() {
    let project = Project::new(SMALL);
    project.depend_on("");
    let main = project.read("src/main.rs");
    let lacking_signs = SMALL.replace("= 9.5", "9.5").replace("= GRAVITY", "GRAVITY");
    for (file, text) in [(GAME, lacking_signs), ("src/main.rs", main + "fn open() {")] {
        project.write(file, &text);
        // This is how the compiler points at code.
        let place = format!("--> {}:", native(file));
        assert_mentions(&project.tune(&["wrap"]).exits(101).stderr, &[&native(file)]);
        assert_mentions(&project.tune(&["build", "--auto"]).exits(101).stderr, &[&place]);
        assert_eq!(project.read(file), text);
    }
}

#[test]
fn strip_restores_a_manifest_of_any_layout() {
    let project = Project::new(SMALL);
    project.depend_on("");
    let usual = project.read("Cargo.toml");
    for manifest in [
        usual.replace("[dependencies]", "description = \"\"\"\n[dependencies]\n\"\"\"\n[ 'dependencies' ] # none"),
        format!("\u{feff}{}", usual.replace("[dependencies]\n", "").trim_end().replace('\n', "\r\n")),
    ] {
        project.write("Cargo.toml", &manifest);
        project.tune(&["wrap"]).exits(0);
        assert_eq!(project.source(), WRAPPED);
        project.tune(&["strip", "--no-verify"]).exits(0);
        assert_eq!(project.read("Cargo.toml"), manifest);
    }
}

#[test]
fn a_project_that_serde_json_would_make_ambiguous_gets_only_the_agent() {
    let source = "const LIMIT: u8 = 3;\npub fn show(input: &str) -> String { (input.len() as u32 == LIMIT.into()).to_string() }\n";
    let project = Project::new(source);
    project.depend_on("");
    let manifest = project.read("Cargo.toml");
    assert_mentions(&project.tune(&["wrap"]).exits(0).stderr, &["cargo tune run", "Wrapped 1 constant"]);
    let mut game = tune_tests::Game::start(&mut project.tune_command(&["run"]));
    game.set("LIMIT", "0");
    assert_eq!(game.show(), "true");
    project.tune(&["strip", "--no-verify"]).exits(0);
    assert_eq!([project.source(), project.read("Cargo.toml")], [source, &manifest]);
}
