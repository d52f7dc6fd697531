//! The source and the pending edits as they were at the build. Later saves and edits do not reach a trial.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use tune_agent::message::{Order, Overlay, Setting, Supply};
use tune_host::project::{Entry, Place, State};
use tune_host::store::Loaded;
use tune_host::{Error, Project, Workspace};
use tune_source::{Digest, Format, Id, Type, build_key};

use super::{Receipt, Values, inputs};
use crate::auto::Built;
use crate::shell::Shell;

pub struct Source {
    pub project: Project,
    /// The sites that answered to a name before the build, whether or not they could be made live.
    pub(super) namesakes: Vec<Entry>,
    built: Built,
    /// The files that the build has read.
    inputs: BTreeSet<PathBuf>,
    pending: Values,
    /// The files that `embed!` has put into the program.
    embedded: Vec<Supply>,
    /// The digests of the data files that the baseline loads. `None` until it has run.
    loaded: Option<BTreeMap<PathBuf, String>>,
}

impl Source {
    pub(super) fn open(built: Built, inputs: BTreeSet<PathBuf>, shell: &Shell) -> Result<Self> {
        let project = Project::open(built.workspace.clone());
        project.problems().iter().for_each(|problem| shell.warn(problem));
        for file in project.files().filter(|file| file.is_scanned()) {
            if built.texts.get(&*file.name).is_some_and(|text| *text != file.document.text) {
                bail!("{} was saved during the build; try again", file.name);
            }
        }
        let pending = edits_in_force(&project);
        let embeds = built.texts.values().any(|text| text.contains("embed!"));
        let embedded = if embeds { supplies(&built.workspace) } else { Vec::new() };
        Ok(Self { project, namesakes: Vec::new(), built, inputs, pending, embedded, loaded: None })
    }

    pub fn workspace(&self) -> &Workspace {
        &self.built.workspace
    }

    /// The value of this name, as for `set`. Fails if a trial cannot change it.
    pub fn find(&self, name: &str) -> Result<Entry, Error> {
        let is_in_program =
            |entry: &Entry| entry.target.format != Format::Rust || self.built.texts.contains_key(&*entry.target.file);
        let entry = match Project::find(name, self.project.entries().filter(is_in_program)) {
            Err(unknown @ Error::Unknown(_)) => {
                let unlisted = self.namesakes.iter().filter(|entry| entry.target.kind.is_number()).cloned();
                let entry = Project::find(name, unlisted).map_err(|_| unknown)?;
                let reason = if is_in_program(&entry) { self.reason(&entry) } else { "it is not in this program" };
                return Err(Error::Refused(format!("{} cannot vary: {reason}", entry.target.describe())));
            }
            found => found?,
        };
        let refuse = |words: String| Err(Error::Refused(format!("{} {words}", entry.target.describe())));
        match (&entry.state, &entry.note) {
            (State::Conflict(conflict), _) => refuse(format!("has a conflict to settle first: {}", conflict.reason)),
            (_, Some(note)) => refuse(format!("cannot vary: {note}")),
            _ if !self.is_live(&entry) => {
                refuse(format!("would need a rebuild for each trial: {}", self.reason(&entry)))
            }
            _ => Ok(entry),
        }
    }

    /// Whether a trial can change it.
    pub fn is_live(&self, entry: &Entry) -> bool {
        entry.place.is_some() && (self.built.live.contains(&entry.id) || !entry.is_fixed)
    }

    fn reason(&self, entry: &Entry) -> &str {
        self.built.reasons.get(&entry.id).map_or("the compiler needs it as a constant", String::as_str)
    }

    /// Whether a trial has read a value, or has loaded its file.
    pub fn was_read(&self, id: Id, receipt: &Receipt) -> bool {
        self.project.place(id).is_some_and(|place| {
            let key = self.key(place).or_else(|| self.shader_key(place));
            key.is_some_and(|key| receipt.read.contains_key(&key)) || receipt.files.contains_key(&place.file.real)
        })
    }

    /// Takes in the data files and the types that the baseline has shown.
    pub fn learn(&mut self, receipt: &Receipt) {
        let mut own = Vec::new();
        for (real, (format, _)) in &receipt.files {
            own.extend(self.project.adopt_data(real, *format, &[]).map(|file| (file.name.to_string(), *format)));
        }
        // It is only a cache, which lets other commands list their values.
        let _ = Loaded::enter(self.workspace(), None, &own);
        self.loaded = Some(receipt.files.iter().map(|(real, (_, digest))| (real.clone(), digest.clone())).collect());

        let places = self.project.files().flat_map(|file| file.places()).filter(|place| !place.site().is_name());
        let typed = places.filter_map(|place| Some((place.id(), receipt.read.get(&self.key(&place)?)?.clone())));
        let typed: Vec<(Id, Vec<Type>)> = typed.collect();
        typed.into_iter().for_each(|(id, types)| self.project.learn(id, types));
    }

    /// What tells a program these values, and the pending edits. The job adds where its receipt goes.
    pub(super) fn order(&self, values: &Values) -> Order {
        let mut all: HashMap<&Id, &String> = self.pending.iter().collect();
        all.extend(values);
        let (mut settings, mut files, mut shaders) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
        for (place, value) in all.iter().filter_map(|(&&id, &value)| Some((self.project.place(id)?, value))) {
            shaders.extend(self.shader_key(place).map(|key| (key, place)));
            match self.key(place) {
                Some(key) => settings.push(Setting { key, value: Some(value.clone()), names: Vec::new() }),
                None => drop(files.insert(place.file.real.display().to_string(), &place.file)),
            }
        }
        for (key, place) in shaders {
            let values = all.iter().map(|(&id, &value)| (id, value));
            let text = place.shader().and_then(|shader| self.project.shader_text(&place.file, shader, values));
            settings.push(Setting { key, value: text.map(|(text, _)| text), names: Vec::new() });
        }
        // The baseline is given them all, since only then does it say which of them it loads.
        let is_needed = |supply: &&Supply| self.loaded.is_none() || files.contains_key(&supply.real);
        let supplies = self.embedded.iter().filter(is_needed).cloned().collect();
        let overlays = files.into_iter().map(|(path, file)| Overlay {
            path,
            digest: file.document.digest().to_string(),
            edits: self.project.file_edits(file, all.iter().map(|(&id, &value)| (id, value))),
            names: Vec::new(),
            applied: Vec::new(),
        });
        Order { receipt: String::new(), values: settings, overlays: overlays.collect(), supplies }
    }

    /// Why a trial did not take all its values. Fails if a data file has changed, since no score compares any more.
    pub(super) fn refusal(&self, receipt: &Receipt, values: &Values) -> Result<Option<String>> {
        for (real, (_, digest)) in &receipt.files {
            if self.digest_of(real).is_some_and(|expected| expected != *digest) {
                bail!("{} has changed since the trials began", self.workspace().name_of(real));
            }
        }
        // The program then fails, or falls back on its defaults, through no fault of these values.
        let mut loaded = self.loaded.iter().flat_map(BTreeMap::keys);
        if let Some(real) = loaded.find(|real| !receipt.files.contains_key(*real) && !real.exists()) {
            bail!("{} has been moved or deleted since the trials began", self.workspace().name_of(real));
        }
        let mut given = values.keys().chain(self.pending.keys());
        let unfit = receipt.unfit.first().and_then(|&(key, ty)| {
            let id = given.find(|&&id| self.project.place(id).and_then(|place| self.key(place)) == Some(key))?;
            Some((*id, format!("it does not fit {ty}")))
        });
        let Some((id, reason)) = unfit.or_else(|| receipt.refused.first().cloned()) else { return Ok(None) };
        let name = self.project.entry(id).map_or(id.to_string(), |entry| entry.target.describe());
        Ok(Some(format!("refused the value of {name}: {reason}")))
    }

    fn digest_of(&self, real: &Path) -> Option<String> {
        let scanned = self.project.file_at(real).filter(|file| file.is_scanned() && file.problem.is_none());
        scanned.map(|file| file.document.digest().to_string()).or_else(|| self.loaded.as_ref()?.get(real).cloned())
    }

    /// Names the source, the data and the dependencies, the same on any machine and with any line ends.
    pub fn fingerprint(&self) -> Digest {
        let data = self.loaded.iter().flat_map(BTreeMap::keys);
        inputs::fingerprint(self.built.texts.values(), self.inputs.iter().chain(data))
    }

    /// The same for the pending edits.
    pub fn fingerprint_of_edits(&self) -> Digest {
        let edits: Vec<_> = self.pending.iter().map(|(id, value)| (id.to_string(), value)).collect();
        Digest::of(&serde_json::json!(edits).to_string())
    }

    /// The id that a value has in the source as it is `now`. `None` if it is not there for certain, or has another literal.
    pub fn follow(&self, id: Id, now: &mut Project) -> Option<Id> {
        let then = self.project.place(id)?;
        now.adopt(&then.file.real);
        let (found, place) = now.locate(&self.project.target(then).ok()?);
        let place = place.filter(|place| found.certain().is_some() && place.spelling() == then.spelling())?;
        now.list_also([(place.id(), &*place.file.name, None)].into_iter());
        if !place.site().is_name() {
            now.learn(place.id(), self.project.entry(id)?.target.types);
        }
        Some(place.id())
    }

    /// Whether the pending edits are others `now` than the trials had, apart from those of these values.
    pub fn has_other_edits(&self, now: &Project, apart: &[Id]) -> bool {
        let counts = |(id, _): &(&Id, &String)| !apart.contains(id);
        !self.pending.iter().filter(counts).eq(edits_in_force(now).iter().filter(counts))
    }

    /// The compiled files that have been saved with another text since the build.
    pub fn changed_files(&self) -> Vec<&str> {
        let has_changed = |(name, text): &(&String, &String)| {
            fs::read_to_string(self.workspace().path_of(name)).ok().as_ref() != Some(text)
        };
        self.built.texts.iter().filter(has_changed).map(|(name, _)| name.as_str()).collect()
    }

    /// What the program calls a site. One in a data file or a shader has no key.
    fn key(&self, place: &Place) -> Option<u64> {
        let is_compiled = place.file.document.format == Format::Rust && !place.site().is_in_shader();
        is_compiled.then(|| build_key(Some(self.workspace().root()), &place.file.real, place.site()))
    }

    /// What it calls the shader that a site is in.
    fn shader_key(&self, place: &Place) -> Option<u64> {
        Some(place.shader()?.build_key(self.workspace().root(), &place.file.real))
    }
}

fn edits_in_force(project: &Project) -> Values {
    let in_force = project.pending().into_iter().filter(|entry| entry.state == State::Edited);
    in_force.map(|entry| (entry.id, entry.value)).collect()
}

fn supplies(workspace: &Workspace) -> Vec<Supply> {
    let supply = |(name, path): (String, PathBuf)| {
        let real = path.canonicalize().ok()?;
        Some(Supply { name, text: fs::read_to_string(&real).ok()?, real: real.display().to_string() })
    };
    tune_host::embedded_files(workspace).into_iter().filter_map(supply).collect()
}
