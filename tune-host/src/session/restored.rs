//! Which stored edits this build puts in force, and the line that says so at its start.

use crate::project::{Entry, State};
use tune_source::{Position, Wrapper};

/// Whether an edit is on a literal that only `--auto` makes live.
pub fn needs_auto(entry: &Entry) -> bool {
    let Some(site) = entry.place.as_ref().map(|place| place.site()) else { return false };
    // A macro that the scanner does not know may be `tune!` under another name.
    let may_be_live = site.is_wrapped() || site.wrapper == Some(Wrapper::Macro) || site.position == Position::Macro;
    entry.state == State::Edited && !may_be_live
}

pub fn describe(pending: &[Entry], is_auto: bool) -> Option<String> {
    if pending.is_empty() {
        return None;
    }
    let conflicts = pending.iter().filter(|entry| matches!(entry.state, State::Conflict(_))).count();
    let aside = pending.iter().filter(|entry| matches!(entry.state, State::Aside(_))).count();
    let waiting = pending.iter().filter(|entry| !is_auto && needs_auto(entry)).count();
    let mut message = format!("restored {}", count(pending.len() - conflicts - aside - waiting, "pending edit"));
    if conflicts > 0 {
        message += &format!(", and {} left out (see `cargo tune status`)", count(conflicts, "conflict"));
    }
    if aside > 0 {
        message += &format!("; {} set aside by a saved literal (see `cargo tune status`)", count(aside, "edit"));
    }
    match waiting {
        0 => {}
        1 => message += "; 1 edit to a bare literal waits for `cargo tune run --auto`",
        _ => message += &format!("; {waiting} edits to bare literals wait for `cargo tune run --auto`"),
    }
    Some(message + "; drop with `cargo tune reset`")
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
