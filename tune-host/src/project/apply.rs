//! Writes pending edits into the source. `cargo tune apply` and the panel's button both end here.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use tune_source::patch::{self, Patch};
use tune_source::{Id, Kind, Menu};

use super::colours::{constructor, import_patches, note_names_needed_below};
use super::placements::{Standing, precedence};
use super::writing::{Intent, Rewrite};
use super::{Entry, Place, Project, SourceFile};
use crate::store::{ImportChange, Key, Record, UnnamedColour, Writes, Written};
use crate::{Error, parallel};

/// Which edits to write.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Only these, or all.
    pub ids: Option<HashSet<Id>>,
    /// Also the conflicts whose site is known.
    pub force: bool,
    /// Also the edits that are unticked.
    pub with_unticked: bool,
}

/// What `apply` would do.
#[derive(Debug, Default)]
pub struct Plan {
    /// In the order of the files and of their text.
    pub(crate) replacements: Vec<Replacement>,
    /// Edits that the source has already.
    done: Vec<Key>,
    /// The edits that it would refuse.
    pub conflicts: Vec<Entry>,
    /// How many edits it passes over because they are unticked.
    pub unticked: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Replacement {
    pub(super) key: Key,
    pub id: Id,
    pub place: Place,
    /// The edit's value, in plain form.
    pub value: String,
    pub patch: Patch,
    /// What the patch spells: that value as the site's type has it, with any variants that were saved since.
    spelled: (Kind, String),
    /// What its site can be changed to, if that is a name.
    pub menu: Arc<Menu>,
    /// For a named colour, the names that other files take from its file.
    pub needed_below: Arc<BTreeSet<String>>,
    pub is_unticked: bool,
}

impl Replacement {
    /// Whether it puts a constructor in place of a named colour.
    fn is_constructor(&self) -> bool {
        self.menu.palette.is_some() && self.value.starts_with('#')
    }

    pub(super) fn shares_file(&self, other: &Self) -> bool {
        self.place.file.name == other.place.file.name
    }
}

/// Whole lines of a file, before and after.
#[derive(Debug)]
pub struct Hunk {
    /// The file, relative to the workspace.
    pub file: Arc<str>,
    /// The first of the lines, from 1.
    pub line: u32,
    /// The lines as they are.
    pub before: String,
    /// The lines as they would be.
    pub after: String,
    /// The values that change in them.
    pub ids: Vec<Id>,
}

/// What `apply` did.
#[derive(Debug, Default)]
pub struct Applied {
    /// Each value that was written, as it was before, with its new spelling.
    pub written: Vec<(Entry, String)>,
    /// The edits that were refused, and kept.
    pub conflicts: Vec<Entry>,
    /// How many edits stay pending because they are unticked.
    pub unticked: usize,
    /// Why some files could not be written. Their edits are kept.
    pub failures: Vec<Error>,
    /// Sentences about what was written without being tried.
    pub notes: Vec<String>,
}

impl Applied {
    /// Turns its failures, if it has any, into one error.
    pub fn or_failures(self) -> Result<Self, Error> {
        let failures: Vec<String> = self.failures.iter().map(Error::to_string).collect();
        if failures.is_empty() { Ok(self) } else { Err(Error::Failed(failures.join("; "))) }
    }
}

impl Plan {
    fn files(&self) -> impl Iterator<Item = &[Replacement]> {
        self.replacements.chunk_by(Replacement::shares_file)
    }

    /// Each file that would change, with its new text.
    pub fn texts(&self) -> impl Iterator<Item = (&SourceFile, String)> {
        self.files().filter_map(|replacements| {
            let file = &*replacements.first()?.place.file;
            let imports = import_patches(replacements);
            Some((file, patch::apply(&file.document.text, replacements.iter().map(|it| &it.patch).chain(&imports))?))
        })
    }

    /// Each value that would be written, with its new spelling.
    pub fn literals(&self) -> impl Iterator<Item = (Id, &str)> {
        self.replacements.iter().map(|replacement| (replacement.id, replacement.patch.text.trim_start()))
    }

    /// The lines that would change.
    pub fn hunks(&self) -> Vec<Hunk> {
        self.files().flat_map(hunks_of_file).collect()
    }
}

fn hunks_of_file(replacements: &[Replacement]) -> Vec<Hunk> {
    let file = &replacements[0].place.file;
    let document = &file.document;
    // A `use` item has no tick of its own, so it is shown as the ticked edits need it.
    let imports = import_patches(replacements.iter().filter(|replacement| !replacement.is_unticked));
    let imports: Vec<Patch> = imports.iter().map(|patch| patch.in_changed_lines(&document.text)).collect();
    let mut patches: Vec<(&Patch, Option<Id>)> = replacements.iter().map(|it| (&it.patch, Some(it.id))).collect();
    if !imports.is_empty() {
        patches.extend(imports.iter().map(|patch| (patch, None)));
        patches.sort_by_key(|(patch, _)| patch.span.start);
    }
    // A patch that takes a key out starts before its site.
    let first_line = |patch: &Patch| document.line_of(patch.span.start);
    let last_line = |patch: &Patch| document.line_of(patch.span.end);
    let hunks = patches.chunk_by(|left, right| last_line(left.0) >= first_line(right.0)).filter_map(|group| {
        let line = first_line(group.first()?.0);
        let start = document.line_span(line).start;
        let before = &document.text[start..document.line_span(last_line(group.last()?.0)).end];
        let shifted = |(patch, _): &(&Patch, _)| Patch {
            span: patch.span.start - start..patch.span.end - start,
            text: patch.text.clone(),
        };
        let after = patch::apply(before, &group.iter().map(shifted).collect::<Vec<_>>())?;
        let ids = group.iter().filter_map(|&(_, id)| id).collect();
        Some(Hunk { file: file.name.clone(), line, before: before.to_owned(), after, ids })
    });
    hunks.collect()
}

impl Project {
    /// What `apply` would do to the source as it was last read.
    pub fn plan(&self, selection: &Selection) -> Plan {
        let mut plan = Plan::default();
        let mut conflicts = Vec::new();
        let mut claimed = HashSet::new();
        let mut chosen: Vec<_> = self.placements.all().collect();
        chosen.retain(|(_, placement)| selection.ids.as_ref().is_none_or(|ids| ids.contains(&placement.id)));
        chosen.sort_by_key(|&(key, placement)| precedence(key, placement));
        for (key, placement) in chosen {
            let is_writable = match placement.standing {
                Standing::Done => {
                    plan.done.push(key);
                    continue;
                }
                Standing::Aside => continue,
                _ if !selection.with_unticked && self.is_unticked(placement.id) => {
                    plan.unticked += 1;
                    continue;
                }
                Standing::Ready => true,
                Standing::Overtaken | Standing::Unsure(_) => selection.force,
                Standing::Stuck(_) | Standing::Broken(_) => false,
            };
            let Some(place) = placement.place.clone().filter(|place| is_writable && claimed.insert(place.id())) else {
                conflicts.push(placement.id);
                continue;
            };
            let edit = &self.journal.ledger.edits[&key];
            // The type may have been learned since the edit, and decides how few digits will do.
            let tuned = placement.value(edit);
            let entry = self.entry(placement.id);
            let value = entry.as_ref().and_then(|entry| entry.target.rules().check(tuned).ok());
            let spelled = (edit.target.kind, value.unwrap_or_else(|| tuned.to_owned()));
            let menu = self.knowledge.menu_of(&place, place.id(), &self.sources).unwrap_or_default();
            let patch = menu.palette.as_ref().and_then(|palette| constructor(place.site(), palette, &spelled.1));
            let patch = patch.unwrap_or_else(|| place.file.document.patch(place.site(), spelled.0, &spelled.1));
            plan.replacements.push(Replacement {
                key,
                id: placement.id,
                place,
                value: edit.value.clone(),
                patch,
                spelled,
                menu,
                needed_below: Arc::default(),
                is_unticked: entry.is_some_and(|entry| entry.is_unticked),
            });
        }
        plan.replacements.sort_by_key(|replacement| (replacement.place.file.name.clone(), replacement.place.index));
        for replacements in plan.replacements.chunk_by_mut(Replacement::shares_file) {
            let document = replacements[0].place.file.document.clone();
            document.fit(replacements.iter_mut().map(|replacement| (replacement.place.index, &mut replacement.patch)));
        }
        note_names_needed_below(&mut plan.replacements, &self.sources);
        plan.conflicts = self.entries_of(conflicts);
        plan
    }

    /// Writes edits without asking the compiler, which [`crate::check::apply`] does.
    pub fn apply(&mut self, selection: &Selection) -> Result<Applied, Error> {
        Ok(self.apply_if(selection, &mut |_, _| true)?.unwrap_or_default())
    }

    /// Writes edits into the source, if `approve` agrees to the plan, which it may shorten.
    /// If the process is killed, each file is whole, no edit is
    /// lost, and calling this again finishes the job.
    pub(crate) fn apply_if(
        &mut self,
        selection: &Selection,
        approve: &mut dyn FnMut(&Self, &mut Plan) -> bool,
    ) -> Result<Option<Applied>, Error> {
        let lock = self.begin()?;
        if !self.sources.is_walked() || self.placements.uncertain().next().is_some() {
            self.rescan();
        }
        self.reread_edited();
        let mut plan = self.plan(selection);
        if !approve(self, &mut plan) {
            return Ok(None);
        }
        // A write can change which entry shows a conflict, but not its key.
        let refused: Vec<Key> = plan.conflicts.iter().filter_map(|entry| self.placements.key_of(entry.id)).collect();
        let mut applied = Applied { unticked: plan.unticked, ..Applied::default() };
        let noted = self.note_colours(&lock, &plan);
        applied.notes.extend(noted.err().map(|error| format!("the colours' notations were not stored: {error}")));
        let mut prepared = Vec::new();
        let files: Vec<&[Replacement]> = plan.files().collect();
        for (&replacements, outcome) in files.iter().zip(parallel::map(&files, |file| self.prepare(file))) {
            match outcome {
                Ok((rewrite, written)) => prepared.push((replacements, rewrite, written)),
                Err(failure) => applied.failures.push(failure),
            }
        }
        let listed = |prepared: &[(_, _, Vec<Written>)]| {
            Written::by_key(prepared.iter().flat_map(|(_, _, written)| written.clone()).collect())
        };
        let intent = Some(listed(&prepared)).filter(|all| !all.is_empty()).map(Writes::Begin);
        self.journal.commit(&lock, Record { drop: plan.done.clone(), writes: intent, ..Record::default() })?;

        let mut record = Record::default();
        let planned = prepared.len();
        let mut outcomes = parallel::map(&prepared, |(_, rewrite, _)| self.write(rewrite)).into_iter();
        prepared.retain(|(replacements, rewrite, _)| {
            if let Some(Err(failure)) = outcomes.next() {
                applied.failures.push(failure);
                return false;
            }
            for Replacement { id, patch, .. } in *replacements {
                applied.written.extend(self.entry(*id).map(|entry| (entry, patch.text.trim_start().to_owned())));
            }
            let finished: Vec<usize> = replacements.iter().map(|replacement| replacement.place.index).collect();
            self.follow_write(&lock, rewrite, &finished, &mut record);
            true
        });
        let written = listed(&prepared);
        // A forced conflict was given a doubt by its own write.
        record.put.retain(|(key, _)| written.binary_search_by_key(key, |written| written.key).is_err());
        record.drop = written.iter().map(|written| written.key).collect();
        record.writes = (prepared.len() < planned).then_some(Writes::Amend(written));
        let stored = self.journal.commit(&lock, record);
        self.place_touched();
        applied.failures.extend(stored.err());
        applied.conflicts = self.entries_of(refused.iter().filter_map(|key| Some(self.placements.get(*key)?.id)));
        Ok(Some(applied))
    }

    fn prepare(&self, replacements: &[Replacement]) -> Result<(Rewrite, Vec<Written>), Error> {
        let file = &replacements[0].place.file;
        let patches: Vec<_> = replacements.iter().map(|it| (it.place.index, &it.patch, intent_of(it))).collect();
        let imports = import_patches(replacements);
        let rewrite = Rewrite::new(file, &patches, &imports)?;
        let all: Vec<&Patch> = replacements.iter().map(|replacement| &replacement.patch).chain(&imports).collect();
        let (before, after) = (&file.document.text, &rewrite.after.document.text);
        let imports: Vec<ImportChange> = imports.iter().map(|it| ImportChange::new(it, &all, before, after)).collect();
        let written = replacements.iter().map(|replacement @ Replacement { key, place, patch, value, .. }| {
            let colour = replacement.is_constructor().then(|| UnnamedColour { id: place.id(), value: value.clone() });
            Ok(Written {
                key: *key,
                target: self.target_after(&rewrite, place.index)?,
                removed: if colour.is_some() { &before[patch.span.clone()] } else { place.spelling() }.to_owned(),
                inserted: patch.text.clone(),
                colour,
                imports: if replacement.menu.palette.is_some() { imports.clone() } else { Vec::new() },
            })
        });
        let written = written.collect::<Result<_, Error>>()?;
        Ok((rewrite, written))
    }
}

fn intent_of(replacement: &Replacement) -> Intent<'_> {
    match replacement.patch.text.trim_end_matches(')').rsplit_once(' ') {
        Some((_, last_number)) if replacement.is_constructor() => Intent::Spelling(last_number),
        _ => Intent::Value(replacement.spelled.0, &replacement.spelled.1),
    }
}
