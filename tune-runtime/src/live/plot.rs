//! Carries `plot!` samples from the program to the open panels.

use std::panic::Location;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{LazyLock, Mutex};
use std::time::Instant;

use tune_source::json::Object;

use crate::Sample;

/// Samples past this many are dropped until the panel has taken some.
const CAPACITY: usize = 8192;
const MAX_SERIES: usize = 64;

static IS_WATCHED: AtomicBool = AtomicBool::new(false);
static HAS_TRIED_TO_START: AtomicBool = AtomicBool::new(false);
static QUEUE: LazyLock<Queue> = LazyLock::new(|| {
    let (sender, receiver) = mpsc::sync_channel(CAPACITY);
    Queue { sender, receiver: Mutex::new(receiver), started: Instant::now() }
});

struct Queue {
    sender: SyncSender<Point>,
    receiver: Mutex<Receiver<Point>>,
    started: Instant,
}

/// A sample, or without a name the mark of an edit.
pub type Point = (Option<&'static str>, f64, f64);

/// What `plot!` calls.
#[track_caller]
pub fn plot(name: &'static str, value: impl Sample) {
    if IS_WATCHED.load(Relaxed) {
        push(Some(name), value.height());
    } else if !HAS_TRIED_TO_START.load(Relaxed) {
        HAS_TRIED_TO_START.store(true, Relaxed);
        super::start(Location::caller());
    }
}

pub fn mark_edit() {
    if IS_WATCHED.load(Relaxed) && HAS_PLOTS.load(Relaxed) {
        push(None, 0.0);
    }
}

/// Set once a sample has reached a panel, so that a program without plots sends no marks.
static HAS_PLOTS: AtomicBool = AtomicBool::new(false);

fn push(name: Option<&'static str>, value: f64) {
    if value.is_finite() {
        let _ = QUEUE.sender.try_send((name, now(), value));
    }
}

fn now() -> f64 {
    QUEUE.started.elapsed().as_micros() as f64 / 1e6
}

/// Says whether any panel is open.
pub fn set_watched(is_watched: bool) {
    LazyLock::force(&QUEUE);
    IS_WATCHED.store(is_watched, Relaxed);
}

/// Takes what has been plotted since the last call.
pub fn take() -> Vec<Point> {
    let points: Vec<Point> = super::lock(&QUEUE.receiver).try_iter().take(CAPACITY).collect();
    HAS_PLOTS.fetch_or(!points.is_empty(), Relaxed);
    points
}

/// Adds points to those waiting for one panel, dropping the oldest if it has fallen behind.
pub fn enqueue(waiting: &mut Vec<Point>, points: &[Point]) {
    waiting.extend(points);
    waiting.drain(..waiting.len().saturating_sub(CAPACITY));
}

/// The data of a `plot` event.
pub fn event(points: &[Point]) -> String {
    let mut series: Vec<(&str, Vec<String>)> = Vec::new();
    let mut marks = Vec::new();
    for &(name, time, value) in points {
        let Some(name) = name else {
            marks.push(format!("{time:?}"));
            continue;
        };
        let known = series.iter().position(|(known, _)| *known == name).unwrap_or(series.len());
        if known == series.len() && known < MAX_SERIES {
            series.push((name, Vec::new()));
        }
        if let Some((_, samples)) = series.get_mut(known) {
            samples.push(format!("[{time:?},{value:?}]"));
        }
    }
    let series = series.into_iter().fold(Object::default(), |all, (name, samples)| all.list(name, samples));
    Object::default().raw("now", now()).raw("series", series.end()).list("marks", marks).end()
}
