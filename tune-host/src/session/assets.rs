//! The shaders that a game's engine has loaded. Its plugin is sent each new text, and says whether that compiles.
//!
//! One text at most is on its way, so in a drag the game compiles only the latest value.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tune_agent::message::{Activity, Down, Reading, ShaderReport};
use tune_source::shader::Shader;
use tune_source::{Digest, Document, Format, Id, Site, Syntax};

use super::program::Program;
use super::state::Session;
use crate::Project;
use crate::link::Link;
use crate::project::{Place, REJECTED, SourceFile};
use crate::shader_compiler::without_handles;
use crate::store::Loaded;

pub struct Asset {
    /// What the engine calls it.
    path: String,
    pub real: PathBuf,
    /// Its code as the game has it, and the value that each of its sites has there.
    code: Shader,
    values: Vec<String>,
    /// The text that the game is compiling, and the values that are new in it, each with the index of its site.
    sent: Option<(String, Vec<(usize, String)>)>,
    /// How many values a text may change. It is halved until one alone is refused.
    most_changes: usize,
    /// The saved numbers that it has refused, by the index of their site.
    refused: HashMap<usize, String>,
    /// The version of the file that the game was last told to load.
    reloaded: Option<Digest>,
    /// Whether the game has compiled the last text that it took. It has not if it draws nothing with it.
    is_compiled: bool,
}

impl Asset {
    /// `None` if the user has no such file.
    fn new(report: &ShaderReport, program: &Program, project: &mut Project) -> Option<Self> {
        let is_namesake = |file: &&PathBuf| file.file_name() == Path::new(&report.path).file_name();
        let namesakes: Vec<&PathBuf> = project.shader_files().iter().filter(is_namesake).collect();
        let syntax = Syntax::of(&namesakes.first()?.to_string_lossy());
        let loaded = Document::shader(report.text.clone(), syntax).ok()?;
        let real = find_file(&namesakes, &report.path, &loaded, program.link.is_page)?;
        let file = project.adopt_data(&real, Format::Data, &[])?;
        // It is only a cache, and a store that cannot be written is reported at the first edit.
        let _ = Loaded::enter(project.workspace(), Some(&program.name), &[(file.name.to_string(), Format::Data)]);
        Some(Self {
            path: report.path.clone(),
            real: file.real.clone(),
            code: loaded.shaders.first()?.clone(),
            values: loaded.sites.iter().map(|site| saved_value(site).unwrap_or_default().to_owned()).collect(),
            sent: None,
            most_changes: usize::MAX,
            refused: HashMap::new(),
            reloaded: None,
            is_compiled: report.is_compiled,
        })
    }

    pub fn is_compiling(&self) -> bool {
        self.sent.is_some()
    }

    /// Whether the game has compiled it with all the edits in force.
    pub fn is_judged(&self) -> bool {
        self.is_compiled && self.sent.is_none()
    }

    /// Whether the game is about to judge a file's edits, or has done so.
    pub fn judges(&self, file: &SourceFile) -> bool {
        self.real == file.real && (self.is_compiled || self.is_compiling())
    }

    pub fn reading(&self, place: &Place) -> Option<Reading> {
        let is_sent = |(_, changes): &(_, Vec<(usize, _)>)| changes.iter().any(|(index, _)| *index == place.index);
        let is_current = || !self.sent.as_ref().is_some_and(is_sent);
        (self.real == place.file.real).then(|| Reading {
            is_current: is_current(),
            activity: Activity::Now,
            ..Reading::JUST_READ
        })
    }

    /// Sends the game the text that it should have, unless it has that or is still compiling another.
    pub fn send(&mut self, link: &Link, project: &Project, in_force: &HashMap<Id, String>) {
        let Some(file) = project.file_at(&self.real).filter(|_| self.sent.is_none()) else { return };
        let document = &file.document;
        let Some(shader) = document.shaders.first() else { return };
        let own_edit = |(&id, value)| Some((project.place(id).filter(|it| it.file.name == file.name)?.index, value));
        let edits: HashMap<usize, &String> = in_force.iter().filter_map(own_edit).collect();
        if !shader.has_code_of(&self.code) {
            // New code may import other files, which only the engine can load. With no edit, that is none of our
            // business, unless we have had it load some before, which may have been broken.
            let is_ours = !edits.is_empty() || self.reloaded.is_some();
            // An engine that loads a half-typed file draws nothing with it.
            let is_typed = document.is_whole && document.sites.iter().all(|site| site.literal.is_ok());
            if is_ours && is_typed && self.reloaded.replace(document.digest()) != Some(document.digest()) {
                link.send(Down::Shader { path: self.path.clone(), text: None });
            }
            return;
        }
        let change = |(index, site): (usize, &Site)| {
            let saved = saved_value(site).filter(|saved| self.refused.get(&index).is_none_or(|it| it != saved));
            let wanted = edits.get(&index).map(|edit| edit.as_str()).or(saved)?;
            (wanted != self.values[index]).then(|| (index, wanted.to_owned()))
        };
        let changes: Vec<_> = document.sites.iter().enumerate().filter_map(change).take(self.most_changes).collect();
        if changes.is_empty() {
            self.most_changes = usize::MAX;
            return;
        }
        let mut values: Vec<&String> = self.values.iter().collect();
        changes.iter().for_each(|(index, value)| values[*index] = value);
        let patches = document.sites.iter().zip(values).filter_map(|(site, value)| {
            let saved = site.literal.as_ref().ok().filter(|saved| saved.value != *value)?;
            Some(document.patch(site, saved.kind, value))
        });
        if let Some(text) = shader.text(document, patches) {
            link.send(Down::Shader { path: self.path.clone(), text: Some(text.clone()) });
            self.sent = Some((text, changes));
        }
    }
}

impl Session {
    /// Takes in which text a game has for a shader, and what it made of the last one that it was sent.
    pub(super) fn hear_of_asset(&mut self, program: usize, report: ShaderReport) {
        let (link, assets) = (self.programs[program].link.clone(), &mut self.programs[program].assets);
        let known = assets.iter().position(|asset| asset.path == report.path).map(|index| assets.swap_remove(index));
        let is_answer = |(text, _): &(String, _)| report.refusal.is_some() || *text == report.text;
        let mut asset = match known {
            Some(mut asset) if asset.sent.as_ref().is_some_and(is_answer) => {
                self.take_verdict(&mut asset, report, &link);
                asset
            }
            known => {
                let Some(asset) = Asset::new(&report, &self.programs[program], &mut self.project) else { return };
                let places = self.project.file_at(&asset.real).into_iter().flat_map(SourceFile::places);
                self.changed.extend(places.map(|place| place.id()));
                Asset { reloaded: known.and_then(|known| known.reloaded), ..asset }
            }
        };
        asset.send(&link, &self.project, &self.in_force);
        self.programs[program].assets.push(asset);
    }

    fn take_verdict(&mut self, asset: &mut Asset, report: ShaderReport, link: &Link) {
        let changes = asset.sent.take().map(|(_, changes)| changes).unwrap_or_default();
        let is_same = |file: &&Arc<SourceFile>| file.document.shaders.iter().any(|it| it.has_code_of(&asset.code));
        let Some(file) = self.project.file_at(&asset.real).filter(is_same).cloned() else { return };
        let place = |index: usize| Place { file: file.clone(), index };
        self.feed.rows_changed(changes.iter().map(|(index, _)| place(*index).id()));
        let Some(refusal) = report.refusal.as_deref().map(without_handles) else {
            asset.is_compiled = report.is_compiled;
            return changes.into_iter().for_each(|(index, value)| asset.values[index] = value);
        };
        let [(index, value)] = &changes[..] else {
            asset.most_changes = changes.len() / 2;
            return;
        };
        asset.most_changes = usize::MAX;
        let (place, kept) = (place(*index), &asset.values[*index]);
        if self.in_force.get(&place.id()) == Some(value) {
            // It stays in force beside the conflict, as after a rejection by our own compiler.
            self.in_force.insert(place.id(), kept.clone());
            let flagged = self.project.flag(&[(place.id(), value.clone(), format!("{REJECTED}{refusal}"))]);
            self.notices.unsaid.extend(flagged.err().map(|error| error.to_string()));
        } else if saved_value(place.site()) == Some(value) {
            asset.refused.insert(*index, value.clone());
            let Site { name, line, .. } = place.site();
            link.say(&format!("`{name}` at {}:{line} keeps its last value: {refusal}", file.name));
        }
    }
}

fn saved_value(site: &Site) -> Option<&str> {
    site.literal.as_ref().ok().map(|literal| literal.value.as_str())
}

/// The one of some `files` that an engine has `loaded` under a `path`, which is relative to a folder that only it knows.
///
/// A page must show that it has the file's code, since it would be sent that.
fn find_file(files: &[&PathBuf], path: &str, loaded: &Document, is_page: bool) -> Option<PathBuf> {
    let fit = |&file: &&PathBuf| {
        let saved = loaded.with_text(std::fs::read_to_string(file).ok()?).ok()?;
        let has_code = saved.shaders.first()?.has_code_of(loaded.shaders.first()?);
        let has_path = file.ends_with(path);
        // A copy for shipping lies deeper than its original.
        let depth = std::cmp::Reverse(file.components().count());
        (has_code || (has_path && !is_page))
            .then_some(((has_path, has_code, saved.text == loaded.text, depth), file.clone()))
    };
    files.iter().filter_map(fit).max()?.1.canonicalize().ok()
}
