//! The time from saving a data file to the running program reading it.

use std::thread;
use std::time::{Duration, Instant};

use tune_tests::Project;

use crate::report::Target::AtMost;
use crate::report::{Report, quantile};

const SAVES: u32 = 15;

/// Reads a file's `round` every millisecond, like a fast game loop, until it is the awaited one.
const GAME: &str = r#"use std::sync::LazyLock;
use tune_runtime::Data;
#[derive(serde::Deserialize)]
struct Level { round: u32, enemies: Vec<Enemy> }
#[derive(serde::Deserialize)]
struct Enemy { name: String, health: u32, speed: f32, flies: bool, post: [f32; 2] }
static FILES: LazyLock<[Data<Level>; 2]> =
    LazyLock::new(|| ["small.json", "large.json"].map(|file| Data::load(file).unwrap()));

pub fn show(input: &str) -> String {
    let (file, awaited) = input.split_once(' ').unwrap_or(("small.json", "0"));
    if let Some(awaited) = awaited.strip_prefix("sync ") {
        tune_runtime::sync();
        assert_eq!(FILES[1].get().round.to_string(), awaited);
        return String::new();
    }
    while FILES[usize::from(file == "large.json")].get().round.to_string() != awaited {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    String::new()
}"#;

fn level(bytes: usize, round: u32) -> String {
    let enemy = |number: usize| {
        let post = format!("[{}.25, {}.5]", number % 900, number % 70);
        format!(
            "    {{\n      \"name\": \"goblin {number}\",\n      \"health\": {number},\n      \"speed\": 4.5,\n      \
             \"flies\": false,\n      \"post\": {post}\n    }}"
        )
    };
    let enemies: Vec<String> = (0..bytes / enemy(1000).len()).map(enemy).collect();
    format!("{{\n  \"round\": {round},\n  \"enemies\": [\n{}\n  ]\n}}\n", enemies.join(",\n"))
}

pub fn run(report: &mut Report) {
    let files = [("small.json", "4 KiB", 4 << 10, 50.0), ("large.json", "1 MiB", 1 << 20, 250.0)];
    let project = Project::new(GAME);
    project.depend_on(&(Project::runtime("") + "serde = { version = \"1\", features = [\"derive\"] }\n"));
    files.iter().for_each(|&(file, _, bytes, _)| project.write(file, level(bytes, 0)));
    let mut game = project.start();
    let api = game.api();

    report.heading("From saving a data file to the program's read, unoptimised");
    for (file, size, bytes, target) in files {
        let (mut reads, mut scans) = (Vec::new(), Vec::new());
        // This answers only once the session has scanned what was saved.
        let wait_for_scan = || api.get("/api/diff").expect(200);
        wait_for_scan();
        for round in 1..=SAVES {
            thread::sleep(Duration::from_millis(100));
            let text = level(bytes, round);
            let saved = Instant::now();
            project.write(file, text);
            game.ask(&format!("{file} {round}"));
            reads.push(saved.elapsed().as_secs_f64() * 1000.0);
            wait_for_scan();
            scans.push(saved.elapsed().as_secs_f64() * 1000.0);
        }
        report.check(&format!("{size}, median"), quantile(&reads, 0.5), "ms", AtMost(target));
        report.figure(&format!("{size}, slowest"), quantile(&reads, 1.0), "ms");
        report.figure(&format!("{size}, until listed, median"), quantile(&scans, 0.5), "ms");
    }

    let mut time_saves = |label: &str, first: u32, how: &str| {
        let delays = (first..first + 5).map(|round| {
            thread::sleep(Duration::from_millis(300));
            api.get("/api/diff").expect(200);
            let text = level(1 << 20, round);
            let saved = Instant::now();
            project.write("large.json", text);
            game.ask(&format!("large.json {how}{round}"));
            saved.elapsed().as_secs_f64() * 1000.0
        });
        report.figure(label, quantile(&delays.collect::<Vec<_>>(), 0.5), "ms");
    };
    project.tune(&["set", "enemies[5000].health", "1"]).exits(0);
    time_saves("1 MiB, with an edit, median", 100, "");
    project.tune(&["reset"]).exits(0);
    // This comes last, since from now on reloads land only at a frame.
    time_saves("1 MiB, through sync(), median", 200, "sync ");
}
