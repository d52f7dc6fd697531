//! Takes back the last `apply`. Its edits become pending again.

use std::collections::BTreeMap;

use tune_source::Found;
use tune_source::patch::Patch;

use super::writing::{Intent, Rewrite};
use super::{Place, Project, SourceFile};
use crate::Error;
use crate::sources::Scrutiny;
use crate::store::{Edit, Record, Target, Writes, Written};

/// What `undo` did.
#[derive(Debug, Default)]
pub struct Undone {
    /// Each literal that was put back: its site as it was written, and its spelling now.
    pub restored: Vec<(Target, String)>,
    /// The literals that were left alone, because they were changed or lost since.
    pub kept: Vec<Target>,
    /// Why some files could not be written. Calling `undo` again tries them again.
    pub failures: Vec<Error>,
}

impl Project {
    /// Takes back the last write, and keeps whatever was typed since. Gives `None` if there is none.
    pub fn undo_write(&mut self) -> Result<Option<Undone>, Error> {
        let lock = self.begin()?;
        let Some(write) = self.journal.ledger.writes.last().cloned() else {
            return Ok(None);
        };
        self.walk_once();
        write.iter().for_each(|written| self.sources.formats.expect(&written.target));
        for file in write.iter().map(|written| &written.target.file).collect::<std::collections::HashSet<_>>() {
            self.load_edited(file, Scrutiny::Text);
        }
        self.place_touched();

        let mut undone = Undone::default();
        let mut files: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let mut left = Vec::new();
        for written in write.iter().cloned() {
            let holds_it = |place: &Place| {
                self.unmovable_target(place).is_ok_and(|now| now.rules().same(&now.source, &written.target.source))
            };
            // A key that was filled in, or a constructor, can be taken out only with the bytes that came with it.
            let is_plain = !written.removed.is_empty() && written.colour.is_none();
            let is_whole = |place: &Place| is_plain || reverse(place, &written).span != place.site().span;
            match self.locate(&written.target) {
                (Found::Certain(_), Some(place)) if holds_it(&place) && is_whole(&place) => {
                    files.entry(place.file.name.clone()).or_default().push((reverse(&place, &written), place, written));
                }
                // A write that was interrupted, or an undo that was, has nothing here to take back.
                (_, Some(place)) if place.spelling() == written.removed => {}
                _ => match self.sources.file(&written.target.file).and_then(|file| why_unreadable(file)) {
                    Some(failure) => {
                        if !undone.failures.contains(&failure) {
                            undone.failures.push(failure);
                        }
                        left.push(written);
                    }
                    None => undone.kept.push(written.target),
                },
            }
        }

        let mut record = Record::default();
        for mut literals in files.into_values() {
            literals.sort_by_key(|(_, place, _)| place.index);
            let imports = reverse_imports(&literals, &write).unwrap_or_else(|| {
                let colours = literals.extract_if(.., |(_, _, written)| !written.imports.is_empty());
                undone.kept.extend(colours.map(|(_, _, written)| written.target));
                Vec::new()
            });
            if literals.is_empty() {
                continue;
            }
            let document = literals[0].1.file.document.clone();
            let keys_put_back = literals.iter_mut().filter(|(patch, ..)| patch.span.is_empty());
            document.fit(keys_put_back.map(|(patch, place, _)| (place.index, patch)));
            let mut restore = || {
                let patches: Vec<_> = literals
                    .iter()
                    .map(|(patch, place, written)| (place.index, patch, Intent::Spelling(&written.removed)))
                    .collect();
                let rewrite = Rewrite::new(&literals[0].1.file, &patches, &imports)?;
                // Stored first, so that a crash cannot lose the tuned values.
                let mut pending = Record::default();
                for (_, place, written) in literals.iter().filter(|(_, place, _)| {
                    self.entry(place.id()).is_none_or(|entry| entry.state == super::State::Source)
                }) {
                    let target = self.target_after(&rewrite, place.index)?;
                    let tuned = written.colour.as_ref().map_or(&written.target.source, |colour| &colour.value);
                    let value = target.value_for(&written.target, tuned);
                    let edit = Edit::new(target, value);
                    pending.drop.extend(self.placements.key_of(place.id()));
                    pending.put.push((written.key, edit));
                }
                self.journal.commit(&lock, pending)?;
                self.write(&rewrite).map(|()| self.follow_write(&lock, &rewrite, &[], &mut record))
            };
            let outcome = restore();
            let all = literals.into_iter().map(|(_, _, written)| written);
            match outcome {
                Ok(()) => undone.restored.extend(all.map(restored)),
                Err(failure) => {
                    undone.failures.push(failure);
                    left.extend(all);
                }
            }
        }
        let left = Written::by_key(left);
        self.commit(&lock, Record { writes: Some(Writes::Amend(left)), ..record })?;
        Ok(Some(undone))
    }
}

/// The target of a constructor is its last number, but the whole of it is taken back.
fn restored(Written { mut target, removed, inserted, colour, .. }: Written) -> (Target, String) {
    if colour.is_some() {
        target.literal = inserted;
    }
    (target, removed)
}

/// Puts back the `use` items of one file. They serve all its named colours, which must go back together or stay.
fn reverse_imports(literals: &[(Patch, Place, Written)], write: &[Written]) -> Option<Vec<Patch>> {
    let colours: Vec<_> = literals.iter().filter(|(_, _, written)| !written.imports.is_empty()).collect();
    let Some((_, place, first)) = colours.first() else { return Some(Vec::new()) };
    let all = write.iter().filter(|other| !other.imports.is_empty() && other.target.file == first.target.file);
    let patches = first.imports.iter().map(|change| change.reverse(&place.file.document.text));
    (all.count() == colours.len()).then(|| patches.collect())?
}

/// A literal that is not found in such a file may be there once the file is mended.
fn why_unreadable(file: &SourceFile) -> Option<Error> {
    let unclosed = (!file.document.is_whole).then_some("a bracket or a quote is not closed");
    let reason = file.problem.as_deref().or(unclosed)?;
    Some(Error::Failed(format!("fix {} first, and run `undo` again: {reason}", file.name)))
}

/// Puts back the old spelling, and takes away any parentheses, space or key that came with the new one.
fn reverse(place: &Place, written: &Written) -> Patch {
    let (text, span) = (&place.file.document.text, place.site().span.clone());
    if span.is_empty() {
        // The write took the key out.
        return place.file.document.patch_spelled(place.site(), written.removed.clone());
    }
    let added = written.inserted.rsplit_once(&written.target.literal);
    let added =
        added.filter(|(before, after)| text[..span.start].ends_with(before) && text[span.end..].starts_with(after));
    let (before, after) = added.unwrap_or_default();
    Patch { span: span.start - before.len()..span.end + after.len(), text: written.removed.clone() }
}
