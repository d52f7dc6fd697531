//! One running program: what it has read and loaded.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use tune_agent::message::{
    FileFormat, FileReport, Game, Hello, NewSite, Origin, Reading, Reads, Rendering, TextSource, Trace,
};
use tune_agent::read::Description;
use tune_source::{Format, Id, Location, Type};

use super::assets::Asset;
use super::bindings::{Bindings, CompiledSite, Snapshot, file_in};
use super::moment::{Moment, index_in};
use super::settings::Settings;
use super::shaders::ShaderSlots;
use super::turns::Turns;
use crate::link::Link;
use crate::project::{Entry, Place, SourceFile};
use crate::{CompiledIn, Project, Workspace};

pub struct Program {
    pub link: Arc<Link>,
    /// The name of its executable.
    pub name: String,
    pub process: u32,
    pub is_auto: bool,
    /// For a shared library, what its copies have in common: the file that started the agent.
    pub library: Option<String>,
    /// The key of the offer to restart it.
    pub supervisor: Option<String>,
    /// The edits that `--auto` compiled into it, over the source as it was at its start.
    pub(super) compiled: Moment,
    /// The files that `--auto` built it from.
    source_files: HashSet<String>,
    /// When it was linked.
    pub(super) built: u64,
    pointer_bits: u32,
    pub(super) start: Snapshot,
    pub bindings: Bindings,
    pub shaders: ShaderSlots,
    pub settings: Settings,
    /// By the agent's numbers.
    pub files: Vec<LoadedFile>,
    /// The files that were saved while they were being compiled.
    pub outdated: HashSet<PathBuf>,
    uses: HashMap<TextSource, Rendering>,
    /// The string that it has asked to have opened.
    pub to_edit: Option<TextSource>,
    /// The reads that it was asked to report, and its reports that have yet to be passed on.
    pub trace: Trace,
    pub reads: Vec<Reads>,
    /// What its engine's plugin last reported.
    pub(super) game: Option<Game>,
    /// The user's shaders that its engine has loaded.
    pub(super) assets: Vec<Asset>,
}

/// A file that a program has loaded or watches.
pub struct LoadedFile {
    pub number: u32,
    pub real: PathBuf,
    pub format: FileFormat,
    pub reading: Reading,
    /// Why what is saved is not in force, and the text that is.
    pub problem: Option<(String, String)>,
    missing_keys: usize,
}

/// A report of a file, and how it differs from the last.
pub struct FileNews {
    /// The name of the program.
    pub program: String,
    pub report: FileReport,
    pub is_first: bool,
    pub has_new_keys: bool,
    pub has_new_effect: bool,
}

/// The name of a program's executable.
pub fn program_name(hello: &Hello) -> String {
    Path::new(&hello.clues.executable).file_stem().unwrap_or_default().to_string_lossy().replace(" (deleted)", "")
}

impl Program {
    pub fn new(link: Arc<Link>, hello: &Hello, project: &Project) -> Self {
        let compiled_in = CompiledIn::read(&hello.compiled_in);
        let mut program = Self {
            bindings: Bindings::new(link.is_page),
            link,
            name: program_name(hello),
            process: hello.process,
            is_auto: hello.is_auto,
            library: hello.is_library.then(|| starting_file(&hello.clues.origin)),
            supervisor: hello.supervisor.clone(),
            compiled: Moment::at(SystemTime::now(), compiled_in.edits(), project),
            source_files: compiled_in.0.into_keys().collect(),
            built: hello.built,
            pointer_bits: hello.pointer_bits,
            start: Snapshot { time: SystemTime::now(), files: BTreeMap::new() },
            shaders: ShaderSlots::default(),
            settings: Settings::default(),
            files: Vec::new(),
            outdated: HashSet::new(),
            uses: HashMap::new(),
            to_edit: None,
            trace: Trace::Off,
            reads: Vec::new(),
            game: None,
            assets: Vec::new(),
        };
        program.note_start(project);
        program
    }

    /// Remembers each file as it is now, unless an earlier version is known.
    pub fn note_start(&mut self, project: &Project) {
        for file in project.files() {
            self.start.files.entry(file.name.clone()).or_insert_with(|| file.clone());
            self.compiled.add(file);
        }
    }

    /// The value that it has compiled in for good, if that is not the value in force.
    pub fn stuck_value(&self, entry: &Entry) -> Option<String> {
        let is_fixed = entry.is_fixed && self.source_files.contains(&*entry.target.file);
        let is_stuck = is_fixed || self.compiled.edits.contains_key(&entry.id);
        if is_stuck && self.bindings.of(entry.id).next().is_none() { self.compiled.other_value(entry) } else { None }
    }

    /// Only a program that `--auto` built knows.
    pub fn is_built_from(&self, file: &SourceFile) -> Option<bool> {
        (!self.source_files.is_empty()).then(|| self.source_files.contains(&*file.name))
    }

    /// Whether it may have a file read as its source.
    pub fn may_name(&self, file: &Path) -> bool {
        !self.link.is_page || file.extension().is_some_and(|extension| extension == "rs")
    }

    pub fn add_sites(&mut self, sites: Vec<NewSite>, workspace: &Workspace) {
        for NewSite { description, ty, variants, is_changed } in sites {
            if let Some(Description { key, .. }) = Description::parse(&description).filter(|it| it.anchor.is_empty()) {
                self.shaders.add(self.bindings.next_number(), key);
                self.bindings.add(None);
                if is_changed {
                    self.settings.note_changed(key);
                }
                continue;
            }
            let compiled = Description::parse(&description).filter(|compiled| self.may_name(compiled.file.as_ref()));
            let compiled = compiled.zip(Type::reported_as(&ty).map(|ty| ty.with_pointer_bits(self.pointer_bits)));
            let site = compiled.and_then(|(compiled, ty)| CompiledSite::new(&compiled, ty, variants, workspace));
            if let Some(site) = site.as_ref().filter(|_| is_changed) {
                self.settings.note_changed(site.key);
            }
            self.bindings.add(site);
        }
    }

    /// Gives the ids of the values whose bindings may have changed.
    pub fn follow_source(&mut self, files: &[PathBuf], project: &mut Project) -> HashSet<Id> {
        let (ids, messages) = self.bindings.follow(files, project, &mut Turns::new(self.is_auto), &self.start);
        messages.iter().for_each(|message| self.link.say(message));
        ids
    }

    /// Whether a site was wrapped since the program started.
    pub fn lacks(&self, place: &Place) -> bool {
        let site = place.site();
        match self.start.files.get(&place.file.name).map(|file| &file.document) {
            _ if site.is_in_shader() => self.lacks_shader(place),
            _ if place.file.document.format != Format::Rust => false,
            Some(old) => index_in(old, place).is_none_or(|index| old.sites[index].is_wrapped() != site.is_wrapped()),
            None => true,
        }
    }

    /// Whether it may have loaded a file, or was built from another version of it.
    pub fn bears_on(&self, file: &SourceFile) -> bool {
        let is_known = self.start.files.get(&file.name).is_some_and(|old| Arc::ptr_eq(&old.document, &file.document));
        !is_known
            || !file.document.shaders.is_empty()
            || self.outdated.contains(&file.real)
            || self.loads(&file.real).next().is_some()
    }

    pub fn note_outdated(&mut self, location: Location<'_>, project: &mut Project) -> Option<Arc<SourceFile>> {
        let real = file_in(project.workspace(), location);
        self.outdated.insert(real.clone());
        project.adopt(&real)
    }

    /// Gives `None` if the file is only watched.
    pub fn note_file(&mut self, number: u32, report: FileReport) -> Option<FileNews> {
        let FileReport { format, reading, .. } = report;
        let (real, problem, missing_keys) = (PathBuf::from(&report.real), report.problem.clone(), report.missing.len());
        let old = self.files.iter().position(|file| file.number == number).map(|index| self.files.swap_remove(index));
        let is_first = old.as_ref().is_none_or(|old| old.real != real);
        let has_new_effect = old.as_ref().is_some_and(|old| old.reading.activity != reading.activity);
        let has_new_keys = old.map_or(0, |old| old.missing_keys) != missing_keys;
        self.files.push(LoadedFile { number, real, format, reading, problem, missing_keys });
        (format != FileFormat::Other).then_some(FileNews {
            program: self.name.clone(),
            report,
            is_first,
            has_new_keys,
            has_new_effect,
        })
    }

    /// One for each name under which it has loaded the file at `real`.
    pub fn loads(&self, real: &Path) -> impl Iterator<Item = &LoadedFile> {
        self.files.iter().filter(move |file| file.real == real && file.format != FileFormat::Other)
    }

    /// Gives the strings concerned.
    pub fn note_uses(&mut self, uses: Vec<Rendering>) -> HashSet<TextSource> {
        let sources = uses.iter().map(|used| used.source.clone()).collect();
        self.uses.extend(uses.into_iter().map(|used| (used.source.clone(), used)));
        sources
    }

    /// How it last rendered a value.
    pub fn use_of(&self, entry: &Entry) -> Option<&Rendering> {
        let sites = self.bindings.of(entry.id).map(|binding| TextSource::Site { key: binding.site.key });
        let keys = entry.place.iter().flat_map(|place| {
            self.loads(&place.file.real)
                .map(|file| TextSource::Key { file: file.number, key: place.site().name.to_string() })
        });
        sites.chain(keys).find_map(|source| self.uses.get(&source))
    }

    /// The values that these strings come from.
    pub fn ids_of(&self, sources: &HashSet<TextSource>, project: &Project) -> Vec<Id> {
        let mut ids = Vec::new();
        let mut keys: HashMap<u32, HashSet<&str>> = HashMap::new();
        for source in sources {
            match source {
                TextSource::Site { key } => ids.extend(self.bindings.id_of_key(*key)),
                TextSource::Key { file, key } => drop(keys.entry(*file).or_default().insert(key)),
            }
        }
        for loaded in &self.files {
            if let Some((keys, file)) = keys.get(&loaded.number).zip(project.file_at(&loaded.real)) {
                ids.extend(file.places().filter(|place| keys.contains(&*place.site().name)).map(|place| place.id()));
            }
        }
        ids
    }
}

fn starting_file(origin: &Origin) -> String {
    match origin {
        Origin::Site { description } => {
            Description::parse(description).map(|site| site.file.to_owned()).unwrap_or_default()
        }
        Origin::File { location: file }
        | Origin::Caller { file }
        | Origin::Data { file }
        | Origin::Root { root: file } => file.clone(),
    }
}
