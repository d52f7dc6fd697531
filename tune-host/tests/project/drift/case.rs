//! One case: tunes a file, edits it, applies, and sees what became of each edit.

use fastrand::Rng;
use tune_host::Project;
use tune_host::project::{Entry, State};
use tune_source::Kind;

use super::corpus::Sample;
use super::edits::{Editor, Step, add_twin, split_by_platform};
use super::fairness::Fairness;
use super::typing::Typist;
use super::version::{Identity, Token, Version, magnitude};
use crate::sandbox::Sandbox;

pub const FILE: &str = "src/game.rs";
/// How many of the literals around one place are candidates for tuning.
const NEIGHBOURHOOD: usize = 32;

/// What happens to the file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Plot {
    /// One to five operations of any kind.
    Anything,
    /// An argument beside a tuned one is replaced, and nothing else.
    Neighbour,
    /// The tuned item has a twin. One of them is deleted and the other renamed, and up to two operations follow.
    Twin,
}

pub struct Case {
    pub first: Version,
    /// The file as it was saved last, before `apply`.
    pub last: Version,
    /// Whether a running program saw each save.
    pub is_running: bool,
    pub history: Vec<Step>,
    pub outcomes: Vec<Outcome>,
}

pub struct Outcome {
    /// The tuned literal, in the first version.
    pub literal: Token,
    /// Whether it still stands on a line of the same tokens.
    pub line_survives: bool,
    pub verdict: Verdict,
}

pub enum Verdict {
    Placed,
    /// Still pending, in this state.
    Kept(String),
    /// Written to this token of the last version.
    Wrong(Token),
    Lost,
}

/// `None` if syn cannot read the sample, or the plot does not fit it.
pub fn run(sample: &Sample, focus: usize, plot: Plot, is_running: bool, mut random: Rng) -> Option<Case> {
    let mut first = Version::first(sample.text.clone())?;
    let mut twins = None;
    if plot == Plot::Twin {
        let (version, names) = add_twin(&first, focus, &mut random)?;
        (first, twins) = (version, Some(names));
    } else if random.u32(..6) == 0 {
        first = split_by_platform(&first, focus).unwrap_or(first);
    }
    let sandbox = Sandbox::new(&[(FILE, &first.text)]);
    let mut project = open_with_auto(&sandbox);
    let mut typist = Typist::new(&first);
    let tuned = tune(&mut project, &first, focus, &mut typist, &mut random);
    let identities: Vec<Identity> = tuned.iter().map(|(token, _)| token.identity).collect();

    let count = match plot {
        Plot::Anything => random.usize(1..=5),
        Plot::Neighbour => 1,
        Plot::Twin => random.usize(1..=3),
    };
    let mut editor = Editor { random, typist, fairness: Fairness::new(&first), now: first.clone() };
    let mut history = Vec::new();
    for _ in 0..count {
        history.extend(match twins.take() {
            Some(twins) => Some(editor.replace_by_twin(twins)?),
            None if plot == Plot::Neighbour => Some(editor.change_neighbour(&identities)?),
            None => editor.edit(&identities),
        });
        sandbox.write(FILE, &editor.now.text);
        if is_running {
            let path = project.workspace().path_of(FILE);
            assert!(project.reload([&*path]).is_empty(), "the project knows its file");
            project.settle().unwrap();
        }
    }
    let last = editor.now;
    sandbox.apply();

    let written = written(&last, sandbox.read(FILE));
    assert!(written.iter().all(|(_, value)| tuned.iter().any(|(_, it)| it == value)), "only tuned values are written");
    let pending = sandbox.open().pending();
    let outcome = |(literal, value): (Token, f64)| {
        let own_line = first.words(&first.line_at(literal.span.start));
        let survivor = last.find(literal.identity);
        Outcome {
            line_survives: survivor.is_some_and(|token| last.words(&last.line_at(token.span.start)) == own_line),
            verdict: judge(literal.identity, value, &written, &pending),
            literal,
        }
    };
    let outcomes = tuned.into_iter().map(outcome).collect();
    Some(Case { first, last, is_running, history, outcomes })
}

/// Lists the file's numbers as an `--auto` build does.
pub fn open_with_auto(sandbox: &Sandbox) -> Project {
    sandbox.list_as_auto(&[FILE]);
    sandbox.open()
}

/// Gives most numbers near `focus` a magnitude that nothing else has.
pub fn tune(
    project: &mut Project,
    first: &Version,
    focus: usize,
    typist: &mut Typist,
    random: &mut Rng,
) -> Vec<(Token, f64)> {
    let span = |entry: &Entry| entry.place.as_ref().unwrap().site().span.clone();
    let mut entries: Vec<_> = project.entries().collect();
    entries.retain(|entry| entry.target.kind.is_number() && entry.note.is_none());
    entries.sort_by_key(|entry| span(entry).start.abs_diff(focus));
    let (mut tuned, mut values) = (Vec::new(), Vec::new());
    for entry in entries.iter().take(NEIGHBOURHOOD).filter(|_| random.u32(..4) > 0) {
        let Some(token) = first.tokens_in(&span(entry)).last() else { continue };
        let Some(old) = first.number(token) else { continue };
        // The sign stays, so that a write changes one token. Small types and ranges need the later candidates.
        let sign = if entry.target.literal.starts_with('-') { "-" } else { "" };
        let large = (7001..7100).chain((40..128).rev()).map(f64::from);
        let near =
            (1..64).map(|step| old.floor() + f64::from(step) / 64.0).filter(|_| entry.target.kind == Kind::Float);
        let fits = |value: &f64| entry.target.rules().check(&format!("{sign}{value}")).is_ok();
        if let Some(value) = large.chain(near).filter(fits).find(|&value| typist.claim(value)) {
            values.push((entry.id, format!("{sign}{value}")));
            tuned.push((token.clone(), value));
        }
    }
    project.set(&values, None).unwrap();
    tuned
}

/// The tokens of `last` that `apply` replaced, each with its new magnitude. Nothing else may differ.
pub fn written(last: &Version, applied: String) -> Vec<(Token, f64)> {
    let applied = Version::first(applied).expect("the file is still Rust");
    assert_eq!(applied.tokens.len(), last.tokens.len(), "only numbers change");
    let mut written = Vec::new();
    let mut expected = last.text.clone();
    for (old, new) in last.tokens.iter().zip(&applied.tokens).rev() {
        if last.spelling(old) != applied.spelling(new) {
            written.push((old.clone(), applied.number(new).expect("only numbers change")));
            expected.replace_range(old.span.clone(), applied.spelling(new));
        }
    }
    assert_eq!(applied.text, expected, "layout and comments stay");
    written
}

/// A retyped literal has a new identity, so any write of its edit is wrong.
fn judge(literal: Identity, value: f64, written: &[(Token, f64)], pending: &[Entry]) -> Verdict {
    let places: Vec<&Token> = written.iter().filter(|(_, it)| *it == value).map(|(token, _)| token).collect();
    if let Some(&other) = places.iter().find(|token| token.identity != literal) {
        return Verdict::Wrong(other.clone());
    }
    if !places.is_empty() {
        return Verdict::Placed;
    }
    match pending.iter().find(|entry| tuned_value(entry) == Some(value)) {
        Some(entry) => Verdict::Kept(format!("{:?}", entry.state)),
        None => Verdict::Lost,
    }
}

fn tuned_value(entry: &Entry) -> Option<f64> {
    match &entry.state {
        State::Source => None,
        State::Edited => magnitude(&entry.value),
        State::Conflict(conflict) | State::Aside(conflict) => magnitude(&conflict.tuned),
    }
}
