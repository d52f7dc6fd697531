//! `cargo tune trial`

use std::io::Write;

use anyhow::{Result, bail};
use serde::Serialize;
use tune_host::Error;
use tune_host::project::Entry;

use crate::arguments::Global;
use crate::outcome::Outcome;
use crate::search::assignment;
use crate::search::options::TrialOptions;
use crate::search::trial::{Trials, Values};
use crate::shell::Shell;

#[derive(clap::Args)]
pub struct Trial {
    /// A value for this run alone; may be repeated. NAME is as for `set`.
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value)]
    set: Vec<(String, String)>,
    /// The number that stands for `{seed}`
    #[arg(long, value_name = "N", default_value = "1")]
    seed: u32,
    #[command(flatten)]
    options: TrialOptions,
}

#[derive(Serialize)]
struct Line<'a> {
    score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<&'a String>,
    seconds: f64,
    /// The names of the values that were set, and that the run never came to.
    unread: Vec<String>,
}

pub fn run(arguments: &Trial, global: &Global, shell: &Shell) -> Result<Outcome> {
    let names: Vec<&str> = arguments.set.iter().map(|(name, _)| name.as_str()).collect();
    let mut trials = Trials::build_for(&names, &arguments.options, 1, global, shell)?;
    if names.iter().any(|name| matches!(trials.source.find(name), Err(Error::Unknown(_)))) {
        // It may be in a data file that the program has never been seen to load.
        let baseline = trials.run(&Values::new(), arguments.seed)?;
        trials.source.learn(&baseline.receipt);
    }
    let (mut values, mut entries) = (Values::new(), Vec::new());
    for (name, text) in &arguments.set {
        let entry = trials.source.find(name)?;
        let refuse = |reason: &str| Error::Refused(format!("{}: {reason}", entry.target.describe()));
        let value = entry.target.check(text).map_err(|reason| refuse(&reason))?;
        if values.insert(entry.id, value).is_some() {
            bail!(refuse("it is set twice"));
        }
        entries.push(entry);
    }

    let trial = trials.run(&values, arguments.seed)?;
    entries.retain(|entry| !trials.source.was_read(entry.id, &trial.receipt));
    let line = Line {
        score: trial.score.as_ref().ok().copied(),
        failure: trial.score.as_ref().err(),
        seconds: trial.time.as_secs_f64(),
        unread: entries.iter().map(Entry::full_name).collect(),
    };
    writeln!(std::io::stdout(), "{}", serde_json::to_string(&line)?)?;
    if let Err(failure) = &trial.score {
        bail!("the trial has no score: it {failure}\n\n{}", trial.last_words);
    }
    entries.iter().for_each(|entry| shell.warn(format_args!("the run never read {}", entry.target.describe())));
    Ok(Outcome::Done)
}

fn name_and_value(word: &str) -> Result<(String, String), &'static str> {
    let (name, value) = match assignment::split(word) {
        (name, Some(value)) => (name, value),
        // A string may be empty, or start with a space.
        (_, None) => word.split_once('=').ok_or("write it as in `speed=4.5`")?,
    };
    Ok((name.to_owned(), value.to_owned()))
}
