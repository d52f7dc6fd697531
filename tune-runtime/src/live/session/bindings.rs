//! Ties each compiled site that was read to its site in the source, as the source changes.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tune_host::Project;
use tune_host::project::{Place, SourceFile};
use tune_host::store::Target;
use tune_source::{Digest, Found, Id, Position, Site};

use crate::live::first_read::Arrival;

pub struct Binding {
    pub arrival: Arrival,
    /// The entry that it follows. `None` if the source has never shown it.
    pub id: Option<Id>,
    /// Whether the source shows it now.
    is_attached: bool,
    /// Where it was when the program started, or was first found.
    first: Option<Place>,
    /// Where it was last seen in a whole file, with a usable literal.
    last_good: Option<Place>,
    /// The value that it was last given, and its bits.
    pub value: String,
    pub bits: u64,
}

impl Binding {
    /// The last usable literal that the source had for it.
    pub fn last_source(&self) -> &str {
        let literal = self.last_good.as_ref().and_then(|place| place.site().literal.as_ref().ok());
        literal.map_or(self.arrival.compiled.value, |literal| &literal.value)
    }

    /// Whether it is a literal in a function, which only `--auto` made live.
    pub fn is_bare(&self) -> bool {
        let site = self.last_good.as_ref().map(Place::site);
        site.is_some_and(|site| site.wrapper.is_none() && site.position == Position::Free)
    }

    fn file(&self) -> &Path {
        self.last_good.as_ref().map_or(self.arrival.compiled.file, |place| &place.file.real)
    }

    /// Finds its site by what the program was compiled with, in the text that is closest to that.
    fn find_first(&self, project: &mut Project, at_start: &[Arc<SourceFile>]) -> Option<Place> {
        let compiled = &self.arrival.compiled;
        let now = project.adopt(compiled.file)?;
        let then = at_start.binary_search_by(|file| file.name.cmp(&now.name)).ok().map(|index| at_start[index].clone());
        let mut versions = then.into_iter().chain([now]);
        versions.find_map(|file| Some(Place { index: file.document.locate_compiled(&compiled.anchor)?, file }))
    }

    fn find(&self, project: &mut Project, turns: &mut Turns, at_start: &[Arc<SourceFile>]) -> Option<Place> {
        let first = self.first.as_ref()?;
        let last = self.last_good.as_ref().unwrap_or(first);
        turns.follow(last, project).or_else(|| turns.follow(first, project)).or_else(|| {
            // Its item may have moved to another file, or the user may have said where it is.
            let mut others = at_start.iter().filter(|file| file.real != self.arrival.compiled.file);
            let movable = others.all(|file| file.document.locate_moved(&last.site().anchor) == Found::Gone);
            let (found, place) = project.locate(&Target { movable, ..project.unmovable_target(last).ok()? });
            place.filter(|_| found.certain().is_some())
        })
    }

    /// What to say if the source had another literal than the program when that started.
    fn describe_newer_literal(&self) -> Option<String> {
        let (place, compiled) = (self.first.as_ref()?, self.arrival.compiled.value);
        let (site, rules) = (place.site(), self.arrival.rules(place.site()));
        let saved = rules.check_literal(site.literal.as_ref().ok()?).ok().filter(|it| !rules.same(it, compiled))?;
        Some(format!(
            "{} has changed since this program was built, and its literals are read as they are now: \
             `{}` is {saved:.40}, and was {compiled:.40}",
            place.file.name, site.name
        ))
    }

    fn accepts(&self, place: &Place) -> bool {
        let (site, rules) = (place.site(), self.arrival.rules(place.site()));
        place.file.document.is_whole && site.literal.as_ref().is_ok_and(|literal| rules.check_literal(literal).is_ok())
    }
}

/// For earlier versions of files, where each site is now.
#[derive(Default)]
struct Turns(HashMap<(Digest, Digest), Vec<Option<usize>>>);

impl Turns {
    fn follow(&mut self, place: &Place, project: &mut Project) -> Option<Place> {
        let file = project.adopt(&place.file.real)?;
        let (old, new) = (&place.file.document, &file.document);
        if Arc::ptr_eq(old, new) {
            return Some(Place { file, index: place.index });
        }
        let sites = self.0.entry((old.digest(), new.digest())).or_insert_with(|| {
            let is_auto =
                |site: &Site| project.lists_auto && matches!(site.position, Position::Free | Position::Constant);
            let is_live = |index: usize| old.sites[index].is_wrapped() || is_auto(&old.sites[index]);
            project.alignment(old, new).map(|alignment| alignment.for_program(is_live)).unwrap_or_default()
        });
        Some(Place { index: (*sites.get(place.index)?)?, file })
    }
}

#[derive(Default)]
pub struct Bindings {
    pub all: Vec<Binding>,
    /// One literal in a macro's body is compiled once for each use of the macro.
    by_id: HashMap<Id, Vec<usize>>,
    by_file: HashMap<PathBuf, HashSet<usize>>,
    detached: HashSet<usize>,
    /// The files that were said to be newer than the program.
    newer_files: HashSet<&'static Path>,
}

impl Bindings {
    pub fn of(&self, id: Id) -> &[usize] {
        self.by_id.get(&id).map_or(&[], Vec::as_slice)
    }

    pub fn ids(&self) -> impl Iterator<Item = Id> {
        self.by_id.keys().copied()
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.by_file.keys()
    }

    pub fn add(&mut self, arrival: Arrival) -> usize {
        let (value, bits) = (arrival.compiled.value.to_owned(), arrival.slot.value());
        self.all.push(Binding { arrival, id: None, is_attached: true, first: None, last_good: None, value, bits });
        self.all.len() - 1
    }

    /// The bindings that changes to these files can affect.
    pub fn affected_by(&self, files: &[PathBuf]) -> HashSet<usize> {
        let in_files = files.iter().filter_map(|file| self.by_file.get(file)).flatten();
        in_files.chain(self.detached.iter().filter(|_| !files.is_empty())).copied().collect()
    }

    /// Looks for these bindings' sites again, and tells the project. Gives the ids concerned, and
    /// a message for each file that has just lost sites or turns out to be newer than the program.
    pub fn follow(
        &mut self,
        indices: HashSet<usize>,
        project: &mut Project,
        at_start: &[Arc<SourceFile>],
    ) -> (HashSet<Id>, Vec<String>) {
        let mut ids = HashSet::new();
        let mut lost: HashMap<String, Vec<String>> = HashMap::new();
        let (mut messages, mut turns) = (Vec::new(), Turns::default());
        for index in indices {
            let binding = &mut self.all[index];
            self.by_file.get_mut(binding.file()).map(|indices| indices.remove(&index));
            if let Some(id) = binding.id {
                self.by_id.entry(id).or_default().retain(|&other| other != index);
                ids.insert(id);
            }
            if binding.first.is_none() {
                binding.first = binding.find_first(project, at_start);
                let file = binding.arrival.compiled.file;
                messages.extend(binding.describe_newer_literal().filter(|_| self.newer_files.insert(file)));
            }
            let place = binding.find(project, &mut turns, at_start);
            let was_attached = std::mem::replace(&mut binding.is_attached, place.is_some());
            if let Some(place) = place.as_ref().filter(|place| binding.accepts(place)) {
                binding.last_good = Some(place.clone());
            }
            let last_id = binding.last_good.as_ref().map(Place::id);
            // Its old id may now belong to a site that only looks like it.
            binding.id = place.as_ref().map(Place::id).or(last_id.filter(|&id| project.place(id).is_none()));
            if let Some(id) = binding.id {
                self.by_id.entry(id).or_default().push(index);
                ids.insert(id);
            }
            self.by_file.entry(binding.file().to_owned()).or_default().insert(index);
            if place.is_some() {
                self.detached.remove(&index);
                continue;
            }
            self.detached.insert(index);
            if was_attached && project.owns(binding.file()) {
                let compiled = &binding.arrival.compiled;
                let unnamed = || format!("the value compiled at line {}, column {}", compiled.line, compiled.column);
                let name = binding.last_good.as_ref().map_or_else(unnamed, |place| format!("`{}`", place.site().name));
                lost.entry(project.workspace().name_of(binding.file())).or_default().push(name);
            }
        }
        for &id in &ids {
            self.tell(project, id);
        }
        project.place_touched();
        messages.extend(lost.into_iter().map(|(file, names)| describe_loss(&file, &names)));
        (ids, messages)
    }

    fn tell(&mut self, project: &mut Project, id: Id) {
        let bindings = || self.of(id).iter().map(|&index| &self.all[index]);
        let mut types = tune_source::sorted(bindings().map(|binding| binding.arrival.ty), Ord::cmp);
        types.dedup();
        project.learn_variants(id, bindings().next().map_or(&[], |binding| binding.arrival.variants));
        project.learn(id, types);
        let last_good =
            bindings().filter(|binding| !binding.is_attached).find_map(|binding| binding.last_good.as_ref());
        project.retain(id, last_good.and_then(|place| project.unmovable_target(place).ok()));
        if self.of(id).is_empty() {
            self.by_id.remove(&id);
        }
    }
}

fn describe_loss(file: &str, names: &[String]) -> String {
    match names {
        [name] => format!("{file}: cannot find {name} in the source now; it keeps its last value"),
        _ => format!("{file}: cannot find {} values in the source now; they keep their last values", names.len()),
    }
}
