//! Looks for good points: on a grid where there are few, and else with CMA-ES.
//!
//! What is tried next depends only on the study's setup and on the scores so far. So a search goes on by starting
//! again: it finds its earlier trials in the study, and runs only what comes after them.

use std::sync::Mutex;

use anyhow::{Result, anyhow};
use cmaes::{CMAESOptions, DVector, TerminationReason};
use tune_agent::lock;

use super::space::Point;
use super::statistics::{Merits, best_first};
use super::trying::Search;

/// A grid is used if the budget has room for it, and it is no larger than this.
const LARGEST_GRID: usize = 1024;
/// One that is as small as a population is used in any case.
const TINY_GRID: usize = 8;
/// How many seeds each point of a noisy grid needs.
const GRID_ROUNDS: usize = 8;
/// How far the first steps go, as a share of each range.
const FIRST_STEP: f64 = 0.2;
/// The share of the positions that stands for an end of a range. The best value is often right there.
const EDGE: f64 = 0.02;
const LARGEST_POPULATION: usize = 256;
/// How often the search starts again from its best point, once it has settled.
const RESTARTS: u64 = 30;
/// How many of the best trials of a noisy search get a second look.
const LEADERS: usize = 4;
/// The cost of a trial that failed. It leaves room to tell failures apart.
const WORST: f64 = 1e300;

/// How many points make a generation. Noise takes a larger one, whose mean averages it out.
pub fn population(dimensions: usize, jobs: usize, is_noisy: bool, planned: usize) -> usize {
    let usual = 4 + (3.0 * (dimensions as f64).ln()) as usize;
    let wanted = if is_noisy { usual.max(planned.isqrt() * 2 / 3) } else { usual };
    // No job is to stand idle at the end of a generation.
    wanted.min(LARGEST_POPULATION).next_multiple_of(jobs)
}

/// Explores until the budget is spent or nothing new turns up. Gives the points that may be the best.
pub fn explore(search: &Search<'_>) -> Result<Vec<Point>> {
    let trials = search.budget.planned() + search.study().explored;
    let room = if search.is_noisy() { trials / GRID_ROUNDS } else { trials };
    match search.space.grid(room.clamp(TINY_GRID, LARGEST_GRID)) {
        Some(points) => try_all(search, &points),
        None => evolve(search),
    }
}

fn try_all(search: &Search<'_>, points: &[Point]) -> Result<Vec<Point>> {
    let mut rows: Vec<Merits> = vec![Vec::new(); points.len()];
    for round in 0..if search.is_noisy() { usize::MAX } else { 1 } {
        let seed = search.study().seed_of_round(round);
        let merits = search.trials.for_each(points, |point| search.explore(point, seed))?;
        let is_cut_short = merits.contains(&None);
        if !is_cut_short || round == 0 {
            rows.iter_mut().zip(merits).for_each(|(row, merit)| row.push(merit.flatten()));
        }
        if is_cut_short {
            break;
        }
    }
    Ok(best_first(&rows).into_iter().take(LEADERS).map(|index| points[index].clone()).collect())
}

/// What the generations have shown.
#[derive(Default)]
struct History {
    /// The positions around which each generation has left the search.
    means: Vec<Vec<f64>>,
    /// The best point of each, with its merit. Where seeds differ, that counts from the generation's median.
    winners: Vec<(f64, Point)>,
}

/// The generation that is being tried.
#[derive(Default)]
struct Generation {
    seed: u32,
    merits: Vec<(f64, Point)>,
    error: Option<anyhow::Error>,
}

fn evolve(search: &Search<'_>) -> Result<Vec<Point>> {
    let (space, setup) = (search.space, search.study().setup.clone());
    let (mut history, generation) = (History::default(), Mutex::new(Generation::default()));
    let (mut start, mut population) = (space.start(), setup.population);
    'restarts: for restart in 0..RESTARTS {
        let positions = space.0.iter().zip(&start).map(|(dimension, value)| dimension.position(value));
        let centre = DVector::from_vec(positions.map(|position| EDGE + position * (1.0 - 2.0 * EDGE)).collect());
        let cost = |coordinates: &DVector<f64>| cost(search, &generation, coordinates, &centre);
        let options = CMAESOptions::new(centre.clone(), FIRST_STEP).population_size(population);
        // A score may be tiny, so only equal ones count as settled.
        let options = options.seed(u64::from(setup.origin) + restart).tol_x(1e-5).tol_fun(f64::MIN_POSITIVE);
        let built = options.tol_fun_hist(f64::MIN_POSITIVE).build(cost);
        let mut strategy = built.map_err(|error| anyhow!("cannot start the search: {error:?}"))?;
        // The library deals a generation out in lots. With a thread for each point, the jobs take them one by one.
        let threads = rayon::ThreadPoolBuilder::new().num_threads(population).build()?;
        loop {
            lock(&generation).seed = search.study().seed_of_round(history.means.len());
            let ending = threads.install(|| strategy.next_parallel());
            let Generation { merits, error, .. } = std::mem::take(&mut *lock(&generation));
            error.map_or(Ok(()), Err)?;
            search.trials.check_interrupt()?;
            history.add(strategy.mean().iter().copied().map(position).collect(), merits, setup.noisy);
            match ending {
                Some(ending) if ending.reasons.contains(&TerminationReason::InvalidFunctionValue) => break 'restarts,
                Some(_) => break,
                None => {}
            }
        }
        start = history.best_first().into_iter().next().unwrap_or(start);
        population = if population * 2 <= LARGEST_POPULATION { population * 2 } else { population };
    }

    let mut leaders: Vec<Point> = history.best_first().into_iter().take(LEADERS).collect();
    if setup.noisy {
        // The best trial had luck. Where the search has come to rest is mostly better.
        let generations = history.means.len();
        let spans = [1, generations.div_ceil(8), generations.div_ceil(3)];
        leaders.splice(..0, spans.map(|span| space.at(&average(&history.means[generations - span..]))));
    }
    Ok(leaders)
}

/// What the library minimises. NaN stops it.
fn cost(search: &Search<'_>, generation: &Mutex<Generation>, coordinates: &DVector<f64>, centre: &DVector<f64>) -> f64 {
    let point = search.space.at(&Vec::from_iter(coordinates.iter().copied().map(position)));
    let seed = lock(generation).seed;
    match search.explore(&point, seed) {
        Ok(Some(Some(merit))) => {
            lock(generation).merits.push((merit, point));
            -merit
        }
        // Among failures, this leads back to where the program worked.
        Ok(Some(None)) => WORST * (1.0 + coordinates.metric_distance(centre)).min(1e6),
        Ok(None) => f64::NAN,
        Err(error) => {
            lock(generation).error.get_or_insert(error);
            f64::NAN
        }
    }
}

/// The library knows no bounds, so what lies beyond an end is mirrored back.
fn position(coordinate: f64) -> f64 {
    let mirrored = 1.0 - (coordinate.rem_euclid(2.0) - 1.0).abs();
    ((mirrored - EDGE) / (1.0 - 2.0 * EDGE)).clamp(0.0, 1.0)
}

fn average(means: &[Vec<f64>]) -> Vec<f64> {
    (0..means[0].len()).map(|index| means.iter().map(|mean| mean[index]).sum::<f64>() / means.len() as f64).collect()
}

impl History {
    fn add(&mut self, mean: Vec<f64>, mut merits: Vec<(f64, Point)>, is_noisy: bool) {
        self.means.push(mean);
        // Trials end in any order, which must not matter.
        merits.sort_by(|left, right| left.0.total_cmp(&right.0).then_with(|| left.1.cmp(&right.1)));
        let median = merits.get(merits.len() / 2).filter(|_| is_noisy).map_or(0.0, |(merit, _)| *merit);
        self.winners.extend(merits.pop().map(|(merit, point)| (merit - median, point)));
    }

    fn best_first(&mut self) -> Vec<Point> {
        self.winners.sort_by(|left, right| right.0.total_cmp(&left.0));
        self.winners.iter().map(|(_, point)| point.clone()).collect()
    }
}
