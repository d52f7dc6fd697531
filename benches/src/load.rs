//! One million edits against a program whose other threads read all the while.

use std::time::Instant;

use tune_tests::Project;

use crate::large::{self, Client};
use crate::report::Report;
use crate::report::Target::AtMost;

const REQUESTS: u64 = 250_000;

pub fn run(report: &mut Report) {
    let project = Project::new(include_str!("../programs/load.rs"));
    project.depend_on(&Project::runtime(r#"features = ["live-in-release"]"#));
    let mut game = project.launch(&project.build_release());
    let ids = ["first", "second", "wide", "word"].map(|name| game.value(name)["id"].as_str().unwrap().to_owned());
    Client::of(&mut game).watch();
    let mut client = Client::of(&mut game);

    let started = Instant::now();
    let (mut early_memory, mut largest_store) = (f64::NAN, 0);
    for request in 1..=REQUESTS {
        let twice = |number: u64| (number << 32 | number).to_string();
        // Each distinct string and 128-bit integer stays in memory, so there are only 100 of either.
        let wide = format!("-{}", twice(request.next_multiple_of(REQUESTS / 100)));
        let values = [twice(request), twice(request), wide, format!("word {}", request % 100)];
        client.set(ids.iter().map(String::as_str).zip(values));
        if request % 100 == 0 {
            let files = std::fs::read_dir(project.path(".tune")).unwrap().flatten();
            largest_store =
                files.flat_map(|file| file.metadata()).map(|file| file.len()).sum::<u64>().max(largest_store);
        }
        if request == REQUESTS / 10 {
            early_memory = large::memory(game.id(), "VmRSS").unwrap_or(f64::NAN);
        }
    }
    let late_memory = large::memory(game.id(), "VmRSS").unwrap_or(f64::NAN);
    let answer = game.ask("count");
    let [reads, bad]: [f64; 2] =
        answer.split(' ').map(|count| count.parse().unwrap()).collect::<Vec<_>>().try_into().unwrap();
    report.heading("One million edits, four to a request, with two threads reading, optimised");
    report.figure("time", started.elapsed().as_secs_f64(), "s");
    report.figure("rounds of reads", reads / 1e6, "M");
    report.check("torn, foreign or half-landed", bad, "", AtMost(0.0));
    report.figure("memory after 100,000", early_memory, "MB");
    report.check("growth from there", late_memory - early_memory, "MB", AtMost(2.0));
    report.check("largest size of .tune", largest_store as f64 / 1e6, "MB", AtMost(2.0));
}
