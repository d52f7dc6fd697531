//! Looks at a file when it may have changed, and lands what is new.

use std::hash::{DefaultHasher, Hasher};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::SystemTime;

use tune_agent::message::{FileFormat, Overlay};
use tune_agent::{Reload, board, is_live, lock, say};
use tune_source::printable;

use super::building::Reader;
use super::file::File;
use super::following::{Admitted, Followers};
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
    pub file: Arc<File>,
    state: Mutex<State>,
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
    pub(super) fn new(file: File) -> Self {
        Self { file: Arc::new(file), state: Mutex::default() }
    }

    pub(super) fn has_interest(&self, interest: Interest) -> bool {
        lock(&self.state).interests[interest as usize]
    }

    pub(super) fn set_interest(&self, interest: Interest, is_on: bool) {
        lock(&self.state).interests[interest as usize] = is_on;
    }

    fn stamp(&self) -> Option<(u64, SystemTime)> {
        self.file.source.stamp(&self.file.id.path)
    }

    /// An empty file is never taken. The wait only spares a quick save the message that says so.
    pub(super) fn has_new_stamp(&self) -> bool {
        let stamp = self.stamp();
        stamp != lock(&self.state).stamp && stamp.is_none_or(|(length, time)| length > 0 || is_settled(time))
    }

    /// Whether all its readers would accept `text`.
    pub fn vet(&self, text: &str) -> Result<(), LoadError> {
        let readers = lock(&self.state).followers.readers();
        self.file.build(&readers, text).map(drop)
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
        if let Some(text) = state.followers.keep_applied(&self.file, overlay, ids) {
            self.file.source.note_written(&text);
            // Something else may have been saved since.
            self.file.ask_for_supply();
        }
    }

    /// Looks at the file for a host, whose other changes it lands with. A new host needs the types again.
    pub(super) fn look_for_host(&self, is_new_host: bool) -> Option<Reload> {
        // It may be gone in the middle of a save. If it stays so, the reloading thread will say.
        self.stamp()?;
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
        let text = state.followers.saved().map_or_else(|| self.file.source.read(&self.file.id).map(Arc::from), Ok);
        let mut admitted = text.and_then(|text| state.followers.admit(&self.file, reader.clone(), text));
        if let Some(embedded) = self.file.source.embedded().filter(|_| admitted.is_err()) {
            // A bad save must not stop a program that has a good text of its own. The next look says what is wrong.
            admitted = state.followers.admit(&self.file, reader, embedded.text.into());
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
        let real = self.file.source.real(&self.file.id.path, &self.file.real());
        if real != self.file.real() {
            self.file.tell_host(|report| report.real = real);
        }
        let landings = match self.file.format {
            FileFormat::Other => (self.has_new_bytes(state) && state.interests.contains(&true)).then(Vec::new)?,
            FileFormat::Data | FileFormat::Catalog => state.followers.look(&self.file)?,
        };
        let version = self.file.version.fetch_add(1, SeqCst) + 1;
        Some(Reload { file: self.file.id.clone(), version, landings, names: Vec::new() })
    }

    fn has_new_bytes(&self, state: &mut State) -> bool {
        let bytes = std::fs::read(&self.file.id.path).unwrap_or_default();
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
        let said = state.followers.finish(&self.file);
        drop(state);
        board::drop_replaced();
        said.iter().filter(|_| is_live()).for_each(|message| say(&printable(message)));
    }
}

fn is_settled(written: SystemTime) -> bool {
    written.elapsed().is_ok_and(|age| age.as_millis() > 60)
}
