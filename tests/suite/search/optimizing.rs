//! What a search finds, and what it claims.

use std::collections::HashSet;

use serde_json::{Value, json};
use tune_tests::{assert_mentions, checkout};

use super::{MAIN, SLOPE, json_of, latest_study, pending, program, run, stored_trials};

#[test]
fn the_changes_that_help_become_one_step_of_round_numbers() {
    const MIXED: &str = r#"#[allow(unused)]
#[derive(PartialEq)]
enum Ease { Linear, Smooth, Bounce }
fn main() {
    let rate: f32 = 0.5;
    let steps = 5_u8;
    let is_cached = false;
    let ease = Ease::Linear;
    let label = 3.5;
    assert!(steps <= 40, "{label}");
    let [best_rate, best_steps] = ["0.003", "12"].map(|text| text.parse::<f32>().unwrap());
    let penalty = u8::from(!is_cached) + u8::from(ease != Ease::Bounce);
    println!("cost {}", (rate / best_rate).ln().abs() + (f32::from(steps) - best_steps).abs() + f32::from(penalty));
}
"#;
    let project = program(MIXED);
    let vary = "--vary rate=0.0001..1 --vary steps=1..61 --vary is_cached --vary ease --vary label";
    let printed = run(&project, &format!("optimise --minimize cost.(.*) {vary} --trials 900")).exits(0);
    let ranges = ["rate = 0.5 in 0.0001..1, by ratios\n", "in 1..=60\n", "0.875..=14, by ratios (a guess)"];
    assert_mentions(&printed.stderr, &ranges);
    assert_mentions(&printed.stderr, &["Linear,Smooth,Bounce", "the same in 3 runs", "this input only"]);
    assert_eq!(pending(&project), ["rate=0.003", "steps=12", "is_cached=true", "ease=Bounce"]);
    assert_eq!(project.read(MAIN), MIXED);

    #[cfg(unix)]
    {
        let server = crate::hosts::Server::start(&project);
        server.api.post("/api/undo", json!({})).expect(200);
        assert_eq!(pending(&project), [""; 0]);
        server.api.post("/api/redo", json!({})).expect(200);
    }
    project.tune(&["apply"]).exits(0);
    assert_eq!(project.cargo(&["run", "--quiet"]).exits(0).stdout.trim(), "cost 0");
}

/// The seed alone moves the score by far more than `gain` can, so only trials with one seed compare.
const SEEDED: &str = r#"use std::hash::{DefaultHasher, Hash, Hasher};
fn noise(of: impl Hash) -> f64 {
    let mut hasher = DefaultHasher::new();
    of.hash(&mut hasher);
    f64::from(hasher.finish() as i16) / f64::from(i16::MAX)
}
fn main() {
    let gain: f64 = 2.0;
    let idle = 1.0;
    let seed = std::env::args().next_back();
    eprintln!("{idle}");
    println!("score: {}", 1000.0 * noise(&seed) + noise((&seed, gain.to_bits())) - (gain - 7.0).abs());
}
"#;

#[test]
fn a_noisy_gain_is_measured_on_unused_seeds() {
    let project = program(SEEDED);
    let words = "optimize --vary gain=0..10 --vary idle --trials 200 --race 40 --message-format json -- {seed}";
    let verdict = json_of(&project, words, 0);
    let [change] = &verdict["changes"].as_array().unwrap()[..] else { panic!("{verdict}") };
    let found = change["to"].as_str().unwrap();
    assert_eq!(pending(&project), [format!("gain={found}")]);

    let true_gain = 5.0 - (found.parse::<f64>().unwrap() - 7.0).abs();
    let [gain, margin] = ["gain", "margin"].map(|key| verdict["figures"][key].as_f64().unwrap());
    assert!(true_gain > 3.5 && margin > 0.1 && (gain - true_gain).abs() < 3.0 * margin, "{verdict}");

    let trials = stored_trials(&project);
    let seeds = |trials: &[Value]| trials.iter().map(|it| it["seed"].as_u64().unwrap()).collect::<HashSet<_>>();
    let (before, race) = trials.split_at(trials.len() - 80);
    assert!(seeds(race).len() == 40 && seeds(race).is_disjoint(&seeds(before)));
}

#[test]
fn a_gain_that_does_not_come_again_is_not_claimed() {
    // Each other value wins the first time that it is tried, and later does as the first argument says.
    let project = program(
        r#"fn main() {
    let level: u8 = 1;
    let is_new = std::fs::File::create_new(format!("tried-{level}-{:?}", std::env::args().count())).is_ok();
    let has_luck = level.to_string() != "1" && is_new;
    assert!(has_luck || level.to_string() == "1" || std::env::args().all(|word| word != "crash"));
    println!("score: {}", u8::from(has_luck));
}
"#,
    );
    let printed = run(&project, "optimize --vary level=1..=3").exits(0);
    assert_mentions(&printed.stderr, &["no gain is confirmed", "from 0 to 0"]);
    let printed = run(&project, "optimize --vary level=1..=3 -- crash").exits(0);
    assert_mentions(&printed.stderr, &["no gain is confirmed", "failed in 3 and the baseline in 0", "panicked at"]);
    assert_eq!(pending(&project), [""; 0]);
    // A tiny space is a grid, with each point tried once.
    assert_eq!(stored_trials(&project).iter().filter(|trial| trial["check"] != true).count(), 3);
}

#[test]
fn a_search_that_makes_no_sense_is_refused() {
    let project =
        program(&SLOPE.replace("    println", "    let lives: u8 = 3;\n    eprintln!(\"{lives}\");\n    println"));
    for (vary, words) in [
        ("", "--vary <NAME[=RANGE]>"),
        ("--vary gain=5..1 --vary lives", "nothing to choose from between 5 and 1"),
        ("--vary gain --vary lives=0.2..0.8", "nothing to choose from between 0.2 and 0.8"),
        ("--vary gain=a..b --vary lives", "`a..b` is no range"),
        ("--vary gain=4 --vary lives", "at least two values"),
        ("--vary gain --vary lives=0..300", "299 does not fit u8"),
        ("--vary gain --vary lives --vary main.rs:2", "varied twice"),
        ("--vary gain --time 0s", "above zero"),
    ] {
        assert_mentions(&run(&project, &format!("optimize {vary}")).exits(2).stderr, &[words]);
    }
    let printed = run(&project, "optimize --vary gain --vary lives --maximize points.(.*)").exits(101);
    assert_mentions(&printed.stderr, &["the baseline has no score", "score: -5.25"]);
    assert_eq!(latest_study(&project), None);
}

#[test]
fn a_search_goes_on_from_a_study_of_format_1() {
    let project = program(SLOPE);
    let words = "optimize --vary gain=0..10 --trials 0";
    assert_mentions(&run(&project, words).exits(0).stderr, &["no change helps"]);
    let study = latest_study(&project).unwrap();
    let fixture = std::fs::read_to_string(checkout().join("tests/fixtures/search-1/study.jsonl")).unwrap();

    project.write(&study, fixture.replace(r#""format":1"#, r#""format":2"#));
    assert_mentions(&run(&project, words).exits(101).stderr, &["a newer cargo-tune", "--fresh"]);
    project.write(&study, &fixture[1..]);
    assert_mentions(&run(&project, words).exits(101).stderr, &["first line is damaged", "--fresh"]);
    assert_eq!(project.read(&study), fixture[1..]);
    project.write(&study, fixture.replace(r#""baseline":-5.25"#, r#""baseline":-5.0"#));
    assert_mentions(&run(&project, words).exits(0).stderr, &["so it starts again", "no change helps"]);
    // It was noisy then, whatever a few runs say now.
    let noisy = fixture.replace(r#""noisy":false"#, r#""noisy":true"#);
    project.write(&study, noisy.lines().take(3).collect::<Vec<_>>().join("\n"));
    assert_mentions(&run(&project, words).exits(0).stderr, &["after 2 trials"]);
    project.tune(&["reset"]).exits(0);

    // An editor has saved it, and a kill has cut the last line short.
    project.write(&study, format!("\u{feff}{}", fixture.replace('\n', "\r\n")) + r#"{"trial":{"values":["7."#);
    assert_mentions(&run(&project, words).exits(0).stderr, &["after 40 trials", "0 trials to search", "Confirmed"]);
    let [edit] = &pending(&project)[..] else { panic!() };
    assert!(edit.starts_with("gain=7.2"), "{edit}");

    project.tune(&["reset"]).exits(0);
    assert_mentions(&run(&project, &format!("{words} --fresh")).exits(0).stderr, &["no change helps"]);
}

#[test]
fn a_change_to_any_file_of_the_build_makes_another_study() {
    let project = program(&SLOPE.replace("\"7.25\"", "include_str!(\"best.txt\")"));
    let manifest = format!("[package]\nname = '{}_part'\nedition = '2024'\n", project.name());
    project.depend_on(&format!("{}_part.path = 'part'\n", project.name()));
    project.write("part/Cargo.toml", &manifest);
    project.write("part/src/lib.rs", "");
    let study_after = |file: &str, text: &str| {
        project.write(file, text);
        run(&project, "optimize --vary gain=0..10 --trials 0").exits(0);
        latest_study(&project).unwrap()
    };
    let first = study_after("src/best.txt", "1.5");
    assert_eq!(study_after("notes.txt", "no part of it"), first);
    let second = study_after("src/best.txt", "2.5");
    assert_ne!(second, first);
    assert_ne!(study_after("part/Cargo.toml", &(manifest + "[features]\ndefault = []\n")), second);
}

#[test]
fn a_value_at_the_end_of_a_guessed_range_is_pointed_out() {
    let project = program(&SLOPE.replace("7.25", "99"));
    let warning = "is at the end of its guessed range";
    assert_mentions(&run(&project, "optimize --vary gain --trials 120").exits(0).stderr, &["gain = 8.0 ", warning]);
    let said = run(&project, "optimize --vary gain=..=9 --trials 120").exits(0).stderr;
    assert!(said.contains("Set gain = 9.0") && !said.contains(warning), "{said}");

    // The value, now 9, is outside of these.
    for (range, guessed) in [("50..", " in 50..=200 (a guess)"), ("..=1", " in 0.25..=1 (a guess)")] {
        assert_mentions(
            &run(&project, &format!("optimize --vary gain={range} --trials 0")).exits(0).stderr,
            &[guessed],
        );
    }
}

#[test]
fn the_example_of_the_readme_finds_a_gain() {
    let project = program("");
    for file in [MAIN, "src/pilot.rs"] {
        project.write(file, std::fs::read(checkout().join("examples/lander").join(file)).unwrap());
    }
    let readme = std::fs::read_to_string(checkout().join("README.md")).unwrap().replace("\\\n", " ");
    let words = readme.lines().find_map(|line| line.strip_prefix("cargo tune optimize ")).unwrap();
    let words = words.replace("'fuel: (.*)'", "fuel:.(.*)").replace('\'', "");
    assert_mentions(&run(&project, &format!("optimize {words}")).exits(0).stderr, &["Confirmed"]);
}
