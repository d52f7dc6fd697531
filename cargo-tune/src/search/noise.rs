//! Finds out whether the baseline has the same score each time.

use std::time::Duration;

use anyhow::Result;

use super::seeds;
use super::statistics::{Estimate, shown, with_digits};
use super::trial::{Receipt, Trials, Values};
use crate::shell::Shell;

/// What some runs of the baseline have shown.
pub struct Baseline {
    /// That of the first run.
    pub score: f64,
    /// Whether one run is too few to judge by. With seeds it always is, even if the first few agree.
    pub is_noisy: bool,
    /// Whether two runs with one seed had the same score.
    pub is_repeatable: bool,
    /// The mean time of a run.
    pub time: Duration,
    pub receipts: Vec<Receipt>,
}

/// Runs the baseline a few times, says what it found, and sets the time limit of the trials.
pub fn measure(trials: &mut Trials<'_>, shell: &Shell) -> Result<Baseline> {
    let origin = seeds::random_origin();
    let first = trials.scout(origin)?;
    trials.expect_time(first.time * 10);
    let others = if trials.options.has_seed() { &[0, 1, 2, 3][..] } else { &[0, 0] };
    let mut runs = trials.for_each(others, |&index| trials.run(&Values::new(), seeds::nth(origin, index)))?;
    runs.insert(0, first);
    trials.expect_time(runs.iter().map(|run| run.time).max().unwrap_or_default());

    let scores: Vec<f64> = runs.iter().filter_map(|run| run.score.clone().ok()).collect();
    let is_steady = runs.iter().all(|run| run.score == runs[0].score);
    let is_repeatable = if trials.options.has_seed() { runs[0].score == runs[1].score } else { is_steady };
    let time = runs.iter().map(|run| run.time).sum::<Duration>() / runs.len() as u32;
    let summary = match Estimate::of(&scores).filter(|_| !is_steady) {
        Some(Estimate { mean, error, count }) => {
            let cause = if is_repeatable { "with the seed" } else { "from run to run" };
            format!("about {}, give or take {} {cause}", shown(mean), with_digits(error * (count as f64).sqrt(), 2))
        }
        None => format!("{} in each of {} runs", shown(scores[0]), runs.len()),
    };
    shell.status("Baseline", format_args!("scores {summary}; a run takes {time:.1?}"));
    if let Some(failure) = runs.iter().find_map(|run| run.score.as_ref().err()) {
        shell.warn(format_args!("one run of the baseline has no score: it {failure}"));
    }
    let is_noisy = trials.options.has_seed() || !is_steady;
    let receipts = runs.into_iter().map(|run| run.receipt).collect();
    Ok(Baseline { score: scores[0], is_noisy, is_repeatable, time, receipts })
}
