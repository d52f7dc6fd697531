//! Makes one candidate of a search's leaders: the best of them, without the changes that do not help, and with
//! numbers that a person would write.

use anyhow::Result;

use super::space::{FINEST, Point, with};
use super::statistics::{Estimate, best_first};
use super::trying::Search;

/// A change that gives less than this share of the whole gain is dropped.
const NEGLIGIBLE: f64 = 0.002;
/// Rounding a value may cost this share of what its change gives.
const ROUNDING_COST: f64 = 0.005;

/// It is the start if nothing helps.
pub fn candidate(search: &Search<'_>, mut leaders: Vec<Point>) -> Result<Point> {
    if !search.is_noisy() {
        leaders.extend(search.study().best.clone().map(|(_, point)| point));
        return Exact(search).candidate(leaders);
    }
    let Some(winner) = play_off(search, leaders)? else { return Ok(search.space.start()) };
    let with_digits =
        |digits| search.space.0.iter().zip(&winner).map(|(dimension, it)| dimension.rounded(it, digits)).collect();
    // Rounding seldom costs anything, so it takes clear evidence to keep a digit.
    let rounded = simplest(search, (2..=4).map(with_digits).collect(), 0.1, Estimate::margin)?;
    without_idle_changes(search, &rounded)
}

/// Halves the field in each round, so the close calls get the most seeds.
fn play_off(search: &Search<'_>, leaders: Vec<Point>) -> Result<Option<Point>> {
    let mut field = distinct(leaders);
    while field.len() > 1 {
        let order = best_first(&search.check_afresh(&field, 0.08)?);
        field = order[..field.len() / 2].iter().map(|&index| field[index].clone()).collect();
    }
    Ok(field.pop())
}

/// The first of `points` that trails the best by no more than the `slack` of that figure.
fn simplest(search: &Search<'_>, points: Vec<Point>, share: f64, slack: fn(&Estimate) -> f64) -> Result<Point> {
    let mut points = distinct(points);
    if points.len() == 1 {
        return Ok(points.remove(0));
    }
    let rows = search.check_afresh(&points, share)?;
    let best = best_first(&rows)[0];
    let is_as_good = |row| Estimate::of_lead(row, &rows[best]).is_some_and(|lead| lead.mean + slack(&lead) >= 0.0);
    Ok(points.swap_remove(rows.iter().position(is_as_good).unwrap_or(best)))
}

/// Takes back each change in turn, to see what it gives. Many small gains can each be lost in the noise and still
/// add up, so the doubtful changes are dropped only if they are not missed together either.
fn without_idle_changes(search: &Search<'_>, point: &Point) -> Result<Point> {
    let (start, changes) = (search.space.start(), search.space.changes(point));
    if changes.is_empty() {
        return Ok(start);
    }
    let mut points: Vec<Point> = changes.iter().map(|&index| with(point, index, start[index].clone())).collect();
    points.push(point.clone());
    let mut rows = search.check_afresh(&points, (0.1 * changes.len() as f64).min(0.4))?;
    let whole = rows.pop().unwrap_or_default();
    let losses: Vec<Option<Estimate>> = rows.iter().map(|row| Estimate::of_lead(row, &whole)).collect();

    let keeping = |is_kept: &dyn Fn(&Estimate) -> bool| -> Point {
        let mut kept = start.clone();
        for (&index, _) in changes.iter().zip(&losses).filter(|(_, loss)| loss.as_ref().is_none_or(is_kept)) {
            kept[index].clone_from(&point[index]);
        }
        kept
    };
    let mut versions = [2.0, 1.0, 0.0].map(|errors| keeping(&|loss| loss.mean < -errors * loss.error)).to_vec();
    versions.retain(|version| *version != start);
    if versions.is_empty() && changes.len() == 1 {
        return Ok(start);
    }
    versions.push(keeping(&|loss| !loss.is_zero()));
    simplest(search, versions, 0.25, |lead| lead.error)
}

fn distinct(points: Vec<Point>) -> Vec<Point> {
    let mut distinct = Vec::new();
    for point in points {
        distinct.extend((!distinct.contains(&point)).then_some(point));
    }
    distinct
}

/// For a score with no noise, where one trial settles each question.
struct Exact<'a>(&'a Search<'a>);

impl Exact<'_> {
    fn candidate(&self, leaders: Vec<Point>) -> Result<Point> {
        let (space, start) = (self.0.space, self.0.space.start());
        let (baseline, _) = self.best(vec![start.clone()])?;
        let (mut merit, mut point) = self.best(distinct([vec![start.clone()], leaders].concat()))?;
        // CMA-ES can settle next to the best integer, and knows nothing of variants but their order.
        while space.neighbours(&point).len() <= self.0.checks_left() {
            let (next_merit, next) = self.best([vec![point.clone()], space.neighbours(&point)].concat())?;
            if next_merit <= merit {
                break;
            }
            (merit, point) = (next_merit, next);
        }

        let negligible = (merit - baseline) * NEGLIGIBLE;
        for index in space.changes(&point) {
            let (merit_without, without) = self.best(vec![with(&point, index, start[index].clone())])?;
            if merit - merit_without <= negligible {
                (merit, point) = (merit_without, without);
            }
        }
        for index in space.changes(&point) {
            let (merit_without, _) = self.best(vec![with(&point, index, start[index].clone())])?;
            let allowed = (merit - merit_without.max(baseline)).max(0.0) * ROUNDING_COST;
            for digits in 1..FINEST {
                let value = space.0[index].rounded(&point[index], digits);
                let (merit_rounded, rounded) = self.best(vec![with(&point, index, value)])?;
                if merit - merit_rounded <= allowed {
                    (merit, point) = (merit_rounded, rounded);
                    break;
                }
            }
        }
        Ok(point)
    }

    /// The first of the best points, with its merit. That of a failure is minus infinity.
    fn best(&self, mut points: Vec<Point>) -> Result<(f64, Point)> {
        let seed = self.0.study().seed_of_round(0);
        let rows = self.0.check(&points, &[seed])?;
        let best = best_first(&rows)[0];
        Ok((rows[best][0].unwrap_or(f64::NEG_INFINITY), points.swap_remove(best)))
    }
}
