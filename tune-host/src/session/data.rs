//! The host's side of the data files that programs have loaded.
//!
//! A program reads its files itself. The host gives it the edits to lay over them, and hears what
//! its types made of them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tune_agent::message::{FileEdit, FileFormat, Overlay, Question, TypeNotes};
use tune_source::patch::{self, Patch};
use tune_source::{Format, Id, Type, data};

use super::program::{FileNews, Program};
use crate::link::Link;
use crate::project::{Place, REFUSED, Refusal, SourceFile};
use crate::store::Loaded;
use crate::{Error, Project, shader_compiler};

#[derive(Default)]
pub struct DataFiles {
    /// By their real paths.
    loaded: HashMap<PathBuf, Learned>,
    /// What programs were last sent, for the files that have edits.
    overlays: HashMap<PathBuf, Sent>,
    /// The values of data files whose edits are in force.
    edited: HashSet<Id>,
}

struct Sent {
    overlay: Overlay,
    /// The journal's key of each of its edits.
    keys: Vec<Option<u64>>,
}

impl Sent {
    fn new(overlay: Overlay, project: &Project) -> Self {
        let key = |edit: &FileEdit| Some(project.edit_version(edit.id.parse().ok()?)?.0);
        Self { keys: overlay.edits.iter().map(key).collect(), overlay }
    }

    /// The ids, sorted, of its edits that Apply has written since.
    fn applied(&self, project: &Project) -> Vec<String> {
        let edits = self.overlay.edits.iter().zip(&self.keys);
        let applied = edits.filter(|(_, key)| key.is_some_and(|key| project.was_applied(key)));
        let mut ids: Vec<String> = applied.map(|(edit, _)| edit.id.clone()).collect();
        ids.sort_unstable();
        ids
    }
}

/// What is known about a file because a program has loaded it.
#[derive(Default)]
struct Learned {
    /// What the programs' types made of its latest good text.
    notes: Vec<TypeNotes>,
    /// The same by ids, which most saves leave as they are.
    lessons: Vec<Lesson>,
    typed: Vec<Id>,
    ignored: HashSet<Id>,
    values: HashMap<Id, String>,
    /// The values that are others than when a program last caught up with the file.
    changed: HashMap<Id, Unread>,
    /// The version of the latest report.
    version: u64,
}

struct Unread {
    /// The value that was last read.
    read: String,
    /// For an edit, the version that was known when it was sent. A report about that one may still be on its way.
    after: Option<u64>,
}

/// What one type said about a file's values.
#[derive(PartialEq)]
struct Lesson {
    types: Vec<(Id, Type)>,
    choices: Vec<(Id, Vec<String>)>,
    ignored: Vec<Id>,
}

pub fn format_of(format: FileFormat) -> Option<Format> {
    match format {
        FileFormat::Data => Some(Format::Data),
        FileFormat::Catalog => Some(Format::Catalog),
        FileFormat::Other => None,
    }
}

impl DataFiles {
    pub fn has_edits(&self, real: &Path) -> bool {
        self.overlays.contains_key(real)
    }

    pub fn overlays(&self) -> Vec<Overlay> {
        self.overlays.values().map(|sent| sent.overlay.clone()).collect()
    }

    /// Whether a value of a loaded file has changed lately, or `None` if every type passes over it.
    pub fn has_changed(&self, place: &Place, id: Id) -> Option<bool> {
        let learned = self.loaded.get(&place.file.real).filter(|learned| !learned.ignored.contains(&id))?;
        Some(learned.changed.contains_key(&id))
    }

    /// Takes in a program's report. Gives the values concerned, and what there is to say.
    pub fn hear(&mut self, news: FileNews, project: &mut Project, programs: &[Program]) -> (Vec<Id>, Vec<String>) {
        let FileNews { program, report, is_first, has_new_keys, has_new_effect } = news;
        let real = Path::new(&report.real);
        project.set_refusal(real, refusal(real, programs));
        let learned = self.loaded.entry(real.to_owned()).or_default();
        let mut ids: Vec<Id> = learned.changed.keys().copied().collect();
        learned.version = report.version;
        if report.reading.is_current {
            learned.changed.retain(|_, unread| unread.after == Some(report.version));
        }
        if is_first || has_new_keys || has_new_effect || !report.notes.is_empty() {
            let format = format_of(report.format).unwrap_or_default();
            let missing: Vec<Arc<str>> = report.missing.iter().map(|key| key.as_str().into()).collect();
            if let Some(file) = project.adopt_data(real, format, &missing) {
                if is_first {
                    // It is only a cache, and a store that cannot be written is reported at the first edit.
                    let _ = Loaded::enter(project.workspace(), Some(&program), &[(file.name.to_string(), format)]);
                }
                if learned.learn(report.notes, &file, project) || is_first || has_new_keys || has_new_effect {
                    ids.extend(file.places().map(|place| place.id()));
                }
            }
        }
        (ids, flag(report.refused, project))
    }

    /// Forgets what a program that has ended said of a file. Gives the values concerned.
    pub fn forget_unloaded(&mut self, real: &Path, project: &mut Project, programs: &[Program]) -> Vec<Id> {
        project.set_refusal(real, refusal(real, programs));
        if programs.iter().any(|program| program.loads(real).next().is_some()) {
            return Vec::new();
        }
        let typed = self.loaded.remove(real).map(|learned| learned.typed).unwrap_or_default();
        for &id in &typed {
            project.learn_variants(id, &[]);
            project.learn(id, Vec::new());
        }
        typed
    }

    /// Gives the overlays that are new. `ids` are the values that may have changed, `edited` those
    /// whose edits did, and `saved` the files that did.
    pub fn publish(
        &mut self,
        ids: &HashSet<Id>,
        edited: &HashSet<Id>,
        saved: &[PathBuf],
        project: &Project,
        in_force: &HashMap<Id, String>,
    ) -> Vec<Overlay> {
        let mut touched: HashMap<&Path, Vec<String>> =
            saved.iter().filter(|real| self.has_edits(real)).map(|real| (real.as_path(), Vec::new())).collect();
        for &id in ids {
            self.edited.remove(&id);
            let Some(place) = project.place(id).filter(|place| place.file.document.format != Format::Rust) else {
                continue;
            };
            let edit = in_force.get(&id);
            self.edited.extend(edit.map(|_| id));
            if edit.is_some() || edited.contains(&id) {
                let names = touched.entry(&place.file.real).or_default();
                names.extend(edited.contains(&id).then(|| place.site().name.to_string()));
            }
            if let Some(learned) = self.loaded.get_mut(&place.file.real) {
                let saved = place.site().literal.as_ref().map_or("", |literal| &literal.value);
                learned.note_value(id, edit.map_or(saved, String::as_str), edited.contains(&id));
            }
        }
        let mut overlays = Vec::new();
        for (real, names) in touched {
            // While a file is gone or broken its edits have no places, but it must not come back without them.
            let is_usable =
                |file: &&Arc<SourceFile>| file.problem.as_ref().is_none_or(|it| it == data::TOO_MANY_VALUES);
            let Some(file) = project.file_at(real).filter(is_usable) else { continue };
            let fault = |shader| {
                let (text, _) = project.shader_text(file, shader, in_force.iter())?;
                shader_compiler::fault(&file.document, shader, &text)
            };
            // Edits were judged as they came, but a bypass leaves only some of them.
            if file.document.shaders.iter().find_map(fault).is_some() {
                continue;
            }
            let edits = self.edits_in(file, &HashMap::new(), project, in_force);
            let (path, digest) = (real.display().to_string(), file.document.digest().to_string());
            let overlay = Overlay { path, digest, edits, names: Vec::new(), applied: Vec::new() };
            let old = if overlay.edits.is_empty() {
                self.overlays.remove(real)
            } else {
                self.overlays.insert(real.to_owned(), Sent::new(overlay.clone(), project))
            };
            if old.as_ref().is_none_or(|old| old.overlay != overlay) {
                let applied = old.map(|old| old.applied(project)).unwrap_or_default();
                overlays.push(Overlay { names, applied, ..overlay });
            }
        }
        overlays
    }

    /// The edits in force in a file, with `more` in place of or beside them.
    fn edits_in(
        &self,
        file: &SourceFile,
        more: &HashMap<Id, String>,
        project: &Project,
        in_force: &HashMap<Id, String>,
    ) -> Vec<FileEdit> {
        let others = self.edited.iter().filter(|id| !more.contains_key(id)).filter_map(|id| in_force.get_key_value(id));
        project.file_edits(file, others.chain(more))
    }

    /// Asks of each program that reads one of these values' files whether it would take them.
    pub fn trials(
        &self,
        values: &[(Id, String)],
        project: &Project,
        programs: &[Program],
        in_force: &HashMap<Id, String>,
    ) -> Result<Vec<(Arc<Link>, Question)>, Error> {
        let mut by_file: HashMap<&Path, HashMap<Id, String>> = HashMap::new();
        for (id, text) in values {
            let is_tried = |place: &&Place| self.loaded.contains_key(&place.file.real) && !place.site().is_in_shader();
            let Some(place) = project.place(*id).filter(is_tried) else { continue };
            if let Some(problem) = &place.file.refusal {
                return Err(Error::Refused(format!("fix the file first: {problem}")));
            }
            // `set` has its own words for what does not fit the site.
            let Some(Ok(value)) = project.entry(*id).map(|entry| entry.target.check(text)) else {
                return Ok(Vec::new());
            };
            by_file.entry(&place.file.real).or_default().insert(*id, value);
        }
        let mut trials = Vec::new();
        for (real, values) in by_file {
            let Some(file) = project.file_at(real) else { continue };
            let patch = |edit: FileEdit| Patch { span: edit.start as usize..edit.end as usize, text: edit.spelling };
            let patches: Vec<Patch> = self.edits_in(file, &values, project, in_force).into_iter().map(patch).collect();
            let Some(text) = patch::apply(&file.document.text, &patches) else { continue };
            for program in programs {
                let questions = program.loads(real).map(|load| Question::Vet { file: load.number, text: text.clone() });
                trials.extend(questions.map(|question| (program.link.clone(), question)));
            }
        }
        Ok(trials)
    }
}

impl Learned {
    fn note_value(&mut self, id: Id, value: &str, is_edit: bool) {
        let Some(old) = self.values.insert(id, value.to_owned()) else { return };
        if old == value {
            return;
        }
        let read = self.changed.remove(&id).map_or(old, |unread| unread.read);
        if read != value && read.strip_suffix(".0") != Some(value) {
            self.changed.insert(id, Unread { read, after: is_edit.then_some(self.version) });
        }
    }

    /// Says whether anything is new.
    fn learn(&mut self, notes: Vec<TypeNotes>, file: &SourceFile, project: &mut Project) -> bool {
        let digest = file.document.digest().to_string();
        self.notes.retain(|known| !notes.contains(known));
        self.notes.extend(notes);
        self.notes.retain(|notes| notes.digest == digest);
        if self.notes.is_empty() {
            return false;
        }
        let id_at = |offset: u32| {
            let site = file.document.site_starting_at(offset as usize)?;
            Some(file.document.sites[site].anchor.id(&file.name))
        };
        let lesson = |notes: &TypeNotes| Lesson {
            types: notes.types.iter().filter_map(|(offset, ty)| id_at(*offset).zip(Type::from_name(ty))).collect(),
            choices: notes.choices.iter().filter_map(|(offset, all)| Some((id_at(*offset)?, all.clone()))).collect(),
            ignored: notes.ignored.iter().filter_map(|&offset| id_at(offset)).collect(),
        };
        let lessons: Vec<Lesson> = self.notes.iter().map(lesson).collect();
        if lessons == self.lessons {
            return false;
        }
        self.lessons = lessons;

        let mut types: HashMap<Id, Vec<Type>> = self.typed.drain(..).map(|id| (id, Vec::new())).collect();
        types.keys().for_each(|&id| project.learn_variants(id, &[]));
        let mut times_ignored: HashMap<Id, usize> = HashMap::new();
        for lesson in &self.lessons {
            for &(id, ty) in &lesson.types {
                types.entry(id).or_default().push(ty);
            }
            for &(id, ref variants) in &lesson.choices {
                types.insert(id, vec![Type::Str]);
                project.learn_variants(id, &variants.iter().map(String::as_str).collect::<Vec<_>>());
            }
            for &id in &lesson.ignored {
                *times_ignored.entry(id).or_default() += 1;
            }
        }
        self.ignored =
            times_ignored.into_iter().filter(|&(_, times)| times == self.notes.len()).map(|it| it.0).collect();
        for (id, mut types) in types {
            // Integers sort first, and what one type reads as an integer must stay whole.
            types.sort_unstable();
            types.dedup_by(|later, first| later == first || later.kind() != first.kind());
            self.typed.extend((!types.is_empty()).then_some(id));
            project.learn(id, types);
        }
        true
    }
}

fn refusal(real: &Path, programs: &[Program]) -> Option<Refusal> {
    let (reason, last_good) = programs.iter().flat_map(|it| it.loads(real)).find_map(|file| file.problem.as_ref())?;
    Some(Refusal { reason: reason.clone(), last_good: last_good.as_str().into() })
}

/// Takes the edits that a type refused out of force. Gives what there is to say.
fn flag(refused: Vec<(FileEdit, String)>, project: &mut Project) -> Vec<String> {
    let with_reason =
        |(edit, reason): (FileEdit, String)| Some((edit.id.parse().ok()?, edit.value, format!("{REFUSED}{reason}")));
    let refused: Vec<(Id, String, String)> = refused.into_iter().filter_map(with_reason).collect();
    if refused.is_empty() {
        return Vec::new();
    }
    let describe = |(id, _, reason): &(Id, String, String)| {
        let entry = project.entry(*id)?;
        Some(format!("`{}` at {}: its edit is not used: {reason}", entry.target.name, entry.location()))
    };
    let mut messages: Vec<String> = refused.iter().filter_map(describe).collect();
    messages.extend(project.flag(&refused).err().map(|error| error.to_string()));
    messages
}
