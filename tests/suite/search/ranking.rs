//! `rank`

use serde_json::{Value, json};
use tune_tests::assert_mentions;

use super::{json_of, pending, program, run};

const KINDS: &str = r#"fn rare() -> f64 { let unread = 9.0; unread }
fn main() {
    let idle = 3.5;
    let fragile: u8 = 4;
    let weak: f64 = 1.0;
    let strong: f64 = 50.0;
    let is_doubled = false;
    let luck = std::env::args().nth(1).map(|seed| seed.parse::<f64>().unwrap()).unwrap_or_else(f64::default);
    assert!(fragile == 4, "{idle}");
    let extra = if luck.is_nan() { rare() } else { f64::from(u8::from(is_doubled)) };
    println!("score: {}", strong - weak * luck.cos().exp() + extra + luck.sin() + drift());
}
fn drift() -> f64 {
    if std::env::args().all(|word| word != "drift") { return f64::default() }
    let runs = std::fs::read_to_string("runs").unwrap_or_default() + ".";
    std::fs::write("runs", &runs).unwrap();
    runs.len() as f64
}
"#;

#[test]
fn values_are_listed_by_their_effect() {
    let project = program(KINDS);
    let ranked = |words: &str| json_of(&project, &format!("rank --message-format json {words}"), 0)["values"].clone();
    let outcomes = |values: &Value| {
        let values = values.as_array().unwrap().iter().filter(|value| value["kind"] != "string" && value["line"] != 8);
        values
            .map(|value| format!("{} {}", value["name"], value["rank"]["outcome"]).replace('"', ""))
            .collect::<Vec<_>>()
    };
    let exact = ranked("");
    assert_eq!(
        outcomes(&exact),
        ["strong matters", "is_doubled matters", "weak matters", "fragile fails", "idle nothing"]
    );
    let nudge = |value: &str, change: f64| json!({"value": value, "change": change, "margin": 0.0});
    assert_eq!(exact[0]["rank"]["nudges"], json!([nudge("40.0", -10.0), nudge("60.0", 10.0)]));

    // What `weak` does depends on the seed. The rest of the seed's part cancels out.
    let noisy = ranked("--only weak|idle --repeats 30 -- {seed}");
    assert_eq!(outcomes(&noisy), ["weak matters", "idle nothing"]);
    assert!((0.01..0.2).contains(&noisy[0]["rank"]["margin"].as_f64().unwrap()), "{noisy}");

    let table = run(&project, "rank --only strong|fragile").exits(0).stdout;
    assert_mentions(
        &table,
        &["strong  50.0  40.0: -10  60.0: +10  src/main.rs:6:23", "fail:\n  fragile  4  3: panicked"],
    );
    assert_mentions(&run(&project, "rank --only unread").exits(2).stderr, &["reads no live number"]);
    assert_eq!(pending(&project), [""; 0]);

    // Each run scores more than the last, as a time does while the machine warms up.
    let drifting = ranked("--only strong|idle --jobs 1 -- 0 drift");
    assert_eq!(outcomes(&drifting), ["strong matters", "idle unclear"]);
    assert_eq!(drifting[0]["rank"]["strength"].as_f64().unwrap().round(), 10.0);
}
