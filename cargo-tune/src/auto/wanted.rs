//! Which values an `--auto` build is asked for.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::PathBuf;

use anyhow::{Result, bail};
use regex::RegexSet;
use tune_host::captions::captions;
use tune_host::store::Parameters;
use tune_host::{Error, parallel};
use tune_source::{Document, Id, Syntax};

use super::fixed::Edit;
use super::shaders::Shader;
use crate::survey::{File, Survey};
use crate::words::Words;

/// The runtime cannot tune itself.
const TOOLKIT: [&str; 7] =
    ["tune-agent", "tune-bevy", "tune-bevy-source", "tune-macros", "tune-host", "tune-runtime", "tune-source"];

pub struct Wanted {
    /// For each of the survey's files, whether it is among the paths of `--auto`.
    pub files: Vec<bool>,
    /// With `--only`, each file and site that it names, or that has a pending edit.
    only: Option<HashSet<(usize, usize)>>,
    /// With `--only`, the ids of the shaders' numbers that it names.
    only_in_shaders: Option<HashSet<Id>>,
    /// The ids of the values that have had an edit.
    edited: BTreeSet<String>,
}

impl Wanted {
    /// `pending` are the file and the site of each pending edit.
    pub fn new(
        survey: &Survey,
        shaders: &[Shader<'_>],
        words: &Words,
        pending: impl Iterator<Item = (usize, usize)>,
        edited: BTreeSet<String>,
    ) -> Result<Self> {
        let mut files = survey.choose(&words.paths, &[])?;
        for (file, is_chosen) in files.iter_mut().enumerate() {
            *is_chosen &= !TOOLKIT.contains(&survey.package(file).name.as_str());
        }
        if words.only.is_empty() {
            return Ok(Self { files, only: None, only_in_shaders: None, edited });
        }
        let patterns = RegexSet::new(&words.only).map_err(|cause| Error::Refused(format!("`--only`: {cause}")))?;
        let parameters = Parameters::load(&survey.workspace.store_folder());
        let mut only = HashSet::new();
        let in_files =
            parallel::map(&survey.files, |file| matching(&file.name, &file.document, &patterns, &parameters));
        for (file, sites) in in_files.iter().enumerate() {
            only.extend(sites.iter().filter(|_| files[file]).map(|&site| (file, site)));
        }
        let mut in_shaders = HashSet::new();
        for (name, document, _) in shaders.iter().filter(|it| files[it.file]).map(|shader| shader.numbers(survey)) {
            let sites = matching(name, document, &patterns, &parameters);
            in_shaders.extend(sites.into_iter().map(|site| document.sites[site].anchor.id(name)));
        }
        // An engine may load one of these.
        let has_match = |path: &PathBuf| {
            let name = survey.workspace.name_of(path);
            let document = fs::read_to_string(path).ok().and_then(|it| Document::shader(it, Syntax::of(&name)).ok());
            document.is_some_and(|document| !matching(&name, &document, &patterns, &parameters).is_empty())
        };
        if only.is_empty() && in_shaders.is_empty() && !survey.workspace.walk().shaders.iter().any(has_match) {
            bail!(Error::Unknown(format!("no value matches `--only {}`", words.only.join("` or `"))));
        }
        only.extend(pending);
        Ok(Self { files, only: Some(only), only_in_shaders: Some(in_shaders), edited })
    }

    /// Only the `picked` sites, and those that have a pending edit.
    pub fn narrowed(&self, mut picked: HashSet<(usize, usize)>, pending: &[Edit]) -> Self {
        picked.extend(pending.iter().map(|edit| (edit.file, edit.site)));
        Self { files: self.files.clone(), only: Some(picked), only_in_shaders: None, edited: BTreeSet::new() }
    }

    /// Whether a site of a chosen file is to be listed.
    pub fn has(&self, file: usize, site: usize) -> bool {
        self.only.as_ref().is_none_or(|only| only.contains(&(file, site)))
    }

    /// Whether a live shader's number is to be listed.
    pub fn has_in_shader(&self, id: Id) -> bool {
        self.only_in_shaders.as_ref().is_none_or(|only| only.contains(&id))
    }

    /// Whether every value of a file is asked for, also one that is yet to be written.
    pub fn has_all_of(&self, file: usize) -> bool {
        self.files[file] && self.only.is_none()
    }

    /// Whether a listed site is to be live even if it is structural.
    pub fn insists_on(&self, file: &File, site: usize) -> bool {
        let id = || file.document.sites[site].anchor.id(&file.name).to_string();
        self.only.is_some() || (!self.edited.is_empty() && self.edited.contains(&id()))
    }
}

/// The sites whose name, `scope::name` or file matches, as with the `--only` of `list`.
fn matching(file: &str, document: &Document, patterns: &RegexSet, parameters: &Parameters) -> Vec<usize> {
    let (sites, captions) = (&document.sites, captions(document, parameters));
    let is_match = |&index: &usize| {
        let (site, caption) = (&sites[index], captions[index].as_ref());
        let name = match caption.map_or(site.row.as_deref(), |caption| caption.row.as_ref()) {
            Some(row) => format!("{}.{}", row.name, row.part),
            None => caption.map_or(&site.name, |caption| &caption.name).to_string(),
        };
        [&*site.name, &name, &format!("{}::{name}", site.scope), file].iter().any(|text| patterns.is_match(text))
    };
    (0..sites.len()).filter(is_match).collect()
}
