//! The compiler is skipped only where an error is impossible.

use tune_tests::{GAME, Project, assert_mentions};

use super::reason;

/// Each item has one value that can break it.
const TRAPS: &str = r#"
const ZOOM: f32 = 2.0;
pub fn constant(width: i32) -> i32 { width / ZOOM as i32 }
pub fn local(width: i32) -> i32 { let scale = 2.0; width / scale as i32 }
pub fn index(cells: [u8; 2]) -> u8 { let row = 1.0; cells[row as usize] }
pub fn hidden(width: i32) -> i32 { let part = 2.0; width / whole!(part) }
pub fn branch(cells: [u8; 2]) -> u8 { let depth = 1.0; if depth > 2.0 { cells[cells::FAR] } else { cells[0] } }
pub fn switch(width: i32) -> i32 { let on = true; width / on as i32 }
const KEY: char = 'a';
pub fn letter(cells: [u8; 100]) -> u8 { cells[KEY as usize] }
const RATIO: f32 = 0.5;
const TITLE: &str = "abc";
const IS_SMALL: bool = true;
const MARK: char = 'x';
pub fn show(_: &str) -> String { format!("{RATIO} {TITLE} {IS_SMALL} {MARK}") }
mod cells { pub const FAR: usize = 5; }
"#;

/// `--auto` leaves constants that are used so, but the user may write this after tuning them.
const LATER: &str = "
const _: () = ensure!(RATIO < 1.0);
const _: u8 = TITLE.as_bytes()[2];
const _: () = ensure!(IS_SMALL);
const _: () = ensure!(MARK.is_ascii());
";

const MACROS: &str = "macro_rules! whole { ($it:expr) => { $it as i32 } }
macro_rules! ensure { ($it:expr) => { assert!($it) } }";

#[test]
fn a_value_of_any_kind_can_break_the_build() {
    let project = Project::plain(&format!("{MACROS}{TRAPS}"));
    project.tune(&["build", "--auto"]).exits(0);
    let source = format!("{MACROS}{TRAPS}{LATER}");
    project.write(GAME, &source);
    let floats = [("ZOOM", "0.5"), ("scale", "0.5"), ("row", "2"), ("part", "0.5"), ("depth", "3"), ("RATIO", "1.5")];
    let others = [("on", "false"), ("KEY", "z"), ("TITLE", "a"), ("IS_SMALL", "false"), ("MARK", "é")];
    // One at a time, since any edit that is checked takes the others along.
    for (name, value) in floats.into_iter().chain(others) {
        project.tune(&["set", name, value]).exits(0);
        project.tune(&["apply"]).exits(3);
        assert_mentions(reason(&project.listed(), name), &["the compiler rejects it", "(src/game.rs:"]);
        assert_eq!(project.source(), source);
        project.tune(&["reset"]).exits(0);
    }
}

#[test]
fn a_float_or_string_that_only_the_program_reads_needs_no_compiler_unless_a_build_script_may_run_it() {
    let source = "pub fn show(_: &str) -> String {\n    let word = tune_runtime::tune!(\"up\");\n    word.into()\n}\n\
                  pub fn lift() -> f32 {\n    let speed = tune_runtime::tune!(4.0);\n    speed * 2.0\n}\n";
    let project = Project::new(source);
    project.tune(&["set", "speed", "5.5"]).exits(0);
    project.tune(&["set", "word", "down"]).exits(0);
    assert!(!project.tune(&["apply"]).exits(0).stderr.contains("Checking"));
    assert_mentions(&project.source(), &["5.5", "down"]);

    project.depend_on(&format!("{0}[build-dependencies]\n{0}", Project::runtime("default-features = false")));
    project.write("build.rs", "#[path = \"src/game.rs\"]\npub mod game;\nfn main() { assert!(game::lift() < 20.0) }\n");
    project.tune(&["set", "speed", "50"]).exits(0);
    project.tune(&["apply"]).exits(3);
    project.build();
}

#[test]
fn a_lint_that_the_project_denies_counts() {
    let source = "pub fn show(input: &str) -> String {\n    (input.len() < 1).to_string()\n}\n";
    let project = Project::plain(source);
    project.write("src/main.rs", "mod game;\nfn main() {\n    println!(\"{}\", game::show(\"\"));\n}\n");
    let is_refused = |variables: &[(&str, &str)]| {
        let built = project.tune_command(&["build", "--auto"]).envs(variables.iter().copied()).output().unwrap();
        assert!(built.status.success(), "{built:?}");
        // No length is below zero, and the compiler warns of that.
        project.tune(&["set", "game.rs:2", "0"]).exits(0);
        let refused = project.tune(&["apply"]).exits(3).stderr;
        assert_mentions(&refused, &["the compiler rejects it", "(src/game.rs:2:"]);
    };
    is_refused(&[("RUSTFLAGS", "-Dwarnings")]);

    // Cargo has this setting from 1.97, and its nightlies before.
    let version = project.cargo(&["--version"]).exits(0).stdout;
    let minor: u32 = version.split('.').nth(1).unwrap().parse().unwrap();
    if minor >= 97 || version.contains("nightly") {
        project.write(".cargo/config.toml", "build.warnings = \"deny\"\n");
        is_refused(&[("CARGO_UNSTABLE_WARNINGS", "true")]);
    }

    project.write(".cargo/config.toml", "");
    project.tune(&["build", "--auto"]).exits(0);
    project.tune(&["set", "game.rs:2", "0"]).exits(0);
    assert!(!project.tune(&["apply"]).exits(0).stderr.contains("warning"), "a warning alone is no fault");
}
