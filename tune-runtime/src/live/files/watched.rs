//! One file: when it is looked at, and which of its versions the program has read.

use std::hash::{DefaultHasher, Hasher};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::SystemTime;

use tune_agent::message::{FileFormat, Overlay};
use tune_agent::{FileName, Pulse, Reload, board, is_live, lock, say};
use tune_source::printable;

use super::building::Reader;
use super::following::{Admitted, Followers};
use super::overlay::overlay_of;
use super::report::Report;
use super::source::Source;
use crate::loading::LoadError;

/// Why a file that no value follows is watched.
#[derive(Clone, Copy)]
pub enum Interest {
    /// `watch_file` asked for it.
    Watched,
    /// It could not be loaded, and the program may want to try again.
    Repair,
}

pub struct Watched {
    /// What the host calls it.
    pub number: u32,
    pub id: Arc<FileName>,
    pub format: FileFormat,
    pub(super) source: Source,
    pub(super) version: AtomicU64,
    /// The latest version that the program has read.
    pub(super) last_read: AtomicU64,
    pub pulse: Pulse,
    state: Mutex<State>,
    pub(super) report: Mutex<Report>,
}

#[derive(Default)]
struct State {
    /// Its size and its time.
    stamp: Option<(u64, SystemTime)>,
    /// Of the bytes of a file that is only watched.
    digest: Option<u64>,
    /// For each [`Interest`], whether the program has it.
    interests: [bool; 2],
    followers: Followers,
}

impl Watched {
    pub(super) fn new(number: u32, id: FileName, format: FileFormat, source: Source) -> Self {
        Self {
            number,
            id: Arc::new(id),
            format,
            source,
            version: AtomicU64::new(0),
            last_read: AtomicU64::new(0),
            pulse: Pulse::default(),
            state: Mutex::default(),
            report: Mutex::default(),
        }
    }

    /// Notes that the program has read a version. It writes shared memory only if that is news.
    pub fn note_read(&self, version: u64) {
        if self.last_read.load(SeqCst) < version {
            self.last_read.fetch_max(version, SeqCst);
        }
        self.pulse.beat();
    }

    pub fn has_edits(&self) -> bool {
        overlay_of(&self.real()).is_some()
    }

    pub(super) fn has_interest(&self, interest: Interest) -> bool {
        lock(&self.state).interests[interest as usize]
    }

    pub(super) fn set_interest(&self, interest: Interest, is_on: bool) {
        lock(&self.state).interests[interest as usize] = is_on;
    }

    fn stamp(&self) -> Option<(u64, SystemTime)> {
        self.source.stamp(&self.id.path)
    }

    /// An empty file is in the middle of a save.
    pub(super) fn has_new_stamp(&self) -> bool {
        let stamp = self.stamp();
        stamp != lock(&self.state).stamp && stamp.is_none_or(|(length, time)| length > 0 || is_settled(time))
    }

    /// Whether all its readers would accept `text`.
    pub fn vet(&self, text: &str) -> Result<(), LoadError> {
        let readers = lock(&self.state).followers.readers();
        self.build(&readers, text).map(drop)
    }

    /// Looks at the file, and lands what is new at once or at the next `frame()`.
    pub fn reload(&self) {
        let mut state = lock(&self.state);
        self.submit(&mut state);
        self.finish(state);
    }

    /// Takes in that Apply has written the edits of `overlay` that have these ids.
    pub(super) fn note_applied(&self, overlay: &Overlay, ids: &[String]) {
        let mut state = lock(&self.state);
        if let Some(text) = state.followers.keep_applied(self, overlay, ids) {
            self.source.note_written(&text);
            // Something else may have been saved since.
            self.ask_for_supply();
        }
    }

    /// Looks at the file for a host, whose other changes it lands with. A new host needs the types again.
    pub(super) fn look_for_host(&self, is_new_host: bool) -> Option<Reload> {
        // It may be in the middle of a save. If it stays so, the reloading thread will say.
        self.stamp().filter(|&(length, _)| length > 0)?;
        let mut state = lock(&self.state);
        if is_new_host {
            state.followers.forget_saved();
        }
        let reload = self.look(&mut state);
        self.finish(state);
        reload
    }

    /// Gives a new reader its first value, and the later ones too.
    pub fn admit(&self, reader: Arc<dyn Reader>) -> Result<Admitted, LoadError> {
        let mut state = lock(&self.state);
        // The others catch up first, so that all have the same version.
        self.submit(&mut state);
        let text = state.followers.saved().map_or_else(|| self.source.read(&self.id).map(Arc::from), Ok);
        let mut admitted = text.and_then(|text| state.followers.admit(self, reader.clone(), text));
        if let Some(embedded) = self.source.embedded().filter(|_| admitted.is_err()) {
            // A bad save must not stop a program that has a good text of its own. The next look says what is wrong.
            admitted = state.followers.admit(self, reader, embedded.text.into());
            self.submit(&mut state);
        }
        self.finish(state);
        admitted
    }

    /// This holds the file's lock, so that a `sync()` that finds nothing new has it on the board.
    fn submit(&self, state: &mut State) {
        if let Some(reload) = self.look(state) {
            board::submit_reload(reload);
        }
    }

    fn look(&self, state: &mut State) -> Option<Reload> {
        state.stamp = self.stamp();
        let real = self.source.real(&self.id.path);
        if real != self.real() {
            self.tell_host(|report| report.real = real);
        }
        let landings = match self.format {
            FileFormat::Other => (self.has_new_bytes(state) && state.interests.contains(&true)).then(Vec::new)?,
            FileFormat::Data | FileFormat::Catalog => state.followers.look(self)?,
        };
        let version = self.version.fetch_add(1, SeqCst) + 1;
        Some(Reload { file: self.id.clone(), version, landings, names: Vec::new() })
    }

    fn has_new_bytes(&self, state: &mut State) -> bool {
        let bytes = std::fs::read(&self.id.path).unwrap_or_default();
        let mut hasher = DefaultHasher::new();
        hasher.write(&bytes);
        let old = *state.digest.get_or_insert(hasher.finish());
        // An empty or absent file is in the middle of a save, and nothing to load in any case.
        if bytes.is_empty() {
            return false;
        }
        state.digest = Some(hasher.finish());
        old != hasher.finish()
    }

    /// Does what can wait until the values have landed, and then what must wait until no lock is held.
    fn finish(&self, mut state: MutexGuard<'_, State>) {
        let said = state.followers.finish(self);
        drop(state);
        board::drop_replaced();
        said.iter().filter(|_| is_live()).for_each(|message| say(&printable(message)));
    }
}

fn is_settled(written: SystemTime) -> bool {
    written.elapsed().is_ok_and(|age| age.as_millis() > 60)
}
