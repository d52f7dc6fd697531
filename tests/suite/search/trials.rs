//! One run with frozen values.

use serde_json::json;
use tune_tests::{Project, assert_mentions};

use super::{MAIN, json_of, pending, program, run, stored_trials};

/// Each value has a digit of the score to itself.
const DIGITS: &str = r#"const ONES: u32 = 1;
const TWICE: u32 = ONES * 2;
const CELLS: usize = 1;
#[allow(unused)]
enum Mode { Plain, Fancy }
fn unused() -> u32 { let idle = 5; idle }
fn main() {
    let tens: u8 = 1;
    let mode = Mode::Plain;
    let (narrow, wide) = (3, [0_u8; CELLS]);
    let digits = [TWICE as usize, tens.into(), mode as usize, wide.len(), usize::from(u8::max(narrow, narrow))];
    println!("score: {}", digits.map(|digit| digit.to_string()).concat());
    if std::env::args().any(|word| word == "never") { unused(); }
    #[cfg(target_os = "linux")]
    println!("threads: {}", std::fs::read_dir("/proc/self/task").unwrap().count());
}
"#;

#[test]
fn a_trial_has_its_own_values_and_the_pending_edits() {
    let project = program(DIGITS);
    let score = |words: &str| json_of(&project, &format!("trial {words}"), 0)["score"].as_f64().unwrap() as u32;
    assert_eq!(score("--set ONES=4 --set mode=Fancy"), 81_113);

    // All values stay listed, though few were live. One of these edits is compiled in.
    project.tune(&["set", "tens", "7"]).exits(0);
    project.tune(&["set", "CELLS", "5"]).exits(0);
    let journal = project.read(".tune/edits.jsonl");
    // They need different builds, and none may get another's.
    let cases = [("ONES=2", 47_053), ("ONES=3", 67_053), ("tens=9", 29_053), ("mode=Fancy", 27_153)];
    std::thread::scope(|scope| {
        for (set, expected) in cases {
            scope.spawn(move || assert_eq!(score(&format!("--set {set}")), expected, "{set}"));
        }
    });
    assert_eq!(project.read(".tune/edits.jsonl"), journal);
    assert_eq!(pending(&project), ["CELLS=5", "tens=7"]);
    assert!(!project.path(".tune/host").exists());
    #[cfg(target_os = "linux")]
    assert_eq!(score(r"--maximize threads:.(\d+)"), 1);

    assert_eq!(json_of(&project, "trial --set idle=6", 0)["unread"], json!(["idle"]));
}

#[test]
fn a_value_that_a_trial_cannot_take_is_refused() {
    let project = program(DIGITS);
    for (set, words) in [
        ("CELLS=2", &["`CELLS` at src/main.rs:3:22", "rebuild", "src/main.rs:10"][..]),
        ("tems=2", &["did you mean `tens`?"]),
        ("tens=256", &["does not fit u8"]),
        ("mode=Odd", &["Plain, Fancy"]),
        ("tens=2 --set main.rs:8=3", &["set twice"]),
    ] {
        let printed = run(&project, &format!("trial --set {set}")).exits(2);
        assert_mentions(&printed.stderr, words);
        assert_eq!(printed.stdout, "");
    }
    // Only the program knows this type. It must not give the baseline's score instead.
    let line = json_of(&project, "trial --set main.rs:10:27=300", 101);
    assert_eq!(line["score"], json!(null));
    assert_mentions(line["failure"].as_str().unwrap(), &["does not fit u8"]);

    project.write(MAIN, DIGITS.replace("wide.len()", "wide.length()"));
    assert_mentions(&run(&project, "trial --set tens=2").exits(101).stderr, &["does not build", "length"]);
}

const MISHAPS: &str = r#"fn main() {
    let word = std::env::args().nth(1).unwrap();
    println!("score: 1");
    match &*word {
        "panic" => panic!("on purpose"),
        "status" => std::process::exit(3),
        "nan" => println!("score: {}", f64::NAN),
        "colour" => eprintln!("score: \x1b[32m2\x1b[0m\r"),
        "flood" => loop { println!("{}", word.repeat(10_000)) },
        "hog" => drop((std::hint::black_box(vec![1_u8; 300 << 20]), std::thread::park())),
        "hang" => loop { std::thread::park() },
        seed => println!("score: {seed}"),
    }
}
"#;

#[test]
fn a_run_that_goes_wrong_has_no_score() {
    let project = program(MISHAPS);
    for (words, failure) in [
        ("-- panic", "panicked at src"),
        ("-- status", "3"),
        ("-- nan", "`NaN`, which is not a finite number"),
        ("--maximize points:(.*) -- 5", "nothing that matches `points:(.*)`"),
        ("--require ^solved$ -- 5", "`--require`"),
        ("-- flood", "printed over 64 MiB"),
        ("--max-memory 100 -- hog", "over 100 MiB of memory"),
        ("--timeout 200ms -- hang", "`--timeout`"),
    ] {
        let line = json_of(&project, &format!("trial {words}"), 101);
        assert_eq!(line["score"], json!(null), "{words}");
        assert_mentions(line["failure"].as_str().unwrap(), &[failure]);
    }
    assert_eq!(json_of(&project, "trial --require ^score:.1$ -- colour", 0)["score"], 2.0);
    assert_eq!(json_of(&project, "trial --seed 12 -- {seed}.{seed}", 0)["score"], 12.12);
    let timed = json_of(&project, "trial --time-it -- 5", 0);
    assert_eq!(timed["score"], timed["seconds"]);
    assert_mentions(&run(&project, "trial --maximize score").exits(2).stderr, &["brackets"]);
}

#[test]
fn an_optimised_build_can_vary_a_structural_number() {
    let project = program("fn main() {\n    println!(\"score: {}\", std::env::args().count() << 3);\n}\n");
    assert_eq!(json_of(&project, "trial --release --set main.rs:2=5", 0)["score"], 32.0);
}

#[test]
fn values_of_data_files_and_of_macros_vary() {
    let project = Project::new("");
    project.write("assets/rules.json", r#"{"lives": 3, "speed": 1.5}"#);
    project.write("assets/inner.json", "[0]");
    project.write(
        MAIN,
        r#"use tune_runtime::{Data, embed, tune};
fn main() {
    let rules = Data::<std::collections::HashMap<String, f64>>::load("assets/rules.json").unwrap().get();
    let inner = Data::<[u8; 1]>::load(embed!("assets/inner.json")).unwrap().get();
    let bonus = tune!(0.0, range = 0.0..=0.5);
    tune_runtime::frame();
    if bonus.to_string() != "0" && std::env::args().any(|word| word == "move") {
        std::fs::rename("assets/rules.json", "assets/moved.json").unwrap();
    }
    println!("score: {}", f64::from(inner[0]) * 100.0 + rules["lives"] * 10.0 + rules["speed"] + bonus);
}
"#,
    );
    assert_eq!(json_of(&project, "trial --set lives=5 --set inner.json:1=2 --set bonus=0.25", 0)["score"], 251.75);
    let refused = json_of(&project, "trial --set inner.json:1=300", 101);
    assert_mentions(refused["failure"].as_str().unwrap(), &["refused the value", "assets/inner.json:1:2"]);

    let said = run(&project, "optimize --vary bonus --vary lives=1e-1..6 --jobs 1 -- move").exits(101).stderr;
    assert_mentions(&said, &[" in 0.1..6", "assets/rules.json has been moved or deleted"]);
    assert!(stored_trials(&project).iter().all(|trial| trial["score"].is_number()));
    std::fs::rename(project.path("assets/moved.json"), project.path("assets/rules.json")).unwrap();

    project.tune(&["set", "speed", "2"]).exits(0);
    let printed = run(&project, "optimize --vary lives=1..=6 --vary bonus --trials 150").exits(0);
    assert_mentions(&printed.stderr, &["bonus = 0.0 in 0..=0.5\n", "from 32 to 62.5"]);
    project.tune(&["apply"]).exits(0);
    assert_eq!(project.read("assets/rules.json"), r#"{"lives": 6, "speed": 2.0}"#);
}
