//! The session's side of the JSON files that the program has loaded.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use tune_host::Error;
use tune_host::project::{Place, SourceFile};
use tune_host::store::Loaded;
use tune_source::{Format, Id, Type, json};

use super::Session;
use crate::live::board::Batch;
use crate::live::files::{self, Edit, Overlay, Reading, Watched};
use crate::live::text::recent;
use crate::loading::Notes;

#[derive(Default)]
pub struct DataFiles {
    /// By their real paths.
    open: HashMap<PathBuf, OpenFile>,
    /// The values of JSON files whose edits are in force.
    edited: HashSet<Id>,
    /// Each value of an open file, and the version of the file in which it last changed.
    values: HashMap<Id, (String, u64)>,
}

#[derive(Default)]
struct OpenFile {
    /// One for each name under which it was loaded.
    loads: Vec<Arc<Watched>>,
    /// What the program's types made of its latest good text.
    notes: Vec<(Arc<str>, Notes)>,
    typed: Vec<Id>,
    ignored: HashSet<Id>,
}

impl DataFiles {
    pub fn loads(&self, real: &Path) -> &[Arc<Watched>] {
        self.open.get(real).map_or(&[], |open| &open.loads)
    }
}

impl Session {
    /// Takes in the files that were loaded or reloaded, and what their types made of them.
    pub(super) fn hear_of_files(&mut self) -> HashSet<Id> {
        let (mut ids, mut loaded) = (HashSet::new(), Vec::new());
        let news = self.at_start.as_ref().map(|_| files::take_news()).unwrap_or_default();
        if news.is_empty() {
            return ids;
        }
        for watched in news {
            let (real, Reading { notes, refused }) = (watched.real(), watched.take_reading());
            self.project.set_refusal(&real, watched.refusal());
            let missing = recent().missing_from(&watched);
            let file = watched.format.and_then(|format| self.project.adopt_data(&real, format, &missing));
            let open = self.data.open.entry(real).or_default();
            let is_new = !open.loads.iter().any(|known| Arc::ptr_eq(known, &watched));
            loaded.extend(file.as_ref().filter(|_| is_new).map(|file| file.name.to_string()).zip(watched.format));
            open.loads.extend(is_new.then_some(watched));
            if let Some(file) = file.filter(|_| !notes.is_empty()) {
                open.notes.extend(notes);
                self.learn_from_notes(&file);
                ids.extend(file.places().map(|place| place.id()));
            }
            self.flag(refused);
        }
        if !loaded.is_empty() {
            // It is only a cache, and a store that cannot be written is reported at the first edit.
            let _ = Loaded::enter(self.project.workspace(), &loaded);
        }
        self.report_problems();
        self.feed.status_changed();
        ids
    }

    fn learn_from_notes(&mut self, file: &Arc<SourceFile>) {
        let (open, sites) = (self.data.open.entry(file.real.clone()).or_default(), &file.document.sites);
        open.notes.retain(|(text, _)| **text == file.document.text);
        if open.notes.is_empty() {
            return;
        }
        let at = |offset: usize| sites.binary_search_by_key(&offset, |site| site.span.start).ok();
        let mut types: HashMap<Id, Vec<Type>> = open.typed.drain(..).map(|id| (id, Vec::new())).collect();
        types.keys().for_each(|&id| self.project.learn_variants(id, &[]));
        let mut times_ignored: HashMap<Id, usize> = HashMap::new();
        for (_, notes) in &open.notes {
            for (site, ty) in notes.types.iter().filter_map(|&(offset, ty)| Some((&sites[at(offset)?], ty))) {
                types.entry(site.anchor.id(&file.name)).or_default().push(ty);
            }
            for (site, variants) in notes.choices.iter().filter_map(|&(offset, all)| Some((&sites[at(offset)?], all))) {
                types.insert(site.anchor.id(&file.name), vec![Type::Str]);
                self.project.learn_variants(site.anchor.id(&file.name), variants);
            }
            for index in notes.ignored.iter().filter_map(|&(offset, _)| at(offset)) {
                *times_ignored.entry(sites[index].anchor.id(&file.name)).or_default() += 1;
            }
        }
        open.ignored =
            times_ignored.into_iter().filter(|&(_, times)| times == open.notes.len()).map(|it| it.0).collect();
        for (id, types) in types {
            // Integers sort first, and what one type reads as an integer must stay whole.
            let mut types = tune_source::sorted(types, Ord::cmp);
            types.dedup_by(|later, first| later == first || later.kind() != first.kind());
            open.typed.extend((!types.is_empty()).then_some(id));
            self.project.learn(id, types);
        }
        self.has_unsaved_types = true;
    }

    fn flag(&mut self, mut refused: Vec<(Id, String, String)>) {
        for (id, _, reason) in &mut refused {
            *reason = format!("the program refuses it: {reason}");
            let said = |entry: tune_host::project::Entry| {
                format!("`{}` at {}: its edit is not used: {reason}", entry.target.name, entry.location())
            };
            self.messages.extend(self.project.entry(*id).map(said));
        }
        if !refused.is_empty() {
            self.messages.extend(self.project.flag(&refused).err().map(|error| error.to_string()));
        }
    }

    /// Lays the edits in force over their files. `ids` and `changed` are the values and files that changed.
    pub(super) fn publish_data(&mut self, ids: &HashSet<Id>, changed: &[PathBuf], batch: &mut Batch) {
        let is_json = |real: &&PathBuf| json::is_json(&real.to_string_lossy());
        let mut touched: HashMap<PathBuf, HashSet<Arc<str>>> =
            changed.iter().filter(is_json).map(|real| (real.clone(), HashSet::new())).collect();
        let mut places = Vec::new();
        for &id in ids {
            self.data.edited.remove(&id);
            let Some(place) = self.project.place(id).filter(|place| place.file.document.format != Format::Rust) else {
                self.data.values.remove(&id);
                continue;
            };
            self.data.edited.extend(self.in_force.contains_key(&id).then_some(id));
            if !touched.contains_key(&place.file.real) {
                touched.insert(place.file.real.clone(), HashSet::new());
            }
            if let Some(names) = batch.view.edits.contains_key(&id).then(|| touched.get_mut(&place.file.real)).flatten()
            {
                names.insert(place.site().name.clone());
            }
            places.push((id, place.clone()));
        }
        for (real, names) in touched {
            // The edits of a file that cannot be scanned have no places, but it must not come back without them.
            let file = self.project.file_at(&real);
            if let Some(file) = file.filter(|file| file.problem.as_ref().is_none_or(|it| it == json::TOO_MANY_VALUES)) {
                let overlay = self.overlay(file, &HashMap::new());
                files::set_overlays(|overlays| match overlay.edits.is_empty() {
                    true => drop(overlays.remove(&real)),
                    false => drop(overlays.insert(real.clone(), Arc::new(overlay))),
                });
            }
            for watched in self.data.loads(&real) {
                let reload = watched.look_for_session(&mut self.messages);
                batch.reloads.extend(reload.map(|reload| files::Reload { names: names.clone(), ..reload }));
            }
        }
        places.into_iter().for_each(|(id, place)| self.track(id, &place));
    }

    /// The edits in force in a file, with `more` in place of or beside them.
    fn overlay(&self, file: &SourceFile, more: &HashMap<Id, String>) -> Overlay {
        let in_force = self.data.edited.iter().filter(|id| !more.contains_key(id));
        let values = in_force.filter_map(|id| self.in_force.get_key_value(id)).chain(more);
        let edits = values.filter_map(|(&id, value)| {
            let place = self.project.place(id).filter(|place| place.file.name == file.name)?;
            let patch = place.file.document.patch(place.site(), self.project.entry(id)?.target.kind, value);
            Some((place.index, Edit { id, value: value.clone(), patch }))
        });
        let edits =
            tune_source::sorted(edits, |left, right| left.0.cmp(&right.0)).into_iter().map(|(_, edit)| edit).collect();
        Overlay { document: file.document.clone(), edits }
    }

    fn track(&mut self, id: Id, place: &Place) {
        let Some(open) = self.data.open.get(&place.file.real) else { return };
        let saved = place.site().literal.as_ref().map_or("", |literal| &literal.value);
        let value = self.in_force.get(&id).map_or(saved, String::as_str);
        let known = self.data.values.entry(id).or_insert_with(|| (value.to_owned(), 0));
        let is_same = |old: &str| old == value || old.strip_suffix(".0") == Some(value);
        if !is_same(&known.0) {
            *known = (value.to_owned(), open.loads.first().map_or(0, |watched| watched.version()));
        }
    }

    /// Refuses values that the types which read their files would refuse.
    pub fn vet(&mut self, values: &[(Id, String)]) -> Result<(), Error> {
        let mut by_file: HashMap<PathBuf, HashMap<Id, String>> = HashMap::new();
        for (id, text) in values {
            let Some(place) = self.project.place(*id).filter(|it| self.data.open.contains_key(&it.file.real)) else {
                continue;
            };
            // `set` has its own words for what does not fit the site.
            let Some(Ok(value)) = self.project.entry(*id).map(|entry| entry.target.rules().check(text)) else {
                return Ok(());
            };
            by_file.entry(place.file.real.clone()).or_default().insert(*id, value);
        }
        for (real, values) in by_file {
            let Some(overlay) = self.project.file_at(&real).map(|file| self.overlay(file, &values)) else { continue };
            for watched in &self.data.open[&real].loads {
                if let Some(problem) = watched.problem() {
                    return Err(Error::Refused(format!("fix the file first: {problem}")));
                }
                let text = overlay.text_with(&overlay.edits);
                watched.vet(&text).map_err(|error| {
                    let ((line, column), field) =
                        (error.position().unwrap_or((1, 1)), error.field().unwrap_or("value"));
                    let place = format!("`{field}` at {}:{line}:{column}", error.file().display());
                    Error::Refused(format!("{place}: the program refuses it: {}", error.reason))
                })?;
            }
        }
        Ok(())
    }

    /// Whether a value of an open file was read since it changed.
    pub(super) fn data_reading(&self, id: Id) -> Option<&'static str> {
        let (_, changed_in) = self.data.values.get(&id)?;
        let open = self.data.open.get(&self.project.place(id)?.file.real).filter(|open| !open.ignored.contains(&id))?;
        let file = open.loads.first()?;
        let read =
            if file.format == Some(Format::Catalog) { self.version_used(id)? } else { file.last_read.load(SeqCst) };
        Some(if read >= *changed_in { "current" } else { "stale" })
    }

    /// What is wrong with the store, or with a file that the program has not loaded.
    pub(super) fn problems(&self) -> Vec<String> {
        // The program's own account of a file that it reads is better than the scanner's.
        let is_open = |file: &&Arc<SourceFile>| {
            self.data.open.contains_key(&file.real) && file.problem.as_deref() != Some(json::TOO_MANY_VALUES)
        };
        let unscanned = self.project.files().filter(|file| file.problem.is_some() && !is_open(file));
        self.project.store_problem().into_iter().chain(unscanned.filter_map(|file| file.complaint())).collect()
    }

    /// Why any saved file is not in force.
    pub(super) fn file_problems(&self) -> Vec<String> {
        let problems = self.data.open.values().flat_map(|open| &open.loads).filter_map(|watched| watched.problem());
        let mut problems =
            tune_source::sorted(problems.map(|problem| format!("{problem}; the old values stay")), Ord::cmp);
        problems.dedup();
        problems
    }
}
