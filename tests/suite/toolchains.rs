//! Cargo's configuration and options. CI runs these with several toolchains, and with cargo's newest build layout.

use std::process::Command;

use tune_tests::{Game, Outcome, Project, assert_mentions};

const SPEED: &str = "pub fn show(_: &str) -> String {\n    let speed = 4;\n    speed.to_string()\n}\n";

fn printed_by(program: &str, arguments: &[&str]) -> String {
    Outcome::of(Command::new(program).args(arguments)).exits(0).stdout.trim().to_owned()
}

fn host() -> String {
    printed_by("rustc", &["--print", "host-tuple"])
}

/// Whether cargo is of version 1.`minor` or later.
fn cargo_is_from(minor: u32) -> bool {
    printed_by("cargo", &["-V"]).split('.').nth(1).unwrap().parse::<u32>().unwrap() >= minor
}

/// Starts the program, drags `speed` and applies it. Returns what was printed on stderr.
#[track_caller]
fn main_job(project: &Project, run: &mut Command) -> String {
    let mut game = Game::start(run);
    game.set("speed", "5");
    assert_eq!(game.show(), "5");
    let said = game.finish().join("\n");
    project.tune(&["apply"]).exits(0);
    assert_mentions(&project.source(), &["let speed = 5;"]);
    said
}

#[cfg(unix)]
fn script(project: &Project, name: &str, body: &str) {
    use std::os::unix::fs::PermissionsExt;
    project.write(name, format!("#!/bin/sh\n{body}\n"));
    std::fs::set_permissions(project.path(name), std::fs::Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn the_host_can_be_named_as_a_target() {
    let project = Project::plain(SPEED);
    assert_mentions(&project.tune(&["build", "--auto", "--target=host-tuple"]).exits(0).stderr, &[&host()]);
    main_job(&project, &mut project.tune_command(&["run", "--auto", "--target", "host-tuple"]));
}

#[test]
fn a_game_that_depends_on_the_runtime_is_tuned() {
    let project = Project::new(&SPEED.replace("    speed.", "    let _ = tune_runtime::tune!(1);\n    speed."));
    main_job(&project, &mut project.tune_command(&["run", "--auto"]));
}

#[test]
fn doc_tests_find_the_kit_beside_each_library() {
    let project = Project::plain(SPEED);
    project.depend_on("rules = { path = 'rules' }\n");
    project.write("rules/Cargo.toml", "[package]\nname = 'rules'\nedition = '2024'\n");
    let library =
        |name: &str| format!("/// ```\n/// assert_eq!({name}::lives(), 3);\n/// ```\npub fn lives() -> u8 {{\n");
    project.write("rules/src/lib.rs", library("rules") + "    3\n}\n");
    project.write("src/lib.rs", library(project.name()) + "    rules::lives() + 0\n}\n");
    for target in [&[][..], &["--target", &host()]] {
        let outcome = project.tune(&[&["test", "--auto", "--workspace"], target].concat()).exits(0);
        assert_mentions(&outcome.stderr, &["Tuning 3 values", "Doc-tests rules"]);
    }
}

#[test]
#[cfg(unix)]
fn a_runner_is_found_wherever_cargo_finds_it() {
    let project = Project::plain(SPEED);
    script(&project, "tools/run", "echo \"runner $1\" >&2\nshift\nexec \"$@\"");
    let runner = |options: &[&str], variable: Option<&str>| {
        let mut run = project.tune_command(&[&["run", "--auto"], options].concat());
        let name = format!("CARGO_TARGET_{}_RUNNER", host().replace('-', "_").to_uppercase());
        let game = Game::start(run.envs(variable.map(|runner| (name, runner))));
        game.finish().iter().find_map(|line| line.strip_prefix("runner ").map(str::to_owned)).unwrap_or_default()
    };
    let conditional = "[target.'cfg(windows)']\nrunner = 'none'\n[target.'cfg(unix)']\nrunner = ['tools/run', 'cfg']\n";
    project.write(".cargo/config.toml", conditional);
    assert_eq!(runner(&[], None), "cfg");

    let own = |word: &str| format!("target.{}.runner = 'tools/run {word}'", host());
    if cargo_is_from(94) {
        let includes = "include = ['a.toml', { path = '../more/b.toml' }, { path = 'none.toml', optional = true }]\n";
        project.write(".cargo/config.toml", format!("{includes}{conditional}"));
        project.write(".cargo/a.toml", own("earlier"));
        project.write("more/b.toml", "include = ['c.toml']\n");
        project.write("more/c.toml", own("included"));
        assert_eq!(runner(&[], None), "included");
    }
    assert_eq!(runner(&[], Some("tools/run variable")), "variable");
    assert_eq!(runner(&["--config", &own("given")], Some("tools/run variable")), "given");
    project.write("tools/given.toml", own("file"));
    assert_eq!(runner(&["--config", &own("given"), "--config", "tools/given.toml"], None), "file");
}

#[test]
#[cfg(unix)]
fn the_configured_compiler_builds_the_kit_too() {
    let project = Project::plain(SPEED);
    script(&project, "tools/compiler", "echo \"$@\" >> \"$0.log\"\nexec rustc \"$@\"");
    project.write(".cargo/config.toml", "build.rustc = 'tools/compiler'\n");
    main_job(&project, &mut project.tune_command(&["run", "--auto", "--target-dir=own"]));
    assert_mentions(&project.read("tools/compiler.log"), &["--crate-name __tune_agent", "tune/source"]);
}

#[test]
fn files_that_include_each_other_are_an_error() {
    let project = Project::plain(SPEED);
    project.write(".cargo/config.toml", "include = ['config.toml']\n");
    assert_mentions(&project.tune(&["build", "--auto"]).exits(101).stderr, &["config.toml includes itself"]);
}

#[test]
fn a_warning_that_only_the_mirror_has_fails_no_build() {
    let expecting = "    #[expect(while_true)]\n    while true {\n        break;\n    }\n    speed.";
    let project = Project::plain(&SPEED.replace("    speed.", expecting));
    project.write(".cargo/config.toml", "build.warnings = 'deny'\n");
    project.build();
    main_job(&project, &mut project.tune_command(&["run", "--auto"]));
}

#[test]
fn the_manifest_can_be_named_with_one_letter() {
    let project = Project::plain(SPEED);
    let (manifest, outside) = (project.path("Cargo.toml").display().to_string(), project.path(".."));
    let option = if cargo_is_from(97) { "-m" } else { "--manifest-path" };
    main_job(&project, project.tune_command(&["run", "--auto", option, &manifest]).current_dir(&outside));
    let listed = Outcome::of(project.tune_command(&["list", "-m", &manifest]).current_dir(&outside));
    assert_mentions(&listed.exits(0).stdout, &["speed"]);
}

#[test]
fn the_lock_file_can_be_elsewhere() {
    let project = Project::showing("let speed = tune!(4);\nspeed.to_string()");
    project.write(".cargo/config.toml", "resolver.lockfile-path = 'locks/Cargo.lock'\n");
    project.write("locks/Cargo.lock", project.read("Cargo.lock"));
    let executable = project.build();
    std::fs::remove_file(project.path("Cargo.lock")).unwrap();
    let mut game = project.launch(&executable);
    game.set("speed", "5");
    assert_eq!(game.show(), "5");
}
