//! The session, and how programs join it, speak and leave.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tune_agent::message::{Down, Hello, Question, Up};
use tune_source::{Format, Id, Location};

use super::assets::Asset;
use super::capture::Tracing;
use super::data::DataFiles;
use super::feed::{Feed, Subscription, Update};
use super::inspection::Inspection;
use super::launches::Launches;
use super::notices::Notices;
use super::program::Program;
use super::restored;
use super::rows::Rows;
use crate::api::Written;
use crate::link::Link;
use crate::project::{Entry, SourceFile};
use crate::store::micros;
use crate::store::searches::Latest;
use crate::{CompiledIn, Error, Project};

/// Types are learned in bursts, and each save rewrites them all.
const SAVE_TYPES_EVERY: Duration = Duration::from_millis(250);
/// An agent cannot tell that its library was unloaded, and each link takes threads and descriptors.
const COPIES_OF_A_LIBRARY: usize = 8;

pub struct Session {
    pub project: Project,
    pub inspection: Inspection,
    pub feed: Feed,
    pub(super) programs: Vec<Program>,
    pub(super) data: DataFiles,
    pub(super) notices: Notices,
    pub(super) tracing: Tracing,
    pub(super) launches: Launches,
    /// `None` if they must be looked for again.
    pub(super) notes: Option<ShownNotes>,
    /// `None` until the first look.
    pub(super) searches: Option<Latest>,
    /// The edits that programs are to read.
    pub(super) in_force: HashMap<Id, String>,
    /// The values that must be published again, although the project says the same of them.
    pub(super) changed: HashSet<Id>,
    pub(super) has_unsaved_types: bool,
    types_saved: Option<Instant>,
    is_scanned: bool,
    /// The processes that were given the panel's address. A library that is loaded again joins again.
    greeted: HashSet<(u32, String)>,
}

impl Session {
    pub fn new(project: Project) -> Self {
        Self {
            project,
            inspection: Inspection::default(),
            feed: Feed::new(),
            programs: Vec::new(),
            data: DataFiles::default(),
            notices: Notices::default(),
            tracing: Tracing::default(),
            launches: Launches::default(),
            notes: None,
            searches: None,
            in_force: HashMap::new(),
            changed: HashSet::new(),
            has_unsaved_types: false,
            types_saved: None,
            is_scanned: false,
            greeted: HashSet::new(),
        }
    }

    pub fn scan_once(&mut self) {
        if !std::mem::replace(&mut self.is_scanned, true) {
            self.project.rescan();
            self.project.refresh();
            self.project.refresh_presets();
            self.load_capture();
            self.look_for_searches();
            self.programs.iter_mut().for_each(|program| program.note_start(&self.project));
            self.report_problems();
        }
    }

    /// Puts the edits in force in a program that has just started. The program is waiting, so
    /// before the first scan this reads only the store and the files that have edits.
    pub fn join(&mut self, link: Arc<Link>, hello: &Hello, address: &Result<String, String>) {
        self.project.list_auto(hello.is_auto || self.programs.iter().any(|program| program.is_auto));
        // No pending edit leads to the file of one that was compiled in and then dropped, or to a saved literal.
        let has_edits_built_in = !CompiledIn::read(&hello.compiled_in).edits().is_empty();
        if !self.is_scanned && (has_edits_built_in || self.has_source_newer_than(hello.built)) {
            self.scan_once();
        }
        if self.is_scanned || !self.project.has_nothing_to_restore() {
            self.look_at_disk();
        }
        self.report_problems();
        self.notes = None;
        self.publish_changes();
        self.notices.deliver(&self.programs, false);

        let mut program = Program::new(link.clone(), hello, &self.project);
        program.send_unread(&self.project, &self.in_force, self.in_force.keys().copied(), &[]);
        program.send_newer_files(&self.project, &self.in_force);
        for file in self.project.files().filter(|file| !file.document.shaders.is_empty()) {
            program.send_shaders(file, &HashSet::new(), &self.project, &self.in_force);
        }
        program.send_update(self.data.overlays(), true);
        let mut launch = hello.supervisor.as_ref().and_then(|key| self.launches.get_mut(key));
        // Somebody else has built a page's module, so only the module can tell what is in it.
        if let Some(launch) = launch.as_mut().filter(|_| link.is_page) {
            launch.built.edits.clone_from(&program.compiled.edits);
            self.feed.all_changed();
        }
        // `cargo tune run` prints the address itself, since its program may never read a value.
        let needs_address = !link.is_page && launch.is_none();
        // Whoever restarts a program knows the rest, and the lines would land in a terminal game's screen.
        let is_restart = launch.is_some_and(|launch| std::mem::take(&mut launch.expects_program));
        if self.greeted.insert((hello.process, hello.clues.executable.clone())) && (link.is_page || !is_restart) {
            if needs_address {
                link.say(&address.clone().unwrap_or_else(|reason| format!("the panel is not running: {reason}")));
            }
            let restored = restored::describe(&program, &self.project);
            restored.iter().chain(self.notices.problems()).for_each(|message| link.say(message));
        }
        link.send(Down::Watch { on: self.feed.is_watched() });
        // What it reads as it starts belongs to a capture that is running.
        self.send_trace(&mut program);
        link.send(Down::Welcome {
            root: self.project.workspace().root().display().to_string(),
            address: address.clone().ok().filter(|_| !link.is_page),
        });
        if program.library.is_some() {
            let is_copy = |other: &&Program| other.process == program.process && other.library == program.library;
            let oldest = self.programs.iter().rev().filter(is_copy).skip(COPIES_OF_A_LIBRARY - 1);
            oldest.for_each(|copy| copy.link.send(Down::Retire));
        }
        self.feed.values_changed(program.compiled.edits.keys().copied());
        self.note_its_files(&program);
        self.programs.push(program);
        self.feed.values_changed(self.project.pending().iter().map(|entry| entry.id));
    }

    /// A program that comes or goes can change which rows are of other programs. A launch has seen to that itself.
    fn note_its_files(&mut self, program: &Program) {
        let are_files_known =
            !self.launches.all.is_empty() || self.programs.iter().chain([program]).any(|it| it.is_auto);
        if program.supervisor.is_none() && are_files_known {
            self.feed.all_changed();
        }
    }

    fn has_source_newer_than(&self, built: u64) -> bool {
        let is_newer = |path: &PathBuf| path.metadata().and_then(|it| it.modified()).is_ok_and(|it| micros(it) > built);
        let tree = self.project.workspace().walk();
        tree.files.iter().chain(&tree.shaders).any(is_newer)
    }

    pub fn leave(&mut self, link: &Arc<Link>) {
        let Some(index) = self.index_of(link) else { return };
        self.save_types();
        let program = self.programs.remove(index);
        self.note_its_files(&program);
        if self.programs.iter().all(|other| other.process != program.process) {
            self.greeted.retain(|(process, _)| *process != program.process);
        }
        for id in program.bindings.ids() {
            self.tell_project(id);
        }
        for file in &program.files {
            self.changed.extend(self.data.forget_unloaded(&file.real, &mut self.project, &self.programs));
        }
        self.feed.values_changed(program.compiled.edits.keys().copied());
        // These rows may tell of this program although it had no slot for them. The rest would slow a restart.
        let is_concerned = |file: &&Arc<SourceFile>| self.programs.iter().chain([&program]).any(|it| it.bears_on(file));
        let places = self.project.files().filter(is_concerned).flat_map(SourceFile::places);
        self.feed.values_changed(places.map(|place| place.id()));
        self.feed.values_changed(self.project.pending().iter().map(|entry| entry.id));
    }

    fn index_of(&self, link: &Arc<Link>) -> Option<usize> {
        self.programs.iter().position(|program| Arc::ptr_eq(&program.link, link))
    }

    /// Takes in what a program said. Call [`Session::publish`] afterwards.
    pub fn hear(&mut self, link: &Arc<Link>, message: Up) {
        let Some(index) = self.index_of(link) else { return };
        let program = &mut self.programs[index];
        match message {
            Up::Sites { sites } => {
                program.add_sites(sites, self.project.workspace());
            }
            Up::Reads { reads } => program.reads.push(reads),
            Up::Readings { readings } => {
                self.feed.rows_changed(program.shaders.set_readings(&readings));
                self.feed.rows_changed(program.bindings.set_readings(readings));
            }
            Up::Shader { report } => self.hear_of_asset(index, report),
            Up::Outdated { location } => {
                let Some(location) = Location::parse(&location).filter(|it| program.may_name(it.file)) else { return };
                let file = program.note_outdated(location, &mut self.project);
                self.feed.values_changed(file.iter().flat_map(SourceFile::places).map(|place| place.id()));
            }
            Up::File { number, report } => {
                let Some(news) = program.note_file(number, report) else { return };
                let real = PathBuf::from(&news.report.real);
                let (ids, messages) = self.data.hear(news, &mut self.project, &self.programs);
                if let Some(file) = self.project.file_at(&real) {
                    self.launches.all.iter_mut().for_each(|launch| launch.started.add(file));
                }
                self.has_unsaved_types |= !ids.is_empty();
                self.changed.extend(ids);
                self.notices.unsaid.extend(messages);
                self.report_problems();
                self.feed.status_changed();
            }
            Up::Rendered { uses } => {
                let sources = program.note_uses(uses);
                self.feed.rows_changed(program.ids_of(&sources, &self.project));
            }
            Up::EditText { source } => program.to_edit = Some(source),
            Up::Plot { samples } => self.feed.plot(samples),
            Up::Game { game } => {
                program.note_game(game, &self.project);
                self.feed.status_changed();
            }
            Up::Key { .. }
            | Up::Hello { .. }
            | Up::Supervise
            | Up::Embedded { .. }
            | Up::Call { .. }
            | Up::Answer { .. } => {}
        }
    }

    /// What to ask the programs that read the files of these values, before they are set.
    pub fn trials(&self, values: &[(Id, String)]) -> Result<Vec<(Arc<Link>, Question)>, Error> {
        self.data.trials(values, &self.project, &self.programs, &self.in_force)
    }

    /// Whether a game is yet to say what it makes of a shader.
    pub fn awaits_shaders(&self) -> bool {
        self.programs.iter().flat_map(|program| &program.assets).any(Asset::is_compiling)
    }

    /// The names of the data files and catalogs that running programs have loaded, and of the shaders that they have
    /// compiled. One that is paused tries no edit.
    pub fn loaded_files(&self) -> BTreeSet<String> {
        let answering = || self.programs.iter().filter(|program| !program.link.is_silent());
        let is_loaded = |file: &&Arc<SourceFile>| match file.document.format {
            Format::Shader => answering().flat_map(|it| &it.assets).any(|it| it.real == file.real && it.is_judged()),
            _ => answering().any(|it| it.loads(&file.real).next().is_some()),
        };
        self.project.files().filter(is_loaded).map(|file| file.name.to_string()).collect()
    }

    /// The names of the tokens that a string was last given, if a program has used it.
    pub fn tokens_of(&self, entry: &Entry) -> Option<Vec<String>> {
        let used = self.programs.iter().find_map(|program| program.use_of(entry))?;
        Some(used.tokens.iter().map(|(name, _)| name.clone()).collect())
    }

    /// Gives the time when more will be due.
    pub fn do_due_work(&mut self) -> Option<Instant> {
        let now = Instant::now();
        let save_at = self.types_saved.map_or(now, |saved| saved + SAVE_TYPES_EVERY);
        if save_at <= now {
            self.save_types();
        }
        let tracing_due = self.do_due_tracing(now);
        let comparison_ends = self.inspection.end_comparison_if_due(now, &self.project);
        comparison_ends.into_iter().chain(tracing_due).chain(self.has_unsaved_types.then_some(save_at)).min()
    }

    /// Shares the types that programs have learned with the command line.
    pub fn save_types(&mut self) {
        if std::mem::take(&mut self.has_unsaved_types) {
            // They are only a cache, and a store that cannot be written is reported at the first edit.
            let _ = self.project.save_learned();
            self.types_saved = Some(Instant::now());
        }
    }

    pub(super) fn report_problems(&mut self) {
        if self.notices.set_problems(&self.project, &self.programs) {
            self.feed.status_changed();
        }
    }

    /// The feed, and all that it needs to make rows.
    pub(super) fn feed_and_rows(&mut self) -> (&mut Feed, Rows<'_>) {
        let Self { project, programs, inspection, data, notices, launches, searches, in_force, feed, .. } = self;
        (feed, Rows { project, programs, inspection, data, notices, launches, searches, in_force })
    }

    /// Every value, in the order of the files.
    pub fn all_rows(&mut self) -> Vec<Written> {
        let (feed, rows) = self.feed_and_rows();
        feed.all(&rows)
    }

    /// Some values as they are now.
    pub fn rows(&mut self, entries: Vec<Entry>) -> Vec<Written> {
        let (_, rows) = self.feed_and_rows();
        entries.into_iter().map(|entry| rows.row(entry)).collect()
    }

    /// The values with these ids, in the order of the files.
    pub fn rows_of(&mut self, ids: impl IntoIterator<Item = Id>) -> Vec<Written> {
        let (feed, rows) = self.feed_and_rows();
        feed.some(ids, &rows)
    }

    /// Starts a stream on this thread. Gives its snapshot.
    pub fn subscribe(&mut self) -> (Subscription, Update) {
        self.programs.iter().for_each(|program| program.link.send(Down::Watch { on: true }));
        let (feed, rows) = self.feed_and_rows();
        feed.subscribe(&rows)
    }

    pub fn update(&mut self, subscription: Subscription) -> Update {
        let (feed, rows) = self.feed_and_rows();
        feed.update(subscription, &rows)
    }

    pub fn unsubscribe(&mut self, subscription: Subscription) {
        self.feed.unsubscribe(subscription);
        self.programs.iter().for_each(|program| program.link.send(Down::Watch { on: self.feed.is_watched() }));
    }
}

/// The pins and the notations, as the panels are sent them.
#[derive(Clone)]
pub struct ShownNotes {
    pub pins: Written,
    pub notations: Written,
}
