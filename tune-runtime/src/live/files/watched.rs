//! One file, and the values that follow it.

use std::any::TypeId;
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hasher};
use std::path::PathBuf;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, Weak};

use tune_host::files::Stamp;
use tune_host::project::Refusal;
use tune_source::{Format, Id};

use super::handle::Reader;
use super::reloads::Landing;
use super::{Overlay, Reload};
use crate::live::board::{Batch, board};
use crate::live::{liveness, lock, messages};
use crate::loading::{self, LoadError, Notes};

pub struct Watched {
    /// As the program gave it.
    pub name: PathBuf,
    /// Where it was found.
    pub path: PathBuf,
    /// `None` for a file that is only watched.
    pub format: Option<Format>,
    /// The latest version that the program has read.
    pub last_read: AtomicU64,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    readers: Vec<Weak<dyn Reader>>,
    stamp: Option<Stamp>,
    real: PathBuf,
    /// What the file held at the last look.
    saved: Option<Arc<str>>,
    /// The latest saved text that every reader accepted. Edits are laid over it.
    last_good: Option<Arc<str>>,
    /// Of the bytes of a file that is only watched.
    digest: Option<u64>,
    /// The text, with edits, that the readers were last given.
    given: Option<Arc<str>>,
    version: u64,
    /// Why what is saved is not in force.
    problem: Option<LoadError>,
    reading: Reading,
    noted: HashSet<TypeId>,
    /// The ignored keys that were reported.
    reported: HashSet<String>,
    messages: Vec<String>,
}

/// What the session has yet to hear about a file.
#[derive(Default)]
pub struct Reading {
    /// Each with the text that it is about.
    pub notes: Vec<(Arc<str>, Notes)>,
    /// The id and value of each edit that a type refused, and the reason.
    pub refused: Vec<(Id, String, String)>,
}

pub struct Admitted {
    pub is_first: bool,
    pub has_refused: bool,
}

impl Watched {
    pub(super) fn new(name: PathBuf, path: PathBuf, format: Option<Format>) -> Self {
        Self { name, path, format, last_read: AtomicU64::new(0), state: Mutex::default() }
    }

    /// Its path with links resolved, as of the last look.
    pub fn real(&self) -> PathBuf {
        lock(&self.state).real.clone()
    }

    pub fn problem(&self) -> Option<String> {
        lock(&self.state).problem.as_ref().map(LoadError::to_string)
    }

    pub fn version(&self) -> u64 {
        lock(&self.state).version
    }

    /// Why its readers do not take the file as it is saved.
    pub fn refusal(&self) -> Option<Refusal> {
        let state = lock(&self.state);
        Some(Refusal { reason: state.problem.as_ref()?.to_string(), last_good: state.last_good.clone()? })
    }

    pub fn take_reading(&self) -> Reading {
        std::mem::take(&mut lock(&self.state).reading)
    }

    pub(super) fn has_refused(&self) -> bool {
        !lock(&self.state).reading.refused.is_empty()
    }

    pub(super) fn has_new_stamp(&self) -> bool {
        Stamp::of(&self.path) != lock(&self.state).stamp
    }

    /// Whether all its readers would accept `text`.
    pub fn vet(&self, text: &str) -> Result<(), LoadError> {
        let readers = lock(&self.state).readers();
        self.build(&readers, text).map(drop)
    }

    /// Looks at the file, and lands what is new at once or at the next `frame()`.
    pub fn reload(self: &Arc<Self>) {
        let mut state = lock(&self.state);
        self.submit(&mut state);
        finish(state);
    }

    /// Looks at the file for the session, which lands the result with its own changes.
    pub fn look_for_session(self: &Arc<Self>, messages: &mut Vec<String>) -> Option<Reload> {
        // It may be in the middle of a save. If it stays so, the thread will say.
        Stamp::of(&self.path).filter(|stamp| stamp.length > 0)?;
        let mut state = lock(&self.state);
        let reload = self.look(&mut state);
        messages.append(&mut state.messages);
        finish(state);
        reload
    }

    /// Gives a new reader its first value, and the later ones too.
    pub(super) fn admit(self: &Arc<Self>, reader: Arc<dyn Reader>) -> Result<Admitted, LoadError> {
        let mut state = lock(&self.state);
        // The others catch up first, so that all have the same version.
        self.submit(&mut state);
        let admitted = self.read_first(&mut state, reader);
        finish(state);
        admitted
    }

    fn read_first(self: &Arc<Self>, state: &mut State, reader: Arc<dyn Reader>) -> Result<Admitted, LoadError> {
        let is_alone = state.readers.is_empty();
        let text = match state.saved.clone().filter(|_| !is_alone) {
            Some(text) => text,
            None => Arc::from(loading::read(&self.name, &self.path)?),
        };
        if state.saved.as_ref() != Some(&text) {
            state.noted.clear();
        }
        let readers = [reader];
        let mut built = (text.clone(), self.build_and_note(state, &readers, &text)?);
        if let Some(overlay) = Overlay::of(&state.real).filter(|overlay| overlay.document.text == *text) {
            built = self.build_edited(state, &readers, &overlay).unwrap_or(built);
        }
        built.1.iter_mut().for_each(|land| land(state.version));
        if is_alone {
            state.saved = Some(text.clone());
            state.last_good = Some(text);
            self.set_problem(state, None);
        }
        let is_first = state.given.is_none();
        // Where the readers disagree, the next look gives them all the same.
        state.given = Some(if is_alone || state.given.as_ref() == Some(&built.0) { built.0 } else { Arc::from("") });
        if state.readers.len() == state.readers.capacity() {
            state.readers.retain(|reader| reader.strong_count() > 0);
        }
        state.readers.push(Arc::downgrade(&readers[0]));
        Ok(Admitted { is_first, has_refused: !state.reading.refused.is_empty() })
    }

    /// This holds the file's lock, so that a `sync()` that finds nothing new has it on the board.
    fn submit(self: &Arc<Self>, state: &mut State) {
        if let Some(reload) = self.look(state) {
            let mut batch = Batch::default();
            batch.reloads.push(reload);
            board().submit(batch, 0);
        }
    }

    fn look(self: &Arc<Self>, state: &mut State) -> Option<Reload> {
        state.stamp = Stamp::of(&self.path);
        state.real = self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
        let landings = if self.format.is_some() { self.look_at_text(state)? } else { self.look_at_bytes(state)? };
        state.version += 1;
        Some(Reload { file: self.clone(), version: state.version, landings, names: HashSet::new() })
    }

    fn look_at_bytes(&self, state: &mut State) -> Option<Vec<Landing>> {
        let is_first = state.digest.is_none();
        // An empty or absent file is in the middle of a save, and nothing to load in any case.
        let bytes = std::fs::read(&self.path).ok().filter(|bytes| !bytes.is_empty());
        let mut hasher = DefaultHasher::new();
        hasher.write(&bytes.or(is_first.then(Vec::new))?);
        (state.digest.replace(hasher.finish()) != state.digest && !is_first).then(Vec::new)
    }

    fn look_at_text(self: &Arc<Self>, state: &mut State) -> Option<Vec<Landing>> {
        while state.readers.last()?.strong_count() == 0 {
            state.readers.pop();
        }
        let mut unedited = None;
        match loading::read(&self.name, &self.path) {
            Ok(text) if state.saved.as_deref() == Some(&text) => {}
            read => {
                let read = read.map(Arc::<str>::from);
                state.saved = read.clone().ok();
                state.noted.clear();
                state.reading.notes.clear();
                let readers = state.readers();
                let built = read.and_then(|text| self.build_and_note(state, &readers, &text));
                self.set_problem(state, built.as_ref().err());
                if built.is_ok() {
                    state.last_good = state.saved.clone();
                }
                unedited = built.ok();
            }
        }
        let good = state.last_good.clone()?;
        let edited = match Overlay::of(&state.real) {
            // The session looks again once it has found the edits' places in the new text.
            Some(overlay) if overlay.document.text != *good => return None,
            Some(overlay) if state.given.as_deref() == Some(&overlay.text_with(&overlay.edits)) => return None,
            Some(overlay) => {
                let readers = state.readers();
                self.build_edited(state, &readers, &overlay)
            }
            None => None,
        };
        let (text, landings) = edited.map_or((good, unedited), |(text, landings)| (text, Some(landings)));
        if state.given.as_ref() == Some(&text) {
            return None;
        }
        let landings = landings.or_else(|| self.build(&state.readers(), &text).ok())?;
        state.given = Some(text);
        Some(landings)
    }

    fn set_problem(self: &Arc<Self>, state: &mut State, problem: Option<&LoadError>) {
        if state.problem.as_ref() != problem {
            state.messages.extend(problem.map(|problem| format!("{problem}; the old values stay")));
            state.problem = problem.cloned();
            super::announce(self);
        }
    }

    fn build(&self, readers: &[Arc<dyn Reader>], text: &str) -> Result<Vec<Landing>, LoadError> {
        loading::parse(&self.name, text, |root| readers.iter().map(|it| it.clone().prepare(root, None)).collect())
    }

    fn build_edited(
        self: &Arc<Self>,
        state: &mut State,
        readers: &[Arc<dyn Reader>],
        overlay: &Overlay,
    ) -> Option<(Arc<str>, Vec<Landing>)> {
        let verdict = overlay.judge(|text| self.build(readers, text));
        if !verdict.refused.is_empty() {
            state.reading.refused = verdict.refused;
            super::announce(self);
        }
        verdict.accepted.map(|(text, landings)| (text.into(), landings))
    }

    fn build_and_note(
        self: &Arc<Self>,
        state: &mut State,
        readers: &[Arc<dyn Reader>],
        text: &Arc<str>,
    ) -> Result<Vec<Landing>, LoadError> {
        loading::parse(&self.name, text, |root| {
            let prepare = |reader: &Arc<dyn Reader>| {
                let mut notes = (liveness::is_live() && !state.noted.contains(&reader.makes())).then(Notes::default);
                let landing = reader.clone().prepare(root, notes.as_mut())?;
                if let Some(notes) = notes {
                    state.noted.insert(reader.makes());
                    state.messages.extend(super::ignored::report(&self.name, text, root, &notes, &mut state.reported));
                    state.reading.notes.push((text.clone(), notes));
                    super::announce(self);
                }
                Ok(landing)
            };
            readers.iter().map(prepare).collect()
        })
    }
}

impl State {
    fn readers(&self) -> Vec<Arc<dyn Reader>> {
        self.readers.iter().filter_map(Weak::upgrade).collect()
    }
}

/// Does what must wait until no lock is held.
fn finish(mut state: std::sync::MutexGuard<'_, State>) {
    let said = std::mem::take(&mut state.messages);
    drop(state);
    let spent = board().reloads.take_spent();
    drop(spent);
    said.iter().filter(|_| liveness::is_live()).for_each(|message| messages::say(message));
}
