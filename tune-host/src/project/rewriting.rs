//! Changes the code around the literals, as `wrap` and `strip` do, and keeps each edit on its site.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use tune_source::patch::{self, Patch};

use super::placements::Standing;
use super::{Place, Project};
use crate::sources::Scrutiny;
use crate::store::{Edit, Key, Lock, Record, Target};
use crate::{Error, files};

/// Patches for one file.
#[derive(Clone, Debug)]
pub struct FileChange {
    /// The file, relative to the workspace.
    pub name: Arc<str>,
    /// The text that the patches are for.
    pub before: String,
    /// In the order of the text. None changes a literal.
    pub patches: Vec<Patch>,
}

/// An edit whose file changes.
struct Move {
    key: Key,
    file: Arc<str>,
    /// Where its literal will end.
    end: usize,
    was_signed: bool,
}

impl FileChange {
    /// The patched text.
    pub fn after(&self) -> Result<String, Error> {
        patch::apply(&self.before, &self.patches)
            .ok_or_else(|| Error::Failed(format!("cannot write {}: two changes overlap", self.name)))
    }

    /// Where a byte goes. Text that is inserted right at it does not move it.
    pub fn offset_after(&self, offset: usize) -> usize {
        let earlier = self.patches.iter().take_while(|patch| patch.span.start < offset);
        earlier.fold(offset, |moved, patch| (moved + patch.text.len()).saturating_sub(patch.span.len()))
    }
}

impl Project {
    /// Takes the store's lock, and catches up with other writers.
    pub fn lock(&mut self) -> Result<Lock, Error> {
        self.begin()
    }

    /// Names the `apply` that [`Project::undo_write`] would take back.
    pub fn last_write(&self) -> Option<u64> {
        Some(self.journal.ledger.writes.last()?.first()?.key)
    }

    /// Writes all the changes, or none.
    pub fn rewrite(&mut self, lock: &Lock, changes: &[FileChange]) -> Result<(), Error> {
        self.walk_once();
        self.reread_edited();
        let mut prepared = Vec::new();
        for change in changes {
            let path = self.sources.workspace.path_of(&change.name);
            let real = path.canonicalize().map_err(Error::io("find", &path))?;
            self.check_owned(&change.name, &real)?;
            prepared.push((real, change, change.after()?));
        }
        let moves = self.moves(&prepared);
        // An edit whose wrapper vanishes is in doubt, unless it is told first.
        let unwrap = |Move { key, .. }: &Move| {
            let edit = &self.journal.ledger.edits[key];
            (*key, Edit { target: Target { wrapped: false, ..edit.target.clone() }, ..edit.clone() })
        };
        self.commit(lock, Record { put: moves.iter().map(unwrap).collect(), ..Record::default() })?;

        for (done, (real, change, after)) in prepared.iter().enumerate() {
            if let Err(cause) = files::replace(real, &change.before, after) {
                for (real, change, after) in &prepared[..done] {
                    files::replace(real, after, &change.before).map_err(Error::io("restore", real))?;
                }
                return Err(Error::Failed(format!("cannot write {}: {cause}", change.name)));
            }
        }

        for name in moves.iter().map(|moved| &moved.file).collect::<HashSet<_>>() {
            self.sources.load(name, Scrutiny::Text, true);
        }
        let follow = |Move { key, file: name, end: offset, was_signed }: &Move| {
            let (file, edit) = (self.sources.file(name)?, self.journal.ledger.edits.get(key)?);
            let index = file.document.sites.partition_point(|site| site.span.end < *offset);
            let site = file.document.sites.get(index).filter(|site| site.span.end == *offset)?;
            let (anchor, wrapped) = (site.anchor.clone(), site.is_wrapped());
            let spot = Place { file: file.clone(), index }.spot();
            let target = Target { file: name.clone(), anchor, spot, wrapped, line: site.line, ..edit.target.clone() };
            let mut edit = Edit { target, ..edit.clone() };
            // Between `-tune!(2)` and `-2` the sign joins the literal, or leaves it.
            let spelling = file.document.spelling(site);
            if spelling.starts_with('-') != *was_signed {
                (edit.value, edit.target.source) = (negated(&edit.value), negated(&edit.target.source));
                edit.target.literal = spelling.to_owned();
            }
            Some((*key, edit))
        };
        self.commit(lock, Record { put: moves.iter().filter_map(follow).collect(), ..Record::default() })
    }

    /// The edits that are sure of their sites in these files.
    fn moves(&self, prepared: &[(PathBuf, &FileChange, String)]) -> Vec<Move> {
        let placed = self.placements.all().filter(|(_, it)| it.is_certain && it.standing != Standing::Done);
        let moves = placed.filter_map(|(key, placement)| {
            let place = placement.place.as_ref()?;
            let (_, change, _) = prepared.iter().find(|(real, ..)| *real == place.file.real)?;
            let end = change.offset_after(place.site().span.end);
            Some(Move { key, file: place.file.name.clone(), end, was_signed: place.spelling().starts_with('-') })
        });
        moves.collect()
    }
}

fn negated(number: &str) -> String {
    match number.strip_prefix('-') {
        None if number != "0" => format!("-{number}"),
        unsigned => unsigned.unwrap_or(number).to_owned(),
    }
}
