//! Replacing literals in a file, with the checks that every write goes through.

use std::path::Path;
use std::sync::Arc;

use tune_source::patch::{self, Patch};
use tune_source::{Format, Found};

use super::placing::Standing;
use super::{Place, Project, SourceFile};
use crate::store::{Edit, Record, Target};
use crate::{Error, files};

/// A file before and after some of its literals are replaced.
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
        let rewrite = Self { before: before.clone(), after: Arc::new(after) };
        let (old, new) = (&before.document, &rewrite.after.document);
        let mut is_patched = vec![false; old.sites.len()];
        patches.iter().for_each(|&(index, _)| is_patched[index] = true);
        let is_kept = |index: usize| {
            is_patched[index] || old.spelling(&old.sites[index]) == new.spelling(&new.sites[rewrite.index_after(index)])
        };
        if old.sites.len() != new.sites.len() || !(0..old.sites.len()).all(is_kept) {
            return Err(refuse("the new literals would change the code around them; fix its syntax first"));
        }
        Ok(rewrite)
    }

    /// Sites keep their indices, except that a catalog's missing keys change order as they are filled in.
    fn index_after(&self, index: usize) -> usize {
        let (old, new) = (&self.before.document, &self.after.document);
        let moved = (old.format == Format::Catalog).then(|| new.locate_compiled(&old.sites[index].anchor));
        moved.flatten().unwrap_or(index)
    }
}

impl Project {
    /// What an edit would remember about site `index` once `rewrite` is written.
    pub(super) fn target_after(&self, rewrite: &Rewrite, index: usize) -> Result<Target, Error> {
        let place = Place { file: rewrite.after.clone(), index: rewrite.index_after(index) };
        self.target(&place).map_err(|reason| {
            Error::Failed(format!("cannot write {}:{}: {reason}", place.file.name, place.site().line))
        })
    }

    /// Replaces the file, if it is the user's own. The workspace must have been walked.
    pub(super) fn write(&self, Rewrite { before, after }: &Rewrite) -> Result<(), Error> {
        self.check_owned(&before.name, &before.real)?;
        files::replace(&before.real, &before.document.text, &after.document.text)
            .map_err(|cause| Error::Failed(format!("cannot write {}: {cause}", before.name)))
    }

    /// Refuses to write a file that is not the user's own, or any before the workspace was walked.
    pub(super) fn check_owned(&self, name: &str, real: &Path) -> Result<(), Error> {
        if self.tree.as_ref().is_some_and(|tree| tree.owns(real)) {
            return Ok(());
        }
        let reason = "is outside the workspace and its path dependencies";
        Err(Error::Failed(format!("cannot write {name}: {} {reason}", real.display())))
    }

    /// Takes in a file that was written, and adds to `record` what keeps its edits on their sites.
    /// `finished` are the indices, in order, of the sites whose edits end with this write.
    pub(super) fn follow_write(&mut self, rewrite: &Rewrite, finished: &[usize], record: &mut Record) {
        let file = &rewrite.before;
        for place in file.places().filter(|place| finished.binary_search(&place.index).is_err()) {
            let Some(key) = self.placements.key_of(place.id()) else { continue };
            let (old, placement) = (&self.journal.ledger.edits[&key], &self.placements.by_key[&key]);
            let anchor = rewrite.after.document.sites[rewrite.index_after(place.index)].anchor.clone();
            let target = match self.target_after(rewrite, place.index) {
                Ok(new) if placement.standing == Standing::Ready && new.types.is_empty() => {
                    Target { types: old.target.types.clone(), ..new }
                }
                Ok(new) if placement.standing == Standing::Ready => new,
                _ if placement.is_certain => Target { anchor, file: file.name.clone(), ..old.target.clone() },
                _ => continue,
            };
            record.put.push((key, Edit { target, ..old.clone() }));
        }
        // Twins are told apart by their values, so this write could make a wrong one look certain.
        for (key, edit) in
            self.placements.uncertain.iter().filter_map(|key| Some((key, self.journal.ledger.edits.get(key)?)))
        {
            if edit.target.file == file.name
                && edit.doubt.is_none()
                && file.document.locate(&edit.target.anchor) != Found::Gone
            {
                let doubt = Some("a site that looks like it was written while this one could not be placed".to_owned());
                record.put.push((*key, Edit { doubt, ..edit.clone() }));
            }
        }
        self.install(&file.name, Some(rewrite.after.clone()));
    }
}
