//! Runs one process at a time, within limits, and ends all that it has started.

use std::fs::{self, File};
use std::io::{self, PipeReader, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use tune_agent::message::Order;
use tune_agent::trial::ORDER_FILE;
use tune_agent::wire;

use super::Receipt;
use crate::child::KILL_PATIENCE;
use crate::family::series::Series;

const MAX_OUTPUT_MIB: usize = 64;
/// How often we look at the memory of a run, for an interrupt, and for processes that have left their family.
const TICK: Duration = Duration::from_millis(100);
/// If the output stays open for this long after the end, a stray process holds it.
const CLOSING: Duration = Duration::from_millis(10);

#[derive(Clone, Copy)]
pub struct Limits {
    pub time: Duration,
    pub mebibytes: u32,
}

pub struct Run {
    /// The error is the limit that it passed.
    pub status: Result<ExitStatus, String>,
    pub time: Duration,
    /// Standard output and error, as a terminal would show them.
    pub output: Vec<u8>,
    pub receipt: Receipt,
}

pub struct Job {
    series: Series,
    order: (File, PathBuf),
    receipt: (File, PathBuf),
    /// When we last looked for strays.
    swept: Instant,
}

enum Event {
    Ended(ExitStatus, Instant),
    Flooded,
}

impl Job {
    /// It keeps its files in `folder`.
    pub fn new(folder: &Path) -> Result<Self> {
        let file = |prefix| -> Result<_> { Ok(tempfile::Builder::new().prefix(prefix).tempfile_in(folder)?.keep()?) };
        let (order, receipt) = (file("order-")?, file("receipt-")?);
        Ok(Self { series: Series::new((ORDER_FILE, order.1.as_os_str())), order, receipt, swept: Instant::now() })
    }

    /// `go_on` is asked now and then, and its error ends the run.
    pub fn run(
        &mut self,
        mut command: Command,
        order: Order,
        limits: Limits,
        go_on: &dyn Fn() -> Result<()>,
    ) -> Result<Run> {
        self.write(order).with_context(|| format!("cannot write {}", self.order.1.display()))?;
        let (reader, writer) = io::pipe()?;
        command.env(ORDER_FILE, &self.order.1).stdin(Stdio::null()).stderr(writer.try_clone()?).stdout(writer);
        let ((tell, events), (hand_in, output)) = (mpsc::channel(), mpsc::channel());
        let on_flood = tell.clone();
        std::thread::Builder::new().spawn(move || hand_in.send(read_output(reader, &on_flood)))?;

        let began = Instant::now();
        let child = self.series.start(&mut command);
        let mut child = child.with_context(|| format!("cannot run {}", command.get_program().display()))?;
        // It holds our end of the pipe.
        drop(command);
        // Waiting fails only if our parent has had SIGCHLD ignored, and then the status is lost.
        let wait = move || tell.send(Event::Ended(child.wait().unwrap_or_default(), Instant::now()));
        std::thread::Builder::new().spawn(wait)?;
        let ending = self.watch(&events, began, limits, go_on);
        self.series.kill();

        let is_clean = matches!(ending, Ok((Ok(status), _)) if status.success());
        let closed = is_clean.then(|| output.recv_timeout(CLOSING).ok()).flatten();
        // After each of many short runs, this would take much of their time.
        if closed.is_none() || self.swept.elapsed() >= TICK {
            self.series.kill_strays();
            self.swept = Instant::now();
        }
        let output = closed.or_else(|| output.recv_timeout(KILL_PATIENCE).ok());
        let (status, time) = ending?;
        let status = match &output {
            Some(output) if is_flood(output) => Err(flooded()),
            Some(_) => status,
            None => Err("left a process behind that cannot be ended".to_owned()),
        };
        let receipt = Receipt::parse(&String::from_utf8_lossy(&fs::read(&self.receipt.1)?));
        Ok(Run { status, time, output: output.unwrap_or_default(), receipt })
    }

    /// The files stay open, since making them anew would be much of a short trial's time.
    fn write(&mut self, order: Order) -> io::Result<()> {
        self.receipt.0.set_len(0)?;
        // An order starts with its length, so the rest of a longer one does no harm.
        self.order.0.rewind()?;
        wire::send(&mut self.order.0, &[Order { receipt: self.receipt.1.display().to_string(), ..order }])
    }

    /// Waits until the process ends or passes a limit. Gives its status, or that limit, and its time.
    fn watch(
        &mut self,
        events: &Receiver<Event>,
        began: Instant,
        limits: Limits,
        go_on: &dyn Fn() -> Result<()>,
    ) -> Result<(Result<ExitStatus, String>, Duration)> {
        loop {
            let failure = match events.recv_timeout(limits.time.saturating_sub(began.elapsed()).min(TICK)) {
                Ok(Event::Ended(status, at)) => return Ok((Ok(status), at - began)),
                Ok(Event::Flooded) => flooded(),
                Err(_) if began.elapsed() >= limits.time => format!("ran for over {:.1?} (`--timeout`)", limits.time),
                Err(_) if self.series.memory() >> 20 >= u64::from(limits.mebibytes) => {
                    format!("held over {} MiB of memory (`--max-memory`)", limits.mebibytes)
                }
                Err(_) => {
                    go_on()?;
                    continue;
                }
            };
            return Ok((Err(failure), began.elapsed()));
        }
    }
}

fn read_output(reader: PipeReader, events: &Sender<Event>) -> Vec<u8> {
    let mut output = Vec::new();
    let _ = (&reader).take((MAX_OUTPUT_MIB << 20) as u64 + 1).read_to_end(&mut output);
    if is_flood(&output) {
        let _ = events.send(Event::Flooded);
    }
    output
}

fn is_flood(output: &[u8]) -> bool {
    output.len() > MAX_OUTPUT_MIB << 20
}

fn flooded() -> String {
    format!("printed over {MAX_OUTPUT_MIB} MiB")
}
