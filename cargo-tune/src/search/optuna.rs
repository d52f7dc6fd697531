//! Lets Optuna choose the points, and keep the study that several machines share.
//!
//! Each job talks to a Python process of its own, which runs `optuna_bridge.py`. A message is one line of JSON.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tune_agent::lock;
use tune_host::Error;
use tune_source::Digest;

use super::seeds;
use super::space::{Domain, Point};
use super::statistics::Estimate;
use super::trying::Search;
use crate::child::wait_until;
use crate::shell::Shell;

const SCRIPT: &str = include_str!("optuna_bridge.py");
/// The variable that names the interpreter.
const PYTHON: &str = "TUNE_PYTHON";
/// How long the storage may take to answer.
const PATIENCE: Duration = Duration::from_secs(300);
/// How long a bridge has to mark its trial as failed, once we hang up.
const FAREWELL: Duration = Duration::from_secs(5);
/// Optuna compares plain scores, so all its trials have the same seeds. One alone would reward what suits that one.
const NOISY_SEEDS: usize = 3;
/// How many of the study's best trials get a second look.
const LEADERS: usize = 8;

pub struct Bridge {
    url: String,
    child: Child,
    input: Option<ChildStdin>,
    lines: Receiver<String>,
}

/// What all workers of a study have in common. The first one leaves it in the study.
#[derive(Deserialize, Serialize)]
struct Terms {
    format: u32,
    source: String,
    edits: String,
    command: String,
    seeds: Vec<u32>,
}

impl Bridge {
    /// Starts Python, and fails if that lacks what this storage needs.
    pub fn start(url: &str) -> Result<Self> {
        let usual = if cfg!(windows) { "python" } else { "python3" };
        let mut python = Command::new(std::env::var_os(PYTHON).unwrap_or(usual.into()));
        python.args(["-c", SCRIPT]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = python.spawn().with_context(|| {
            let name = python.get_program().display();
            format!("`--optuna` needs Python, and `{name}` does not start (set {PYTHON}, then `pip install optuna`)")
        })?;
        let (sender, lines) = mpsc::channel();
        let output = BufReader::new(child.stdout.take().context("the bridge has no output")?);
        std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        let mut bridge = Self { url: url.to_owned(), input: child.stdin.take(), child, lines };
        // The URL may hold a password, so it is not among the arguments.
        bridge.call::<Value>(json!({ "url": url }), None)?;
        Ok(bridge)
    }

    fn call<T: DeserializeOwned>(&mut self, message: Value, search: Option<&Search<'_>>) -> Result<T> {
        // If it has ended, its last line says why.
        let _ = self.input.as_mut().map(|input| writeln!(input, "{message}"));
        let began = Instant::now();
        let line = loop {
            let received = self.lines.recv_timeout(Duration::from_millis(100));
            search.map_or(Ok(()), |search| search.trials.check_interrupt())?;
            match received {
                Ok(line) => break line,
                Err(RecvTimeoutError::Disconnected) => bail!("the bridge to Optuna has ended; it needs Python 3.9"),
                Err(RecvTimeoutError::Timeout) if began.elapsed() > PATIENCE => {
                    bail!("Optuna's storage does not answer")
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        };
        let answer: Result<T, String> = serde_json::from_str(&line).with_context(|| format!("Python said: {line}"))?;
        answer.map_err(|error| anyhow!(error))
    }
}

impl Drop for Bridge {
    fn drop(&mut self) {
        self.input = None;
        wait_until(FAREWELL, || !matches!(self.child.try_wait(), Ok(None)));
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Joins the study, or makes it, and runs its trials until the budget is spent. Gives the best points of all workers.
pub fn explore(
    search: &Search<'_>,
    mut first: Bridge,
    name: Option<&str>,
    command: &str,
    shell: &Shell,
) -> Result<Vec<Point>> {
    let (setup, source) = (search.study().setup.clone(), &search.trials.source);
    let origin = seeds::random_origin();
    let domains: Vec<_> = setup.values.iter().map(|varied| (&varied.name, &varied.domain)).collect();
    let ours = Terms {
        format: 1,
        source: source.fingerprint().to_string(),
        edits: source.fingerprint_of_edits().to_string(),
        command: Digest::of(&json!([command, domains]).to_string()).to_string(),
        seeds: (0..if setup.noisy { NOISY_SEEDS } else { 1 }).map(|index| seeds::nth(origin, index)).collect(),
    };
    // A range that is guessed follows the source, so it has no part in the name.
    let names: Vec<&String> = setup.values.iter().map(|varied| &varied.name).collect();
    let usual_name = format!("{}-{:.8}", setup.program, Digest::of(&json!([command, names]).to_string()).to_string());
    let name = name.unwrap_or(&usual_name);
    let joining = json!({ "study": name, "maximize": setup.maximize, "values": setup.values, "terms": ours });
    let theirs: Terms = first.call(joining.clone(), Some(search))?;
    ours.check(&theirs, name)?;
    search.progress.suspend(|| shell.status("Joining", format_args!("Optuna's study `{name}`")));

    let url = first.url.clone();
    let (first, finished) = (Mutex::new(Some(first)), Mutex::new(None));
    search.trials.for_each(&vec![(); search.trials.jobs], |()| {
        let taken = lock(&first).take();
        let mut bridge = taken.map_or_else(|| join(&url, &joining, search), Ok)?;
        work(search, &mut bridge, &theirs.seeds).inspect_err(|_| search.budget.close())?;
        lock(&finished).get_or_insert(bridge);
        Ok(())
    })?;
    let mut bridge = lock(&finished).take().context("no job has run")?;
    let best: Vec<Vec<Value>> = bridge.call(json!({ "best": LEADERS }), Some(search))?;
    best.iter().map(|values| point(search, values)).collect()
}

fn join(url: &str, joining: &Value, search: &Search<'_>) -> Result<Bridge> {
    let mut bridge = Bridge::start(url)?;
    bridge.call::<Terms>(joining.clone(), Some(search))?;
    Ok(bridge)
}

fn work(search: &Search<'_>, bridge: &mut Bridge, seeds: &[u32]) -> Result<()> {
    while search.budget.take(seeds.len()) {
        let point = point(search, &bridge.call::<Vec<Value>>(json!({ "ask": true }), Some(search))?)?;
        let mut merits = Ok(Vec::new());
        for &seed in seeds {
            let Ok(so_far) = &mut merits else { break };
            match search.run(&point, seed, false)? {
                Ok(merit) => so_far.push(merit),
                Err(failure) => merits = Err(failure),
            }
        }
        let outcome = match merits {
            Ok(merits) => json!({ "score": Estimate::of(&merits).map(|it| search.trials.options.goal.merit(it.mean)) }),
            Err(failure) => json!({ "failure": failure }),
        };
        bridge.call::<Value>(outcome, Some(search))?;
    }
    Ok(())
}

fn point(search: &Search<'_>, values: &[Value]) -> Result<Point> {
    let plain = search.space.0.iter().zip(values).map(|(dimension, value)| match &dimension.domain {
        Domain::Numbers(_) => Some(dimension.nearest(value.as_f64()?)),
        Domain::Choices { choices } => choices.iter().find(|&choice| value == choice).cloned(),
    });
    let point = plain.collect::<Option<Point>>().filter(|point| point.len() == search.space.0.len());
    point.with_context(|| format!("Optuna chose {}, which does not fit the values", json!(values)))
}

impl Terms {
    fn check(&self, theirs: &Self, name: &str) -> Result<(), Error> {
        let difference = if self.format != theirs.format || theirs.seeds.is_empty() {
            "another version of cargo-tune"
        } else if self.source != theirs.source {
            "different source, data files or dependencies"
        } else if self.edits != theirs.edits {
            "different pending edits (see `cargo tune status`)"
        } else if self.command != theirs.command {
            "different options, arguments or ranges"
        } else {
            return Ok(());
        };
        Err(Error::Refused(format!(
            "the study `{name}` was begun with {difference}; match that, or name another `--study`"
        )))
    }
}
