//! What it costs an edit that the host is in another process.

use std::time::{Duration, Instant};

use tune_tests::{Game, Project};

use crate::large::{self, Client};
use crate::report::Report;
use crate::report::Target::AtMost;
use crate::timing::quantile;

const ROUNDS: usize = 20;
const EDITS: usize = 100;
const GAME: &str = "pub fn show(input: &str) -> String {
    if input != \"one\" {
        all();
    }
    let dragged = tune_runtime::tune!(0.5);
    dragged.to_string()
}\n";

/// A running program, and a client of its host.
struct Tuned {
    game: Game,
    client: Client,
    id: String,
    samples: Vec<f64>,
}

impl Tuned {
    fn new(mut game: Game) -> Self {
        let id = game.value("dragged")["id"].as_str().unwrap().to_owned();
        Client::of(&mut game).watch();
        Self { client: Client::of(&mut game), game, id, samples: Vec::new() }
    }

    /// Times an edit until the program has answered with its value.
    fn drag_to(&mut self, value: &str) {
        let started = Instant::now();
        self.client.set([(self.id.as_str(), value.to_owned())]);
        while self.game.ask("one") != value {}
        self.samples.push(started.elapsed().as_secs_f64() * 1e6);
    }
}

pub fn run(report: &mut Report) {
    let projects = [large::project(100, GAME), large::project(100, GAME)];
    projects[1].depend_on(&Project::runtime(r#"default-features = false, features = ["agent"]"#));
    let mut embedded = Tuned::new(projects[0].start());
    let mut separate = Tuned::new(Game::start(&mut projects[1].tune_command(&["run", "--quiet"])));
    std::thread::sleep(Duration::from_secs(2));
    for _ in 0..ROUNDS {
        for tuned in [&mut embedded, &mut separate] {
            for edit in 0..EDITS {
                tuned.drag_to(&format!("{edit}.25"));
            }
        }
    }
    report.heading("From an edit over HTTP until the program reads it, with 10,000 values and a panel open");
    for (share, name) in [(0.5, "median"), (0.99, "p99")] {
        let (near, far) = (quantile(&embedded.samples, share), quantile(&separate.samples, share));
        report.figure(&format!("embedded host, {name}"), near, "µs");
        report.figure(&format!("separate host, {name}"), far, "µs");
        report.check(&format!("separate / embedded, {name}"), far / near, "x", AtMost(2.0));
    }
    separate.game.finish();
}
