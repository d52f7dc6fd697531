//! Races the one candidate against the baseline, on seeds that had no part in finding it.
//!
//! The number of runs is fixed before the first. A race that went on until it looked good would be won by luck.

use anyhow::Result;

use super::space::Point;
use super::statistics::{Estimate, Merits, shown, shown_with_margin};
use super::study::{Figures, Verdict};
use super::trying::Search;
use crate::shell::count;

/// Enough to notice that a score which seemed exact is not.
const EXACT_PAIRS: usize = 3;
/// With fewer, the interval leans too much on the scores being normal.
pub const LEAST_PAIRS: usize = 16;
const MOST_PAIRS: usize = 5000;

/// `pairs` is the number of runs of each, if the user has set it.
pub fn run(search: &Search<'_>, candidate: Point, pairs: Option<usize>) -> Result<Verdict> {
    let points = [candidate.clone(), search.space.start()];
    if points[0] == points[1] {
        return Ok(Verdict { values: candidate, summary: "no change helps".to_owned(), ..Verdict::default() });
    }
    let race = |pairs: usize| {
        let seeds = search.study().unused_seeds(pairs);
        search.check(&points, &seeds)
    };
    let is_steady = |rows: &Vec<Merits>| rows.iter().all(|row| row.iter().all(|merit| *merit == row[0]));
    let exact = if search.is_noisy() || pairs.is_some() { None } else { Some(race(EXACT_PAIRS)?).filter(is_steady) };
    let rows = match exact {
        Some(rows) => rows,
        None => race(pairs.unwrap_or((search.checks_left() / 2).clamp(LEAST_PAIRS, MOST_PAIRS)))?,
    };
    let (own, baseline) = (&rows[0], &rows[1]);

    let scored: Vec<f64> = baseline.iter().flatten().copied().collect();
    let is_enough = |lead: &Estimate| lead.count * 2 > baseline.len();
    let (Some(lead), Some(base)) = (Estimate::of_lead(own, baseline).filter(is_enough), Estimate::of(&scored)) else {
        let [own, baseline] = [own, baseline].map(|row| row.iter().filter(|merit| merit.is_none()).count());
        let runs = count(rows[0].len(), "run");
        let summary = format!("in {runs} of each, the best candidate failed in {own} and the baseline in {baseline}");
        return Ok(Verdict { values: candidate, summary, ..Verdict::default() });
    };
    let options = search.trials.options;
    let [baseline, score] = [base.mean, base.mean + lead.mean].map(|merit| options.goal.merit(merit));
    let figures = Figures { baseline, score, gain: lead.mean, margin: lead.margin(), pairs: lead.count };
    let evidence = match options.has_seed() {
        true => format!("95% interval, on {} unused seeds", lead.count),
        false if is_steady(&rows) => format!("the same in {} runs of each", lead.count),
        false => format!("95% interval, in {} runs of each", lead.count),
    };
    let change = shown_with_margin(options.goal.merit(lead.mean), figures.margin);
    let summary = format!("the score goes from {} to {}: {change} ({evidence})", shown(baseline), shown(score));
    Ok(Verdict { confirmed: figures.gain > figures.margin, values: candidate, figures: Some(figures), summary })
}
