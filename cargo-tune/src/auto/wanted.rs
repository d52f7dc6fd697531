//! Which values an `--auto` build is asked for.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, bail};
use regex::RegexSet;
use tune_host::captions::captions;
use tune_host::store::Parameters;
use tune_host::{Error, parallel};

use super::fixed::Edit;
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
    /// The ids of the values that have had an edit.
    edited: BTreeSet<String>,
}

impl Wanted {
    /// `pending` are the file and the site of each pending edit.
    pub fn new(
        survey: &Survey,
        words: &Words,
        pending: impl Iterator<Item = (usize, usize)>,
        edited: BTreeSet<String>,
    ) -> Result<Self> {
        let mut files = survey.choose(&words.paths, &[])?;
        for (file, is_chosen) in files.iter_mut().enumerate() {
            *is_chosen &= !TOOLKIT.contains(&survey.package(file).name.as_str());
        }
        if words.only.is_empty() {
            return Ok(Self { files, only: None, edited });
        }
        let patterns = RegexSet::new(&words.only).map_err(|cause| Error::Refused(format!("`--only`: {cause}")))?;
        let parameters = Parameters::load(&survey.workspace.store_folder());
        let mut only = HashSet::new();
        for (file, sites) in parallel::map(&survey.files, |it| matching(it, &patterns, &parameters)).iter().enumerate()
        {
            only.extend(sites.iter().filter(|_| files[file]).map(|&site| (file, site)));
        }
        if only.is_empty() {
            bail!(Error::Unknown(format!("no value matches `--only {}`", words.only.join("` or `"))));
        }
        only.extend(pending);
        Ok(Self { files, only: Some(only), edited })
    }

    /// Only the `picked` sites, and those that have a pending edit.
    pub fn narrowed(&self, mut picked: HashSet<(usize, usize)>, pending: &[Edit]) -> Self {
        picked.extend(pending.iter().map(|edit| (edit.file, edit.site)));
        Self { files: self.files.clone(), only: Some(picked), edited: BTreeSet::new() }
    }

    /// Whether a site of a chosen file is to be listed.
    pub fn has(&self, file: usize, site: usize) -> bool {
        self.only.as_ref().is_none_or(|only| only.contains(&(file, site)))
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
fn matching(file: &File, patterns: &RegexSet, parameters: &Parameters) -> Vec<usize> {
    let (sites, captions) = (&file.document.sites, captions(&file.document, parameters));
    let is_match = |&index: &usize| {
        let (site, caption) = (&sites[index], captions[index].as_ref());
        let name = match caption.map_or(site.row.as_deref(), |caption| caption.row.as_ref()) {
            Some(row) => format!("{}.{}", row.name, row.part),
            None => caption.map_or(&site.name, |caption| &caption.name).to_string(),
        };
        [&*site.name, &name, &format!("{}::{name}", site.scope), &file.name].iter().any(|text| patterns.is_match(text))
    };
    (0..sites.len()).filter(is_match).collect()
}
