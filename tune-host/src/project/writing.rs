//! Replacing literals in a file, with the checks that every write goes through.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use tune_source::patch::{self, Patch};
use tune_source::{Format, Id, Kind};

use super::editing::accepted;
use super::placements::Standing;
use super::{Place, Project, SourceFile};
use crate::store::{Bridge, Crossing, Edit, List, Listed, Lock, Record, Target, Text, micros};
use crate::{Error, files};

/// A file before and after some of its literals are replaced.
pub(super) struct Rewrite {
    pub before: Arc<SourceFile>,
    pub after: Arc<SourceFile>,
    /// For each site, the index of the one in its place.
    successors: Vec<usize>,
}

/// What a patched site must be when the new text is read back.
#[derive(Clone, Copy)]
pub(super) enum Intent<'a> {
    /// A value that was set, in plain form.
    Value(Kind, &'a str),
    /// A spelling that is put back, or that of a constructor's last number.
    Spelling(&'a str),
}

impl Rewrite {
    /// Patches the text in memory, and scans the result to prove that those sites are as intended and no other changed.
    /// `imports` are the patches of `use` items that go with them.
    pub fn new(
        before: &Arc<SourceFile>,
        patches: &[(usize, &Patch, Intent<'_>)],
        imports: &[Patch],
    ) -> Result<Self, Error> {
        let refuse = |reason: &str| Error::Failed(format!("cannot write {}: {reason}", before.name));
        let text = patch::apply(&before.document.text, patches.iter().map(|(_, patch, _)| *patch).chain(imports));
        let after =
            before.with_text(text.ok_or_else(|| refuse("two edits overlap"))?).map_err(|reason| refuse(&reason))?;
        let successors = before.document.successors(&after.document);
        let rewrite = Self { before: before.clone(), after: Arc::new(after), successors };
        let (old, new) = (&before.document, &rewrite.after.document);
        let patched: HashSet<usize> = patches.iter().map(|&(index, ..)| rewrite.successors[index]).collect();
        let is_kept = |index: usize| {
            let (was, is) = (&old.sites[index], &new.sites[rewrite.index_after(index)]);
            patched.contains(&rewrite.successors[index])
                || (old.spelling(was) == new.spelling(is) && was.literal == is.literal)
        };
        let has_all_sites = rewrite.successors.last().map_or(0, |last| last + 1) == new.sites.len();
        if !has_all_sites || !(0..old.sites.len()).all(is_kept) {
            return Err(refuse("the new literals would change the code around them; fix its syntax first"));
        }
        for &(index, _, intent) in patches {
            let (was, is) = (&old.sites[index], &new.sites[rewrite.index_after(index)]);
            let is_as_intended = match intent {
                Intent::Value(kind, value) => new.holds(is, kind, value),
                Intent::Spelling(spelling) => [new.spelling(is), &new.text[is.start()..is.span.end]]
                    .iter()
                    .any(|now| now.trim() == spelling.trim()),
            };
            if !is_as_intended {
                let (name, line) = (&was.name, was.line);
                return Err(refuse(&format!("`{name}` on line {line} would not read back as the value that was set")));
            }
        }
        Ok(rewrite)
    }

    /// The items in which literals change.
    fn changed_items(&self) -> Vec<u64> {
        let (old, new) = (&self.before.document, &self.after.document);
        let pairs = old.sites.iter().zip(self.successors.iter().map(|&index| &new.sites[index]));
        let changed = pairs.filter(|(was, is)| old.spelling(was) != new.spelling(is));
        let mut items: Vec<u64> = changed.map(|(site, _)| site.anchor.item()).collect();
        items.dedup();
        items
    }

    /// Whether a site is still there, and has not turned from a name into numbers or back.
    fn keeps(&self, index: usize) -> bool {
        self.before.document.sites[index].is_name() == self.after.document.sites[self.successors[index]].is_name()
    }

    /// Sites keep their order, except that a catalog's missing keys change order as they are filled in.
    fn index_after(&self, index: usize) -> usize {
        let (old, new) = (&self.before.document, &self.after.document);
        let moved = (old.format == Format::Catalog).then(|| new.locate_named(&old.sites[index].anchor));
        moved.flatten().unwrap_or(self.successors[index])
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
    pub(super) fn write(&self, Rewrite { before, after, .. }: &Rewrite) -> Result<(), Error> {
        self.check_owned(&before.name, &before.real)?;
        files::replace(&before.real, &before.document.text, &after.document.text)
            .map_err(|cause| Error::Failed(format!("cannot write {}: {cause}", before.name)))
    }

    /// Refuses to write a file that is not the user's own, or any before the workspace was walked.
    pub(super) fn check_owned(&self, name: &str, real: &Path) -> Result<(), Error> {
        if self.sources.owns(real) {
            return Ok(());
        }
        let reason = "is outside the workspace and its path dependencies";
        Err(Error::Failed(format!("cannot write {name}: {} {reason}", real.display())))
    }

    /// Takes in a file that was written, and adds to `record` what keeps its edits on their sites.
    /// `finished` are the indices, in order, of the sites whose edits end with this write.
    pub(super) fn follow_write(&mut self, lock: &Lock, rewrite: &Rewrite, finished: &[usize], record: &mut Record) {
        let file = &rewrite.before;
        for place in
            file.places().filter(|place| finished.binary_search(&place.index).is_err() && rewrite.keeps(place.index))
        {
            let Some(key) = self.placements.key_of(place.id()) else { continue };
            let Some((old, placement)) = self.pending_edit(place.id()) else { continue };
            let after = Place { file: rewrite.after.clone(), index: rewrite.index_after(place.index) };
            let edit = match self.target_after(rewrite, place.index) {
                Ok(mut target) if placement.standing == Standing::Ready => {
                    if target.types.is_empty() {
                        target.types.clone_from(&old.target.types);
                    }
                    Edit { target, value: placement.value(old).to_owned(), aside: None, ..old.clone() }
                }
                _ if placement.is_certain => {
                    let (anchor, spot) = (after.site().anchor.clone(), after.spot());
                    Edit {
                        target: Target { anchor, spot, file: file.name.clone(), ..old.target.clone() },
                        ..old.clone()
                    }
                }
                _ => continue,
            };
            record.put.push((key, edit));
        }
        let items = rewrite.changed_items();
        for (key, placement) in self.placements.uncertain() {
            let edit = &self.journal.ledger.edits[&key];
            let is_forced =
                |place: &Place| place.file.name == file.name && finished.binary_search(&place.index).is_ok();
            let is_near = !file.document.format.is_code() || items.contains(&edit.target.anchor.item());
            if placement.place.as_ref().is_some_and(is_forced) {
                record.bridges.extend(accepted(edit, placement));
            } else if edit.target.file == file.name && is_near && edit.doubt.is_none() && !edit.target.anchor.is_named()
            {
                // Twins are told apart by their values, so this write could make a wrong one look certain.
                let doubt = Some("a similar literal was written while this edit had no place".to_owned());
                record.put.push((key, Edit { doubt, ..edit.clone() }));
            }
        }
        if file.document.format != Format::Catalog {
            record.bridges.push(Bridge {
                file: file.name.clone(),
                time: micros(rewrite.after.modified()),
                from: Text::Scanned(file.document.clone()),
                to: Text::Scanned(rewrite.after.document.clone()),
                crossing: Crossing::Write { items },
            });
        }
        self.relist(lock, rewrite);
        self.sources.install(&file.name, Some(rewrite.after.clone()));
    }

    /// A bare string or name is part of its site's id, so writing one changes the ids that `--auto` has listed.
    fn relist(&mut self, lock: &Lock, rewrite: &Rewrite) {
        let (folder, file) = (self.workspace().store_folder(), &*rewrite.before.name);
        for (list, listed) in [(List::Live, &mut self.knowledge.auto), (List::Fixed, &mut self.knowledge.fixed)] {
            let Some(listed) = listed.0.get_mut(file) else { continue };
            let after = |index: usize| Place { file: rewrite.after.clone(), index: rewrite.successors[index] };
            let kept = rewrite.before.places().filter(|old| rewrite.keeps(old.index));
            let ids = kept.map(|old| (old.id(), after(old.index).id()));
            let new_ids: Vec<Id> =
                ids.filter(|(old, new)| old != new && listed.contains(old)).map(|(_, new)| new).collect();
            if !new_ids.is_empty() {
                listed.extend(&new_ids);
                // It is only a cache, which the next build makes again.
                let _ = Listed::add(lock, &folder, list, file, &new_ids);
            }
        }
    }
}
