//! Counts verdicts, and tells the story of a case.

use std::collections::BTreeMap;
use std::fmt;

use similar::TextDiff;

use super::case::{Case, Verdict};
use super::syntax::Sort;

#[derive(Default)]
pub struct Tally {
    cases: usize,
    pub tuned: usize,
    placed: usize,
    kept: usize,
    surviving: usize,
    surviving_placed: usize,
    /// A seed for each such edit.
    pub wrong: Vec<u64>,
    pub lost: Vec<u64>,
    /// A seed for each edit that was kept though its line survives.
    unplaced: Vec<u64>,
    actions: BTreeMap<&'static str, usize>,
    sorts: BTreeMap<Sort, usize>,
}

impl Tally {
    pub fn add(&mut self, seed: u64, case: &Case) {
        self.cases += 1;
        for step in &case.history {
            *self.actions.entry(step.action).or_default() += 1;
            *self.sorts.entry(step.sort).or_default() += 1;
        }
        for outcome in &case.outcomes {
            self.tuned += 1;
            self.surviving += usize::from(outcome.line_survives);
            match outcome.verdict {
                Verdict::Placed => {
                    self.placed += 1;
                    self.surviving_placed += usize::from(outcome.line_survives);
                }
                Verdict::Kept(_) => {
                    self.kept += 1;
                    self.unplaced.extend(outcome.line_survives.then_some(seed));
                }
                Verdict::Wrong(_) => self.wrong.push(seed),
                Verdict::Lost => self.lost.push(seed),
            }
        }
    }

    /// How many of a hundred edits whose own line changed were placed.
    pub fn changed_rate(&self) -> f64 {
        percent(self.placed - self.surviving_placed, self.tuned - self.surviving)
    }

    /// How many of a hundred edits whose own line survives were placed.
    pub fn surviving_rate(&self) -> f64 {
        percent(self.surviving_placed, self.surviving)
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{} cases\n  {:?}\n  {:?}", self.cases, self.actions, self.sorts)?;
        writeln!(out, "{} edits: {:.2}% placed, {} kept", self.tuned, percent(self.placed, self.tuned), self.kept)?;
        writeln!(out, "{} whose own line survives: {:.2}% placed", self.surviving, self.surviving_rate())?;
        writeln!(out, "{} others: {:.2}% placed", self.tuned - self.surviving, self.changed_rate())?;
        for (name, seeds) in [("wrong", &self.wrong), ("lost", &self.lost), ("kept on such a line", &self.unplaced)] {
            let first: Vec<u64> = seeds.chunk_by(u64::eq).map(|same| same[0]).take(30).collect();
            writeln!(out, "{} {name}, first with the seeds {first:?}", seeds.len())?;
        }
        Ok(())
    }
}

fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole as f64
}

/// Prints the history, the change, and each edit that was not placed.
pub fn tell(case: &Case) {
    println!("{} saw the saves", if case.is_running { "A running program" } else { "No program" });
    for step in &case.history {
        println!("{} in {:?} at {}", step.action, step.sort, step.place);
    }
    let plain = |text: &str| text.replace('\r', "").replace('\t', "    ");
    let (before, after) = (plain(&case.first.text), plain(&case.last.text));
    println!("{}", TextDiff::from_lines(&before, &after).unified_diff().context_radius(2));
    for outcome in &case.outcomes {
        let fate = match &outcome.verdict {
            Verdict::Placed => continue,
            Verdict::Kept(state) if outcome.line_survives => format!("UNPLACED as {state}"),
            Verdict::Kept(state) => format!("kept as {state}"),
            Verdict::Wrong(token) => format!("WRONG, written to {}", case.last.describe(token)),
            Verdict::Lost => "LOST".to_owned(),
        };
        let truth = match case.last.find(outcome.literal.identity) {
            Some(token) => format!("now at {}", case.last.describe(token)),
            None => "retyped or deleted".to_owned(),
        };
        let literal = case.first.spelling(&outcome.literal);
        println!("`{literal}` at {}\n    {truth}\n    {fate}", case.first.describe(&outcome.literal));
    }
}
