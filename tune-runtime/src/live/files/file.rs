//! One file of the program's: which version the program has read, and what a host is told about it.

use std::path::PathBuf;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex};

use tune_agent::message::{FileEdit, FileFormat, FileReport, Reading, TypeNotes, Up};
use tune_agent::{FileName, Pulse, calls, lock};

use super::overlay::overlay_of;
use super::source::{Source, supplied_digest};

pub struct File {
    /// What the host calls it.
    pub number: u32,
    pub id: Arc<FileName>,
    pub format: FileFormat,
    pub(super) source: Source,
    pub(super) version: AtomicU64,
    /// The latest version that the program has read.
    last_read: AtomicU64,
    pub pulse: Pulse,
    /// This lock is never held while the program's `Deserialize` runs.
    report: Mutex<Report>,
}

#[derive(Default)]
pub struct Report {
    /// The file's path with links resolved, as of the last look.
    pub real: PathBuf,
    /// Why what is saved is not in force, and the text that is.
    pub problem: Option<(String, Arc<str>)>,
    pub notes: Vec<TypeNotes>,
    pub refused: Vec<(FileEdit, String)>,
    missing: Vec<String>,
    /// Whether any of the above has changed since the host was told.
    is_news: bool,
    /// The version and the reading that the host was last told.
    told: Option<(u64, Reading)>,
    /// Whether the host was asked to supply the file.
    is_requested: bool,
}

impl File {
    pub(super) fn new(number: u32, id: FileName, format: FileFormat, source: Source) -> Self {
        let (version, last_read, pulse, report) = Default::default();
        Self { number, id: Arc::new(id), format, source, version, last_read, pulse, report }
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

    /// Its path with links resolved, as of the last look.
    pub fn real(&self) -> PathBuf {
        lock(&self.report).real.clone()
    }

    pub(super) fn tell_host(&self, change: impl FnOnce(&mut Report)) {
        let mut report = lock(&self.report);
        change(&mut report);
        report.is_news = true;
        calls::wake();
    }

    /// Has a key listed that a catalog lacks.
    pub fn want(&self, key: &str) {
        self.tell_host(|report| report.missing.push(key.to_owned()));
    }

    /// Has the host send an embedded file again, if the program's text is not the saved one.
    pub(super) fn ask_for_supply(&self) {
        self.tell_host(|report| report.is_requested = false);
    }

    /// Asks each host once for the versions of an embedded file.
    pub(super) fn request(&self, is_new_host: bool) -> Option<Up> {
        let name = self.source.embedded()?.name;
        let was_requested = std::mem::replace(&mut lock(&self.report).is_requested, true);
        (is_new_host || !was_requested).then(|| Up::Embedded { name: name.to_owned(), held: supplied_digest(name) })
    }

    /// What the host has yet to hear.
    pub(super) fn report(&self, is_new_host: bool) -> Option<FileReport> {
        let version = self.version.load(SeqCst);
        let is_current = self.last_read.load(SeqCst) >= version;
        let reading = Reading { is_current, activity: self.pulse.activity(), ..Reading::JUST_READ };
        let mut report = lock(&self.report);
        let is_news = std::mem::take(&mut report.is_news) || report.told != Some((version, reading)) || is_new_host;
        if !is_news || report.real.as_os_str().is_empty() {
            return None;
        }
        report.told = Some((version, reading));
        Some(FileReport {
            path: self.id.path.display().to_string(),
            real: report.real.display().to_string(),
            format: self.format,
            version,
            reading,
            problem: report.problem.as_ref().map(|(problem, text)| (problem.clone(), text.to_string())),
            notes: std::mem::take(&mut report.notes),
            refused: std::mem::take(&mut report.refused),
            missing: report.missing.clone(),
        })
    }
}
