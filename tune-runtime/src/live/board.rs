//! Where the session leaves changes for the program, and the program leaves new sites for the session.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard};

use tune_source::{Document, Id};

use super::files::{Reload, Reloads};
use super::first_read::Arrival;
use super::slot::{Slot, Writer};
use crate::Changes;
use crate::changes::Landed;

/// Until the program calls `frame()`, changes land at once.
const UNFRAMED: u8 = 0;
const IDLE: u8 = 1;
const WAITING: u8 = 2;
static FRAMES: AtomicU8 = AtomicU8::new(UNFRAMED);

static BOARD: LazyLock<Mutex<Board>> = LazyLock::new(|| {
    Mutex::new(Board {
        writer: Writer(()),
        view: View::default(),
        arrivals: Vec::new(),
        reloads: Reloads::default(),
        staged: Batch::default(),
    })
});

pub fn board() -> MutexGuard<'static, Board> {
    super::lock(&BOARD)
}

pub struct Board {
    pub writer: Writer,
    pub view: View,
    /// Sites that were read and that the session has not taken over yet.
    pub arrivals: Vec<Arrival>,
    pub reloads: Reloads,
    staged: Batch,
}

/// What a first read needs to find its value without waiting for the session.
#[derive(Default)]
pub struct View {
    /// Each file's name and scan, by its real path.
    pub documents: HashMap<PathBuf, (Arc<str>, Arc<Document>)>,
    /// The edits in force. In a batch, `None` takes one away.
    pub edits: HashMap<Id, Option<String>>,
}

/// Changes that land together.
#[derive(Default)]
pub struct Batch {
    pub view: View,
    /// By the address of the slot.
    slots: HashMap<usize, (&'static Slot, u64)>,
    pub names: HashSet<Arc<str>>,
    pub reloads: Vec<Reload>,
}

impl Batch {
    pub fn set(&mut self, slot: &'static Slot, bits: u64) {
        self.slots.insert(std::ptr::from_ref(slot).addr(), (slot, bits));
    }

    fn is_empty(&self) -> bool {
        self.slots.is_empty() && self.view.documents.is_empty() && self.view.edits.is_empty() && self.reloads.is_empty()
    }
}

impl Board {
    /// Lands a batch, now or at the next `frame()`. It covers the first `taken` arrivals.
    pub fn submit(&mut self, batch: Batch, taken: usize) {
        self.arrivals.drain(..taken);
        if batch.is_empty() {
            return;
        }
        self.staged.view.documents.extend(batch.view.documents);
        self.staged.view.edits.extend(batch.view.edits);
        self.staged.slots.extend(batch.slots);
        self.staged.names.extend(batch.names);
        self.reloads.stage(batch.reloads);
        if FRAMES.load(Acquire) == UNFRAMED {
            self.land();
        } else {
            FRAMES.store(WAITING, Release);
        }
    }

    pub fn land(&mut self) -> Changes {
        self.reloads.land();
        let mut batch = std::mem::take(&mut self.staged);
        self.view.documents.extend(batch.view.documents.drain());
        for (id, edit) in batch.view.edits.drain() {
            match edit {
                Some(_) => self.view.edits.insert(id, edit),
                None => self.view.edits.remove(&id),
            };
        }
        for arrival in &self.arrivals {
            batch.set(arrival.slot, arrival.resolve(&self.view).unwrap_or(arrival.compiled_bits));
        }
        batch.slots.retain(|_, (slot, bits)| slot.value() != *bits);
        if batch.slots.is_empty() {
            return Changes(None);
        }
        self.writer.change(batch.slots.into_values());
        Changes(Some(Box::new(Landed { names: batch.names, ..Landed::default() })))
    }
}

#[inline]
pub fn frame() -> Changes {
    if FRAMES.load(Acquire) == IDLE { Changes(None) } else { land_staged() }
}

#[cold]
fn land_staged() -> Changes {
    let mut board = board();
    FRAMES.store(IDLE, Release);
    let changes = board.land();
    board.reloads.report(changes)
}
