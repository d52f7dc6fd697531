//! Programs and their hosts: in other processes, shared, and going wrong.
#![cfg(unix)]

mod applying;
mod crowds;
mod failing;
mod first_reads;
mod forks;
mod pages;
mod remote;
mod sharing;
mod unhurt;

use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Stdio};

use serde_json::json;
use tune_tests::{Api, Game, Outcome, Project, assert_mentions, eventually};

/// `cargo tune serve`. It is killed when dropped.
pub struct Server {
    process: Child,
    pub api: Api,
}

impl Server {
    pub fn start(project: &Project) -> Self {
        let mut process = project.tune_command(&["serve"]).stderr(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
        Self { process, api: Api::at(line.trim().trim_start_matches("tune: ")) }
    }

    #[track_caller]
    fn set(&self, name: &str, value: &str) {
        self.api.set(&[(name, value)]).expect(200);
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// The names of the programs that a panel shows.
fn programs(api: &Api) -> Vec<String> {
    let mut snapshot = api.events().receive().data;
    let mut names: Vec<String> = serde_json::from_value(snapshot["status"]["programs"].take()).unwrap();
    names.sort();
    names
}

#[track_caller]
fn signal(name: &str, process: u32) {
    Outcome::of(std::process::Command::new("sh").args(["-c", &format!("kill -{name} {process}")])).exits(0);
}

/// Stops a process as a debugger does, at a moment when it is not writing to the store.
#[track_caller]
fn pause(project: &Project, process: u32) {
    let lock = std::fs::File::open(project.path(".tune/lock")).unwrap();
    lock.lock().unwrap();
    signal("STOP", process);
    // A child that another test is starting may hold a copy of the file.
    lock.unlock().unwrap();
}

/// A project with no host of its own.
fn agent_only(game: &str) -> Project {
    let project = Project::new(game);
    project.depend_on(&Project::runtime(r#"default-features = false, features = ["agent", "data"]"#));
    project
}

const EVERYTHING: &str = r#"use std::{collections::BTreeMap, sync::LazyLock};
use tune_runtime::{Data, table, text, tune};
static WAVES: LazyLock<Data<BTreeMap<String, u8>>> = LazyLock::new(|| Data::load("waves.json").unwrap());
pub fn show(input: &str) -> String {
    let numbers: Vec<u32> = Vec::new();
    assert!(numbers == [], "this is ambiguous in a program that links serde_json");
    match input {
        "sync" => drop(tune_runtime::sync()),
        "set" => table::set("speed", 7).unwrap(),
        "edited" => return table::values().iter().filter(|value| value.is_edited).count().to_string(),
        _ => {}
    }
    let speed: f32 = tune!(4.0);
    let banner = text!("Go");
    format!("{speed} {banner} {}", WAVES.get()["bats"])
}"#;

#[test]
fn an_agent_alone_is_tuned_through_run_and_serve() {
    let project = agent_only(EVERYTHING);
    project.write("waves.json", r#"{"bats": 2}"#);
    let executable = project.build();
    assert_eq!(project.launch(&executable).finish(), [""; 0], "with no host it has nothing to say");

    // With a file in the store's place, a host cannot announce itself.
    project.write(".tune", "");
    let mut game = Game::start(&mut project.tune_command(&["run"]));
    assert_eq!(game.value("speed")["value"], "4.0");
    game.finish();
    std::fs::remove_file(project.path(".tune")).unwrap();

    let mut game = Game::start(&mut project.tune_command(&["run"]));
    assert_eq!(game.first, "4 Go 2");
    game.api().set(&[("speed", "5"), ("bats", "3")]).expect(200);
    assert_eq!(game.show(), "5 Go 3");
    game.finish();

    let server = Server::start(&project);
    assert_mentions(&project.tune(&["serve"]).exits(101).stderr, &["has a host already"]);
    assert_eq!(programs(&server.api), [""; 0]);
    server.api.set(&[("speed", "6"), ("banner", "Run"), ("bats", "4")]).expect(200);
    let mut game = project.launch(&executable);
    assert_eq!(game.first, "6 Run 4");
    assert_eq!(game.api().port, server.api.port);
    assert_eq!([game.ask("set"), game.ask("edited")], ["7 Run 4", "3"]);

    server.api.post("/api/apply", json!({})).expect(200);
    assert_eq!(project.read("waves.json"), r#"{"bats": 4}"#);
    project.write("waves.json", r#"{"bats": 9}"#);
    project.edit("tune!(7.0)", "tune!(8.0)");
    assert_eq!(game.ask("sync"), "8 Run 9");
    game.finish();
    eventually(|| programs(&server.api), [""; 0]);
}

const ENDING: &str = r#"pub fn show(input: &str) -> String {
    let numbers: Vec<u32> = Vec::new();
    assert!(numbers == [], "this is ambiguous in a program that links serde_json");
    if let Ok(code) = std::env::var("END_WITH") {
        std::process::exit(code.parse().unwrap());
    }
    let speed = 4;
    speed.to_string()
}"#;

#[test]
fn run_ends_as_its_program_does() {
    let project = Project::plain(ENDING);
    project.write(
        "src/main.rs",
        project.read("src/main.rs").replace("main() {", "main() { println!(\"{}\", game::show(\"\"));"),
    );
    Outcome::of(project.tune_command(&["run", "--auto"]).env("END_WITH", "37")).exits(37);

    tune_tests::allow_interrupts();
    for (name, number) in [("TERM", 15), ("INT", 2)] {
        let mut run = project.tune_command(&["run", "--auto", "-q"]);
        let mut run = run.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let _open_input = run.stdin.take();
        let mut output = BufReader::new(run.stdout.take().unwrap()).lines();
        assert_eq!(output.next().unwrap().unwrap(), "4");
        signal(name, run.id());
        assert_eq!(run.wait().unwrap().signal(), Some(number));
        assert!(output.next().is_none(), "the program has ended too");
    }
}

#[test]
fn an_auto_build_that_is_started_directly_gets_a_host_that_ends_by_itself() {
    let project = Project::plain(ENDING);
    let executable = project.build_auto();
    project.tune(&["set", "speed", "5"]).exits(0);
    let mut game = project.launch(&executable);
    assert_eq!(game.first, "5");
    game.set("speed", "6");
    assert_eq!(game.show(), "6");
    game.finish();
    eventually(|| tune_agent::dial::running_host(&project.root()), None);

    if cfg!(all(target_os = "linux", target_env = "gnu")) {
        let mut run = project.tune_command(&["run", "--auto"]);
        let mut game = Game::start(run.env("RUSTFLAGS", "-Ctarget-feature=+crt-static"));
        assert_eq!(game.first, "6");
        game.set("speed", "7");
        assert_eq!(game.show(), "7");
        game.finish();
    }
}
