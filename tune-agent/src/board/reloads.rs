//! New versions of files, on the board, where they land together with other changes.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

/// Puts a value in force as the given version, unless a later one is.
pub type Landing = Box<dyn FnMut(u64) + Send>;

/// What a program calls a file.
#[derive(Debug)]
pub struct FileName {
    /// As the program gave it.
    pub name: PathBuf,
    /// Where it was found.
    pub path: PathBuf,
}

/// A new version of a file.
pub struct Reload {
    /// The same allocation for each version.
    pub file: Arc<FileName>,
    /// Is greater for a later one.
    pub version: u64,
    /// One for each value that follows the file.
    pub landings: Vec<Landing>,
    /// The values in it whose edits changed.
    pub names: Vec<String>,
}

/// Each list has at most one entry for a file.
#[derive(Default)]
pub struct Reloads {
    waiting: Vec<Reload>,
    /// What has landed since the last `frame()`, even if that is the first.
    landed: Vec<Arc<FileName>>,
    names: HashSet<String>,
    /// These hold the user's old values, whose `Drop` must not run under the board's lock.
    spent: Vec<Reload>,
}

impl Reloads {
    pub fn stage(&mut self, reloads: Vec<Reload>) {
        for mut reload in reloads {
            self.names.extend(reload.names.drain(..));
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

    /// The files that have landed since the last call, and the names of their values that changed.
    pub fn take_landed(&mut self) -> (Vec<Arc<FileName>>, HashSet<String>) {
        let mut files = std::mem::take(&mut self.landed);
        files.sort_by(|left, right| left.name.cmp(&right.name));
        files.dedup_by(|later, first| later.name == first.name);
        (files, std::mem::take(&mut self.names))
    }

    pub fn take_spent(&mut self) -> Vec<Reload> {
        std::mem::take(&mut self.spent)
    }
}
