//! `cargo tune run --auto`, on projects that know nothing of tune.

use tune_tests::{GAME, Game, Project, assert_mentions, named};

fn plain(game: &str) -> Project {
    let project = Project::new(game);
    project.depend_on("");
    project.cargo(&["generate-lockfile", "--quiet"]).exits(0);
    project
}

fn run(project: &Project, arguments: &[&str]) -> Game {
    Game::start(&mut project.tune_command(&[&["run"], arguments].concat()))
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
    let project = plain(JUMP);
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
fn an_untouched_program_cannot_tell() {
    let project = plain("\u{feff}#![deny(warnings)]\r\n#![forbid(unsafe_code)]\r\n");
    project
        .write("src/main.rs", project.read("src/main.rs").replace("allow(unused)", "deny(unused_crate_dependencies)"));
    let game = r#"const LIMIT: usize = 2;
include!(concat!(env!("OUT_DIR"), "/made.rs"));
fn panic_of(work: fn()) -> String {
    let (sender, said) = std::sync::mpsc::channel();
    std::panic::set_hook(Box::new(move |info| sender.send(info.to_string().replace('\n', " ")).unwrap()));
    std::panic::catch_unwind(work).unwrap_err();
    said.recv().unwrap()
}
fn type_of<T>(_: T) -> &'static str { std::any::type_name::<T>() }
pub fn show(_: &str) -> String {
    let numbers: Vec<u32> = Vec::new();
    assert_eq!(numbers, []);
    let panics = [
        panic_of(|| { let é = vec![1.5, -2.0]; let _ = é[0] * 3.0 + é[LIMIT]; }),
        panic_of(|| { let _ = 4 + (250 + std::hint::black_box(9u8)); }),
        panic_of(|| assert!(std::hint::black_box(1) > LIMIT + 1)),
    ];
    let types = [type_of(1), type_of(1.0), type_of(LIMIT), type_of(2.0 * 1f32)];
    let casts = (3_000_000_000 as u64, 97 as char, -128i8, (1 << 4) as f32, -2.0f32.abs());
    let texts = [include_str!("../note.txt"), include_str!("../../above.txt"), MADE, file!(), module_path!()];
    format!("{panics:?} {types:?} {casts:?} {texts:?} {}:{} {:?}", line!(), column!(), include_str!("quoted.rs"))
}
#[path = "quoted.rs"]
#[allow(dead_code)]
mod quoted;
"#;
    project.write(GAME, project.source() + &game.replace('\n', "\r\n"));
    project.write("src/quoted.rs", "fn f() -> u8 { 5 }");
    project.write("note.txt", "note");
    project.write("../above.txt", "above");
    let made = r#"fn main() { std::fs::write(std::env::var("OUT_DIR").unwrap() + "/made.rs", format!("const MADE: &str = \"{}\";", 2 + 2)).unwrap() }"#;
    project.write("build.rs", made);
    let expected = project.start().first.clone();
    assert_mentions(&expected, &["src/game.rs:16:70", "assertion failed: std::hint::black_box(1) > LIMIT + 1"]);

    let mut game = run(&project, &["--auto"]);
    assert_eq!(game.first, expected);
    assert_eq!(game.value("LIMIT")["read"], "current");
    assert!(
        !game.messages().iter().any(|line| line.contains("warning") || line.contains("Retrying")),
        "{:#?}",
        game.messages()
    );
}

#[test]
fn what_the_compiler_rejects_is_given_up_remembered_and_explained() {
    let project = plain(
        r#"const HALF: f32 = 0.5;
const SLOTS: usize = 3;
fn half() -> &'static f32 { &HALF }
fn sum() -> &'static u8 { let kept: &'static u8 = &(2, 5).1; kept }
pub fn show(_: &str) -> String {
    let big = { 4_000_000_000 } as u64;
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
    assert_mentions(&left, &["4_000_000_000: the compiler said", ": 8: it is in unsafe code"]);

    project.edit("let speed", "\n    let speed");
    assert!(!project.tune(&["build", "--auto"]).exits(0).stderr.contains("Retrying"));
    project.edit("&'static f32 { &HALF }", "&'static f32 { Box::leak(Box::new(HALF)) }");
    project.tune(&["build", "--auto"]).exits(0);
    named(&project.listed(), "HALF");
}

#[test]
#[cfg(unix)]
fn the_users_own_errors_show_as_usual() {
    let project = plain(&JUMP.replace("let jump = 550.0", "let jump: u8 = 550.0"));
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
    assert_eq!(project.listed().len(), 1);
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
fn an_optimised_table_that_runs_as_written_still_notices_edits_and_captures() {
    let project = plain(
        r#"const BONUS: u8 = [2, 4][0];
fn damage(level: usize) -> (u8, &'static [u8]) {
    match level { 0 => (10 + BONUS, b"a"), _ => (20, b"bc") }
}
fn later() -> fn() -> u8 { || 30 }
pub fn show(_: &str) -> String {
    static KEPT: std::sync::OnceLock<fn() -> u8> = std::sync::OnceLock::new();
    let levels = std::iter::repeat_n("xx".char_indices(), "often".len()).flatten().map(|(level, _)| damage(level).0);
    format!("{} {}", levels.map(u32::from).sum::<u32>(), KEPT.get_or_init(later)())
}
"#,
    );
    let mut game = run(&project, &["--auto", "--release"]);
    assert_eq!(game.first, "160 30");
    for (old, new, shown) in
        [("(20,", "(21,", "165 30"), ("(21,", "(20,", "160 30"), ("[2, 4]", "[3, 4]", "165 30"), ("30", "31", "165 31")]
    {
        project.edit(old, new);
        game.comes_to_show(shown);
    }
    game.api().post("/api/capture", serde_json::json!({ "on": true })).expect(200);
    game.show();
    assert!(project.listed().iter().all(|value| value["captured"] == true), "{:#?}", project.listed());
    assert!(!game.messages().iter().any(|line| line.contains("Retrying")), "{:#?}", game.messages());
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
fn code_that_shares_a_line_keeps_its_columns_and_is_live() {
    let project = Project::new(concat!(
        "const A: u8 = 2; pub fn here(_: u8) -> String { std::panic::Location::caller().to_string() } ",
        "fn f() -> String { format!(\"{} {}\", 3 + A, column!()) } struct S; #[allow(unused)] impl S { fn g() -> u32 {\n",
        "tune_runtime::tune!(40) + 5 } } pub fn show(_: &str) -> String { [f(), S::g().to_string(), column!().to_string(), at(6)].join(\" \") }\n",
        "#[track_caller] fn at(n: u8) -> String { format!(\"{n} {}\", std::panic::Location::caller()) } fn é() -> u8 { 7 }\n",
    ));
    let expected = project.start().first.clone();
    let mut game = run(&project, &["--auto"]);
    assert_eq!(game.first, expected);
    for (old, new) in [("= 2;", "= 4;"), ("3 + A", "4 + A"), ("(40) + 5", "(50) + 6"), ("at(6)", "at(9)")] {
        project.edit(old, new);
    }
    game.comes_to_show(&expected.replacen("5 ", "8 ", 1).replace(" 45 ", " 56 ").replace(" 6 src", " 9 src"));
    let left = project.tune(&["list", "--left"]).exits(0).stdout;
    assert_mentions(&left, &["7: it is in an item that needs a line break before it"]);
}

#[test]
fn a_project_that_was_moved_is_built_where_it_is_now() {
    let project = plain(JUMP);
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
