//! Ctrl-C, kills, and changes in the middle of a search.

use std::collections::HashSet;
use std::fs;
use std::process::{Child, Command, Stdio};

use tune_tests::{Project, Terminal, allow_interrupts, assert_mentions, eventually};

use super::{MAIN, SLOPE, command, json_of, pending, program, run, stored_trials};

/// Trials wait while the file `hold` exists, once 20 of them have run. Each that waits makes the file `held`.
fn holdable() -> Project {
    let hold = r#"    let mut runs = std::fs::File::options().create(true).append(true).open("runs").unwrap();
    std::io::Write::write_all(&mut runs, b".").unwrap();
    while runs.metadata().unwrap().len() > 20 && std::fs::exists("hold").unwrap() {
        std::fs::write("held", "").unwrap();
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    println"#;
    let project = program(&SLOPE.replace("    println", hold));
    project.write("hold", "");
    project
}

const SEARCH: &str = "optimize --vary gain=0..10 --timeout 10m --jobs 2 --trials";

fn start_and_hold(project: &Project, more: &str) -> Child {
    let mut search = command(project, &format!("{SEARCH} 100 {more}"));
    let mut search = search.stdin(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    // The build may have to wait for those of other tests.
    while !project.path("held").exists() {
        assert_eq!(search.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    search
}

#[test]
fn ctrl_c_keeps_the_trials_and_the_search_goes_on_from_them() {
    allow_interrupts();
    let project = holdable();
    json_of(&project, "trial --set gain=1", 0);
    let mut search = command(&project, &format!("{SEARCH} 100"));
    search.env("TERM", "xterm");
    let mut terminal = Terminal::start(search);
    terminal.read_until(" trials, best -");
    eventually(|| project.path("held").exists(), true);
    assert_mentions(&run(&project, "trial --set gain=1 --timeout 100ms").exits(101).stderr, &["`--timeout`"]);
    send("-INT", terminal.id());
    let said = terminal.read_until("the same command goes on from here");
    terminal.exits(130);
    let before = stored_trials(&project);
    assert_mentions(&said, &[&format!(" {} trials to search", before.len())]);
    assert!(before.len() > 10 && before.iter().all(|trial| trial["score"].is_number()), "{before:?}");
    assert_eq!(pending(&project), [""; 0]);

    fs::remove_file(project.path("hold")).unwrap();
    let printed = run(&project, &format!("{SEARCH} 150")).exits(0);
    assert_mentions(&printed.stderr, &[&format!("after {} trials", before.len()), "150 trials to search"]);
    assert_eq!(pending(&project), ["gain=7.25"]);
    let tried = |trials: &[serde_json::Value]| trials.iter().map(|it| it["values"].to_string()).collect::<HashSet<_>>();
    assert!(tried(&stored_trials(&project)[before.len()..][..20]).is_disjoint(&tried(&before)));
}

#[test]
fn a_search_follows_its_value_through_a_save_or_makes_no_edit() {
    let project = holdable();
    let source = project.read(MAIN);
    let finish_after = |saved: String| {
        let search = start_and_hold(&project, "");
        project.write(MAIN, saved);
        fs::remove_file(project.path("hold")).unwrap();
        let output = search.wait_with_output().unwrap();
        ["runs", "held"].iter().for_each(|file| fs::remove_file(project.path(file)).unwrap());
        project.write("hold", "");
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    };
    let (status, said) = finish_after(source.replace("2.0", "3.0"));
    assert_mentions(&said, &["was changed during the search", "the search found gain = 7."]);
    assert_eq!((status, pending(&project)), (Some(101), vec![]));

    let (status, said) =
        finish_after(project.read(MAIN).replace("fn main() {\n", "fn main() {\n    let _new = 3.0;\n"));
    assert_mentions(&said, &["src/main.rs was saved during the search"]);
    assert!(status == Some(0) && matches!(&pending(&project)[..], [edit] if edit.starts_with("gain=7.")), "{said}");
}

#[test]
fn edits_during_a_search_give_way_to_the_candidate_or_are_told_of() {
    let project = holdable();
    let more = "    let idle = 1.0;\n    let other = 1.0;\n    eprintln!(\"{idle} {other}\");\n    println";
    project.write(MAIN, project.read(MAIN).replace("    println", more));
    let search = start_and_hold(&project, "--vary idle");
    for name in ["gain", "idle", "other"] {
        project.tune(&["set", name, "3"]).exits(0);
    }
    fs::remove_file(project.path("hold")).unwrap();
    let said = String::from_utf8(search.wait_with_output().unwrap().stderr).unwrap();
    assert_mentions(&said, &["Set idle = 1.0, from 3.0", "other values were edited during the search"]);
    assert!(matches!(&pending(&project)[..], [gain, other] if gain != "gain=3.0" && other == "other=3.0"));
}

#[test]
fn the_same_search_runs_only_once_at_a_time() {
    let project = holdable();
    let mut search = start_and_hold(&project, "");
    // It keeps its study, and lets the second one's baseline through.
    send("-STOP", search.id());
    fs::remove_file(project.path("hold")).unwrap();
    let second = run(&project, &format!("{SEARCH} 5"));
    search.kill().unwrap();
    search.wait().unwrap();
    assert_mentions(&second.exits(101).stderr, &["the same search is running already"]);
    assert_mentions(&run(&project, &format!("{SEARCH} 5")).exits(0).stderr, &["Resuming"]);
}

fn send(signal: &str, process: u32) {
    assert!(Command::new("kill").args([signal, &process.to_string()]).status().unwrap().success());
}

/// Starts two children, of which one leaves its process group. Each of the three holds a lock until it ends.
const PARENT: &str = r#"use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
fn main() {
    let role = std::env::args().nth(1).unwrap();
    let alive = std::fs::File::open("alive").unwrap();
    if role == "next" {
        assert!(alive.try_lock().is_ok(), "the last trial has left a child");
        let pause = 100;
        std::thread::sleep(std::time::Duration::from_millis(pause));
    }
    alive.lock_shared().unwrap();
    if role != "child" {
        let child = || {
            let mut child = Command::new(std::env::current_exe().unwrap());
            child.arg("child").stdout(Stdio::piped()).stderr(Stdio::null());
            child
        };
        for mut child in [child().spawn().unwrap(), child().process_group(0).spawn().unwrap()] {
            std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
        }
        std::fs::write("ready", "").unwrap();
    }
    println!("score: 1");
    while role != "end" && role != "next" { std::thread::park() }
}
"#;

#[test]
fn no_process_of_a_trial_outlives_it() {
    let project = program(PARENT);
    project.write("alive", "");
    let have_all_ended = || fs::File::open(project.path("alive")).unwrap().try_lock().is_ok();
    for (words, status) in [("-- end", 0), ("--timeout 1s -- hang", 101)] {
        json_of(&project, &format!("trial {words}"), status);
        eventually(have_all_ended, true);
        let _ = fs::remove_file(project.path("ready"));
    }
    let said = run(&project, "optimize --vary pause=100,101 --jobs 1 -- next").exits(0).stderr;
    assert_mentions(&said, &["scores 1 in each of 3 runs"]);
    fs::remove_file(project.path("ready")).unwrap();

    let mut trial = command(&project, "trial -- hang").stderr(Stdio::null()).spawn().unwrap();
    while !project.path("ready").exists() {
        assert_eq!(trial.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    assert!(!have_all_ended());
    trial.kill().unwrap();
    trial.wait().unwrap();
    eventually(have_all_ended, true);
}
