//! `.tune/searches/NAME.jsonl`: the trials of one search. It goes on from them, and the panel draws them.
//!
//! The first line is its [`Setup`], and each later one is added in one write. So a kill costs at most the last.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use tune_host::Workspace;
use tune_host::store::searches;
use tune_source::Digest;

use super::seeds;
use super::space::{Point, Varied};
use crate::child::wait_until;

pub const FORMAT: u32 = 1;
/// The older ones are deleted.
const KEPT_STUDIES: usize = 20;
/// A host holds a study's lock for a moment, to see whether it is free.
const LOCK_PATIENCE: Duration = Duration::from_millis(500);

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Setup {
    pub format: u32,
    pub program: String,
    pub maximize: bool,
    pub noisy: bool,
    /// The score of the baseline's first run.
    pub baseline: f64,
    /// The first seed. With the `population`, it decides which points are tried.
    pub origin: u32,
    pub population: usize,
    pub values: Vec<Varied>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Record {
    pub values: Point,
    pub seed: u32,
    pub score: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
    /// Whether it came after the exploring.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub check: bool,
}

/// How a race has ended.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct Verdict {
    /// Whether the whole interval is on the good side of zero.
    pub confirmed: bool,
    /// The candidate.
    pub values: Point,
    /// `None` if there was no race, or the candidate failed in it.
    pub figures: Option<Figures>,
    /// All of it in a sentence.
    pub summary: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub struct Figures {
    /// The mean scores of the baseline and of the candidate.
    pub baseline: f64,
    pub score: f64,
    /// How much better the candidate is, and half the width of that figure's 95% interval.
    pub gain: f64,
    pub margin: f64,
    pub pairs: usize,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum Line {
    Study(Setup),
    Trial(Record),
    Verdict(Verdict),
}

pub struct Study {
    pub setup: Setup,
    /// How many of its trials have explored.
    pub explored: usize,
    /// Whether it has replaced one whose baseline had another score.
    pub is_begun_anew: bool,
    /// The trial with the best score.
    pub best: Option<(f64, Point)>,
    scores: HashMap<(Point, u32), Option<f64>>,
    used_seeds: HashSet<u32>,
    /// The place in the sequence of seeds from which unused ones are looked for.
    next_unused: usize,
    path: PathBuf,
    file: File,
    _lock: File,
}

impl Setup {
    /// An input that the program reads may have changed, though all that names a study is the same.
    fn goes_on_as(&self, new: &Self) -> bool {
        let is_same_score = (self.baseline - new.baseline).abs() <= new.baseline.abs() * 1e-12;
        // A few runs of a noisy program can agree by chance.
        self.noisy || (!new.noisy && is_same_score)
    }
}

impl Study {
    /// Goes on with the study of this name, or starts it with `setup`.
    pub fn open(workspace: &Workspace, name: Digest, setup: Setup, is_fresh: bool) -> Result<Self> {
        let folder = searches::folder(workspace);
        fs::create_dir_all(&folder).with_context(|| format!("cannot write to {}", folder.display()))?;
        let study = Self::open_at(&searches::study_file(workspace, name), setup, is_fresh)?;
        delete_old(&folder);
        searches::announce(workspace, name)?;
        Ok(study)
    }

    fn open_at(path: &Path, setup: Setup, is_fresh: bool) -> Result<Self> {
        let cannot_write = || format!("cannot write {}", path.display());
        let lock = File::create(searches::lock_file(path)).with_context(cannot_write)?;
        let mut is_ours = false;
        wait_until(LOCK_PATIENCE, || {
            is_ours = lock.try_lock().is_ok();
            is_ours
        });
        if !is_ours {
            bail!("the same search is running already; give that one more `--jobs`, or share it with `--optuna`");
        }
        let text = if is_fresh { Vec::new() } else { fs::read(path).unwrap_or_default() };
        let stored = read(&text, &setup).with_context(|| format!("cannot go on from {}", path.display()))?;
        let had_trials = stored.as_ref().is_some_and(|(_, records)| !records.is_empty());
        let stored = stored.filter(|(stored, _)| stored.goes_on_as(&setup));
        let is_new = stored.is_none();
        if is_new {
            fs::write(path, "").with_context(cannot_write)?;
        }
        let (setup, records) = stored.unwrap_or((setup, Vec::new()));
        let mut study = Self {
            setup,
            explored: 0,
            is_begun_anew: is_new && had_trials,
            best: None,
            scores: HashMap::new(),
            used_seeds: HashSet::new(),
            next_unused: 1,
            path: path.to_owned(),
            file: File::options().append(true).open(path).with_context(cannot_write)?,
            _lock: lock,
        };
        if is_new {
            study.write(&Line::Study(study.setup.clone()))?;
        } else if !text.ends_with(b"\n") {
            study.file.write_all(b"\n").with_context(cannot_write)?;
        }
        records.into_iter().for_each(|record| study.remember(record));
        Ok(study)
    }

    /// `None` if it was never tried, and `Some(None)` if it failed.
    pub fn score(&self, point: &Point, seed: u32) -> Option<Option<f64>> {
        self.scores.get(&(point.clone(), seed)).copied()
    }

    pub fn add(&mut self, record: Record) -> Result<()> {
        self.write(&Line::Trial(record.clone()))?;
        self.remember(record);
        Ok(())
    }

    pub fn conclude(&mut self, verdict: &Verdict) -> Result<()> {
        self.write(&Line::Verdict(verdict.clone()))
    }

    /// The seed of a round of exploring. These have the even places in the sequence.
    pub fn seed_of_round(&self, round: usize) -> u32 {
        seeds::nth(self.setup.origin, if self.setup.noisy { 2 * round } else { 0 })
    }

    /// Seeds that no trial of the study has had, and no round will have.
    pub fn unused_seeds(&mut self, count: usize) -> Vec<u32> {
        let mut unused = Vec::new();
        while unused.len() < count {
            let seed = seeds::nth(self.setup.origin, self.next_unused);
            self.next_unused += 2;
            unused.extend(self.used_seeds.insert(seed).then_some(seed));
        }
        unused
    }

    fn remember(&mut self, Record { values, seed, score, check, .. }: Record) {
        let is_better = |new: f64, old: f64| if self.setup.maximize { new > old } else { new < old };
        if let Some(score) = score.filter(|&new| self.best.as_ref().is_none_or(|(old, _)| is_better(new, *old))) {
            self.best = Some((score, values.clone()));
        }
        self.explored += usize::from(!check);
        self.used_seeds.insert(seed);
        self.scores.insert((values, seed), score);
    }

    fn write(&mut self, line: &Line) -> Result<()> {
        let text = serde_json::to_string(line)? + "\n";
        self.file.write_all(text.as_bytes()).with_context(|| format!("cannot write {}", self.path.display()))
    }
}

/// Passes over trials that are damaged. Gives `None` if the file has nothing to keep.
fn read(text: &[u8], expected: &Setup) -> Result<Option<(Setup, Vec<Record>)>> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let mut lines = text.trim_ascii().split(|&byte| byte == b'\n');
    let first = lines.next().unwrap_or_default();
    let header: serde_json::Value = serde_json::from_slice(first).unwrap_or_default();
    if header["study"]["format"].as_u64().is_some_and(|format| format > u64::from(FORMAT)) {
        bail!("a newer cargo-tune wrote it; update, or start again with `--fresh`");
    }
    let is_usable = |it: &Setup| (2..=4096).contains(&it.population) && it.values.len() == expected.values.len();
    let setup = match serde_json::from_slice(first) {
        Ok(Line::Study(setup)) if is_usable(&setup) => setup,
        _ if lines.next().is_none() => return Ok(None),
        _ => bail!("its first line is damaged; mend that, or start again with `--fresh`"),
    };
    let record = |line| match serde_json::from_slice(line) {
        Ok(Line::Trial(record)) if record.values.len() == setup.values.len() => Some(record),
        _ => None,
    };
    let records = lines.filter_map(record).collect();
    Ok(Some((setup, records)))
}

fn delete_old(folder: &Path) {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut studies: Vec<PathBuf> = paths.filter(|path| path.extension().is_some_and(|it| it == "jsonl")).collect();
    studies.sort_by_cached_key(|path| path.metadata().and_then(|metadata| metadata.modified()).ok());
    for study in studies.iter().rev().skip(KEPT_STUDIES).filter(|study| !searches::is_running(study)) {
        let _ = fs::remove_file(study);
        let _ = fs::remove_file(searches::lock_file(study));
    }
}
