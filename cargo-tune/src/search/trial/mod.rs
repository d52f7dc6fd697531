//! A trial: one process with frozen values, and its score.
//!
//! The [`program`] is built once. For each trial the [`source`] makes an order, a [`job`] runs the process, and its
//! [`receipt`] shows whether it took the values. Only then does the [`score`] count.

mod inputs;
mod job;
mod program;
mod receipt;
mod score;
mod source;

use std::collections::{BTreeMap, HashSet};
use std::sync::{Mutex, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use job::{Job, Limits};
use program::Program;
use rayon::prelude::*;
pub use receipt::Receipt;
pub use source::Source;
use tune_agent::lock;
use tune_host::project::Entry;
use tune_host::{Error, Project};
use tune_source::{Format, Id};

use super::options::TrialOptions;
use crate::arguments::Global;
use crate::auto::Picker;
use crate::shell::Shell;
use crate::signals::Signals;
use crate::survey::{self, Survey};

/// For a run that nothing can be compared with.
const FIRST_TIMEOUT: Duration = Duration::from_secs(3600);
/// A short run can be held up for this long by a busy machine.
const LEAST_TIMEOUT: Duration = Duration::from_secs(1);

/// In plain form. They come on top of the pending edits.
pub type Values = BTreeMap<Id, String>;

pub struct Trial {
    /// Or why it has none, in words that follow "it".
    pub score: Result<f64, String>,
    pub time: Duration,
    pub receipt: Receipt,
    /// The end of what it printed.
    pub last_words: String,
}

/// The user has asked us to end.
#[derive(Debug)]
pub struct Interrupted;

impl std::fmt::Display for Interrupted {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}

/// Runs the trials of one build, as many at once as there are jobs.
pub struct Trials<'a> {
    pub options: &'a TrialOptions,
    pub source: Source,
    pub jobs: usize,
    /// The jobs that are free. One is `None` until it is first needed.
    free: (mpsc::Sender<Option<Job>>, Mutex<mpsc::Receiver<Option<Job>>>),
    threads: rayon::ThreadPool,
    timeout: Duration,
    signals: Signals,
    began: Instant,
    /// It comes last, so that its folder outlasts the jobs.
    program: Program,
}

impl<'a> Trials<'a> {
    /// Builds the program with these values live, or with all.
    pub fn build(
        options: &'a TrialOptions,
        picker: Option<Picker<'_>>,
        jobs: usize,
        global: &Global,
        shell: &Shell,
    ) -> Result<Self> {
        let (program, source) = Program::build(&options.words(global), picker, shell)?;
        let (sender, receiver) = mpsc::channel();
        (0..jobs).for_each(|_| drop(sender.send(None)));
        Ok(Self {
            options,
            source,
            jobs,
            free: (sender, Mutex::new(receiver)),
            threads: rayon::ThreadPoolBuilder::new().num_threads(jobs).build()?,
            timeout: options.timeout.unwrap_or(FIRST_TIMEOUT),
            began: Instant::now(),
            signals: Signals::hold()?,
            program,
        })
    }

    /// Builds the program with the values live that have these names.
    pub fn build_for(
        names: &[&str],
        options: &'a TrialOptions,
        jobs: usize,
        global: &Global,
        shell: &Shell,
    ) -> Result<Self> {
        let namesakes = Mutex::new(Vec::new());
        let picker = |project: &Project, survey: &Survey| {
            let found = namesakes_of(names, project, survey)?;
            let ids: HashSet<Id> = found.iter().map(|entry| entry.id).collect();
            *lock(&namesakes) = found;
            Ok(ids)
        };
        let mut trials = Self::build(options, Some(&picker), jobs, global, shell)?;
        trials.source.namesakes = std::mem::take(&mut lock(&namesakes));
        Ok(trials)
    }

    /// The name of the program's executable.
    pub fn name(&self) -> &str {
        &self.program.name
    }

    /// Runs the baseline, which must have a score. That shows which files the program loads, and its values' types.
    pub fn scout(&mut self, seed: u32) -> Result<Trial> {
        let trial = self.run(&Values::new(), seed)?;
        if let Err(failure) = &trial.score {
            let with_seed = if self.options.has_seed() { format!(" with the seed {seed}") } else { String::new() };
            let words = if trial.last_words.is_empty() { "(it printed nothing)" } else { &trial.last_words };
            bail!("the baseline has no score{with_seed}: it {failure}\n\n{words}");
        }
        self.source.learn(&trial.receipt);
        Ok(trial)
    }

    /// Sets the limit of later trials by the baseline's `time`, unless the user has set one.
    pub fn expect_time(&mut self, time: Duration) {
        self.timeout = self.options.timeout.unwrap_or(LEAST_TIMEOUT.max(time * 10));
    }

    /// Waits for a free job. An error is no fault of these values, and ends the search.
    pub fn run(&self, values: &Values, seed: u32) -> Result<Trial> {
        let mut job = lock(&self.free.1).recv()?;
        let trial = self.run_in(&mut job, values, seed);
        let _ = self.free.0.send(job);
        trial
    }

    /// Does `work` for each item, on a thread for each job.
    pub fn for_each<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> Result<R> + Sync) -> Result<Vec<R>> {
        self.threads.install(|| items.par_iter().with_max_len(1).map(&work).collect())
    }

    pub fn check_interrupt(&self) -> Result<()> {
        if self.signals.is_interrupted_since(self.began) { Err(Interrupted.into()) } else { Ok(()) }
    }

    fn run_in(&self, job: &mut Option<Job>, values: &Values, seed: u32) -> Result<Trial> {
        self.check_interrupt()?;
        let job = match job {
            Some(job) => job,
            None => job.insert(Job::new(self.program.folder())?),
        };
        let limits = Limits { time: self.timeout, mebibytes: self.options.max_memory.get() };
        let command = self.program.command(&self.options.arguments, seed);
        let run = job.run(command, self.source.order(values), limits, &|| self.check_interrupt())?;
        // Whatever interrupted us may have ended the trial too, through no fault of its values.
        self.check_interrupt()?;
        let output = score::without_colours(run.output);
        let score = match (self.source.refusal(&run.receipt, values)?, run.status) {
            (Some(failure), _) | (_, Err(failure)) => Err(failure),
            (_, Ok(status)) if !status.success() => Err(score::crash(&output, status)),
            _ if !run.receipt.has_begun => {
                bail!("the program gave no sign that it took its values; it must run on this machine, and use `std`")
            }
            _ => score::read(&output, run.time, self.options),
        };
        Ok(Trial { score, time: run.time, receipt: run.receipt, last_words: score::last_words(&output) })
    }
}

/// The values that one of `names` may mean. Which of them it does mean is known only after the build.
fn namesakes_of(names: &[&str], project: &Project, survey: &Survey) -> Result<Vec<Entry>> {
    let is_meant = |entry: &Entry, name: &str| entry.answers_to(name) || entry.id.to_string() == name;
    let entries = project.entries().filter(|entry| names.iter().any(|name| is_meant(entry, name)));
    let mut found: Vec<Entry> = entries.collect();
    // The values of a data file are listed once the program has loaded it.
    let may_load_data = survey.metadata.packages.iter().any(|package| survey::runtime_name(package).is_some());
    let unknown = names.iter().find(|name| !found.iter().any(|entry| is_meant(entry, name)));
    if let Some(name) = unknown.filter(|_| !may_load_data)
        && let Err(error @ Error::Unknown(_)) = Project::find(name, project.entries())
    {
        bail!(error);
    }
    found.retain(|entry| entry.target.format == Format::Rust);
    Ok(found)
}
