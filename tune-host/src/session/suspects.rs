//! The edits that were made since a program last ran, once it has failed or would not build.
//!
//! Each can be switched off and on. That is an ordinary edit, so the history has the value too.

use std::collections::HashSet;

use tune_source::Id;

use super::moment::Moment;
use crate::Project;
use crate::api::events;
use crate::project::Entry;
use crate::store::Target;

#[derive(Default)]
pub struct Suspects(Vec<Suspect>);

struct Suspect {
    target: Target,
    /// The value that last ran.
    ran: String,
    /// The one that it had when it was last on.
    tried: String,
    /// Whether it was unticked then. Switching it off may end its edit, and the tick with that.
    was_unticked: bool,
}

impl Suspect {
    fn entry(&self, project: &Project) -> Option<Entry> {
        project.entry(project.present(self.target.clone()).0)
    }

    fn is_on(&self, entry: &Entry) -> bool {
        !entry.target.rules().same(&entry.value, &self.ran)
    }
}

impl Suspects {
    /// Lists those values that are others than at `ran` and that count. What is switched off stays listed.
    pub fn gather(&mut self, ran: &Moment, project: &Project, counts: impl Fn(&Entry) -> bool) {
        let mut known = HashSet::new();
        self.0.retain(|suspect| suspect.entry(project).is_some_and(|entry| known.insert(entry.id)));
        let mut entries = ran.changed_values(project);
        entries.retain(|entry| counts(entry) && !known.contains(&entry.id));
        // The latest edit comes first.
        entries.sort_by_key(|entry| std::cmp::Reverse(project.edit_version(entry.id).map(|(key, _)| key)));
        let suspect = |entry: Entry| {
            Some(Suspect {
                ran: ran.other_value(&entry)?,
                tried: entry.value,
                was_unticked: entry.is_unticked,
                target: entry.target,
            })
        };
        self.0.splice(..0, entries.into_iter().filter_map(suspect));
    }

    /// Gives the values to set, and those of them to untick.
    pub fn switch(&mut self, ids: &[Id], on: bool, project: &Project) -> (Vec<(Id, String)>, HashSet<Id>) {
        let ids: HashSet<&Id> = ids.iter().collect();
        let (mut values, mut unticked) = (Vec::new(), HashSet::new());
        for suspect in &mut self.0 {
            let Some(entry) = suspect.entry(project).filter(|entry| ids.contains(&entry.id)) else { continue };
            match (suspect.is_on(&entry), on) {
                (false, true) => {
                    if suspect.was_unticked && !project.has_edit(entry.id) {
                        unticked.insert(entry.id);
                    }
                    values.push((entry.id, suspect.tried.clone()));
                }
                (true, false) => {
                    (suspect.tried, suspect.was_unticked) = (entry.value, entry.is_unticked);
                    values.push((entry.id, suspect.ran.clone()));
                }
                _ => {}
            }
        }
        (values, unticked)
    }

    /// What is on may have run since it was listed. If it has not, it is gathered again.
    pub fn forget_those_on(&mut self, project: &Project) {
        self.0.retain(|suspect| suspect.entry(project).is_some_and(|entry| !suspect.is_on(&entry)));
    }

    pub fn forget(&mut self) {
        self.0.clear();
    }

    /// Forgets them if none is off, since the list then holds nothing that the project lacks.
    pub fn forget_if_all_on(&mut self, project: &Project) {
        if self.shown(project).iter().all(|suspect| suspect.on) {
            self.forget();
        }
    }

    pub fn shown(&self, project: &Project) -> Vec<events::Suspect> {
        let show = |suspect: &Suspect| {
            let entry = suspect.entry(project)?;
            let on = suspect.is_on(&entry);
            let tried = if on { entry.value } else { suspect.tried.clone() };
            Some(events::Suspect { id: entry.id.to_string(), ran: suspect.ran.clone(), tried, on })
        };
        self.0.iter().filter_map(show).collect()
    }
}
