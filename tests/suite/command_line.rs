//! `cargo tune`, apart from writing source.

use std::env;
use std::fs;
#[cfg(unix)]
use std::os::unix::fs::PermissionsExt;

use tune_tests::{Game, Outcome, Project, assert_mentions, cli, eventually, named};

use crate::SPEED_AND_LIVES;

#[test]
fn looking_writes_nothing() {
    let project = Project::showing(SPEED_AND_LIVES);
    let original = project.source();
    assert_mentions(&project.tune(&["list"]).exits(0).stdout, &["speed", "4", "lives", "src/game.rs"]);
    assert!(!project.tune(&["status"]).exits(0).stdout.contains("speed"));
    assert_eq!(project.tune(&["diff"]).exits(0).stdout, "");
    assert!(!project.path(".tune").exists());

    project.tune(&["set", "speed", "-6.5"]).exits(0);
    let store = project.read(".tune/edits.jsonl");
    let status = project.tune(&["status"]).exits(0).stdout;
    assert_mentions(&status, &["speed", "-6.5", "src/game.rs:4"]);
    assert!(!status.contains("lives"), "{status}");
    project.tune(&["list"]).exits(0);
    project.tune(&["apply", "--dry-run"]).exits(0);
    project.write("../edits.patch", project.tune(&["diff"]).exits(0).stdout);
    assert_eq!((project.source(), project.read(".tune/edits.jsonl")), (original.clone(), store));

    Outcome::of(project.command("git").args(["apply", "../edits.patch"])).exits(0);
    assert_eq!(project.source(), original.replace("4.0", "-6.5"));
}

#[test]
fn the_version_names_the_command() {
    assert_eq!(Project::new("").tune(&["--version"]).exits(0).stdout.split(' ').next(), Some("cargo-tune"));
}

#[test]
fn a_run_that_can_tune_nothing_suggests_auto() {
    let said = |project: &Project, words: &[&str]| project.tune(words).exits(0).stderr.contains("add `--auto`");
    let plain = Project::plain("pub fn show(_: &str) -> f32 { 4.0 }");
    assert!(said(&plain, &["run"]));
    assert!(!said(&plain, &["run", "--auto"]));
    assert!(!said(&Project::showing(SPEED_AND_LIVES), &["run"]));
}

#[test]
fn loading_a_preset_says_when_it_replaces_unsaved_edits() {
    let project = Project::showing(SPEED_AND_LIVES);
    let replaces = || project.tune(&["preset", "load", "quick"]).exits(0).stderr.contains("undo brings them back");
    project.tune(&["set", "speed", "9"]).exits(0);
    project.tune(&["preset", "save", "quick"]).exits(0);
    assert!(!replaces());
    project.tune(&["set", "lives", "1"]).exits(0);
    assert!(replaces());
}

#[test]
fn list_describes_values_as_the_program_does() {
    let project = Project::showing(SPEED_AND_LIVES);
    let mut game = project.start();
    game.set("speed", "5.5");
    let (listed, served) = (project.listed(), game.api().values());
    assert_eq!(listed.len(), served.len());
    for (listed, served) in listed.iter().zip(&served) {
        for field in ["id", "name", "file", "line", "column", "type", "kind", "source", "value", "state", "literal"] {
            assert_eq!(listed[field], served[field], "{field}");
        }
    }
}

#[test]
fn set_and_reset_take_a_name_or_an_id() {
    let project = Project::showing(SPEED_AND_LIVES);
    project.write("src/main.rs", project.read("src/main.rs") + "mod enemy;\n");
    project.write("src/enemy.rs", "fn walk() { let speed = tune_runtime::tune!(1.5, range = 0.0..=2.0); }\n");
    let values =
        || project.listed().iter().map(|value| value["value"].as_str().unwrap().parse().unwrap()).collect::<Vec<f64>>();
    let enemy = project.listed()[0]["id"].as_str().unwrap().to_owned();

    assert_mentions(
        &project.tune(&["set", "speed", "2"]).exits(2).stderr,
        &["src/enemy.rs:1", "src/game.rs:4", &enemy],
    );
    assert_mentions(&project.tune(&["set", "nothing", "2"]).exits(2).stderr, &["nothing"]);
    assert_mentions(&project.tune(&["set", "lives", "many"]).exits(2).stderr, &["lives", "many"]);
    assert_mentions(&project.tune(&["set", "lives", "300"]).exits(2).stderr, &["u8"]);
    assert_mentions(&project.tune(&["set", &enemy, "2.5"]).exits(2).stderr, &["range"]);
    assert_eq!(values(), [1.5, 4.0, 3.0]);

    project.tune(&["set", &enemy, "0.5"]).exits(0);
    project.tune(&["set", "lives", "7"]).exits(0);
    assert_eq!(values(), [0.5, 4.0, 7.0]);
    project.tune(&["reset", "lives"]).exits(0);
    assert_eq!(values(), [0.5, 4.0, 3.0]);
    project.tune(&["reset"]).exits(0);
    assert_eq!(values(), [1.5, 4.0, 3.0]);
}

#[test]
fn it_follows_cargos_conventions() {
    let project = Project::showing(SPEED_AND_LIVES);
    let mut folders = vec![cli().parent().unwrap().to_owned()];
    folders.extend(env::split_paths(&env::var_os("PATH").unwrap()));
    let mut through_cargo = project.command("cargo");
    through_cargo.env("PATH", env::join_paths(folders).unwrap()).current_dir(project.path("src"));
    let printed = Outcome::of(through_cargo.args(["tune", "set", "lives", "7", "--quiet"])).exits(0);
    assert_eq!([printed.stdout, printed.stderr], ["", ""]);

    let from_outside =
        |arguments: &[&str]| Outcome::of(project.tune_command(arguments).current_dir(project.path("..")));
    assert_mentions(&from_outside(&["status"]).exits(101).stderr, &["Cargo.toml"]);
    assert_mentions(&from_outside(&["status", "--manifest-path", "workspace/Cargo.toml"]).exits(0).stdout, &["lives"]);

    assert!(!project.tune(&["diff"]).exits(0).stdout.contains('\x1b'));
    assert!(project.tune(&["diff", "--color", "always"]).exits(0).stdout.contains('\x1b'));
    assert_mentions(&project.tune(&["--help"]).exits(0).stdout, &["list", "apply", "review"]);
    for usage in
        [&["frobnicate"][..], &["set", "lives"], &["apply", "--only", "("], &["list", "--message-format", "xml"]]
    {
        assert_mentions(&project.tune(usage).exits(2).stderr, &["error"]);
    }
}

#[test]
fn a_package_can_be_picked() {
    let project = Project::showing(SPEED_AND_LIVES);
    let rules = project.library("rules", "rules", "pub fn get() -> u8 { let limit = tune_runtime::tune!(1); limit }\n");
    project.depend_on(&(Project::runtime("") + &rules));
    project.tune(&["set", "limit", "2"]).exits(0);
    project.tune(&["set", "lives", "7"]).exits(0);

    project.tune(&["apply", "-p", &format!("{}_rules", project.name())]).exits(0);
    let values = project.listed();
    assert_eq!([&named(&values, "limit")["source"], &named(&values, "lives")["source"]], ["2", "3"]);
    assert_mentions(&project.tune(&["list", "-p", "nothing"]).exits(2).stderr, &["nothing"]);
}

#[test]
fn a_string_cannot_steer_the_terminal() {
    let project = Project::showing(r#"let title = tune!("hi"); title.to_owned()"#);
    let set = project.tune(&["set", "title", "\x1b[2J\r\x07"]).exits(0).stderr;
    let printed =
        ["list", "status", "diff", "apply"].map(|command| project.tune(&[command, "--color", "always"]).exits(0));
    for text in printed.iter().flat_map(|printed| [&printed.stdout, &printed.stderr]).chain([&set]) {
        assert!(!text.contains("\x1b[2J") && !text.contains(['\r', '\x07']), "{text:?}");
    }
}

#[test]
fn run_build_and_test_are_cargos_with_the_edits_in_force() {
    let project = Project::showing(SPEED_AND_LIVES);
    project.write("src/game.rs", project.source() + "#[test]\nfn tuned() { assert_eq!(show(\"\"), \"9 3\"); }\n");
    project.tune(&["test"]).exits(101);
    project.tune(&["set", "speed", "9"]).exits(0);
    assert_mentions(&project.tune(&["test", "--", "--exact", "game::tuned"]).exits(0).stdout, &["1 passed"]);

    let game = Game::start(&mut project.tune_command(&["run", "--quiet"]));
    assert_eq!(game.first, "9 3");
    game.finish();

    project.write("src/main.rs", "fn main() { std::process::exit(std::env::args().nth(1).unwrap().parse().unwrap()) }");
    project.tune(&["build"]).exits(0);
    project.tune(&["run", "--", "42"]).exits(42);
    project.write("src/main.rs", "fn main() { missing() }");
    assert_mentions(&project.tune(&["build"]).exits(101).stderr, &["missing"]);
}

#[test]
#[cfg(unix)]
fn open_hands_the_running_programs_address_to_the_browser() {
    let project = Project::showing(SPEED_AND_LIVES);
    project.write("../browser", "#!/bin/sh\nprintf %s \"$1\" > \"$0.address\"\n");
    fs::set_permissions(project.path("../browser"), fs::Permissions::from_mode(0o755)).unwrap();
    let open = || Outcome::of(project.tune_command(&["open"]).env("BROWSER", project.path("../browser")));
    assert_mentions(&open().exits(101).stderr, &["running"]);

    let mut game = project.start();
    let address = game.message("http://").replace("tune: ", "");
    open().exits(0);
    eventually(|| fs::read_to_string(project.path("../browser.address")).unwrap_or_default(), address);

    game.kill();
    assert_mentions(&open().exits(101).stderr, &["running"]);
}

#[test]
fn an_unticked_edit_stays_pending_and_fails_the_check() {
    let project = Project::showing(crate::TWINS);
    let original = project.source();
    project.tune(&["status", "--check"]).exits(0);
    project.tune(&["set", "x", "2"]).exits(0);
    project.tune(&["set", "y", "3"]).exits(0);
    project.tune(&["untick", "x"]).exits(0);
    for apply in [&["apply"][..], &["apply", "--force"], &["apply", "--only", "x"]] {
        assert_mentions(&project.tune(apply).exits(0).stderr, &["1 unticked edit"]);
        assert_eq!(project.source(), original.replace("y = tune!(1.0)", "y = tune!(3.0)"));
    }
    assert_mentions(&project.tune(&["status", "--check"]).exits(1).stdout, &["1.0 -> 2.0 (unticked)"]);

    for name in ["first", "second"] {
        project.tune(&["preset", "save", name]).exits(0);
        assert_mentions(&project.tune(&["preset", "list"]).exits(0).stdout, &[&format!("* {name}")]);
    }

    // An edit that was typed into the source is not listed, and `reset` drops it all the same.
    project.edit("x = tune!(1.0)", "x = tune!(2.0)");
    project.tune(&["status", "--check"]).exits(0);
    project.tune(&["reset"]).exits(0);
    project.edit("x = tune!(2.0)", "x = tune!(5.0)");
    project.tune(&["status", "--check"]).exits(0);
}
