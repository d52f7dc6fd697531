//! Where changes wait for the program: until its next `frame()`, if it calls that.

use std::collections::{HashMap, HashSet};
use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::{Acquire, Release, SeqCst};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard};
use std::time::Duration;

use crate::busy::{Busy, has_live_allocator};
use crate::message::{Setting, Up};
use crate::reloads::{FileName, Reload, Reloads};
use crate::sites::{CLOCK, Site, Sites};
use crate::state::State;
use crate::sync::lock;

const TRIES_FROM_ALLOCATOR: u32 = 20;

/// Until the program calls `frame()`, changes land at once.
const UNFRAMED: u8 = 0;
const IDLE: u8 = 1;
const WAITING: u8 = 2;
static FRAMES: AtomicU8 = AtomicU8::new(UNFRAMED);

static BOARD: LazyLock<Mutex<Board>> = LazyLock::new(|| {
    Mutex::new(Board {
        sites: Sites::new(),
        values: HashMap::new(),
        staged: HashMap::new(),
        reloads: Reloads::default(),
        looked_at: None,
    })
});

/// What landed at one `frame()`.
#[derive(Clone, Debug, Default)]
pub struct Landed {
    /// Of the values that changed, their rows and their groups.
    pub names: HashSet<String>,
    /// The files that were reloaded.
    pub files: Vec<Arc<FileName>>,
}

pub(crate) struct Board {
    pub sites: Sites,
    /// The values in force that differ from the compiled ones, for the sites that are yet to be read.
    values: HashMap<u64, String>,
    staged: HashMap<u64, Setting>,
    reloads: Reloads,
    /// The count of marks read when readings were last looked at, unless something has changed since.
    looked_at: Option<u32>,
}

/// The board's lock, which is never held over I/O or the program's own code.
pub(crate) struct Held {
    board: MutexGuard<'static, Board>,
    _busy: Busy,
}

impl Deref for Held {
    type Target = Board;

    fn deref(&self) -> &Board {
        &self.board
    }
}

impl DerefMut for Held {
    fn deref_mut(&mut self) -> &mut Board {
        &mut self.board
    }
}

pub(crate) fn board() -> Held {
    let busy = Busy::enter();
    Held { board: lock(&BOARD), _busy: busy }
}

/// The board for a first read. Its holder may be waiting for the allocator that the read is in, so
/// with a live allocator this gives up after a moment.
pub(crate) fn board_for_read() -> Option<Held> {
    if !has_live_allocator() {
        return Some(board());
    }
    let busy = Busy::enter();
    for _ in 0..TRIES_FROM_ALLOCATOR {
        match BOARD.try_lock() {
            Ok(board) => return Some(Held { board, _busy: busy }),
            Err(_) => std::thread::sleep(Duration::from_millis(1)),
        }
    }
    None
}

impl Board {
    /// The value that the host has sent for a key.
    pub fn value(&self, key: u64) -> Option<&str> {
        self.values.get(&key).map(String::as_str)
    }

    /// Forgets what the last host sent for unread sites. Those that were read keep their values.
    pub fn forget_values(&mut self) {
        self.values.clear();
    }

    /// Lands changes, now or at the next `frame()`.
    pub fn submit(&mut self, values: Vec<Setting>, reloads: Vec<Reload>) {
        if values.is_empty() && reloads.is_empty() {
            return;
        }
        for setting in values {
            self.sites.unsettle(setting.key);
            self.staged.insert(setting.key, setting);
        }
        self.reloads.stage(reloads);
        self.looked_at = None;
        if FRAMES.load(Acquire) == UNFRAMED {
            self.land_values();
            self.reloads.land();
        } else {
            FRAMES.store(WAITING, Release);
        }
    }

    /// Lets a site that is about to be read for the first time have its staged value at once.
    pub fn hasten(&mut self, key: u64) {
        if let Some(Setting { value: Some(value), .. }) = self.staged.get(&key) {
            self.values.insert(key, value.clone());
        }
    }

    /// Gives the names of the values that changed.
    pub fn land_values(&mut self) -> Option<HashSet<String>> {
        let staged = std::mem::take(&mut self.staged);
        let changed = self.sites.change(staged.values().map(|setting| (setting.key, setting.value.as_deref())));
        let names = changed.iter().flat_map(|key| &staged[key].names).cloned().collect();
        for Setting { key, value, .. } in staged.into_values() {
            match value {
                Some(value) => self.values.insert(key, value),
                None => self.values.remove(&key),
            };
        }
        self.looked_at = None;
        (!changed.is_empty()).then_some(names)
    }

    /// The numbers of the traced sites that were read since the last call.
    pub fn take_reads(&mut self) -> Vec<u32> {
        self.looked_at = None;
        self.sites.take_reads()
    }

    pub fn sweep(&mut self) {
        self.sites.sweep();
        self.looked_at = None;
    }

    /// Says whether another look is due soon.
    pub fn look(&mut self, now: Duration) -> bool {
        let is_unsettled = self.sites.look(now);
        if self.sites.has_news() {
            self.looked_at = None;
        }
        is_unsettled
    }

    pub fn forget_host(&mut self) {
        self.sites.forget_host();
        self.looked_at = None;
    }

    /// Says whether it is the only site that the host has not heard of.
    pub fn register(&mut self, site: Site, bits: u64) -> bool {
        self.looked_at = None;
        self.sites.register(site, bits)
    }

    /// What the host has yet to hear about the sites.
    pub fn news(&mut self) -> Vec<Up> {
        let marks_read = Some(CLOCK.marks_read.load(SeqCst));
        if std::mem::replace(&mut self.looked_at, marks_read) == marks_read {
            return Vec::new();
        }
        self.sites.news(|site| {
            let staged = self.staged.get(&site.description.key);
            staged.and_then(|staged| site.bits(staged.value.as_deref())).is_some_and(|bits| bits != site.slot.value())
        })
    }
}

/// Lands a new version of a file, now or at the next `frame()`.
pub fn submit_reload(reload: Reload) {
    board().submit(Vec::new(), vec![reload]);
}

/// Drops the values that reloads have replaced. Their `Drop` is the program's code, so no lock may be held.
pub fn drop_replaced() {
    let replaced = board().reloads.take_spent();
    drop(replaced);
}

/// Lands what is waiting. With nothing waiting it costs one load.
#[inline]
pub fn frame() -> Option<Box<Landed>> {
    if FRAMES.load(Acquire) == IDLE { None } else { land_staged() }
}

#[cold]
fn land_staged() -> Option<Box<Landed>> {
    let mut board = board();
    FRAMES.store(IDLE, Release);
    let changed = board.land_values();
    board.reloads.land();
    let (files, names_in_files) = board.reloads.take_landed();
    if changed.is_none() && files.is_empty() {
        return None;
    }
    let mut names = changed.unwrap_or_default();
    names.extend(names_in_files);
    Some(Box::new(Landed { names, files }))
}

/// A number that is different after each change to a slot that reads can see.
pub fn version(slot: &State) -> u32 {
    slot.version(&CLOCK)
}
