//! One file, and the values that follow it.

use std::any::TypeId;
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hasher};
use std::path::PathBuf;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::time::SystemTime;

use tune_agent::message::{FileEdit, FileFormat, FileReport, Up};
use tune_agent::{FileName, Landing, Pulse, Reload, board, calls, is_live, lock, say};
use tune_source::{Digest, printable};

use super::lessons;
use super::overlay::{edited, judge, overlay_of};
use super::report::Report;
use super::source::Source;
use crate::loading::{self, Input, LoadError, Rejection, Trace};

/// One load of a file, whatever its type.
pub trait Reader: Send + Sync {
    /// Readers of one type make the same notes.
    fn makes(&self) -> TypeId;

    /// Makes a value, and gives what puts it in force.
    fn prepare(self: Arc<Self>, input: &Input<'_>, trace: &mut Trace) -> Result<Landing, Rejection>;
}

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
    /// Whether the host was asked to supply it.
    is_requested: AtomicBool,
    pub(super) version: AtomicU64,
    /// The latest version that the program has read.
    last_read: AtomicU64,
    /// Whether it has read any version since the host last asked.
    pub(super) was_read: AtomicBool,
    pub pulse: Pulse,
    state: Mutex<State>,
    report: Mutex<Report>,
}

#[derive(Default)]
struct State {
    readers: Vec<Weak<dyn Reader>>,
    /// Its size and its time.
    stamp: Option<(u64, SystemTime)>,
    /// What the file held at the last look.
    saved: Option<Arc<str>>,
    /// The latest saved text that every reader accepted. Edits are laid over it.
    last_good: Option<Arc<str>>,
    /// Of the bytes of a file that is only watched.
    digest: Option<u64>,
    /// For each [`Interest`], whether the program has it.
    interests: [bool; 2],
    /// The text, with edits, that the readers were last given.
    given: Option<Arc<str>>,
    /// Why what is saved is not in force.
    problem: Option<LoadError>,
    noted: HashSet<TypeId>,
    /// The ignored keys that were reported.
    reported: HashSet<String>,
    messages: Vec<String>,
    /// The ways that types took through texts, until the host has been told of them.
    traces: Vec<(Arc<str>, Trace)>,
}

pub struct Admitted {
    pub is_first: bool,
    pub has_refused: bool,
}

impl Watched {
    pub(super) fn new(number: u32, id: FileName, format: FileFormat, source: Source) -> Self {
        let (version, last_read) = (AtomicU64::new(0), AtomicU64::new(0));
        Self {
            number,
            id: Arc::new(id),
            format,
            source,
            is_requested: AtomicBool::new(false),
            version,
            last_read,
            was_read: AtomicBool::new(false),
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
        if !self.was_read.load(SeqCst) {
            self.was_read.store(true, SeqCst);
        }
        self.pulse.beat();
    }

    /// Its path with links resolved, as of the last look.
    pub fn real(&self) -> PathBuf {
        lock(&self.report).real.clone()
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

    fn tell_host(&self, change: impl FnOnce(&mut Report)) {
        let mut report = lock(&self.report);
        change(&mut report);
        report.is_news = true;
        calls::wake();
    }

    /// Has a key listed that a catalog lacks.
    pub fn want(&self, key: &str) {
        self.tell_host(|report| report.missing.push(key.to_owned()));
    }

    /// Asks each host once for the versions of an embedded file.
    pub(super) fn request(&self, is_new_host: bool) -> Option<Up> {
        let name = self.source.embedded()?.name;
        let was_requested = self.is_requested.swap(true, SeqCst);
        (is_new_host || !was_requested).then(|| Up::Embedded { name: name.to_owned() })
    }

    /// What the host has yet to hear.
    pub(super) fn report(&self, is_new_host: bool) -> Option<FileReport> {
        let is_current = self.last_read.load(SeqCst) >= self.version.load(SeqCst);
        let is_read_once = self.pulse.is_read_once();
        let mut report = lock(&self.report);
        let is_news =
            std::mem::take(&mut report.is_news) || report.reading != (is_current, is_read_once) || is_new_host;
        if !is_news || report.real.as_os_str().is_empty() {
            return None;
        }
        report.reading = (is_current, is_read_once);
        Some(FileReport {
            path: self.id.path.display().to_string(),
            real: report.real.display().to_string(),
            format: self.format,
            is_current,
            is_read_once,
            problem: report.problem.as_ref().map(|(problem, text)| (problem.clone(), text.to_string())),
            notes: std::mem::take(&mut report.notes),
            refused: std::mem::take(&mut report.refused),
            missing: report.missing.clone(),
        })
    }

    /// Whether all its readers would accept `text`.
    pub fn vet(&self, text: &str) -> Result<(), LoadError> {
        let readers = lock(&self.state).readers();
        self.build(&readers, text).map(drop)
    }

    /// Looks at the file, and lands what is new at once or at the next `frame()`.
    pub fn reload(&self) {
        let mut state = lock(&self.state);
        self.submit(&mut state);
        self.finish(state);
    }

    /// Looks at the file for a host, whose other changes it lands with. A new host needs the types again.
    pub(super) fn look_for_host(&self, is_new_host: bool) -> Option<Reload> {
        // It may be in the middle of a save. If it stays so, the reloading thread will say.
        self.stamp().filter(|&(length, _)| length > 0)?;
        let mut state = lock(&self.state);
        if is_new_host {
            state.saved = None;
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
        let text = match state.saved.clone().filter(|_| !state.readers.is_empty()) {
            Some(text) => Ok(text),
            None => self.source.read(&self.id).map(Arc::from),
        };
        let mut admitted = text.and_then(|text| self.read_first(&mut state, reader.clone(), text));
        if let Some(embedded) = self.source.embedded().filter(|_| admitted.is_err()) {
            // A bad save must not stop a program that has a good text of its own. The next look says what is wrong.
            admitted = self.read_first(&mut state, reader, embedded.text.into());
            self.submit(&mut state);
        }
        self.finish(state);
        admitted
    }

    fn read_first(&self, state: &mut State, reader: Arc<dyn Reader>, text: Arc<str>) -> Result<Admitted, LoadError> {
        let is_alone = state.readers.is_empty();
        if state.saved.as_ref() != Some(&text) {
            state.noted.clear();
        }
        let readers = [reader];
        let mut built = (text.clone(), self.build_and_note(state, &readers, &text)?);
        let mut has_refused = false;
        if let Some(overlay) = overlay_of(&self.real()).filter(|it| it.digest == Digest::of(&text).to_string()) {
            built = self.build_edited(&readers, &text, &overlay.edits).unwrap_or(built);
            has_refused = *built.0 != edited(&text, &overlay.edits);
        }
        built.1.iter_mut().for_each(|land| land(self.version.load(SeqCst)));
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
        Ok(Admitted { is_first, has_refused })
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
            FileFormat::Data | FileFormat::Catalog => self.look_at_text(state)?,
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

    fn look_at_text(&self, state: &mut State) -> Option<Vec<Landing>> {
        state.readers.retain(|reader| reader.strong_count() > 0);
        let readers = Some(state.readers()).filter(|readers| !readers.is_empty())?;
        let mut unedited = None;
        match self.source.read(&self.id) {
            Ok(text) if state.saved.as_deref() == Some(&text) => {}
            read => {
                let read = read.map(Arc::<str>::from);
                state.saved = read.clone().ok();
                state.noted.clear();
                let built = read.and_then(|text| self.build_and_note(state, &readers, &text));
                if built.is_ok() {
                    state.last_good = state.saved.clone();
                }
                self.set_problem(state, built.as_ref().err());
                unedited = built.ok();
            }
        }
        let good = state.last_good.clone()?;
        let with_edits = match overlay_of(&self.real()) {
            // The host sends another once it has found the edits' places in the new text.
            Some(overlay) if overlay.digest != Digest::of(&good).to_string() => return None,
            Some(overlay) if state.given.as_deref() == Some(&edited(&good, &overlay.edits)) => return None,
            Some(overlay) => self.build_edited(&readers, &good, &overlay.edits),
            None => None,
        };
        let (text, landings) = with_edits.map_or((good, unedited), |(text, landings)| (text, Some(landings)));
        if state.given.as_ref() == Some(&text) {
            return None;
        }
        let landings = landings.or_else(|| self.build(&readers, &text).ok())?;
        state.given = Some(text);
        Some(landings)
    }

    fn set_problem(&self, state: &mut State, problem: Option<&LoadError>) {
        if state.problem.as_ref() != problem {
            state.messages.extend(problem.map(|problem| format!("{problem}; the old values stay")));
            state.problem = problem.cloned();
            self.tell_host(|report| report.problem = problem.map(LoadError::to_string).zip(state.last_good.clone()));
        }
    }

    fn build(&self, readers: &[Arc<dyn Reader>], text: &str) -> Result<Vec<Landing>, LoadError> {
        let prepare =
            |input: &Input<'_>| readers.iter().map(|it| it.clone().prepare(input, &mut Trace::default())).collect();
        self.input(text).build(&self.id.name, prepare)
    }

    fn build_edited(
        &self,
        readers: &[Arc<dyn Reader>],
        text: &str,
        edits: &[FileEdit],
    ) -> Option<(Arc<str>, Vec<Landing>)> {
        let verdict = judge(text, edits, |text| self.build(readers, text));
        if !verdict.refused.is_empty() {
            self.tell_host(|report| report.refused = verdict.refused);
        }
        verdict.accepted.map(|(text, landings)| (text.into(), landings))
    }

    fn build_and_note(
        &self,
        state: &mut State,
        readers: &[Arc<dyn Reader>],
        text: &Arc<str>,
    ) -> Result<Vec<Landing>, LoadError> {
        let (input, mut landings, mut traces) = (self.input(text), Vec::new(), Vec::new());
        for reader in readers {
            let mut trace = Trace::default();
            landings.push(input.build(&self.id.name, |input| reader.clone().prepare(input, &mut trace))?);
            if is_live() && state.noted.insert(reader.makes()) {
                traces.push((text.clone(), trace));
            }
        }
        state.traces.append(&mut traces);
        Ok(landings)
    }

    fn input<'a>(&self, text: &'a str) -> Input<'a> {
        Input::new(loading::syntax_of(&self.id.name), text)
    }

    /// Tells the host what the types asked for. This takes another scan, so the new values land first.
    fn learn(&self, state: &mut State) {
        for (text, trace) in std::mem::take(&mut state.traces) {
            let input = self.input(&text);
            let Ok(root) = input.tree() else { continue };
            let followed = trace.follow(root);
            state.messages.extend(lessons::ignored_keys(&followed, &self.id.name, &text, &mut state.reported));
            let notes = lessons::type_notes(&followed, Digest::of(&text));
            self.tell_host(|report| {
                report.notes.retain(|older| older.digest == notes.digest);
                report.notes.push(notes);
            });
        }
    }

    /// Does what can wait until the values have landed, and then what must wait until no lock is held.
    fn finish(&self, mut state: MutexGuard<'_, State>) {
        self.learn(&mut state);
        let said = std::mem::take(&mut state.messages);
        drop(state);
        board::drop_replaced();
        said.iter().filter(|_| is_live()).for_each(|message| say(&printable(message)));
    }
}

impl State {
    fn readers(&self) -> Vec<Arc<dyn Reader>> {
        self.readers.iter().filter_map(Weak::upgrade).collect()
    }
}

fn is_settled(written: SystemTime) -> bool {
    written.elapsed().is_ok_and(|age| age.as_millis() > 60)
}
