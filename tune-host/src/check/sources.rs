//! The Rust files as they were when a check began, and the edits to try in them.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use tune_source::patch::{self, Patch};
use tune_source::{Document, merge};

use super::cargo::first_error;
use super::definitions::{Definitions, Region};
use super::search::Fault;
use crate::compiling::{Diagnostic, Mirror, Span, Verdict};
use crate::project::{Replacement, import_patches};
use crate::{Error, Workspace};

pub struct Source {
    /// As cargo spells it.
    pub path: PathBuf,
    real: PathBuf,
    name: String,
    text: String,
}

pub struct Sources(Vec<Source>);

impl Sources {
    /// Takes the files of `replacements` as they were planned, and reads the others.
    pub fn read(workspace: &Workspace, replacements: &[Replacement]) -> Self {
        let planned: BTreeMap<&Path, &str> =
            replacements.iter().map(|one| (&*one.place.file.real, &*one.place.file.document.text)).collect();
        let read = |path: PathBuf| {
            let real = path.canonicalize().ok()?;
            let text = planned.get(&*real).map(|&text| text.to_owned()).or_else(|| compiled_text(&path))?;
            Some(Source { name: workspace.name_of(&path), path: crate::paths::plain(&path), real, text })
        };
        let mut paths = BTreeSet::from_iter(workspace.walk().files);
        paths.extend(planned.keys().map(PathBuf::from));
        Self(paths.into_iter().filter_map(read).collect())
    }

    /// Whether no file was saved with other text since.
    pub fn are_current(&self) -> bool {
        self.0.iter().all(|source| compiled_text(&source.path).is_some_and(|now| now == source.text))
    }

    fn definitions(&self) -> Definitions<'_> {
        Definitions::new(self.0.iter().map(|source| source.text.as_str()))
    }

    /// Whether `replacement` is in `region`.
    fn holds(&self, region: &Region, replacement: &Replacement) -> bool {
        region.holds(replacement.patch.span.start) && self.0[region.file].real == replacement.place.file.real
    }

    /// The paths of the files that `replacements` change.
    pub fn edited(&self, replacements: &[Replacement]) -> Vec<&Path> {
        let is_edited = |source: &&Source| replacements.iter().any(|one| one.place.file.real == source.real);
        self.0.iter().filter(is_edited).map(|source| &*source.path).collect()
    }
}

/// A merge's markers would fail every build, and leave the edits of other files unjudged.
fn compiled_text(path: &Path) -> Option<String> {
    let text = fs::read_to_string(path).ok()?;
    let is_in_merge = merge::opening(&text).is_some() && Document::rust(text.clone()).is_err();
    Some(if is_in_merge { merge::first_sides(&text) } else { text })
}

/// Tells what a build of some of the edits is to compile, and which of them its errors are about.
pub struct Trial<'a> {
    sources: &'a Sources,
    /// In the order of the files and of their text. An edit is known by its index.
    replacements: &'a [Replacement],
    definitions: OnceCell<Definitions<'a>>,
    /// For each file, what the last build had in it.
    patches: Vec<Vec<Patch>>,
}

impl<'a> Trial<'a> {
    pub fn new(sources: &'a Sources, replacements: &'a [Replacement]) -> Self {
        Self { sources, replacements, definitions: OnceCell::new(), patches: Vec::new() }
    }

    /// Every file, with `edits` made, which are given in order.
    pub fn texts(&mut self, edits: &[usize]) -> Result<BTreeMap<PathBuf, String>, Error> {
        let mut by_file: BTreeMap<&Path, Vec<&Replacement>> = BTreeMap::new();
        for replacement in edits.iter().map(|&edit| &self.replacements[edit]) {
            by_file.entry(&replacement.place.file.real).or_default().push(replacement);
        }
        let sources = &self.sources.0;
        let patches_of = |source: &Source| {
            let replacements = by_file.get(&*source.real).into_iter().flatten().copied();
            let mut patches = import_patches(replacements.clone());
            patches.extend(replacements.map(|replacement| replacement.patch.clone()));
            patches.sort_by_key(|patch| patch.span.start);
            patches
        };
        self.patches = sources.iter().map(patches_of).collect();
        let patched = |(source, patches): (&Source, &Vec<Patch>)| match patch::apply(&source.text, patches) {
            Some(text) => Ok((source.path.clone(), text)),
            None => Err(Error::Failed(format!("two edits overlap in {}", source.name))),
        };
        sources.iter().zip(&self.patches).map(patched).collect()
    }

    /// Why the last build failed, if it did.
    pub fn faults(&self, verdict: &Verdict, mirror: &Mirror) -> Vec<Fault> {
        if verdict.is_success {
            return Vec::new();
        }
        if verdict.errors.is_empty() {
            return vec![Fault { reason: first_error(&verdict.remarks), ..Fault::default() }];
        }
        verdict.errors.iter().map(|error| self.fault(error, mirror)).collect()
    }

    /// An error of the last build, in terms of the user's files.
    fn fault(&self, error: &Diagnostic, mirror: &Mirror) -> Fault {
        let locate = |span| self.locate(span, mirror);
        let regions: Vec<Region> = error.spans.iter().chain(&error.notes).filter_map(locate).collect();
        let mut reason = error.message.clone();
        if let Some(span) = error.spans.first().filter(|span| !error.message.contains(&span.label)) {
            reason += &format!(": {}", span.label);
        }
        let Some(main) = regions.first() else {
            return Fault { reason, ..Fault::default() };
        };
        let Source { name, text, .. } = &self.sources.0[main.file];
        let before = text.get(..main.bytes.start).unwrap_or_default();
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        let place = format!("{name}:{}:{column}", before.matches('\n').count() + 1);

        let definitions = self.definitions.get_or_init(|| self.sources.definitions());
        let mut behind = Vec::new();
        for region in &regions {
            behind.extend(definitions.behind(lines_of(&self.sources.0[region.file].text, region), region));
        }
        let mut inside = self.edits_in(&[main]);
        if inside.is_empty() {
            inside = self.edits_in(&Vec::from_iter(&regions));
        }
        Fault { reason, place, inside, behind: self.edits_in(&behind) }
    }

    fn edits_in(&self, regions: &[&Region]) -> Vec<usize> {
        let is_inside =
            |&edit: &usize| regions.iter().any(|region| self.sources.holds(region, &self.replacements[edit]));
        (0..self.replacements.len()).filter(is_inside).collect()
    }

    fn locate(&self, span: &Span, mirror: &Mirror) -> Option<Region> {
        // `#[path]` and `include!` leave `..` in a name.
        let compiled = crate::paths::resolved(span.file.as_ref()).ok()?;
        let file = self.sources.0.iter().position(|source| mirror.path_of(&source.path) == compiled)?;
        Some(Region { file, bytes: span.bytes_in(&self.sources.0[file].text, &self.patches[file]) })
    }
}

/// The whole lines that `region` touches.
fn lines_of<'a>(text: &'a str, region: &Region) -> &'a str {
    let start = text.get(..region.bytes.start).and_then(|before| before.rfind('\n')).unwrap_or(0);
    let rest = text.get(region.bytes.end..).and_then(|after| after.find('\n'));
    &text[start..rest.map_or(text.len(), |rest| region.bytes.end + rest)]
}
