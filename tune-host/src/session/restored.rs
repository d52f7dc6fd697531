//! Which stored edits this build puts in force, and the lines that say so at its start.

use tune_source::{Format, Position, Wrapper};

use super::program::Program;
use crate::Project;
use crate::project::{Entry, State};

/// A preset can change a whole table, which must not fill the terminal.
const MOST_NAMED: usize = 5;

/// Whether an edit is on a literal that only `--auto` makes live.
pub fn needs_auto(entry: &Entry) -> bool {
    let Some(site) = entry.place.as_ref().map(|place| place.site()) else { return false };
    // A macro that the scanner does not know may be `tune!` under another name.
    let may_be_live = site.is_wrapped() || site.wrapper == Some(Wrapper::Macro) || site.position == Position::Macro;
    // A program may load a shader's file itself.
    let may_be_live = may_be_live || entry.target.format == Format::Shader;
    entry.state == State::Edited && !may_be_live
}

/// What a program prints as it starts.
pub fn describe(program: &Program, project: &Project) -> Vec<String> {
    if project.workspace().pack().is_some() {
        // Its user has no command line, and sees the edits in the panel.
        return Vec::new();
    }
    let mut lines = Vec::from_iter(summary(&project.pending(), program));
    let changed = program.compiled.changed_values(project);
    let stuck: Vec<(&Entry, String)> =
        changed.iter().filter_map(|entry| Some((entry, program.stuck_value(entry)?))).collect();
    for (entry, value) in stuck.iter().take(MOST_NAMED) {
        let cause = if entry.state == State::Edited {
            "its edit needs a build"
        } else {
            "it was built with an edit that is no longer in force"
        };
        let (name, place) = (&entry.target.name, entry.location());
        lines.push(format!("`{name}` at {place} is {value} in this build, not {}: {cause}", entry.value));
    }
    if stuck.len() > MOST_NAMED {
        lines.push(format!("this build differs in {} (see the panel)", count(stuck.len() - MOST_NAMED, "more value")));
    }
    lines
}

fn summary(pending: &[Entry], program: &Program) -> Option<String> {
    if pending.is_empty() {
        return None;
    }
    let conflicts = pending.iter().filter(|entry| matches!(entry.state, State::Conflict(_))).count();
    let aside = pending.iter().filter(|entry| matches!(entry.state, State::Aside(_))).count();
    let waiting = pending.iter().filter(|entry| !program.is_auto && needs_auto(entry)).count();
    let is_unbuilt = |entry: &&Entry| entry.state == State::Edited && program.stuck_value(entry).is_some();
    let unbuilt = pending.iter().filter(is_unbuilt).count();
    let restored = pending.len() - conflicts - aside - waiting - unbuilt;
    let mut message = format!("restored {}", count(restored, "pending edit"));
    if conflicts > 0 {
        message += &format!(", and {} left out (see `cargo tune status`)", count(conflicts, "conflict"));
    }
    if aside > 0 {
        message += &format!("; {} set aside by a saved literal (see `cargo tune status`)", count(aside, "edit"));
    }
    if unbuilt > 0 {
        message += &format!("; {} not compiled into this build", count(unbuilt, "edit"));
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
