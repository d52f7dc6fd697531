//! Tries the points of a search: each trial is counted, stored and shown, and none is run twice.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard};

use anyhow::Result;
use tune_agent::lock;

use super::budget::Budget;
use super::progress::Progress;
use super::space::{Point, Space};
use super::statistics::{Merits, shown};
use super::study::{Record, Study};
use super::trial::Trials;

pub struct Search<'a> {
    pub trials: &'a Trials<'a>,
    pub space: &'a Space,
    pub budget: Budget,
    pub study: Mutex<Study>,
    pub progress: Progress,
    /// How often trials have failed in each way.
    pub failures: Mutex<BTreeMap<String, usize>>,
}

impl Search<'_> {
    pub fn study(&self) -> MutexGuard<'_, Study> {
        lock(&self.study)
    }

    pub fn is_noisy(&self) -> bool {
        self.study().setup.noisy
    }

    /// How many trials are left for checking what was found.
    pub fn checks_left(&self) -> usize {
        self.budget.checks_left(self.study().explored)
    }

    /// The merit of a point while exploring, or `None` if the budget is spent. A trial of the study costs nothing.
    pub fn explore(&self, point: &Point, seed: u32) -> Result<Option<Option<f64>>> {
        match self.known(point, seed) {
            None if self.budget.take(1) => Ok(Some(self.run(point, seed, false)?.ok())),
            known => Ok(known),
        }
    }

    /// A row for each point, with its merit on each seed.
    pub fn check(&self, points: &[Point], seeds: &[u32]) -> Result<Vec<Merits>> {
        // The points take turns, and another is first each time, so a machine that slows down favours none.
        let turns = (0..seeds.len()).flat_map(|column| (0..points.len()).map(move |turn| (column + turn, column)));
        let cells: Vec<(usize, usize)> = turns.map(|(turn, column)| (turn % points.len(), column)).collect();
        let merits = self.trials.for_each(&cells, |&(row, column)| {
            let (point, seed) = (&points[row], seeds[column]);
            self.known(point, seed).map_or_else(|| Ok(self.run(point, seed, true)?.ok()), Ok)
        })?;
        let mut rows = vec![vec![None; seeds.len()]; points.len()];
        cells.into_iter().zip(merits).for_each(|((row, column), merit)| rows[row][column] = merit);
        Ok(rows)
    }

    /// The same on unused seeds: as many as this `share` of the checks that are left pays for, and at least two.
    pub fn check_afresh(&self, points: &[Point], share: f64) -> Result<Vec<Merits>> {
        let count = (self.checks_left() as f64 * share) as usize / points.len().max(1);
        let seeds = self.study().unused_seeds(count.max(2));
        self.check(points, &seeds)
    }

    fn known(&self, point: &Point, seed: u32) -> Option<Option<f64>> {
        let score = self.study().score(point, seed)?;
        Some(score.map(|score| self.trials.options.goal.merit(score)))
    }

    /// Runs a trial, whatever the study and the budget say. Gives its merit, or why it has none.
    pub fn run(&self, point: &Point, seed: u32, check: bool) -> Result<Result<f64, String>> {
        let score = self.trials.run(&self.space.values(point), seed)?.score;
        if let Err(failure) = &score {
            *lock(&self.failures).entry(failure.clone()).or_default() += 1;
        }
        let failure = score.clone().err();
        self.study().add(Record { values: point.clone(), seed, score: score.clone().ok(), failure, check })?;
        self.budget.note(check);
        self.show_progress(check);
        Ok(score.map(|score| self.trials.options.goal.merit(score)))
    }

    fn show_progress(&self, check: bool) {
        let (_, checked) = self.budget.counts();
        if check {
            let done = checked as f64 / (checked + self.checks_left()) as f64;
            return self.progress.show("Checking", done, || format!("{checked} trials of what was found"));
        }
        self.progress.show("Searching", self.budget.spent(), || {
            let study = self.study();
            let best =
                |(score, point): &(f64, Point)| format!("best {}: {}", shown(*score), self.space.describe(point));
            format!("{} trials, {}", study.explored, study.best.as_ref().map_or("none with a score".to_owned(), best))
        });
    }
}
