//! Finds the score in what a program has printed.

use std::process::ExitStatus;
use std::sync::LazyLock;
use std::time::Duration;

use regex::bytes::Regex;

use crate::report::short;
use crate::search::options::TrialOptions;

const KEPT_BYTES: usize = 2048;
const KEPT_LINES: usize = 12;

/// The score of a run that ended well, or why it has none.
pub fn read(output: &[u8], time: Duration, options: &TrialOptions) -> Result<f64, String> {
    if let Some(required) = options.require.iter().find(|required| !required.is_match(output)) {
        return Err(format!("printed nothing that matches `{required}` (`--require`)"));
    }
    let Some(pattern) = options.goal.pattern() else { return Ok(time.as_secs_f64()) };
    let last = pattern.find_iter(output).last().and_then(|found| pattern.captures_at(output, found.start())?.get(1));
    let last = last.ok_or_else(|| format!("printed nothing that matches `{pattern}`"))?;
    let text = String::from_utf8_lossy(last.as_bytes());
    let score = text.trim().parse().ok().filter(|score: &f64| score.is_finite());
    score.ok_or_else(|| format!("gave the score `{}`, which is not a finite number", short(&text)))
}

/// Why a run that did not end well has no score. A panic's message is left out, so that alike failures can be counted.
pub fn crash(output: &[u8], status: ExitStatus) -> String {
    static PANIC: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"panicked at \S{1,200}:\d+:\d+").expect("the pattern is valid"));
    match PANIC.find(output) {
        Some(panic) => String::from_utf8_lossy(panic.as_bytes()).into_owned(),
        None => format!("ended with {status}"),
    }
}

pub fn without_colours(output: Vec<u8>) -> Vec<u8> {
    const ESCAPE: u8 = 0x1b;
    if output.contains(&ESCAPE) { anstream::adapter::strip_bytes(&output).into_vec() } else { output }
}

pub fn last_words(output: &[u8]) -> String {
    let end = String::from_utf8_lossy(&output[output.len().saturating_sub(KEPT_BYTES)..]);
    let lines: Vec<&str> = end.trim().lines().collect();
    lines[lines.len().saturating_sub(KEPT_LINES)..].join("\n")
}
