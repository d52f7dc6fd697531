//! New versions of files, on the board, where they land together with other changes.

use std::collections::HashSet;
use std::sync::Arc;

use super::Watched;
use crate::Changes;

/// Puts a value in force as the given version, unless a later one is.
pub type Landing = Box<dyn FnMut(u64) + Send>;

pub struct Reload {
    pub file: Arc<Watched>,
    pub version: u64,
    pub landings: Vec<Landing>,
    /// The values in it whose edits changed.
    pub names: HashSet<Arc<str>>,
}

/// Each list has at most one entry for a file.
#[derive(Default)]
pub struct Reloads {
    waiting: Vec<Reload>,
    /// What has landed since the last `frame()`, even if that is the first.
    landed: Vec<Arc<Watched>>,
    names: HashSet<Arc<str>>,
    /// These hold the user's old values, whose `Drop` must not run under the board's lock.
    spent: Vec<Reload>,
}

impl Reloads {
    pub fn stage(&mut self, reloads: Vec<Reload>) {
        for mut reload in reloads {
            self.names.extend(reload.names.drain());
            match self.waiting.iter_mut().find(|other| Arc::ptr_eq(&other.file, &reload.file)) {
                Some(other) if other.version < reload.version => self.spent.push(std::mem::replace(other, reload)),
                Some(_) => self.spent.push(reload),
                None => self.waiting.push(reload),
            }
        }
    }

    pub fn land(&mut self) {
        for mut reload in self.waiting.drain(..) {
            reload.landings.iter_mut().for_each(|land| land(reload.version));
            if !self.landed.iter().any(|file| Arc::ptr_eq(file, &reload.file)) {
                self.landed.push(reload.file.clone());
            }
            self.spent.push(reload);
        }
    }

    /// Adds what has landed to what a `frame()` reports.
    pub fn report(&mut self, mut changes: Changes) -> Changes {
        let mut files = tune_source::sorted(self.landed.drain(..), |left, right| left.name.cmp(&right.name));
        files.dedup_by(|later, first| later.name == first.name);
        for file in files {
            let landed = changes.0.get_or_insert_default();
            landed.files.push((file.name.clone(), file.path.clone()));
            landed.names.extend(self.names.drain());
        }
        changes
    }

    pub fn take_spent(&mut self) -> Vec<Reload> {
        std::mem::take(&mut self.spent)
    }
}
