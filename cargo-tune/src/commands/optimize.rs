//! `cargo tune optimize`

use std::io::Write;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Result, bail};
use tune_agent::lock;
use tune_host::{Error, Project};
use tune_source::Digest;

use crate::arguments::{Global, MessageFormat};
use crate::client;
use crate::outcome::Outcome;
use crate::search::budget::{Budget, MOST_TRIALS};
use crate::search::noise::{self, Baseline};
use crate::search::options::{self, Jobs, TrialOptions};
use crate::search::panel::Panel;
use crate::search::progress::Progress;
use crate::search::race::{self, LEAST_PAIRS};
use crate::search::space::{Dimension, Space};
use crate::search::study::{self, Setup, Study, Verdict};
use crate::search::trial::{Interrupted, Source, Trials};
use crate::search::trying::Search;
use crate::search::{assignment, exploring, optuna, ranges, seeds, simplifying};
use crate::shell::{Shell, count};

/// CMA-ES keeps a matrix of them all.
const MOST_VALUES: usize = 256;

#[derive(clap::Args)]
pub struct Optimize {
    /// A value to search, with a range such as `0.4..1` or a list such as `8,16,32`; may be repeated
    #[arg(long, value_name = "NAME[=RANGE]", required = true)]
    vary: Vec<String>,
    /// Search for this many trials, and then check what was found [default: 200]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=MOST_TRIALS as i64))]
    trials: Option<u32>,
    /// Search and check for about this long, such as `10m`
    #[arg(long, value_name = "TIME", value_parser = options::duration)]
    time: Option<Duration>,
    #[command(flatten)]
    jobs: Jobs,
    /// How often the candidate and the baseline each run in the final race
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(LEAST_PAIRS as i64..=1_000_000))]
    race: Option<u32>,
    /// Forget the trials that the same search has run before
    #[arg(long, conflicts_with = "optuna")]
    fresh: bool,
    /// Keep the study in this storage of Optuna's, and let its sampler choose
    #[arg(long, value_name = "URL")]
    optuna: Option<String>,
    /// The study's name there [default: the program's, with a hash of the command]
    #[arg(long, value_name = "NAME", requires = "optuna")]
    study: Option<String>,
    /// `json` prints the verdict
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    message_format: MessageFormat,
    #[command(flatten)]
    options: TrialOptions,
}

pub fn run(optimize: &Optimize, global: &Global, shell: &Shell) -> Result<Outcome> {
    if optimize.vary.len() > MOST_VALUES {
        bail!(Error::Refused(format!(
            "at most {MOST_VALUES} values can vary; `cargo tune rank` finds those that matter"
        )));
    }
    // A missing package is better known before the build.
    let bridge = optimize.optuna.as_deref().map(optuna::Bridge::start).transpose()?;
    let asked: Vec<(&str, Option<&str>)> = optimize.vary.iter().map(|word| assignment::split(word)).collect();
    let names: Vec<&str> = asked.iter().map(|(name, _)| *name).collect();
    let mut trials = Trials::build_for(&names, &optimize.options, optimize.jobs.count(), global, shell)?;
    // What is wrong with the source's values is known before any run. Those of data files may not be listed yet.
    if let Err(error @ Error::Refused(_)) = space(&trials.source, &asked) {
        bail!(error);
    }
    let baseline = noise::measure(&mut trials, shell)?;
    let space = space(&trials.source, &asked)?;
    describe(&space, &trials.source, &baseline, shell);

    let pace = baseline.time / trials.jobs as u32;
    let budget = Budget::new(optimize.trials.map(|it| it as usize), optimize.time, baseline.is_noisy, pace);
    let command = optimize.options.describe(global);
    let study = open_study(optimize, &command, &trials, &space, &baseline, &budget)?;
    if study.is_begun_anew {
        shell.warn("the baseline scores otherwise than when this search last ran, so it starts again");
    } else if study.explored > 0 {
        shell.status("Resuming", format_args!("after {}; `--fresh` starts again", count(study.explored, "trial")));
    }
    let _panel = Panel::show(trials.source.workspace(), global)?;

    let (study, progress, failures) = (Mutex::new(study), Progress::new(global), Mutex::default());
    let search = Search { trials: &trials, space: &space, budget, study, progress, failures };
    let leaders = match bridge {
        Some(bridge) => optuna::explore(&search, bridge, optimize.study.as_deref(), &command, shell),
        None => exploring::explore(&search),
    };
    let candidate = leaders.and_then(|leaders| simplifying::candidate(&search, leaders));
    let verdict = candidate.and_then(|it| race::run(&search, it, optimize.race.map(|pairs| pairs as usize)));
    search.progress.clear();
    summarise(&search, shell);
    let verdict = verdict.inspect_err(|error| {
        if error.is::<Interrupted>() {
            shell.status("Stopped", "the same command goes on from here; with `--trials 0` it checks what was found");
        }
    })?;

    search.study().conclude(&verdict)?;
    let mut edited = Ok(());
    if verdict.confirmed {
        shell.status("Confirmed", &verdict.summary);
        warn_of_limits(optimize, &space, &verdict, shell);
        edited = make_edits(&trials.source, &space, &verdict, shell);
    } else {
        let tried = Some(space.describe(&verdict.values)).filter(|changes| !changes.is_empty());
        let tried = tried.map_or(String::new(), |changes| format!("with {changes}, "));
        shell.status("Unchanged", format_args!("no gain is confirmed: {tried}{}", verdict.summary));
    }
    // It comes last, so that its reader finds the edits made.
    let printed = if optimize.message_format == MessageFormat::Json { print_json(&search, &verdict) } else { Ok(()) };
    edited.and(printed).map(|()| Outcome::Done)
}

fn space(source: &Source, asked: &[(&str, Option<&str>)]) -> Result<Space, Error> {
    let mut dimensions: Vec<Dimension> = Vec::new();
    for &(name, range) in asked {
        let entry = source.find(name)?;
        if dimensions.iter().any(|dimension| dimension.id == entry.id) {
            return Err(Error::Refused(format!("{} is varied twice", entry.target.describe())));
        }
        dimensions.push(ranges::dimension(&entry, range)?);
    }
    let names: Vec<String> = dimensions.iter().map(|dimension| dimension.name.clone()).collect();
    for dimension in dimensions.iter_mut().filter(|it| names.iter().filter(|&name| *name == it.name).count() > 1) {
        let target = &dimension.target;
        dimension.name = format!("{} ({}:{}:{})", dimension.name, target.file, target.line, target.column);
    }
    Ok(Space(dimensions))
}

fn describe(space: &Space, source: &Source, baseline: &Baseline, shell: &Shell) {
    for Dimension { id, name, target, start, domain, guessed_ends } in &space.0 {
        let remark = if guessed_ends.is_empty() { "" } else { " (a guess)" };
        shell.status("Varying", format_args!("{name} = {start} in {domain}{remark}"));
        if !baseline.receipts.iter().any(|receipt| source.was_read(*id, receipt)) {
            shell.warn(format_args!("the baseline never reads {}", target.describe()));
        }
    }
}

/// The same command on the same source and edits has the same study.
fn open_study(
    optimize: &Optimize,
    command: &str,
    trials: &Trials<'_>,
    space: &Space,
    baseline: &Baseline,
    budget: &Budget,
) -> Result<Study> {
    let setup = Setup {
        format: study::FORMAT,
        program: trials.name().to_owned(),
        maximize: optimize.options.goal.is_maximized(),
        noisy: baseline.is_noisy,
        baseline: baseline.score,
        origin: seeds::random_origin(),
        population: exploring::population(space.0.len(), trials.jobs, baseline.is_noisy, budget.planned()),
        values: space.0.iter().map(Dimension::varied).collect(),
    };
    let (source, values) = (&trials.source, serde_json::to_string(&setup.values)?);
    // Optuna has the whole study. Ours is then only for the panel, and each worker has its own.
    let worker = optimize.optuna.as_ref().map_or(0, |_| fastrand::u64(1..));
    let all = format!("{command} {values} {} {} {worker}", source.fingerprint(), source.fingerprint_of_edits());
    Study::open(source.workspace(), Digest::of(&all), setup, optimize.fresh)
}

fn summarise(search: &Search<'_>, shell: &Shell) {
    let (explored, checked) = search.budget.counts();
    shell.status("Ran", format_args!("{} to search, and {checked} to check", count(explored, "trial")));
    let mut failures: Vec<(String, usize)> = std::mem::take(&mut *lock(&search.failures)).into_iter().collect();
    failures.sort_by_key(|(_, times)| std::cmp::Reverse(*times));
    for (failure, times) in failures.iter().take(5) {
        shell.status("No score", format_args!("{} {failure}", count(*times, "trial")));
    }
}

fn print_json(search: &Search<'_>, verdict: &Verdict) -> Result<()> {
    let change = |index: usize| {
        let Dimension { id, name, start, .. } = &search.space.0[index];
        serde_json::json!({ "id": id.to_string(), "name": name, "from": start, "to": verdict.values[index] })
    };
    let changes: Vec<_> = search.space.changes(&verdict.values).into_iter().map(change).collect();
    let (trials, checks) = search.budget.counts();
    let document = serde_json::json!({
        "confirmed": verdict.confirmed, "figures": verdict.figures, "changes": changes, "trials": trials, "checks": checks,
    });
    Ok(writeln!(std::io::stdout(), "{document}")?)
}

/// Gives every varied value the candidate's, in one step, in the source as it is now.
fn make_edits(source: &Source, space: &Space, verdict: &Verdict, shell: &Shell) -> Result<()> {
    let mut project = Project::open(source.workspace().clone());
    let (mut varied, mut edits, mut lines) = (Vec::new(), Vec::new(), Vec::new());
    for (dimension, value) in space.0.iter().zip(&verdict.values) {
        let Some(now) = source.follow(dimension.id, &mut project).and_then(|id| project.entry(id)) else {
            if *value == dimension.start {
                continue;
            }
            let (value, found) = (dimension.target.describe(), space.describe(&verdict.values));
            bail!("{value} was changed during the search, so no edit is made; the search found {found}");
        };
        varied.extend([dimension.id, now.id]);
        // One that the candidate leaves alone may have been edited meanwhile, as by a click on a trial.
        if !now.target.rules().same(value, &now.value) {
            lines.push(format!("{} = {value}, from {} ({})", dimension.name, now.value, now.location()));
            edits.push((now.id, value.clone()));
        }
    }
    project.set(&edits, None)?;
    client::sync(source.workspace(), shell);
    lines.iter().for_each(|line| shell.status("Set", line));
    shell.status("Pending", "`cargo tune apply` writes these edits, and `cargo tune serve` shows the trials");

    let saved = source.changed_files();
    for file in &saved {
        shell.warn(format_args!("{file} was saved during the search, and the gain is that of the version before"));
    }
    // A save can give edits other ids.
    if saved.is_empty() && source.has_other_edits(&project, &varied) {
        shell.warn("other values were edited during the search, and the gain was measured without that");
    }
    Ok(())
}

fn warn_of_limits(optimize: &Optimize, space: &Space, verdict: &Verdict, shell: &Shell) {
    if !optimize.options.has_seed() {
        shell.warn("that holds for this input only; to try others, put `{seed}` among the program's arguments");
    }
    for index in space.changes(&verdict.values) {
        let (dimension, value) = (&space.0[index], &verdict.values[index]);
        if dimension.is_at_guessed_end(value) {
            let name = &dimension.name;
            shell.warn(format_args!("{name} = {value} is at the end of its guessed range; a wider one may give more"));
        }
    }
}
