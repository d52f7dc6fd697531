//! What a restart does with arguments, runners, children and the terminal.

use std::process::Command;

use tune_tests::{Game, Outcome, Project, Terminal, assert_mentions, eventually};

use super::restart;

const SURROUNDINGS: &str = r#"use std::{env, process::Command};
pub fn show(input: &str) -> String {
    let unused = 1.5;
    if !input.is_empty() {
        let mut shell = Command::new("sh").args(["-c", input]).stdout(std::process::Stdio::piped()).spawn().unwrap();
        let output = std::io::BufReader::new(shell.stdout.take().unwrap());
        return std::io::BufRead::lines(output).next().unwrap().unwrap();
    }
    let mut variables: Vec<_> = env::vars().filter(|(name, _)| !name.starts_with("TUNE")).collect();
    variables.sort();
    format!("{:?} {:?} {variables:?}", Vec::from_iter(env::args()), env::current_dir())
}"#;

fn is_running(id: &str) -> bool {
    let listed = Command::new("ps").args(["-o", "stat=", "-p", id]).output().unwrap().stdout;
    !matches!(listed.trim_ascii().first(), None | Some(b'Z'))
}

#[test]
fn the_program_is_started_as_cargo_starts_it() {
    let project = Project::plain(SURROUNDINGS);
    let cargo_version = project.cargo(&["-vV"]).exits(0).stdout;
    let host = cargo_version.lines().find_map(|line| line.strip_prefix("host: ")).unwrap();
    let arguments = ["run", "-q", "--", "two words", "--auto"];
    for (target, runner) in [(host, "'env RAN=1'"), (host, "['env', 'RAN=1']"), ("'cfg(unix)'", "'env RAN=1'")] {
        project.write(".cargo/config.toml", format!("env.LEVEL = '3'\ntarget.{target}.runner = {runner}\n"));
        let from_cargo = Game::start(project.command("cargo").args(arguments).current_dir(project.path("src")));
        assert_mentions(&from_cargo.first, &["two words", "RAN", "LEVEL", "CARGO_PKG_NAME"]);

        let mut command = project.command("cargo");
        let path = std::env::var("PATH").unwrap();
        let path = format!("{}:{path}", tune_tests::cli().parent().unwrap().display());
        let mut game =
            Game::start(command.arg("tune").args(arguments).current_dir(project.path("src")).env("PATH", path));
        let first = game.first.clone();
        project.tune(&["restart"]).exits(0);
        assert_eq!(game.show(), first);
        project.tune(&["restart", "--build"]).exits(0);
        assert_eq!(game.show(), first);
        assert_eq!(without_path(&first), without_path(&from_cargo.first));
        game.finish();
    }
}

/// Each call of cargo through rustup adds to some variables.
fn without_path(shown: &str) -> Vec<&str> {
    let is_added_to = |part: &str| ["PATH\"", "RUST_RECURSION_COUNT\""].iter().any(|name| part.contains(name));
    shown.split("), (").filter(|part| !is_added_to(part)).collect()
}

#[test]
fn children_are_asked_to_end_and_then_killed() {
    let project = Project::plain(SURROUNDINGS);
    let mut game = Game::start(&mut project.tune_command(&["run", "--auto"]));
    // A parent blocks every signal until it hears that its child has started.
    let inherited = "while grep -qs 'SigBlk.*ffffff' /proc/$PPID/status; do sleep 0.01; done; \
                     echo $(ulimit -Sn) $(grep SigBlk /proc/$PPID/status)";
    let at_first = game.ask(inherited);
    let children = [
        "trap 'echo asked > farewell; exit' TERM; echo $$; while :; do sleep 0.05; done",
        "trap '' TERM; echo $$; exec sleep 600",
        "echo $$; exec env -i sleep 600",
        "sleep 600 > /dev/null & echo $!",
    ]
    .map(|script| game.ask(script));
    assert!(children.iter().all(|id| is_running(id)));

    restart(&game.api());
    assert_eq!(children.map(|id| is_running(&id)), [false; 4]);
    assert_eq!(project.read("farewell"), "asked\n");
    assert_eq!(game.ask(inherited), at_first);
    game.finish();
}

#[test]
fn a_kill_of_the_command_ends_the_program_and_its_children() {
    let project = Project::plain(SURROUNDINGS);
    // It would end with its input, which a game does not.
    let main = project.read("src/main.rs").replace("    }\n}", "    }\n    loop { std::thread::park() }\n}");
    project.write("src/main.rs", main);
    let mut game = Game::start(&mut project.tune_command(&["run", "--auto"]));
    restart(&game.api());
    let scripts = ["echo $PPID", "trap '' TERM; echo $$; exec env -i sleep 600", "sleep 600 > /dev/null & echo $!"];
    let processes = scripts.map(|script| game.ask(script));
    let scratch = game.ask("dirname $TUNE_PANIC_FILE");
    assert!(processes.iter().all(|id| is_running(id)));
    game.kill();
    eventually(|| processes.each_ref().map(|id| is_running(id)), [false; 3]);
    eventually(|| std::path::Path::new(&scratch).exists(), false);
}

const ENDLESS_TEST: &str = r#"#[test]
fn endless() {
    std::process::Command::new("sh").args(["-c", "sleep 600 & echo $PPID $! > ids"]).status().unwrap();
    std::thread::sleep(std::time::Duration::MAX);
}"#;

/// Sends a signal to a command once `file` names some processes, and waits for those to end.
#[track_caller]
fn signal_ends_all(project: &Project, arguments: &[&str], signal: &str, file: &str) {
    let _ = std::fs::remove_file(project.path(file));
    let quiet = std::process::Stdio::null;
    let mut command = project.tune_command(arguments).stdout(quiet()).stderr(quiet()).spawn().unwrap();
    while !std::fs::read_to_string(project.path(file)).is_ok_and(|ids| ids.ends_with('\n')) {
        assert_eq!(command.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    let ids = project.read(file);
    assert!(ids.split_whitespace().all(is_running));
    Outcome::of(Command::new("sh").args(["-c", &format!("kill -{signal} {}", command.id())])).exits(0);
    command.wait().unwrap();
    eventually(|| ids.split_whitespace().any(is_running), false);
}

#[test]
fn a_kill_of_the_command_ends_its_tests_and_its_builds() {
    let project = Project::plain(SURROUNDINGS);
    project.write("tests/endless.rs", ENDLESS_TEST);
    for signal in ["KILL", "TERM"] {
        signal_ends_all(&project, &["test", "--test=endless"], signal, "ids");
    }
    project.write("build.rs", ENDLESS_BUILD);
    for arguments in [&["run"][..], &["run", "--auto"], &["build", "--auto"]] {
        for signal in ["KILL", "TERM"] {
            signal_ends_all(&project, arguments, signal, "building");
        }
    }
}

#[test]
fn a_program_that_ends_by_itself_keeps_what_it_has_started() {
    let project = Project::plain(SURROUNDINGS);
    let mut game = Game::start(&mut project.tune_command(&["run"]));
    game.ask("(sleep 3; echo > survived) > /dev/null 2>&1 & echo");
    game.finish();
    eventually(|| project.path("survived").exists(), true);
}

const ENDLESS_BUILD: &str = r#"fn main() {
    std::fs::write("building", format!("{}\n", std::process::id())).unwrap();
    std::thread::sleep(std::time::Duration::MAX);
}"#;

#[test]
fn closing_the_program_ends_a_build() {
    let project = Project::plain(SURROUNDINGS);
    let game = Game::start(&mut project.tune_command(&["run", "--auto"]));
    project.write("build.rs", ENDLESS_BUILD);
    std::thread::scope(|scope| {
        scope.spawn(|| project.tune(&["restart"]).exits(101));
        eventually(|| std::fs::read_to_string(project.path("building")).is_ok_and(|id| id.ends_with('\n')), true);
        game.finish();
    });
    eventually(|| is_running(project.read("building").trim()), false);
}

const FULL_SCREEN: &str = r#"use std::io::{IsTerminal, Read};
fn main() {
    let level = 1;
    std::process::Command::new("stty").args(["raw", "-echo"]).status().unwrap();
    println!("\x1b[?1049hlevel {level} {}", std::io::stderr().is_terminal());
    let key = std::io::stdin().bytes().next().unwrap().unwrap();
    panic!("pressed {}", key as char);
}"#;

#[test]
fn a_terminal_is_given_back() {
    tune_tests::allow_interrupts();
    let project = Project::plain("");
    project.write("src/main.rs", FULL_SCREEN);
    let mut terminal = Terminal::start(project.tune_command(&["run", "--auto"]));
    terminal.read_until("level 1 true");
    assert!(!terminal.echoes());

    project.tune(&["set", "level", "2"]).exits(0);
    project.tune(&["restart"]).exits(0);
    assert_mentions(&terminal.read_until("level 2 true"), &["\x1b[?1049l", "\x1b[?25h"]);

    let api = tune_tests::Api::at(project.tune(&["open", "--print"]).exits(0).stdout.trim());
    let _panel = api.events();
    // The crash comes during a build, which Ctrl-C then ends.
    project.write("build.rs", ENDLESS_BUILD);
    let mut restart = project.tune_command(&["restart"]).stderr(std::process::Stdio::null()).spawn().unwrap();
    eventually(|| project.path("building").exists(), true);
    terminal.press("x");
    assert_mentions(&terminal.read_until("Ctrl-C"), &["pressed x", "\x1b[?1049l"]);
    eventually(|| terminal.echoes(), true);
    Outcome::of(Command::new("sh").args(["-c", &format!("kill -INT {}", terminal.id())])).exits(0);
    terminal.exits(101);
    assert!(!restart.wait().unwrap().success());
}
