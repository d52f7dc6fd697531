//! Has programs report their reads as they happen, for a capture or a code view.

use std::time::{Duration, Instant};

use tune_agent::message::{Down, Reads, TextSource, Trace};
use tune_source::{Format, Id};

use super::program::Program;
use super::state::Session;
use crate::Project;
use crate::project::SourceFile;
use crate::store::Captured;

/// A code view asks again and again, since its tab may go without a word.
const WATCH_LASTS: Duration = Duration::from_secs(3);
/// The host may end with its program at any time, and so in the middle of a capture.
const SAVE_EVERY: Duration = Duration::from_millis(250);

impl Session {
    /// Has the reads of these values sent to the panels for a while.
    pub fn watch_reads(&mut self, ids: Vec<Id>) {
        let until = Instant::now() + WATCH_LASTS;
        let known = ids.into_iter().filter(|&id| self.project.place(id).is_some());
        self.tracing.watched.extend(known.map(|id| (id, until)));
        self.tracing.is_outdated = true;
    }

    /// Comes a moment before [`Session::start_capture`].
    pub fn prepare_capture(&mut self) {
        self.inspection.capture.listen();
        self.capture_changed();
    }

    pub fn start_capture(&mut self) {
        let forgotten = self.inspection.capture.start();
        self.capture_changed();
        self.feed.rows_changed(forgotten);
        self.save_capture();
    }

    pub fn stop_capture(&mut self) {
        self.inspection.capture.stop();
        self.capture_changed();
        if self.tracing.save_at.is_some() {
            self.save_capture();
        }
    }

    fn capture_changed(&mut self) {
        self.tracing.is_outdated = true;
        self.feed.status_changed();
    }

    pub(super) fn load_capture(&mut self) {
        let stored = Captured::load(&self.project.workspace().store_folder());
        self.inspection.capture.findings = stored.0.into_values().flatten().collect();
    }

    fn save_capture(&mut self) {
        self.tracing.save_at = None;
        let mut captured = Captured::default();
        for (&id, &finding) in &self.inspection.capture.findings {
            if let Some(place) = self.project.place(id) {
                captured.0.entry(place.file.name.to_string()).or_default().insert(id, finding);
            }
        }
        // It can be made again, and a store that cannot be written is reported at the first edit.
        let _ = self.project.save_capture(&captured);
    }

    /// Gives the time when more will be due.
    pub(super) fn do_due_tracing(&mut self, now: Instant) -> Option<Instant> {
        if self.tracing.save_at.is_some_and(|due| due <= now) {
            self.save_capture();
        }
        let count = self.tracing.watched.len();
        self.tracing.watched.retain(|_, until| *until > now);
        self.tracing.is_outdated |= self.tracing.watched.len() < count;
        self.tracing.watched.values().copied().chain(self.tracing.save_at).min()
    }

    /// Passes on the reads that programs have reported, and tells them what to report from now on.
    /// Their sites must have been tied to the source first.
    pub(super) fn publish_reads(&mut self) {
        let now = Instant::now();
        let mut read = Vec::new();
        for program in &mut self.programs {
            for reads in std::mem::take(&mut program.reads) {
                read.extend(values_read(program, reads, &self.project));
            }
        }
        if !read.is_empty() {
            let found = self.inspection.capture.note(&read, now);
            if !found.is_empty() {
                self.tracing.save_at.get_or_insert(now + SAVE_EVERY);
                self.feed.rows_changed(found);
            }
            read.retain(|id| self.tracing.watched.contains_key(id));
            self.feed.add_reads(&read);
        }

        if std::mem::take(&mut self.tracing.is_outdated) {
            let mut programs = std::mem::take(&mut self.programs);
            programs.iter_mut().for_each(|program| self.send_trace(program));
            self.programs = programs;
        }
    }

    /// Tells a program whether to report its reads, unless it knows.
    pub(super) fn send_trace(&self, program: &mut Program) {
        let trace = match self.tracing.watched.is_empty() {
            _ if self.inspection.capture.wants_reads() => Trace::Exact,
            true => Trace::Off,
            false => Trace::On,
        };
        if program.trace != trace {
            program.link.send(Down::Trace { trace });
            program.trace = trace;
        }
    }
}

fn values_read(program: &Program, Reads { sites, files, texts }: Reads, project: &Project) -> Vec<Id> {
    let mut ids: Vec<Id> = sites.into_iter().filter_map(|number| program.bindings.id_of_number(number)).collect();
    // A program takes a data file whole, so nothing tells which of its fields it went on to use.
    let loaded = program.files.iter().filter(|file| files.contains(&file.number));
    let data = loaded.filter_map(|file| project.file_at(&file.real)).filter(|it| it.document.format != Format::Catalog);
    ids.extend(data.flat_map(SourceFile::places).map(|place| place.id()));
    let texts = texts.into_iter().map(|(file, key)| TextSource::Key { file, key }).collect();
    ids.extend(program.ids_of(&texts, project));
    ids
}
