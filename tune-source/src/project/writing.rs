//! Replacing literals in a file, with the checks that every write goes through.

use std::sync::Arc;

use super::{Place, Project, SourceFile};
use crate::patch::{self, Patch};
use crate::store::{Edit, Record, Target};
use crate::{Error, files};

/// A file before and after some of its literals are replaced. Its sites keep their indices.
pub(super) struct Rewrite {
    pub before: Arc<SourceFile>,
    pub after: Arc<SourceFile>,
}

impl Rewrite {
    /// Patches the text in memory, and scans the result to prove that only those sites changed.
    pub fn new(before: &Arc<SourceFile>, patches: &[(usize, &Patch)]) -> Result<Self, Error> {
        let refuse = |reason: &str| Error::Failed(format!("cannot write {}: {reason}", before.name));
        let text = patch::apply(&before.document.text, patches.iter().map(|(_, patch)| *patch));
        let after =
            before.with_text(text.ok_or_else(|| refuse("two edits overlap"))?).map_err(|reason| refuse(&reason))?;
        let (old, new) = (&before.document, &after.document);
        let mut is_patched = vec![false; old.sites.len()];
        patches.iter().for_each(|&(index, _)| is_patched[index] = true);
        let is_kept =
            |index: usize| is_patched[index] || old.spelling(&old.sites[index]) == new.spelling(&new.sites[index]);
        if old.sites.len() != new.sites.len() || !(0..old.sites.len()).all(is_kept) {
            return Err(refuse("the new literals would change the code around them; fix its syntax first"));
        }
        Ok(Self { before: before.clone(), after: Arc::new(after) })
    }
}

impl Project {
    /// What an edit would remember about site `index` once `rewrite` is written.
    pub(super) fn target_after(&self, rewrite: &Rewrite, index: usize) -> Result<Target, Error> {
        let place = Place { file: rewrite.after.clone(), index };
        self.target(&place).map_err(|reason| {
            Error::Failed(format!("cannot write {}:{}: {reason}", place.file.name, place.site().line))
        })
    }

    /// Replaces the file, and adds to `record` what keeps its other edits on their sites.
    pub(super) fn write(&mut self, rewrite: &Rewrite, record: &mut Record) -> Result<(), Error> {
        let file = &rewrite.before;
        if !self.owns(&file.real) {
            let real = file.real.display();
            return Err(Error::Failed(format!(
                "cannot write {}: {real} is outside the workspace and its path dependencies",
                file.name
            )));
        }
        files::replace(&file.real, &file.document.text, &rewrite.after.document.text)
            .map_err(|cause| Error::Failed(format!("cannot write {}: {cause}", file.name)))?;
        for place in file.places() {
            let Some(key) = self.placements.key_of(place.id()) else { continue };
            if self.placements.by_key[&key].standing == super::placing::Standing::Ready
                && let Ok(target) = self.target_after(rewrite, place.index)
            {
                let old = &self.journal.ledger.edits[&key];
                let types = if target.types.is_empty() { old.target.types.clone() } else { target.types.clone() };
                record.put.push((key, Edit::new(Target { types, ..target }, old.value.clone())));
            }
        }
        self.install(&file.name, Some(rewrite.after.clone()));
        Ok(())
    }
}
