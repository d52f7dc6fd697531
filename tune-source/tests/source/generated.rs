//! Random input for property tests. Those of `tune-host` use it too.

use fastrand::Rng;
use serde_json::Value;

/// How many cases a property test runs: `quick`, or what `TUNE_CASES` says.
pub fn cases(quick: u64) -> u64 {
    std::env::var("TUNE_CASES").map_or(quick, |count| count.parse().unwrap())
}

pub fn text(random: &mut Rng) -> String {
    let pieces =
        ["a", "Z", " ", "\"", "\\", "\n", "\t", "/", "//", "é", "語", "😀", "{", "]", ",", "\u{7}", "\u{202e}"];
    (0..random.usize(0..5)).map(|_| random.choice(pieces).unwrap()).collect()
}

/// One of the ways in which editors lay a file out.
pub fn save(random: &mut Rng, value: &Value) -> String {
    let text = if random.bool() { format!("{value:#}\n") } else { value.to_string() };
    let text = if random.bool() { text.replace('\n', "\r\n") } else { text };
    if random.bool() { format!("\u{feff}{text}") } else { text }
}

pub fn reread(text: &str) -> Value {
    serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_else(|error| panic!("{error} in {text}"))
}
