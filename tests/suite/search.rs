//! `trial`, `optimize` and `rank`.

mod optimizing;
#[cfg(unix)]
mod optuna;
mod ranking;
#[cfg(unix)]
mod stopping;
mod trials;

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tune_tests::{Outcome, Project};

const MAIN: &str = "src/main.rs";

/// The score is highest, and zero, at a `gain` of 7.25. The optimum is text, so that it is no value.
const SLOPE: &str = r#"fn main() {
    let gain: f64 = 2.0;
    println!("score: {}", -(gain - "7.25".parse::<f64>().unwrap()).abs());
}
"#;

/// A project with this `main.rs`, and no dependency on tune.
fn program(main: &str) -> Project {
    let project = Project::plain("");
    project.write(MAIN, main);
    project
}

/// `words` are a command and its arguments, with spaces between them. The score is what follows `score: `.
fn command(project: &Project, words: &str) -> Command {
    let mut words: Vec<&str> = words.split_whitespace().collect();
    if !words.iter().any(|word| ["--minimize", "--maximize", "--time-it"].contains(word)) {
        words.splice(1..1, ["--maximize", r"score: (\S+)"]);
    }
    project.tune_command(&words)
}

fn run(project: &Project, words: &str) -> Outcome {
    Outcome::of(&mut command(project, words))
}

/// What a command prints as JSON, if it ends with this status.
#[track_caller]
fn json_of(project: &Project, words: &str, status: i32) -> Value {
    serde_json::from_str(&run(project, words).exits(status).stdout).unwrap()
}

/// Each pending edit as `name=value`.
fn pending(project: &Project) -> Vec<String> {
    let edited = project.listed().into_iter().filter(|value| value["state"] == "edited");
    edited.map(|value| format!("{}={}", value["name"].as_str().unwrap(), value["value"].as_str().unwrap())).collect()
}

fn latest_study(project: &Project) -> Option<PathBuf> {
    let latest = std::fs::read_to_string(project.path(".tune/search")).ok()?;
    Some(project.path(format!(".tune/searches/{}.jsonl", latest.split(' ').next()?)))
}

/// The trials of the latest study.
fn stored_trials(project: &Project) -> Vec<Value> {
    let text = latest_study(project).map(|study| project.read(study)).unwrap_or_default();
    text.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok()?.get("trial").cloned()).collect()
}
