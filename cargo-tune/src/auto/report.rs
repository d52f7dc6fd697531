//! `.tune/left.json`: what the last `--auto` build left alone, and what the compiler has rejected.
//!
//! It is only a cache, so a file that cannot be read counts as empty.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use tune_host::store::{Covered, List, Listed, Lock, Menus};
use tune_host::{Workspace, files};
use tune_source::Syntax;

use super::plan::Plan;
use super::shaders::Text;
use super::wanted::Wanted;
use crate::compiler::Rejection;
use crate::conversion::Subject;
use crate::survey::Survey;

const FORMAT: u32 = 1;

#[derive(Default, Deserialize, Serialize)]
pub struct Report {
    format: u32,
    pub left: Vec<Left>,
    /// By a name for the subject that outlasts edits around it.
    rejected: BTreeMap<String, Rejected>,
    /// The ids of the values that have had an edit. Those stay live even if they are structural.
    #[serde(default)]
    pub edited: BTreeSet<String>,
}

#[derive(Deserialize, Serialize)]
pub struct Left {
    pub file: String,
    pub line: u32,
    pub column: u32,
    /// A constant's name, or a literal.
    pub name: String,
    pub reason: String,
}

#[derive(Deserialize, Serialize)]
struct Rejected {
    reason: String,
    /// The file and the line of code that the error was about. Once that changes, the subject is tried again.
    cause: Option<(String, String)>,
}

impl Report {
    pub fn load(workspace: &Workspace) -> Option<Self> {
        let report: Self = serde_json::from_slice(&std::fs::read(path(workspace)).ok()?).ok()?;
        Some(report).filter(|report| report.format == FORMAT)
    }

    /// What the compiler rejected before, and would reject again.
    pub fn recall(&mut self, survey: &Survey) -> HashMap<Subject, String> {
        let stands = |(name, code): &(String, String)| {
            survey.files.iter().any(|file| file.name == *name && file.document.text.contains(code))
        };
        self.rejected.retain(|_, rejected| rejected.cause.as_ref().is_none_or(stands));
        if self.rejected.is_empty() {
            return HashMap::new();
        }
        let sites = survey.files.iter().map(|file| file.document.sites.len()).enumerate();
        let literals = sites.flat_map(|(file, count)| (0..count).map(move |index| (file, index)));
        let literals =
            literals.flat_map(|(file, index)| [Subject::Literal(file, index), Subject::Fraction(file, index)]);
        let variables = survey.files.iter().map(|file| file.outline.variables.len()).enumerate();
        let variables = variables.flat_map(|(file, count)| (0..count).map(move |index| Subject::Variable(file, index)));
        let uses = (0..survey.uses.len()).flat_map(|index| [Subject::Use(index), Subject::Place(index)]);
        let subjects = literals.chain(survey.constants().map(Subject::Constant)).chain(uses).chain(variables);
        let hooks = (0..survey.files.len())
            .flat_map(|file| survey.files[file].outline.hook_starts().map(move |start| Subject::Hook(file, start)));
        let shaders = survey.files.iter().enumerate().flat_map(|(index, file)| {
            let included = file.outline.included_shaders.iter().map(|call| &call.span);
            let spans = file.document.shaders.iter().map(|shader| &shader.span).chain(included);
            spans.map(move |span| Subject::Shader(index, span.start))
        });
        subjects
            .chain(hooks)
            .chain(shaders)
            .filter_map(|subject| Some((subject, self.rejected.get(&key(survey, subject))?.reason.clone())))
            .collect()
    }

    pub fn reject(&mut self, survey: &Survey, subject: Subject, error: &Rejection) {
        let cause =
            error.spans.first().map(|(file, span)| (survey.files[*file].name.clone(), code(survey, *file, span.start)));
        self.rejected.insert(key(survey, subject), Rejected { reason: error.reason(survey), cause });
    }

    /// Records a build that succeeded. `is_built` says which files were part of it.
    pub fn save(mut self, survey: &Survey, plan: &Plan<'_>, wanted: &Wanted, is_built: &[bool]) -> Result<Summary> {
        let mut entries: Vec<Vec<(usize, String, &String)>> = vec![Vec::new(); survey.files.len()];
        for (&id, reason) in &plan.conversion.left {
            entries[id.file].push((survey.constant(id).span.start, survey.constant(id).full_name(), reason));
        }
        for (file, span, reason) in &plan.left {
            entries[*file].push((
                span.start,
                survey.files[*file].document.text[span.clone()].lines().next().unwrap_or_default().to_owned(),
                reason,
            ));
        }
        (self.format, self.left) = (FORMAT, Vec::new());
        for (index, mut entries) in entries.into_iter().enumerate().filter(|&(index, _)| is_built[index]) {
            // One pass finds every column, also in a table that is written on one line.
            let file = &survey.files[index];
            let mut cursor = file.document.cursor();
            entries.sort();
            for (offset, name, reason) in entries {
                let (line, column) = cursor.advance(offset);
                self.left.push(Left { file: file.name.clone(), line, column, name, reason: reason.clone() });
            }
        }
        self.left.sort_by(|left, right| left.file.cmp(&right.file));

        let (folder, path) = (survey.workspace.store_folder(), path(&survey.workspace));
        let lock = Lock::take(&folder)?;
        // Another program of the workspace may be running, and its values must stay on the list.
        let has_host = tune_agent::dial::running_host(survey.workspace.root()).is_some();
        let mut live = list_of(survey, &plan.sites, is_built);
        for shader in plan.shaders.iter().filter(|shader| is_built[shader.file]) {
            let ids = shader.ids(survey).map(|(id, _)| id).filter(|&id| wanted.has_in_shader(id));
            live.0.entry(shader.numbers(survey).0.to_owned()).or_default().extend(ids);
        }
        let live_count = live.0.values().map(HashSet::len).sum();
        for (list, mut listed) in [(List::Live, live), (List::Fixed, list_of(survey, &plan.fixed, is_built))] {
            if has_host {
                let mut earlier = Listed::load(&folder, list).0;
                let is_others = |name: &String| Syntax::of(name).is_shader() && !listed.0.contains_key(name);
                let shaders: Vec<_> = earlier.extract_if(|name, _| is_others(name)).collect();
                listed.0.extend(shaders);
                let unbuilt = survey.files.iter().zip(is_built).filter(|(_, is_built)| !**is_built);
                listed.0.extend(unbuilt.filter_map(|(file, _)| earlier.remove_entry(&file.name)));
            }
            listed.save(&lock, &folder, list)?;
        }
        let mut covered = if has_host { Covered::load(&folder) } else { Covered::default() };
        cover(&mut covered, survey, plan, wanted, is_built);
        covered.save(&lock, &folder)?;
        let mut menus = if has_host { Menus::load(&folder) } else { Menus::default() };
        for (index, file) in survey.files.iter().enumerate().filter(|&(index, _)| is_built[index]) {
            let offers = plan.offers.range((index, 0)..(index + 1, 0));
            menus.set(&file.name, &file.document, offers.map(|(&(_, site), offer)| (site, &offer.menu)));
        }
        menus.save(&lock, &folder)?;
        files::write(&path, &serde_json::to_string(&self)?)
            .with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Summary { live: live_count, left: self.left.len() })
    }
}

/// The ids of each file's `sites`.
fn list_of(survey: &Survey, sites: &[Vec<usize>], is_built: &[bool]) -> Listed {
    let mut listed = Listed::default();
    for (index, file) in survey.files.iter().enumerate() {
        if is_built[index] && !sites[index].is_empty() {
            let ids = sites[index].iter().map(|&site| file.document.sites[site].anchor.id(&file.name));
            listed.0.insert(file.name.clone(), ids.collect());
        }
    }
    listed
}

/// Notes the files in which a literal that is added can be listed before the next build.
fn cover(covered: &mut Covered, survey: &Survey, plan: &Plan<'_>, wanted: &Wanted, is_built: &[bool]) {
    for (index, file) in survey.files.iter().enumerate().filter(|&(index, _)| is_built[index]) {
        covered.0.remove(&file.name);
        if wanted.has_all_of(index) && file.is_in_program {
            let mut in_strings = HashSet::new();
            for shader in plan.shaders.iter().filter(|shader| shader.file == index) {
                match &shader.text {
                    Text::InString(sites) => in_strings.extend(sites.clone()),
                    Text::Included { name, .. } => covered.add(name, std::iter::empty()),
                }
            }
            let is_listed = |site: &usize| {
                in_strings.contains(site)
                    || [&plan.sites, &plan.fixed].iter().any(|of| of[index].binary_search(site).is_ok())
            };
            let sites = file.document.sites.iter().enumerate();
            covered.add(&file.name, sites.filter(|(site, _)| !is_listed(site)).map(|(_, site)| site));
        }
    }
}

pub struct Summary {
    pub live: usize,
    pub left: usize,
}

fn path(workspace: &Workspace) -> PathBuf {
    workspace.store_folder().join("left.json")
}

fn key(survey: &Survey, subject: Subject) -> String {
    match subject {
        Subject::Literal(file, index) => {
            let file = &survey.files[file];
            file.document.sites[index].anchor.id(&file.name).to_string()
        }
        Subject::Constant(id) => {
            let (file, name) = (&survey.files[id.file], survey.constant(id).full_name());
            let earlier = file.outline.constants[..id.index].iter().filter(|other| other.full_name() == name);
            format!("{} {name} {}", file.name, earlier.count())
        }
        Subject::Fraction(file, index) => format!("fraction of {}", key(survey, Subject::Literal(file, index))),
        Subject::Variable(file, index) => {
            let start = survey.files[file].outline.variables[index].start;
            format!("{} {}", survey.files[file].name, code(survey, file, start))
        }
        Subject::Hook(file, start) | Subject::Shader(file, start) => {
            let document = &survey.files[file].document;
            let line = document.line_span(document.line_of(start));
            // A type starts with attributes that others have too.
            let rest: String = document.text[start..].chars().take(80).collect();
            format!("hook in {} {}^{rest}", survey.files[file].name, document.text[line.start..start].trim_start())
        }
        Subject::Place(index) => format!("place of {}", key(survey, Subject::Use(index))),
        Subject::Use(index) => {
            let used = &survey.uses[index];
            let mention = survey.mention(used);
            format!(
                "{} {} {}",
                survey.files[used.file].name,
                mention.path.join("::"),
                code(survey, used.file, mention.span.start)
            )
        }
    }
}

fn code(survey: &Survey, file: usize, offset: usize) -> String {
    let document = &survey.files[file].document;
    document.text[document.line_span(document.line_of(offset))].trim().to_owned()
}
