//! What `cargo tune run` adds to a program's own start when it restarts it.

use std::time::Instant;

use serde_json::json;
use tune_tests::{Game, Project};

use crate::large;
use crate::report::Report;
use crate::report::Target::AtMost;
use crate::timing::quantile;

const SHOW: &str =
    "pub fn show(_: &str) -> String {\n    let speed = tune_runtime::tune!(1.0);\n    speed.to_string()\n}";
const SAMPLES: usize = 31;

pub fn run(report: &mut Report) {
    report.heading("From the request for a restart to the new program's first read, unoptimised");
    measure(report, "1 value", &Project::new(SHOW), &["run"]);
    measure(report, "1 value, --auto", &Project::new(SHOW), &["run", "--auto"]);
    measure(report, "10,000 values", &large::project(100, SHOW), &["run"]);
    measure(report, "100,000 values", &large::project(1000, SHOW), &["run"]);
}

fn measure(report: &mut Report, label: &str, project: &Project, arguments: &[&str]) {
    let executable = project.build();
    let alone = median_milliseconds(|| drop(Game::start(project.command(&executable).env("TUNE", "off"))));

    let mut game = Game::start(&mut project.tune_command(arguments));
    let api = game.api();
    let _panel = api.events();
    game.set("speed", "2");
    let restarted = median_milliseconds(|| {
        api.post("/api/restart", json!({})).expect(200);
        assert_eq!(game.show(), "2");
    });
    game.finish();
    report.figure(&format!("{label}: its own start"), alone, "ms");
    report.check(&format!("{label}: added"), restarted - alone, "ms", AtMost(50.0));
}

fn median_milliseconds(mut work: impl FnMut()) -> f64 {
    let mut samples = Vec::new();
    for _ in 0..SAMPLES {
        // People leave the host time to come to rest.
        std::thread::sleep(std::time::Duration::from_millis(500));
        let started = Instant::now();
        work();
        samples.push(started.elapsed().as_secs_f64() * 1e3);
    }
    quantile(&samples, 0.5)
}
