//! Nudges values one at a time, both ways, and measures what that does to the score.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use serde::Serialize;
use tune_host::project::Entry;
use tune_source::Kind;

use super::progress::Progress;
use super::ranges::{bounds, is_whole};
use super::statistics::{Estimate, shown};
use super::trial::{Trials, Values};

/// The figures of one value.
#[derive(Serialize)]
pub struct Rank {
    pub outcome: Effect,
    /// The largest change of the score, without its sign, and half the width of its 95% interval.
    pub strength: f64,
    pub margin: f64,
    pub nudges: Vec<Nudge>,
}

/// In the order in which they are listed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Effect {
    /// A nudge changes the score by more than its margin.
    Matters,
    /// The score changes, but no more than noise explains.
    Unclear,
    /// A nudge leaves the run without a score, and no other clearly changes it.
    Fails,
    Nothing,
}

#[derive(Serialize)]
pub struct Nudge {
    pub value: String,
    /// Of the score. `None` after a failure.
    pub change: Option<f64>,
    pub margin: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
}

/// What the nudges are compared with.
pub struct Reference {
    /// The seeds on which the baseline has a score, each with that score.
    pub scores: Vec<(u32, f64)>,
    /// If not, the baseline runs again beside each trial. A machine that warms up would else make every value matter.
    pub is_repeatable: bool,
}

/// The values to try for one, below and above its own. A number moves by `share` of itself.
pub fn nudges(entry: &Entry, share: f64) -> Vec<String> {
    let (target, menu) = (&entry.target, &entry.target.options.menu);
    let texts = match (target.kind, entry.value.parse::<f64>()) {
        (Kind::Int | Kind::Float, Ok(number)) => {
            let step = if number == 0.0 { share } else { number.abs() * share };
            let step = if is_whole(target) { step.round().max(1.0) } else { step };
            let [least, most] = bounds(entry);
            let inside = |next: f64| next.max(least.unwrap_or(next)).min(most.unwrap_or(f64::INFINITY));
            let text = |next: f64| if is_whole(target) { format!("{next:.0}") } else { shown(next) };
            [number - step, number + step].map(inside).map(text).to_vec()
        }
        (Kind::Bool, _) => vec!["false".to_owned(), "true".to_owned()],
        // Neither a colour nor free text has a neighbour.
        _ if menu.palette.is_some() => Vec::new(),
        _ => {
            let index = menu.names.iter().position(|name| *name == entry.value);
            let around = index.into_iter().flat_map(|index| [index.wrapping_sub(1), index + 1]);
            around.filter_map(|index| menu.names.get(index).cloned()).collect()
        }
    };
    let fitting = texts.iter().filter_map(|text| target.check(text).ok());
    fitting.filter(|value| !target.rules().same(value, &entry.value)).collect()
}

/// Tries each entry's nudges on the seeds of `reference`. Gives the strongest first.
pub fn rank(
    trials: &Trials<'_>,
    entries: Vec<(Entry, Vec<String>)>,
    reference: &Reference,
    progress: &Progress,
) -> Result<Vec<(Entry, Rank)>> {
    let all: Vec<(&Entry, &String)> =
        entries.iter().flat_map(|(entry, values)| values.iter().map(move |value| (entry, value))).collect();
    let done = AtomicUsize::new(0);
    let tried = trials.for_each(&all, |&(entry, value)| {
        let done = done.fetch_add(1, Relaxed);
        progress.show("Nudging", done as f64 / all.len() as f64, || entry.full_name());
        try_nudge(trials, entry, value, reference)
    })?;
    let mut tried = tried.into_iter();
    let with_rank =
        |(entry, values): (Entry, Vec<String>)| (entry, Rank::of(tried.by_ref().take(values.len()).collect()));
    let mut ranked: Vec<(Entry, Rank)> = entries.into_iter().map(with_rank).collect();
    ranked.sort_by(|(_, left), (_, right)| {
        left.outcome.cmp(&right.outcome).then(right.strength.total_cmp(&left.strength))
    });
    Ok(ranked)
}

fn try_nudge(trials: &Trials<'_>, entry: &Entry, value: &str, reference: &Reference) -> Result<Nudge> {
    let (values, mut changes) = (Values::from([(entry.id, value.to_owned())]), Vec::new());
    let mut nudge = Nudge { value: value.to_owned(), change: None, margin: 0.0, failure: None };
    for (turn, &(seed, first_base)) in reference.scores.iter().enumerate() {
        let run_base = || -> Result<Option<f64>> {
            if reference.is_repeatable { Ok(None) } else { Ok(trials.run(&Values::new(), seed)?.score.ok()) }
        };
        // They take turns to be first, so a steady drift cancels out.
        let (base, trial) = if turn % 2 == 0 {
            (run_base()?, trials.run(&values, seed)?)
        } else {
            let trial = trials.run(&values, seed)?;
            (run_base()?, trial)
        };
        match trial.score {
            Ok(score) => changes.push(score - base.unwrap_or(first_base)),
            // One that hangs would do so on every seed.
            Err(failure) => return Ok(Nudge { failure: Some(failure), ..nudge }),
        }
    }
    if let Some(estimate) = Estimate::of(&changes) {
        (nudge.change, nudge.margin) = (Some(estimate.mean), estimate.margin());
    }
    Ok(nudge)
}

impl Rank {
    fn of(nudges: Vec<Nudge>) -> Self {
        let sizes = nudges.iter().filter_map(|nudge| Some((nudge.change?.abs(), nudge.margin)));
        let by_size =
            |left: &(f64, f64), right: &(f64, f64)| left.0.total_cmp(&right.0).then(left.1.total_cmp(&right.1));
        let clear = sizes.clone().filter(|(size, margin)| size > margin).max_by(by_size);
        let (strength, margin) = clear.or_else(|| sizes.max_by(by_size)).unwrap_or_default();
        let outcome = match clear {
            Some(_) => Effect::Matters,
            None if nudges.iter().any(|nudge| nudge.failure.is_some()) => Effect::Fails,
            None if margin > 0.0 => Effect::Unclear,
            None => Effect::Nothing,
        };
        Self { outcome, strength, margin, nudges }
    }
}
