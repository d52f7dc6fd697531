//! Answers with the nanoseconds that each way of making one line takes: the median of 101 samples.

use std::hint::black_box;
use std::time::Instant;

use tune_runtime::{Catalog, Tokens, text};

const TEMPLATE: &str = "{CAPTAIN} returns to {PORT} in {DAYS} days with {GOLD} gold";

pub fn show(_: &str) -> String {
    let (captain, port, days, gold) = black_box(("Mara", "Saltmarsh", 3, 1250));
    let gather = || Tokens::new().with("CAPTAIN", captain).with("PORT", port).with("DAYS", days).with("GOLD", gold);
    let tokens = gather();
    let others: String = (0..1000).map(|number| format!("\"key.{number}\": \"\", ")).collect();
    let catalog = Catalog::from_json(&format!("{{{others}\"voyage.returning\": {TEMPLATE:?}}}")).unwrap();
    let replace = || tokens.iter().zip(["{CAPTAIN}", "{PORT}", "{DAYS}", "{GOLD}"]);

    let ways: [&dyn Fn() -> String; 5] = [
        &|| format!("{captain} returns to {port} in {days} days with {gold} gold"),
        &|| replace().fold(black_box(TEMPLATE).to_owned(), |line, ((_, value), token)| line.replace(token, value)),
        &|| text!("{CAPTAIN} returns to {PORT} in {DAYS} days with {GOLD} gold", black_box(&tokens)),
        &|| catalog.text(black_box("voyage.returning"), &tokens),
        &|| text!("{CAPTAIN} returns to {PORT} in {DAYS} days with {GOLD} gold", &gather()),
    ];
    assert!(ways.iter().all(|way| way() == ways[0]()));
    let mut samples = ways.map(|_| Vec::new());
    for _ in 0..101 {
        for (way, samples) in ways.iter().zip(&mut samples) {
            let started = Instant::now();
            (0..1000).for_each(|_| drop(black_box(way())));
            samples.push(started.elapsed().as_nanos() / 1000);
        }
    }
    samples.iter_mut().for_each(|samples| samples.sort_unstable());
    samples.map(|samples| samples[50].to_string()).join(" ")
}
