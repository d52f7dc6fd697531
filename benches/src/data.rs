//! The time from saving a data file to the running program reading it.

use std::thread;
use std::time::{Duration, Instant};

use tune_tests::{Game, Project};

use crate::large::Client;
use crate::report::Report;
use crate::report::Target::AtMost;
use crate::timing::quantile;

const MIB: usize = 1 << 20;
const DEPENDENCIES: &str = r#"serde = { version = "1", features = ["derive"] }
ron = "0.12"
serde_json = "1"
toml = "1"
yaml_serde = "0.10"
"#;

/// Reads a file's `round` every millisecond, like a fast game loop, until it is the awaited one.
const GAME: &str = r#"use std::collections::BTreeMap;
use std::sync::Mutex;
use tune_runtime::Data;
#[derive(serde::Deserialize)]
struct Level { round: u32, enemies: Vec<Enemy> }
#[derive(serde::Deserialize)]
struct Enemy { name: String, health: u32, speed: f32, flies: bool, post: [f32; 2] }
static FILES: Mutex<BTreeMap<String, Data<Level>>> = Mutex::new(BTreeMap::new());

pub fn show(input: &str) -> String {
    let dragged = tune_runtime::tune!(1.0);
    let [file, how, awaited] = input.split(' ').collect::<Vec<_>>()[..] else { return dragged.to_string() };
    if how == "parse" {
        let text = std::fs::read_to_string(file).unwrap();
        let _: Level = match file.rsplit('.').next() {
            Some("ron") => ron::from_str(&text).unwrap(),
            Some("toml") => toml::from_str(&text).unwrap(),
            Some("yaml") => yaml_serde::from_str(&text).unwrap(),
            _ => serde_json::from_str(&text).unwrap(),
        };
        return String::new();
    }
    let level = FILES.lock().unwrap().entry(file.to_owned()).or_insert_with(|| Data::load(file).unwrap()).clone();
    if how == "sync" {
        tune_runtime::sync();
        assert_eq!(level.get().round.to_string(), awaited);
    }
    while level.get().round.to_string() != awaited {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    String::new()
}"#;

/// The same enemies in each format. There are as many as make `bytes` of JSON.
fn level(file: &str, bytes: usize, round: u32) -> String {
    let (start, enemy, between, end) = match file.rsplit('.').next() {
        Some("ron") => (
            "(\n  round: ROUND,\n  enemies: [\n",
            "    (\n      name: \"goblin N\",\n      health: N,\n      speed: 4.5,\n      flies: false,\n      post: (XY),\n    )",
            ",\n",
            "\n  ],\n)\n",
        ),
        Some("toml") => (
            "round = ROUND\n",
            "[[enemies]]\nname = \"goblin N\"\nhealth = N\nspeed = 4.5\nflies = false\npost = [XY]\n",
            "\n",
            "",
        ),
        Some("yaml") => (
            "round: ROUND\nenemies:\n",
            "  - name: goblin N\n    health: N\n    speed: 4.5\n    flies: false\n    post: [XY]\n",
            "",
            "",
        ),
        _ => (
            "{\n  \"round\": ROUND,\n  \"enemies\": [\n",
            "    {\n      \"name\": \"goblin N\",\n      \"health\": N,\n      \"speed\": 4.5,\n      \"flies\": false,\n      \"post\": [XY]\n    }",
            ",\n",
            "\n  ]\n}\n",
        ),
    };
    let enemy = |number: usize| {
        enemy.replace('N', &number.to_string()).replace("XY", &format!("{}.25, {}.5", number % 900, number % 70))
    };
    let enemies: Vec<String> = (0..bytes / 132).map(enemy).collect();
    start.replace("ROUND", &round.to_string()) + &enemies.join(between) + end
}

struct Bench {
    project: Project,
    game: Game,
    round: u32,
}

impl Bench {
    /// The median times, in milliseconds, until the program has read a save and until the host has scanned it.
    fn time_saves(&mut self, file: &str, bytes: usize, how: &str) -> (f64, f64) {
        let api = self.game.api();
        let (mut reads, mut scans) = (Vec::new(), Vec::new());
        for _ in 0..rounds(bytes) {
            thread::sleep(Duration::from_millis(if bytes < MIB { 100 } else { 1500 }));
            self.round += 1;
            let text = level(file, bytes, self.round);
            let saved = Instant::now();
            self.project.write(file, text);
            self.game.ask(&format!("{file} {how} {}", self.round));
            reads.push(milliseconds_since(saved));
            // This answers only once the session has scanned what was saved.
            api.get("/api/diff").expect(200);
            scans.push(milliseconds_since(saved));
        }
        (quantile(&reads, 0.5), quantile(&scans, 0.5))
    }

    fn load(&mut self, file: &str, bytes: usize) {
        self.project.write(file, level(file, bytes, 0));
        self.game.ask(&format!("{file} wait 0"));
    }

    /// The file has as many values as make `mebibytes` of JSON.
    fn compare_with_own_parse(&mut self, report: &mut Report, format: &str, mebibytes: usize) {
        let (file, label) =
            (format!("level{mebibytes}.{}", format.to_lowercase()), format!("{format}, {mebibytes} MiB"));
        self.load(&file, mebibytes * MIB);
        let (read, listed) = self.time_saves(&file, mebibytes * MIB, "wait");
        let own = self.time_own_parse(&file, mebibytes * MIB);
        report.figure(&format!("{label}, its crate's parse"), own, "ms");
        report.check(&label, read, "ms", AtMost((2.0 * own + 20.0).round()));
        if mebibytes == 1 {
            report.figure(&format!("{label}, until listed"), listed, "ms");
        } else {
            let waited = self.time_drag(&file, mebibytes * MIB);
            report.check(&format!("{label}, a drag waits"), waited, "ms", AtMost(250.0));
        }
    }

    /// The slowest step, in milliseconds, of a drag in the three seconds after a save.
    fn time_drag(&mut self, file: &str, bytes: usize) -> f64 {
        let id = self.game.value("dragged")["id"].as_str().unwrap().to_owned();
        let mut client = Client::of(&mut self.game);
        self.round += 1;
        self.project.write(file, level(file, bytes, self.round));
        let step = |step: u32| {
            thread::sleep(Duration::from_millis(15));
            client.set([(&*id, format!("{step}.5"))]) / 1e3
        };
        let slowest = (0..200).map(step).fold(0.0, f64::max);
        self.game.ask(&format!("{file} wait {}", self.round));
        slowest
    }

    fn time_own_parse(&mut self, file: &str, bytes: usize) -> f64 {
        let time = |_| {
            let started = Instant::now();
            self.game.ask(&format!("{file} parse -"));
            milliseconds_since(started)
        };
        quantile(&(0..rounds(bytes)).map(time).collect::<Vec<_>>(), 0.5)
    }
}

fn rounds(bytes: usize) -> usize {
    if bytes > MIB { 3 } else { 9 }
}

fn milliseconds_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1000.0
}

pub fn run(report: &mut Report) {
    let project = Project::new(GAME);
    project.depend_on(&(Project::runtime(r#"features = ["ron", "toml", "yaml"]"#) + DEPENDENCIES));
    let mut bench = Bench { game: project.start(), project, round: 0 };

    report.heading("From saving a data file to the program's read, unoptimised, medians");
    bench.load("small.json", 4 << 10);
    report.check("JSON, 4 KiB", bench.time_saves("small.json", 4 << 10, "wait").0, "ms", AtMost(50.0));

    bench.load("large.json", MIB);
    let (read, listed) = bench.time_saves("large.json", MIB, "wait");
    let own = bench.time_own_parse("large.json", MIB);
    report.figure("serde_json's own parse of 1 MiB", own, "ms");
    report.check("JSON, 1 MiB", read, "ms", AtMost((2.0 * own + 20.0).round()));
    report.check("JSON, 1 MiB, until listed", listed, "ms", AtMost(250.0));
    bench.project.tune(&["set", "enemies[5000].health", "1"]).exits(0);
    report.check("JSON, 1 MiB, with an edit", bench.time_saves("large.json", MIB, "wait").0, "ms", AtMost(250.0));
    bench.project.tune(&["reset"]).exits(0);

    for format in ["RON", "TOML", "YAML"] {
        bench.compare_with_own_parse(report, format, 1);
    }
    for format in ["JSON", "RON", "TOML", "YAML"] {
        bench.compare_with_own_parse(report, format, 10);
    }
    // This comes last, since from now on reloads land only at a frame.
    report.figure("JSON, 1 MiB, through sync()", bench.time_saves("large.json", MIB, "sync").0, "ms");
}
