//! Decides which site a pending edit belongs to, and whether it may be written.

use tune_source::data::catalog::{NO_TEXT, lacks_text};
use tune_source::{Format, Found, data};

use super::knowledge::Knowledge;
use super::locating::{Locator, place_in};
use super::placements::{Placement, Standing};
use crate::sources::Place;
use crate::store::{Aside, Edit, Key, Target, Written};

/// Why an edit at a likely site is not in force.
pub(super) const CHANGED_AROUND: &str = "the code around it changed, so this may not be the same literal";

pub(super) struct Judge<'a> {
    pub locator: Locator<'a>,
    pub knowledge: &'a Knowledge,
}

impl Judge<'_> {
    /// Where an edit belongs. In a version of the file that it has been in before, that is known.
    fn locate_edit(&self, edit: &Edit) -> (Found, Option<Place>) {
        let known = self.locator.sources.file(&edit.target.file).and_then(|file| {
            let spot = edit.trail.iter().find(|spot| spot.text.digest() == file.document.digest())?;
            Some(place_in(file, Found::Certain(file.document.site_starting_at(spot.offset)?)))
        });
        known.unwrap_or_else(|| self.locator.locate(&edit.target))
    }

    pub fn judge(&self, key: Key, edit: &Edit) -> Placement {
        if let Some(place) = self.written_by_interrupted_apply(key, edit) {
            return Placement::new(place.id(), Some(place), true, Standing::Done);
        }
        let (found, place) = self.locate_edit(edit);
        let is_certain = matches!(found, Found::Certain(_));
        let may_be_back =
            |place: &Place| edit.aside == Some(Aside::UntilBack) && place.spelling() == edit.target.literal;
        if edit.aside.is_some() && !is_certain && !place.as_ref().is_some_and(may_be_back) {
            return Placement::new(edit.target.id(), None, false, Standing::Aside);
        }
        let Some(place) = place else {
            return Placement::new(edit.target.id(), None, false, self.why_lost(&edit.target, found));
        };
        // While a program still runs the old site, the edit stays on that site's entry.
        let id = Some(self.locator.sources.id_for_lost(edit.target.id()))
            .filter(|id| !is_certain && self.knowledge.retained.contains_key(id))
            .unwrap_or(place.id());
        let merged = merged_variants(edit, &place).filter(|_| is_certain);
        let standing = self.standing(merged.as_ref().unwrap_or(edit), &place, is_certain);
        let is_out =
            edit.aside.is_some() && matches!(standing, Standing::Overtaken | Standing::Stuck(_) | Standing::Broken(_));
        let is_typed_over = edit.aside == Some(Aside::Typed) && standing != Standing::Done;
        let standing = if is_out || is_typed_over { Standing::Aside } else { standing };
        Placement { id, place: Some(place), is_certain, standing, merged: merged.map(|edit| edit.value) }
    }

    fn why_lost(&self, target: &Target, found: Found) -> Standing {
        let sources = self.locator.sources;
        let own = sources.file(&target.file);
        if let Some(problem) = own.and_then(|file| file.problem.as_ref()) {
            return Standing::Broken(format!("its file cannot be scanned: {problem}"));
        }
        if found == Found::Ambiguous {
            return Standing::Stuck("several literals look like the one that was tuned".to_owned());
        }
        if sources.workspace.pack().is_some() {
            return Standing::Stuck("this pack does not have the value; Export still holds the edit".to_owned());
        }
        let has_left = target.format.is_code() && own.is_none_or(|file| !file.document.has_item(&target.anchor));
        if has_left && let Some(other) = sources.rust_file_in_merge() {
            return Standing::Broken(format!("it may have moved to {}, which has a merge conflict", other.name));
        }
        let reason = if own.is_some() { "its literal is no longer in the source" } else { "its file is gone" };
        Standing::Stuck(reason.to_owned())
    }

    fn standing(&self, edit: &Edit, place: &Place, is_certain: bool) -> Standing {
        let mut now = match self.knowledge.target(place, self.locator.sources) {
            Ok(now) => now,
            Err(reason) => return Standing::Broken(format!("the literal in the source is not usable: {reason}")),
        };
        if !now.admits(&edit.target) {
            return Standing::Stuck(format!("the source now has another sort of literal: {}", now.kind.name()));
        }
        if now.types.is_empty() && !edit.target.types.is_empty() {
            (now.kind, now.types) = (edit.target.kind, edit.target.types.clone());
        }
        let rules = now.rules();
        let is_removed = now.format == Format::Catalog && edit.value == NO_TEXT && lacks_text(&now.literal);
        if is_certain && (is_removed || rules.same(&now.source, &edit.value)) {
            Standing::Done
        } else if is_certain && !rules.same(&now.source, &edit.target.source) && rules.check(&edit.value).is_ok() {
            Standing::Overtaken
        } else if let Err(reason) = rules.check(&edit.value) {
            Standing::Stuck(reason)
        } else if !is_certain {
            Standing::Unsure(CHANGED_AROUND.to_owned())
        } else if edit.target.wrapped && !now.wrapped {
            Standing::Unsure("its wrapper was removed".to_owned())
        } else if let Some(doubt) = &edit.doubt {
            Standing::Unsure(doubt.clone())
        } else {
            Standing::Ready
        }
    }

    /// `apply` records what it will write, writes it, and then drops the edits. If it was killed
    /// before that last step, the site as it would be afterwards is there.
    fn written_by_interrupted_apply(&self, key: Key, edit: &Edit) -> Option<Place> {
        let write = self.locator.journal.ledger.writes.last()?;
        let Written { target: written, colour, .. } = &write[write.binary_search_by_key(&key, |it| it.key).ok()?];
        let place = self.locator.sources.place(written.id())?;
        let is_there = place.site().anchor == written.anchor && place.spelling() == written.literal;
        let value = colour.as_ref().map_or(&written.source, |colour| &colour.value);
        (is_there && written.rules().same(value, &edit.value)).then(|| place.clone())
    }
}

/// An edit of a catalog's key, as if it had been made after other variants of that key were saved.
fn merged_variants(edit: &Edit, place: &Place) -> Option<Edit> {
    let saved = &place.site().literal.as_ref().ok()?.value;
    if edit.target.format != Format::Catalog || edit.target.literal.is_empty() || *saved == edit.target.source {
        return None;
    }
    let mut merged = edit.clone();
    merged.value = data::variants::merge(&edit.target.source, &edit.value, saved)?;
    merged.target.source.clone_from(saved);
    Some(merged)
}
