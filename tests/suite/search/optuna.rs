//! `--optuna`. `.ci/optuna` runs the ignored tests, with Optuna in `TUNE_PYTHON` and a database in `OPTUNA_STORAGE`.

use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::{env, fs};

use serde_json::Value;
use tune_tests::{Outcome, Project, assert_mentions, eventually};

use super::{MAIN, SLOPE, command, pending, program, stored_trials};

#[test]
fn a_missing_python_or_package_is_named() {
    let project = program(SLOPE);
    let with_python = |python: &std::path::Path| {
        let mut search = command(&project, "optimize --vary gain --optuna sqlite:///study.db");
        Outcome::of(search.env("TUNE_PYTHON", python)).exits(101).stderr
    };
    assert_mentions(&with_python(&project.path("no-python")), &["needs Python", "TUNE_PYTHON", "pip install optuna"]);
    if Command::new("python3").args(["-m", "venv", "--without-pip"]).arg(project.path("bare")).status().is_ok() {
        assert_mentions(&with_python(&project.path("bare/bin/python")), &["bin/python -m pip install \"optuna\""]);
    }
}

/// A trial waits while its folder has the file `hold`, unless it has the source's values.
const SHARED: &str = r#"fn main() {
    let gain: f64 = 2.0;
    let steps: u32 = 5;
    let is_fast = false;
    while gain.to_string() != "2" && std::fs::exists("hold").unwrap() {
        std::fs::write("held", "").unwrap();
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    assert!(steps <= 18);
    println!("score: {}", f64::from(u8::from(is_fast)) - (gain - 7.0).abs() - (f64::from(steps) - 12.0).abs());
}
"#;

/// Ends with the test.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Another machine's checkout of the same package.
fn checkout_of(project: &Project) -> Project {
    let copy = program("");
    for file in ["Cargo.toml", "Cargo.lock", MAIN] {
        copy.write(file, project.read(file).replace('\n', "\r\n"));
    }
    copy
}

fn worker(project: &Project, storage: &str, trials: u32) -> Command {
    let vary = "--vary gain=0..10 --vary steps=1..=20 --vary is_fast";
    let mut worker =
        command(project, &format!("optimize {vary} --timeout 10m -j 1 --trials {trials} --optuna {storage}"));
    worker.env("TUNE_PYTHON", python());
    worker
}

fn python() -> std::path::PathBuf {
    env::var_os("TUNE_PYTHON").expect("`.ci/optuna` sets it").into()
}

#[test]
#[ignore = "`.ci/optuna` runs it"]
fn workers_share_a_study_that_the_dashboard_opens() {
    let storage = env::var("OPTUNA_STORAGE").expect("`.ci/optuna` sets it");
    let first = program(SHARED);
    let [second, killed] = [(); 2].map(|()| checkout_of(&first));

    // All three find an empty database, and race to make the study.
    killed.write("hold", "");
    let victim = Process(worker(&killed, &storage, 30).stderr(Stdio::null()).spawn().unwrap());
    std::thread::scope(|scope| {
        for project in [&first, &second] {
            let storage = &storage;
            scope.spawn(move || Outcome::of(&mut worker(project, storage, 30)).exits(0));
        }
    });
    eventually(|| killed.path("held").exists(), true);
    drop(victim);
    // The killed worker may have run the baseline before it was held.
    let finished = 60 + stored_trials(&killed).len();
    for project in [&first, &second] {
        assert_eq!(pending(project)[1..], ["steps=12", "is_fast=true"]);
    }

    let refusal = |project: &Project| Outcome::of(&mut worker(project, &storage, 1)).exits(2).stderr;
    assert_mentions(&refusal(&first), &["different pending edits"]);
    fs::remove_file(killed.path("hold")).unwrap();
    killed.write(MAIN, SHARED.replace("12.0", "13.0"));
    assert_mentions(&refusal(&killed), &["different source"]);

    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let mut dashboard = Command::new(python().with_file_name("optuna-dashboard"));
    dashboard.args([&storage, "--host", "127.0.0.1", "--port", &port.to_string()]);
    let _dashboard = Process(dashboard.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
    let get = |path: &str| -> Option<Value> {
        let mut response = agent.get(format!("http://127.0.0.1:{port}/api/{path}")).call().ok()?;
        serde_json::from_slice(&response.body_mut().read_to_vec().ok()?).ok()
    };
    eventually(|| get("studies").is_some(), true);
    let studies = get("studies").unwrap();
    let [study] = &studies["study_summaries"].as_array().unwrap()[..] else { panic!("{studies}") };
    let trials = get(&format!("studies/{}", study["study_id"])).unwrap()["trials"].as_array().unwrap().clone();
    let count = |states: &[&str]| trials.iter().filter(|trial| states.iter().any(|it| trial["state"] == *it)).count();
    assert_eq!((count(&["Complete", "Pruned"]), count(&["Fail"]), trials.len()), (finished, 1, finished + 1));
    assert_mentions(&trials[1]["params"].to_string(), &["gain", "steps", "is_fast"]);
}
