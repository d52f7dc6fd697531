//! A game's frame time while a value is dragged.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use crate::large::{self, Client};
use crate::report::Report;
use crate::report::Target::AtMost;
use crate::timing::quantile;

/// Runs 20 frames of 1,000 reads and some work, and answers with their times in microseconds.
const GAME: &str = r#"pub fn show(_: &str) -> String {
    let frame = |_| {
        std::thread::sleep(std::time::Duration::from_millis(4));
        let started = std::time::Instant::now();
        tune_runtime::frame();
        std::hint::black_box((0..500_000).fold(all(), |sum, step| sum * 0.5 + step as f32));
        format!("{} ", started.elapsed().as_micros())
    };
    (0..20).map(frame).collect()
}"#;

pub fn run(report: &mut Report) {
    let project = large::project(10, GAME);
    let executable = project.build();
    let [mut closed, mut dragged] = [project.launch(&executable), project.launch(&executable)];
    let ids = large::ids(&dragged.api().values());
    Client::of(&mut dragged).watch();
    let mut client = Client::of(&mut dragged);

    let times = |answer: String| answer.split_whitespace().map(|time| time.parse().unwrap()).collect::<Vec<f64>>();
    let mut samples = [const { Vec::new() }; 2];
    // Short turns, so that a busy moment of the machine falls on both alike.
    for _ in 0..300 {
        samples[0].extend(times(closed.show()));
        let is_over = AtomicBool::new(false);
        thread::scope(|scope| {
            scope.spawn(|| {
                for step in (0..).take_while(|_| !is_over.load(Relaxed)) {
                    client.set([(ids[0].as_str(), format!("{step}.25"))]);
                    thread::sleep(Duration::from_millis(8));
                }
            });
            samples[1].extend(times(dragged.show()));
            is_over.store(true, Relaxed);
        });
    }
    report.heading("A frame with 1,000 reads, unoptimised");
    for (share, name) in [(0.5, "median"), (0.99, "p99")] {
        report.figure(&format!("panel closed, {name}"), quantile(&samples[0], share), "µs");
        report.figure(&format!("during a drag, {name}"), quantile(&samples[1], share), "µs");
    }
    report.check("drag / closed, p99", quantile(&samples[1], 0.99) / quantile(&samples[0], 0.99), "x", AtMost(1.05));
}
