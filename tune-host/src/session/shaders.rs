//! The shaders that `--auto` has compiled into a program. Each has one slot, which is sent its whole text.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use tune_agent::message::Reading;
use tune_source::Id;

use super::program::Program;
use crate::project::{Place, SourceFile};
use crate::{Project, shader_compiler};

#[derive(Default)]
pub struct ShaderSlots {
    /// The key and the reading of each slot that was read, by the agent's number. One file may be included twice.
    read: HashMap<u32, (u64, Reading)>,
    /// For each key, the values that have changed since its text was last read.
    unread: HashMap<u64, HashSet<Id>>,
    /// The keys of the slots that are new, or whose rows all show something else now.
    news: HashSet<u64>,
}

impl ShaderSlots {
    pub fn add(&mut self, number: u32, key: u64) {
        self.read.insert(number, (key, Reading::JUST_READ));
        self.news.insert(key);
    }

    /// Gives the ids concerned.
    pub fn set_readings(&mut self, readings: &[(u32, Reading)]) -> Vec<Id> {
        let mut ids = Vec::new();
        for &(number, reading) in readings {
            let Some((key, known)) = self.read.get_mut(&number) else { continue };
            self.news.extend((known.activity != reading.activity).then_some(*key));
            *known = reading;
            let key = *key;
            ids.extend(self.unread.get(&key).into_iter().flatten());
            if self.of_key(key).all(|reading| !reading.is_waiting) {
                self.unread.remove(&key);
            }
        }
        ids
    }

    fn of_key(&self, key: u64) -> impl Iterator<Item = Reading> {
        self.read.values().filter(move |(own, _)| *own == key).map(|&(_, reading)| reading)
    }
}

/// The files with shaders that hold one of the `edited` values, or were `saved`.
pub fn changed_files(edited: &HashSet<Id>, saved: &[PathBuf], project: &Project) -> Vec<Arc<SourceFile>> {
    let places = edited.iter().filter_map(|&id| project.place(id)).filter(|place| place.site().is_in_shader());
    let saved = saved.iter().filter_map(|real| project.file_at(real)).filter(|it| !it.document.shaders.is_empty());
    let files: HashMap<_, _> = places.map(|place| &place.file).chain(saved).map(|file| (&file.name, file)).collect();
    files.into_values().cloned().collect()
}

/// The last good values of a file's rejected edits, in each shader that a later edit or a save has made invalid with them.
///
/// The other edits were judged without these, which would otherwise keep them all from the program.
pub fn no_longer_good(file: &SourceFile, project: &Project, in_force: &HashMap<Id, String>) -> Vec<Id> {
    let is_invalid = |shader| {
        let text = project.shader_text(file, shader, in_force.iter());
        text.is_some_and(|(text, _)| shader_compiler::fault(&file.document, shader, &text).is_some())
    };
    let places = in_force.keys().filter_map(|&id| project.place(id)).filter(|place| place.file.name == file.name);
    let kept = places.filter(|place| project.entry(place.id()).is_some_and(|it| it.has_rejected_shader_edit()));
    kept.filter(|place| place.shader().is_some_and(is_invalid)).map(Place::id).collect()
}

impl Program {
    /// Gives the slots of a file's shaders their texts. `edited` are the values whose edits have just changed.
    pub fn send_shaders(
        &mut self,
        file: &Arc<SourceFile>,
        edited: &HashSet<Id>,
        project: &Project,
        in_force: &HashMap<Id, String>,
    ) {
        if !self.is_auto || !project.has_auto_values(&file.name) {
            return;
        }
        let first = self.first_version(file);
        let is_as_compiled = !self.is_newer(file) && Arc::ptr_eq(&first.document, &file.document);
        for shader in &file.document.shaders {
            let place = |index| Place { file: file.clone(), index };
            // To a page, a string that is not listed is source like any other.
            if self.link.is_page && !shader.sites.clone().any(|index| project.is_auto(&place(index))) {
                continue;
            }
            let Some((text, is_edited)) = project.shader_text(file, shader, in_force.iter()) else { continue };
            // Edits were judged as they came. This stops a number that was saved, or what a bypass leaves of them.
            let compiled = first.document.shaders.iter().find(|compiled| compiled.has_code_of(shader));
            if let Some(fault) = compiled.and_then(|it| shader_compiler::fault(&first.document, it, &text)) {
                self.link.say(&format!("{}: the shader keeps its last good text: {fault}", file.name));
                continue;
            }
            let key = shader.build_key(project.workspace().root(), &file.real);
            let is_own = |place: &&Place| place.file.name == file.name && shader.sites.contains(&place.index);
            let changed: Vec<&Place> = edited.iter().filter_map(|&id| project.place(id)).filter(is_own).collect();
            self.shaders.unread.entry(key).or_default().extend(changed.iter().map(|place| place.id()));
            let names = changed.iter().map(|place| &place.site().name).chain(&shader.name);
            let text = (is_edited || !is_as_compiled).then_some(text.as_str());
            self.settings.set_named(key, text, || names.map(|name| name.to_string()).collect());
        }
    }

    /// Sends to the slots that were read for the first time, since an earlier host may have filled them.
    /// Gives the values whose rows are out of date.
    pub fn follow_shaders(&mut self, project: &Project, in_force: &HashMap<Id, String>) -> Vec<Id> {
        let (keys, mut ids) = (std::mem::take(&mut self.shaders.news), Vec::new());
        for file in project.files().take_while(|_| !keys.is_empty()) {
            let root = project.workspace().root();
            for shader in file.document.shaders.iter().filter(|it| keys.contains(&it.build_key(root, &file.real))) {
                self.send_shaders(file, &HashSet::new(), project, in_force);
                ids.extend(file.document.sites[shader.sites.clone()].iter().map(|site| site.anchor.id(&file.name)));
            }
        }
        ids
    }

    /// What it has done with a shader's number, in each slot that holds that and in its engine.
    pub fn shader_readings(&self, place: &Place, project: &Project) -> Vec<Reading> {
        let Some(shader) = place.shader() else { return Vec::new() };
        let key = shader.build_key(project.workspace().root(), &place.file.real);
        let was_saved = || {
            let first = &self.first_version(&place.file).document;
            let compiled = first.shaders.iter().find(|compiled| compiled.has_code_of(shader));
            let site = compiled.and_then(|it| first.sites.get(it.sites.start + place.index - shader.sites.start));
            site.is_some_and(|site| first.spelling(site) != place.spelling())
        };
        let has_changed = self.shaders.unread.get(&key).is_some_and(|ids| ids.contains(&place.id())) || was_saved();
        let of_slots = self.shaders.of_key(key).map(|it| Reading { is_current: !(it.is_waiting && has_changed), ..it });
        of_slots.chain(self.assets.iter().filter_map(|asset| asset.reading(place))).collect()
    }

    /// Whether a shader's code has changed since it was compiled into the program.
    pub fn lacks_shader(&self, place: &Place) -> bool {
        let real = &place.file.real;
        let is_loaded = self.loads(real).next().is_some() || self.assets.iter().any(|asset| asset.real == *real);
        let first = self.start.files.get(&place.file.name).filter(|_| self.is_auto && !is_loaded);
        let has_it =
            |(first, shader): (&Arc<SourceFile>, _)| first.document.shaders.iter().any(|it| it.has_code_of(shader));
        !first.zip(place.shader()).is_none_or(has_it)
    }
}
