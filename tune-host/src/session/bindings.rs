//! Ties each compiled site that a program has read to its site in the source, as the source changes.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use tune_agent::message::Reading;
use tune_agent::read::Description;
use tune_source::{Anchor, Found, Id, Kind, Location, Rules, Type};

use super::turns::Turns;
use crate::project::{Place, SourceFile};
use crate::store::Target;
use crate::{Project, Workspace};

/// Files get their times from a coarser clock, so a save just after the start can seem to come before it.
const FILE_CLOCK_TICK: Duration = Duration::from_millis(20);

/// The files as they were when a program started, or as soon after as they were read.
pub struct Snapshot {
    pub time: SystemTime,
    pub files: BTreeMap<Arc<str>, Arc<SourceFile>>,
}

/// A site as it was compiled.
pub struct CompiledSite {
    /// In the host's checkout.
    pub file: PathBuf,
    pub key: u64,
    position: (u32, u32),
    anchor: Anchor,
    pub value: String,
    pub ty: Type,
    /// For a choice, the variants that it was compiled with.
    pub variants: Vec<String>,
}

impl CompiledSite {
    pub fn new(compiled: &Description<'_>, ty: Type, variants: Vec<String>, workspace: &Workspace) -> Option<Self> {
        Some(Self {
            file: file_in(workspace, Location::new(compiled.root, compiled.file)),
            key: compiled.key,
            position: (compiled.line, compiled.column),
            anchor: compiled.anchor.parse().ok()?,
            value: compiled.value.to_owned(),
            ty,
            variants,
        })
    }

    /// Whether two values are the same once they have its type.
    pub fn same(&self, left: &str, right: &str) -> bool {
        Rules::of_types(self.ty.kind(), std::slice::from_ref(&self.ty)).same(left, right)
    }

    /// The value of the literal at `place`, if that could have been compiled here.
    fn literal_at(&self, place: &Place) -> Option<String> {
        let site = place.site();
        let rules = Rules::new(self.ty.kind(), std::slice::from_ref(&self.ty), &site.options);
        rules.check_literal(site.literal.as_ref().ok()?).ok()
    }

    /// Finds it in the text that is closest to the one that was compiled.
    pub fn find(&self, project: &mut Project, turns: &mut Turns, start: &Snapshot) -> Option<Place> {
        if let Some(pack) = project.workspace().pack() {
            return pack.by_key.get(&self.key).cloned();
        }
        let now = project.adopt(&self.file)?;
        start.files.get(&now.name).cloned().into_iter().chain([now]).find_map(|file| {
            let by_key = turns.find_key(self.key, self.position, &file, project.workspace().root());
            Some(Place { index: by_key.or_else(|| file.document.locate(&self.anchor).certain())?, file })
        })
    }
}

/// A compiled file in the host's checkout, which need not be the one that it was compiled in.
pub fn file_in(workspace: &Workspace, Location { root, file }: Location<'_>) -> PathBuf {
    workspace.root().join(root.and_then(|root| file.strip_prefix(root).ok()).unwrap_or(file))
}

pub struct Binding {
    pub site: CompiledSite,
    /// The entry that it follows. `None` if the source has never shown it.
    id: Option<Id>,
    /// Whether the source shows it now.
    is_attached: bool,
    /// Where it was when the program started, or was first found.
    first: Option<Place>,
    /// Where it was last seen in a whole file, with a usable literal.
    last_good: Option<Place>,
    pub reading: Reading,
}

impl Binding {
    /// The last usable literal that the source had for it.
    pub fn last_source(&self) -> &str {
        let literal = self.last_good.as_ref().and_then(|place| place.site().literal.as_ref().ok());
        literal.map_or(&self.site.value, |literal| &literal.value)
    }

    pub fn last_seen_if_lost(&self) -> Option<&Place> {
        self.last_good.as_ref().filter(|_| !self.is_attached)
    }

    fn file(&self) -> &Path {
        self.last_good.as_ref().map_or(&self.site.file, |place| &place.file.real)
    }

    fn find(&self, project: &mut Project, turns: &mut Turns, start: &Snapshot) -> Option<Place> {
        let first = self.first.as_ref()?;
        let last = self.last_good.as_ref().unwrap_or(first);
        let in_own_file = [last, first].into_iter().find_map(|place| {
            let now = project.adopt(&place.file.real)?;
            turns.follow(place, &now, project)
        });
        in_own_file.or_else(|| {
            // Its item may have moved to another file, or the user may have said where it is.
            let others = || start.files.values().filter(|file| file.real != self.site.file);
            let movable = others().all(|file| file.document.locate_moved(&last.site().anchor) == Found::Gone);
            let renamable = !others().any(|file| file.has_text_of(&last.file));
            let (found, place) = project.locate(&Target { movable, renamable, ..project.unmovable_target(last).ok()? });
            place.filter(|_| found.certain().is_some())
        })
    }

    /// What to say if the source had another literal than the program when that started.
    fn describe_newer_literal(&self, start: &Snapshot) -> Option<String> {
        let place = self.first.as_ref().filter(|it| it.file.modified() + FILE_CLOCK_TICK < start.time)?;
        let compiled = &self.site.value;
        let saved = self.site.literal_at(place).filter(|saved| !self.site.same(saved, compiled))?;
        Some(format!(
            "{} has changed since this program was built, and its literals are read as they are now: \
             `{}` is {saved:.40}, and was {compiled:.40}",
            place.file.name,
            place.site().name
        ))
    }

    fn name(&self) -> String {
        let (line, column) = self.site.position;
        let unnamed = || format!("the value compiled at line {line}, column {column}");
        self.last_good.as_ref().map_or_else(unnamed, |place| format!("`{}`", place.site().name))
    }
}

#[derive(Default)]
pub struct Bindings {
    /// Whether they are a web page's. It could describe a site that it does not have, to learn its literal.
    is_page: bool,
    /// By the agent's numbers. `None` where its description made no sense.
    all: Vec<Option<Binding>>,
    /// One literal in a macro's body is compiled once for each use of the macro.
    by_id: HashMap<Id, Vec<usize>>,
    by_key: HashMap<u64, usize>,
    by_file: HashMap<PathBuf, HashSet<usize>>,
    detached: HashSet<usize>,
    /// How many have been looked for in the source.
    followed: usize,
    /// The files that were said to be newer than the program.
    newer_files: HashSet<PathBuf>,
}

impl Bindings {
    pub fn new(is_page: bool) -> Self {
        Self { is_page, ..Self::default() }
    }

    pub fn of(&self, id: Id) -> impl Iterator<Item = &Binding> {
        self.by_id.get(&id).into_iter().flatten().filter_map(|&number| self.all[number].as_ref())
    }

    pub fn ids(&self) -> impl Iterator<Item = Id> {
        self.by_id.keys().copied()
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.by_file.keys()
    }

    pub fn has_key(&self, key: u64) -> bool {
        self.by_key.contains_key(&key)
    }

    pub fn id_of_key(&self, key: u64) -> Option<Id> {
        self.all[*self.by_key.get(&key)?].as_ref()?.id
    }

    pub fn id_of_number(&self, number: u32) -> Option<Id> {
        self.all.get(number as usize)?.as_ref()?.id
    }

    /// The agent's number for the next site.
    pub fn next_number(&self) -> u32 {
        self.all.len() as u32
    }

    pub fn add(&mut self, site: Option<CompiledSite>) {
        self.by_key.extend(site.as_ref().map(|site| (site.key, self.all.len())));
        self.all.push(site.map(|site| Binding {
            site,
            id: None,
            is_attached: true,
            first: None,
            last_good: None,
            reading: Reading::JUST_READ,
        }));
    }

    /// Gives the ids concerned.
    pub fn set_readings(&mut self, readings: Vec<(u32, Reading)>) -> Vec<Id> {
        let set = |(number, reading): (u32, Reading)| {
            let binding = self.all.get_mut(number as usize)?.as_mut()?;
            binding.reading = reading;
            binding.id
        };
        readings.into_iter().filter_map(set).collect()
    }

    /// Looks for the sites that are new, or that changes to these files can affect. Gives the ids
    /// concerned, and a message for each file that has lost sites or is newer than the program.
    pub fn follow(
        &mut self,
        files: &[PathBuf],
        project: &mut Project,
        turns: &mut Turns,
        start: &Snapshot,
    ) -> (HashSet<Id>, Vec<String>) {
        let mut numbers: HashSet<usize> =
            (std::mem::replace(&mut self.followed, self.all.len())..self.all.len()).collect();
        numbers.extend(files.iter().filter_map(|file| self.by_file.get(file)).flatten());
        numbers.extend(self.detached.iter().filter(|_| !files.is_empty()));

        let (mut ids, mut messages) = (HashSet::new(), Vec::new());
        let mut lost: HashMap<String, Vec<String>> = HashMap::new();
        for number in numbers {
            let Some(binding) = &mut self.all[number] else { continue };
            self.by_file.get_mut(binding.file()).map(|numbers| numbers.remove(&number));
            if let Some(id) = binding.id {
                self.by_id.entry(id).or_default().retain(|&other| other != number);
                ids.insert(id);
            }
            if binding.first.is_none() {
                let found = binding.site.find(project, turns, start);
                binding.first = found.filter(|place| !self.is_page || is_open_to_pages(place, project));
                let newer = binding.describe_newer_literal(start);
                messages.extend(newer.filter(|_| self.newer_files.insert(binding.site.file.clone())));
            }
            let place = binding.find(project, turns, start);
            let was_attached = std::mem::replace(&mut binding.is_attached, place.is_some());
            let is_good = |place: &&Place| place.file.document.is_whole && binding.site.literal_at(place).is_some();
            if let Some(place) = place.as_ref().filter(is_good) {
                binding.last_good = Some(place.clone());
            }
            let last_id = binding.last_good.as_ref().map(Place::id);
            binding.id = place.as_ref().map(Place::id).or(last_id.map(|id| project.id_for_lost(id)));
            if let Some(id) = binding.id {
                self.by_id.entry(id).or_default().push(number);
                ids.insert(id);
            }
            self.by_file.entry(binding.file().to_owned()).or_default().insert(number);
            if binding.is_attached {
                self.detached.remove(&number);
                continue;
            }
            self.detached.insert(number);
            // A pack may leave out values that its program has.
            if was_attached && project.workspace().pack().is_none() && project.owns(binding.file()) {
                lost.entry(project.workspace().name_of(binding.file())).or_default().push(binding.name());
            }
        }
        for id in &ids {
            if self.by_id[id].is_empty() {
                self.by_id.remove(id);
            }
        }
        messages.extend(lost.into_iter().map(|(file, names)| describe_loss(&file, &names)));
        (ids, messages)
    }
}

/// Which sites a build made live is not always known, so a page is trusted with any that holds no string.
fn is_open_to_pages(place: &Place, project: &Project) -> bool {
    let is_string = place.site().literal.as_ref().map_or(true, |literal| literal.kind == Kind::String);
    !is_string || place.site().is_wrapped() || project.is_auto(place)
}

fn describe_loss(file: &str, names: &[String]) -> String {
    match names {
        [name] => format!("{file}: cannot find {name} in the source now; it keeps its last value"),
        _ => format!("{file}: cannot find {} values in the source now; they keep their last values", names.len()),
    }
}
