//! Apply as users get it: the compiler first judges the edits that could break the build.
//!
//! `risk` picks those edits, `checker` compiles a mirror with some of them as the project was last run, and `search`
//! chooses which. No lock is held while cargo runs, so a check counts only if nothing changed meanwhile.

mod cargo;
mod checker;
mod definitions;
mod last_build;
mod layout;
mod passes;
mod recorder;
mod risk;
mod search;
mod sources;
mod templates;
mod tools;

use std::collections::{BTreeSet, HashMap};

use checker::Checker;
pub(crate) use recorder::Recorder;
use search::{Fault, Findings, MOST_BUILDS};
use sources::{Sources, Trial};
pub use templates::notes_on_tokens;
use tune_source::{Format, Id};

use crate::compiling::Progress;
use crate::project::{Applied, Entry, Plan, REJECTED, Replacement, Selection, State};
use crate::{Error, Project, Workspace};

/// How often a check is begun, if saves and edits keep outdating it.
const ATTEMPTS: usize = 8;

/// Lends out a project for a moment, under whatever lock guards it.
pub trait Host {
    /// Runs `work` on the project.
    fn with_project<T>(&mut self, work: impl FnOnce(&mut Project) -> T) -> T;
}

impl Host for Project {
    fn with_project<T>(&mut self, work: impl FnOnce(&mut Project) -> T) -> T {
        work(self)
    }
}

/// Writes the edits that leave the project compiling. Those that the compiler rejects become conflicts.
pub fn apply(host: &mut impl Host, selection: &Selection, progress: Progress<'_>) -> Result<Applied, Error> {
    // The values of the Rust edits when the first check began. Later attempts leave out those that move on.
    let mut asked: Option<HashMap<Id, String>> = None;
    // It is kept through all attempts, so that two applies do not keep outdating each other.
    let mut checker = None;
    let mut gaps = Vec::new();
    for _ in 0..ATTEMPTS {
        let mut needed = None;
        let unchecked = host.with_project(|project| {
            apply_with_valid_shaders(project, selection, &mut |project, plan| {
                if let Some(asked) = &asked {
                    plan.replacements.retain(|now| !is_rust(now) || asked.get(&now.id) == Some(&now.value));
                }
                needed = Check::needed_for(project, plan);
                needed.is_none()
            })
        });
        let applied = match needed {
            None => unchecked?,
            Some(check) => {
                asked.get_or_insert_with(|| check.replacements.iter().map(|one| (one.id, one.value.clone())).collect());
                let judged = check.run(&mut checker, &mut gaps, progress);
                host.with_project(|project| check.finish(project, selection, judged))?
            }
        };
        if let Some(mut applied) = applied {
            applied.notes.extend(gaps);
            if let Some(asked) = asked {
                applied.notes.extend(host.with_project(|project| notes_on_changed(project, &asked)));
            }
            return Ok(applied);
        }
    }
    Err(Error::Failed("nothing was written, since the source or the edits kept changing during the check".to_owned()))
}

/// [`Project::apply_if`], which also makes conflicts of the edits that would leave a shader invalid.
fn apply_with_valid_shaders(
    project: &mut Project,
    selection: &Selection,
    approve: &mut dyn FnMut(&Project, &mut Plan) -> bool,
) -> Result<Option<Applied>, Error> {
    let mut rejected = Vec::new();
    let mut applied = project.apply_if(selection, &mut |project, plan| {
        rejected = plan.take_out_invalid_shaders();
        approve(project, plan)
    })?;
    applied.iter_mut().for_each(|applied| add_conflicts(project, applied, &rejected));
    Ok(applied)
}

/// Takes the edits that a compiler has `rejected` out of force, and tells of them.
fn add_conflicts(project: &mut Project, applied: &mut Applied, rejected: &[(Id, String, String)]) {
    if rejected.is_empty() {
        return;
    }
    applied.failures.extend(project.flag(rejected).err());
    let conflicts = applied.conflicts.iter().map(|entry| entry.id);
    applied.conflicts = project.entries_of(conflicts.chain(rejected.iter().map(|(id, ..)| *id)));
    // A forced conflict goes on showing its first reason.
    for (id, _, reason) in rejected {
        let shows_reason = |entry: &Entry| matches!(&entry.state, State::Conflict(shown) if shown.reason == *reason);
        let hiding = project.entry(*id).filter(|entry| !shows_reason(entry));
        applied.notes.extend(hiding.map(|entry| format!("{} was not written: {reason}", entry.target.describe())));
    }
}

fn notes_on_changed(project: &Project, asked: &HashMap<Id, String>) -> Vec<String> {
    let has_changed =
        |entry: &Entry| entry.state == State::Edited && asked.get(&entry.id).is_some_and(|old| *old != entry.value);
    let note = |entry: Entry| format!("{} changed during the check, and stays pending", entry.target.describe());
    project.pending().into_iter().filter(has_changed).map(note).collect()
}

/// A sentence for each data file or unjudged shader that was written, unless running programs have `loaded` and tried it.
pub fn notes_on_untried(applied: &Applied, loaded: &BTreeSet<String>) -> Vec<String> {
    let note = |entry: &Entry| match &entry.target.file {
        file if loaded.contains(&**file) => None,
        file if entry.target.format == Format::Data => {
            Some(format!("no running program has tried the new values in {file}, so it may not load"))
        }
        file => entry
            .is_in_unjudged_shader()
            .then(|| format!("nothing has checked that the shader in {file} still compiles")),
    };
    let notes: BTreeSet<String> = applied.written.iter().filter_map(|(entry, _)| note(entry)).collect();
    notes.into_iter().collect()
}

/// The edits of Rust source that `apply` was about to write, and the files as they were then.
struct Check {
    workspace: Workspace,
    replacements: Vec<Replacement>,
    risky: Vec<bool>,
    sources: Sources,
}

impl Check {
    fn needed_for(project: &Project, plan: &Plan) -> Option<Self> {
        let in_rust: Vec<&Replacement> = plan.replacements.iter().filter(|replacement| is_rust(replacement)).collect();
        let risky = risk::of_each(project, &in_rust);
        if !risky.contains(&true) {
            return None;
        }
        let (workspace, replacements) = (project.workspace().clone(), in_rust.into_iter().cloned().collect::<Vec<_>>());
        let sources = Sources::read(&workspace, &replacements);
        Some(Self { workspace, replacements, risky, sources })
    }

    /// The error says why the compiler could not judge. `gaps` gets a sentence for each build that had to be left out.
    fn run(
        &self,
        checker: &mut Option<Checker>,
        gaps: &mut Vec<String>,
        progress: Progress<'_>,
    ) -> Result<Findings, Error> {
        progress("Checking", "that the project compiles with the new values");
        let checker = match checker {
            Some(checker) => checker,
            // A later attempt has no edit that the first did not have.
            none => none.insert(Checker::new(&self.workspace, &self.sources.edited(&self.replacements), progress)?),
        };
        let mut trial = Trial::new(&self.sources, &self.replacements);
        loop {
            let searched = search::search(&self.risky, |edits| {
                let verdict = checker.build(&trial.texts(edits)?, progress)?;
                Ok::<_, Error>(trial.faults(&verdict, &checker.mirror))
            });
            let fault = match searched? {
                Ok(findings) => return Ok(findings),
                Err(fault) => fault.describe(),
            };
            match checker.passes.give_up() {
                Some(command) => gaps.push(format!("the check left out `{command}`, which fails as it is: {fault}")),
                None => {
                    gaps.clear();
                    return Err(Error::Failed(format!("the project does not compile as it is: {fault}")));
                }
            }
        }
    }

    /// Writes what was checked. Gives nothing if the check is out of date.
    fn finish(
        &self,
        project: &mut Project,
        selection: &Selection,
        judged: Result<Findings, Error>,
    ) -> Result<Option<Applied>, Error> {
        let mut notes = Vec::new();
        let findings = judged.unwrap_or_else(|reason| {
            notes.push(format!("the edits were not checked by the compiler: {reason}"));
            Findings { kept: (0..self.replacements.len()).collect(), ..Findings::default() }
        });
        let Some(mut applied) =
            apply_with_valid_shaders(project, selection, &mut |_, plan| self.restrict(plan, &findings))?
        else {
            return Ok(None);
        };

        let rejection = |(&edit, fault): (&usize, &Fault)| {
            let Replacement { id, value, .. } = &self.replacements[edit];
            (*id, value.clone(), format!("{REJECTED}{}", fault.describe()))
        };
        let rejected: Vec<(Id, String, String)> = findings.rejected.iter().map(rejection).collect();
        add_conflicts(project, &mut applied, &rejected);
        let left = self.replacements.len() - findings.kept.len() - rejected.len();
        if left > 0 {
            let reason =
                format!("the check stopped after {MOST_BUILDS} builds, with {left} still pending; apply again");
            applied.failures.push(Error::Failed(reason));
        }
        applied.notes.extend(notes);
        Ok(Some(applied))
    }

    /// Leaves in `plan` only the Rust edits that compiled. Tells whether the check still holds.
    fn restrict(&self, plan: &mut Plan, findings: &Findings) -> bool {
        let checked: HashMap<Id, usize> =
            self.replacements.iter().enumerate().map(|(edit, replacement)| (replacement.id, edit)).collect();
        let mut is_unchanged = vec![false; self.replacements.len()];
        plan.replacements.retain(|now| {
            let Some(&edit) = checked.get(&now.id) else { return !is_rust(now) };
            is_unchanged[edit] = self.replacements[edit].patch == now.patch;
            is_unchanged[edit] && findings.kept.contains(&edit)
        });
        // A harmless edit that has moved on just stays pending.
        let is_as_checked = is_unchanged.iter().zip(&self.risky).all(|(&is_unchanged, &risky)| is_unchanged || !risky);
        is_as_checked && self.sources.are_current()
    }
}

fn is_rust(replacement: &Replacement) -> bool {
    replacement.place.file.document.format == Format::Rust && !replacement.place.site().is_in_shader()
}
