//! What the host has to tell the developer, each thing once.

use std::collections::HashMap;
use std::sync::Arc;

use tune_source::{Id, data, printable};

use super::program::Program;
use crate::Project;
use crate::project::{Entry, SourceFile, State};

#[derive(Default)]
pub struct Notices {
    pub unsaid: Vec<String>,
    /// What was last said about each value.
    complaints: HashMap<Id, String>,
    /// What is wrong with the store, or with a file that no program has loaded.
    problems: Vec<String>,
}

impl Notices {
    /// Has the programs print what is new. With none running, the host does if it `may_print`.
    pub fn deliver(&mut self, programs: &[Program], may_print: bool) {
        for message in self.unsaid.drain(..) {
            // The libraries of one process share its terminal.
            for (index, program) in programs.iter().enumerate() {
                if programs[..index].iter().all(|other| other.process != program.process) {
                    program.link.say(&message);
                }
            }
            if programs.is_empty() && may_print {
                tune_agent::say(&printable(&message));
            }
        }
    }

    pub fn problems(&self) -> &[String] {
        &self.problems
    }

    /// Says whether they have changed.
    pub fn set_problems(&mut self, project: &Project, programs: &[Program]) -> bool {
        // A program's own account of a file that it reads is better than the scanner's.
        let is_loaded = |file: &&Arc<SourceFile>| {
            programs.iter().any(|program| program.loads(&file.real).next().is_some())
                && file.problem.as_deref() != Some(data::TOO_MANY_VALUES)
        };
        let unscanned = project.files().filter(|file| file.problem.is_some() && !is_loaded(file));
        let problems: Vec<String> =
            project.store_problem().into_iter().chain(unscanned.filter_map(|file| file.complaint())).collect();
        self.unsaid.extend(problems.iter().filter(|problem| !self.problems.contains(problem)).cloned());
        std::mem::replace(&mut self.problems, problems) != self.problems
    }

    /// Says why the literal or the edit of a value that a program has read is not in force.
    pub fn complain(&mut self, id: Id, entry: Option<&Entry>) {
        let Some((entry, complaint)) = entry.and_then(|entry| Some((entry, complaint(entry)?))) else {
            self.complaints.remove(&id);
            return;
        };
        if self.complaints.get(&id) != Some(&complaint) {
            self.unsaid.push(format!("`{}` at {}: {complaint}", entry.target.name, entry.location()));
            self.complaints.insert(id, complaint);
        }
    }
}

fn complaint(entry: &Entry) -> Option<String> {
    entry.place.as_ref()?;
    match (&entry.note, &entry.state) {
        (Some(note), _) => Some(format!("{note}; it keeps its last value")),
        (_, State::Conflict(conflict)) if !conflict.forceable => {
            Some(format!("its edit is not used: {}", conflict.reason))
        }
        _ => None,
    }
}
