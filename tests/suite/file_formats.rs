//! RON, TOML, YAML, nested catalogs and Fluent.

mod catalogs;
mod fluent;
mod merging;
mod patching;
mod reading;
mod running;
mod saving;
mod yaml;

use fastrand::Rng;

/// How many cases a property test runs: `quick`, or what `TUNE_CASES` says.
fn cases(quick: u64) -> u64 {
    std::env::var("TUNE_CASES").map_or(quick, |count| count.parse().unwrap())
}

/// Text that means something to one format or another.
fn awkward_text(random: &mut Rng) -> String {
    let pieces = [
        "a", "Zed", "b c", " ", "\"", "'", "'''", "\\", "\n", "\n", "\r", "\r\n", "\t", "//", "#", " #", ": ", "- ",
        ",", "{", "]", ")", "é", "😀", "1", "0x1", ".5", "true", "null", "~", "*", "|", "\u{7}", "\u{85}", "\u{2028}",
    ];
    (0..random.usize(0..5)).map(|_| random.choice(pieces).unwrap()).collect()
}
