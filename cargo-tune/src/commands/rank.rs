//! `cargo tune rank`

use std::collections::{BTreeMap, HashSet};
use std::io::{self, Write};

use anyhow::{Result, bail};
use serde::Serialize;
use tune_host::project::Entry;
use tune_host::store::searches;
use tune_host::{Error, Project, api};
use tune_source::{Id, printable};
use unicode_width::UnicodeWidthStr;

use crate::arguments::{Filter, Global, MessageFormat};
use crate::auto::Picker;
use crate::outcome::Outcome;
use crate::report;
use crate::search::options::{Jobs, TrialOptions};
use crate::search::progress::Progress;
use crate::search::ranking::{self, Effect, Nudge, Reference};
use crate::search::statistics::shown_with_margin;
use crate::search::trial::{Trials, Values};
use crate::search::{noise, seeds};
use crate::shell::{QUIET, STRONG, Shell, count};
use crate::survey::Survey;
use crate::workspace::Choice;

/// The version of `.tune/ranks.json`.
const FORMAT: u32 = 1;

#[derive(clap::Args)]
pub struct Rank {
    #[command(flatten)]
    filter: Filter,
    /// How far each number moves, in percent of itself
    #[arg(long, value_name = "PERCENT", default_value = "20", value_parser = clap::value_parser!(u16).range(1..=1000))]
    nudge: u16,
    /// How often each nudge runs, if the score is noisy
    #[arg(long, value_name = "N", default_value = "6", value_parser = clap::value_parser!(u16).range(2..))]
    repeats: u16,
    #[command(flatten)]
    jobs: Jobs,
    /// `json` prints each value as `list` does, with its figures
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    message_format: MessageFormat,
    #[command(flatten)]
    options: TrialOptions,
}

type Ranked = [(Entry, ranking::Rank)];

pub fn run(rank: &Rank, global: &Global, shell: &Shell) -> Result<Outcome> {
    // `--package` names the program here, whose values may be in any package.
    let choice = Choice::matching(&rank.filter);
    let picker = |project: &Project, _: &Survey| Ok(choice.entries(project).map(|it| it.id).collect::<HashSet<Id>>());
    let picker = rank.filter.only.as_ref().map(|_| &picker as Picker<'_>);
    let mut trials = Trials::build(&rank.options, picker, rank.jobs.count(), global, shell)?;
    let baseline = noise::measure(&mut trials, shell)?;

    let source = &trials.source;
    let is_read = |entry: &Entry| baseline.receipts.iter().any(|receipt| source.was_read(entry.id, receipt));
    let (read, unread): (Vec<Entry>, Vec<Entry>) = choice.entries(&source.project).partition(is_read);
    let with_nudges = |entry: Entry| {
        let nudges = ranking::nudges(&entry, f64::from(rank.nudge) / 100.0);
        (!nudges.is_empty()).then_some((entry, nudges))
    };
    let entries: Vec<(Entry, Vec<String>)> = read.into_iter().filter_map(with_nudges).collect();
    if entries.is_empty() {
        let which = rank.filter.only.as_ref().map_or(String::new(), |only| format!(" that matches `{only}`"));
        bail!(Error::Unknown(format!("the run reads no live number, bool or variant{which}")));
    }

    let origin = seeds::random_origin();
    let mut scores = vec![(origin, baseline.score)];
    if baseline.is_noisy {
        let seeds: Vec<u32> = (0..rank.repeats.into()).map(|index| seeds::nth(origin, index)).collect();
        let runs = trials.for_each(&seeds, |&seed| Ok((seed, trials.run(&Values::new(), seed)?.score)))?;
        scores = runs.into_iter().filter_map(|(seed, score)| Some((seed, score.ok()?))).collect();
        if scores.len() < 2 {
            bail!("the baseline fails too often to compare anything with it");
        }
    }
    let runs_of_each = scores.len() * if baseline.is_repeatable { 1 } else { 2 };
    let runs = entries.iter().map(|(_, nudges)| nudges.len()).sum::<usize>() * runs_of_each;
    let (values, runs) = (count(entries.len(), "value"), count(runs, "trial"));
    shell.status("Nudging", format_args!("{values} by {}%, in up to {runs}", rank.nudge));
    let reference = Reference { scores, is_repeatable: baseline.is_repeatable };
    let ranked = ranking::rank(&trials, entries, &reference, &Progress::new(global))?;

    let by_id: BTreeMap<String, &ranking::Rank> = ranked.iter().map(|(it, rank)| (it.id.to_string(), rank)).collect();
    let stored = serde_json::json!({ "format": FORMAT, "values": by_id });
    if let Err(error) = searches::save_ranks(source.workspace(), &stored.to_string()) {
        shell.warn(format_args!("the panel will not show these ranks: {error}"));
    }
    match rank.message_format {
        MessageFormat::Json => print_json(&ranked)?,
        MessageFormat::Human => print_table(&ranked)?,
    }
    let fixed = unread.iter().filter(|entry| !source.is_live(entry)).count();
    for (values, why) in [(unread.len() - fixed, "the run never reads"), (fixed, "this build keeps constant")] {
        if values > 0 {
            shell.status("Skipped", format_args!("{} that {why}", count(values, "value")));
        }
    }
    Ok(Outcome::Done)
}

fn print_json(ranked: &Ranked) -> io::Result<()> {
    #[derive(Serialize)]
    struct Value<'a> {
        #[serde(flatten)]
        value: api::Value<'a>,
        rank: &'a ranking::Rank,
    }
    let values: Vec<Value<'_>> = ranked.iter().map(|(it, rank)| Value { value: api::Value::new(it), rank }).collect();
    writeln!(io::stdout(), r#"{{"values":{}}}"#, api::to_json(&values))
}

/// A line for each value: its name, its literal, what each nudge did, and its place.
fn print_table(ranked: &Ranked) -> io::Result<()> {
    let mut out = io::BufWriter::new(anstream::stdout().lock());
    for group in ranked.chunk_by(|(_, left), (_, right)| left.outcome == right.outcome) {
        let heading = match group[0].1.outcome {
            Effect::Matters => "These change the score:",
            Effect::Unclear => "These change it no more than its noise does (more `--repeats` would tell):",
            Effect::Fails => "These make the run fail:",
            Effect::Nothing => "These do nothing:",
        };
        writeln!(out, "{STRONG}{heading}{STRONG:#}")?;
        let rows: Vec<[String; 4]> = group.iter().map(|(entry, rank)| cells(entry, rank)).collect();
        let widths = [0, 1, 2, 3].map(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or_default());
        for (row, (entry, _)) in rows.iter().zip(group) {
            for (cell, width) in row.iter().zip(widths).filter(|(_, width)| *width > 0) {
                write!(out, "  {cell}{}", " ".repeat(width - cell.width()))?;
            }
            writeln!(out, "  {QUIET}{}{QUIET:#}", printable(&entry.location()))?;
        }
    }
    out.flush()
}

fn cells(entry: &Entry, rank: &ranking::Rank) -> [String; 4] {
    let describe = |nudge: &Nudge| {
        let result = nudge.change.map(|change| shown_with_margin(change, nudge.margin)).or(nudge.failure.clone());
        report::short(&format!("{}: {}", report::spelled(entry, &nudge.value), result.unwrap_or_default()))
    };
    let side = |index: usize| rank.nudges.get(index).filter(|_| rank.outcome != Effect::Nothing).map(describe);
    let [lower, upper] = [0, 1].map(|index| side(index).unwrap_or_default());
    [report::short(&entry.full_name()), report::spelled(entry, &entry.value), lower, upper]
}
