//! An `--auto` build for trials. Only some values are live in it, but it lists them all, as any other does.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::Result;
use tune_agent::Unshared;
use tune_host::{Project, Workspace};
use tune_source::Id;

use super::plan::Plan;
use super::shaders::Shader;
use crate::conversion;
use crate::survey::Survey;

/// Picks the values that are to be live. The project lists every site, also those that cannot be.
pub type Picker<'a> = &'a dyn Fn(&Project, &Survey) -> Result<HashSet<Id>>;

/// What a build for trials is asked for, and what came of it.
#[derive(Default)]
pub struct Narrowing<'a> {
    /// With none, all values are live.
    pub picker: Option<Picker<'a>>,
    pub built: Option<Built>,
    /// Until this is dropped, no other `--auto` build replaces the program.
    pub lock: Option<Unshared<File>>,
}

pub struct Built {
    pub workspace: Workspace,
    /// Our folder in the target folder.
    pub folder: PathBuf,
    pub live: HashSet<Id>,
    /// Why some of the values that were picked are not live.
    pub reasons: HashMap<Id, String>,
    /// The text of each file that was compiled, by its name.
    pub texts: BTreeMap<String, String>,
}

impl Narrowing<'_> {
    /// The file and the site of each value that is picked.
    pub(super) fn pick(&self, survey: &Survey, shaders: &[Shader<'_>]) -> Result<Option<HashSet<(usize, usize)>>> {
        let Some(picker) = self.picker else { return Ok(None) };
        let counts = survey.files.iter().map(|file| file.document.sites.len()).enumerate();
        let sites = counts.flat_map(|(file, count)| (0..count).map(move |site| (file, site)));
        let mut project = Project::open(survey.workspace.clone());
        project.list_also(sites.clone().map(|(file, site)| (id(survey, file, site), &*survey.files[file].name, None)));
        project.list_also(shaders.iter().flat_map(|shader| shader.ids(survey)).map(|(id, file)| (id, file, None)));
        let picked = picker(&project, survey)?;
        Ok(Some(sites.filter(|&(file, site)| picked.contains(&id(survey, file, site))).collect()))
    }

    /// `is_built` says which files were part of the build.
    pub(super) fn note(&mut self, survey: &Survey, folder: &Path, plan: &Plan<'_>, is_built: &[bool]) {
        let (live, reasons, texts) = Default::default();
        let mut built = Built { workspace: survey.workspace.clone(), folder: folder.to_owned(), live, reasons, texts };
        for (index, file) in survey.files.iter().enumerate().filter(|&(index, _)| is_built[index]) {
            built.live.extend(plan.sites[index].iter().map(|&site| id(survey, index, site)));
            built.texts.insert(file.name.clone(), file.document.text.clone());
        }
        for shader in plan.shaders.iter().filter(|shader| is_built[shader.file]) {
            let (name, document, _) = shader.numbers(survey);
            built.texts.insert(name.to_owned(), document.text.clone());
        }
        for (&constant, reason) in &plan.conversion.left {
            let sites = conversion::sites(survey, constant);
            built.reasons.extend(sites.map(|(site, _)| (id(survey, constant.file, site), reason.clone())));
        }
        for (file, span, reason) in &plan.left {
            let site = survey.files[*file].document.sites.binary_search_by_key(&span.end, |site| site.span.end);
            built.reasons.extend(site.ok().map(|site| (id(survey, *file, site), reason.clone())));
        }
        self.built = Some(built);
    }
}

fn id(survey: &Survey, file: usize, site: usize) -> Id {
    let file = &survey.files[file];
    file.document.sites[site].anchor.id(&file.name)
}
