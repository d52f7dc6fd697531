//! Carries `plot!` samples from the program to the link.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use super::message::Up;
use crate::lock;
use crate::process::clock;

/// Samples past this many are dropped until the link has taken some.
const CAPACITY: usize = 8192;

/// Whether any panel is open.
pub(crate) static IS_WATCHED: AtomicBool = AtomicBool::new(false);
static QUEUE: LazyLock<Queue> = LazyLock::new(|| {
    let (sender, receiver) = mpsc::sync_channel(CAPACITY);
    Queue { sender, receiver: Mutex::new(receiver) }
});

type Sample = (&'static str, Duration, f64);

struct Queue {
    sender: SyncSender<Sample>,
    receiver: Mutex<Receiver<Sample>>,
}

/// Whether samples are wanted.
#[inline]
pub fn is_watched() -> bool {
    IS_WATCHED.load(Relaxed)
}

/// Adds a sample, without ever blocking.
pub fn push(name: &'static str, height: f64) {
    let _ = QUEUE.sender.try_send((name, clock::now(), height));
}

pub(crate) fn news() -> Option<Up> {
    if !is_watched() {
        return None;
    }
    let taken: Vec<Sample> = lock(&QUEUE.receiver).try_iter().take(CAPACITY).collect();
    let now = clock::now();
    let aged = |(name, time, height): Sample| (name.to_owned(), (now.saturating_sub(time).as_secs_f64(), height));
    (!taken.is_empty()).then(|| Up::Plot { samples: taken.into_iter().map(aged).collect() })
}
