//! What a live program pays before anybody tunes it.

use std::time::{Duration, Instant};

use crate::large::{self, Client};
use crate::report::Report;
use crate::report::Target::AtMost;
use crate::timing::medians;

/// Answers with the microseconds that the first read took.
const FIRST_READ: &str = r#"pub fn show(input: &str) -> String {
    if input == "all" {
        return all().to_string();
    }
    let started = std::time::Instant::now();
    std::hint::black_box(tune_runtime::tune!(1.0));
    started.elapsed().as_micros().to_string()
}"#;

pub fn first_read(report: &mut Report) {
    let project = large::project(100, FIRST_READ);
    let executable = project.build();
    // A project that has been tuned before has a token and a long history.
    let mut game = project.launch(&executable);
    let (ids, mut client) = (large::ids(&game.api().values()), Client::of(&mut game));
    for id in &ids[..500] {
        client.set([(id.as_str(), "99.5".to_owned())]);
    }
    game.kill();
    project.tune(&["reset"]).exits(0);

    let [time] = medians(41, |_| [project.launch(&executable).first.parse().unwrap()]);
    report.heading("The first read, with 10,000 sites and no pending edits, unoptimised");
    report.check("starting the host", time / 1000.0, "ms", AtMost(1000.0 / 60.0));
}

pub fn idle(report: &mut Report) {
    let project = large::project(100, FIRST_READ);
    let mut game = project.start();
    game.ask("all");
    game.api().values();
    report.heading("An idle program with 10,000 values in 100 files, unoptimised");
    for label in ["share of a core", "share of a core, panel open"] {
        std::thread::sleep(Duration::from_secs(6));
        let (started, Some(before)) = (Instant::now(), processor_seconds(game.id())) else {
            return report.heading("  measured only on Linux");
        };
        std::thread::sleep(Duration::from_secs(20));
        let used = processor_seconds(game.id()).unwrap() - before;
        report.check(label, 100.0 * used / started.elapsed().as_secs_f64(), "%", AtMost(0.1));
        Client::of(&mut game).watch();
    }
}

/// The time that the scheduler has given a process's threads.
fn processor_seconds(process: u32) -> Option<f64> {
    let threads = std::fs::read_dir(format!("/proc/{process}/task")).ok()?.flatten();
    let nanoseconds = |thread: std::fs::DirEntry| {
        std::fs::read_to_string(thread.path().join("schedstat")).ok()?.split(' ').next()?.parse::<f64>().ok()
    };
    Some(threads.filter_map(nanoseconds).sum::<f64>() / 1e9)
}
