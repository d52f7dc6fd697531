//! Finds a site by its anchor alone, where the text that it stood in is not known.
//!
//! Keys cannot see that a look-alike has taken a site's place, so they are believed only if the
//! code around the site is word for word the same, or nothing in its item looks like it.

use super::anchor::REACH;
use super::{Anchor, Key};
use crate::{Document, Format, Site};

/// Where an anchor's site is now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Found {
    /// The index of the site.
    Certain(usize),
    /// The index of a site that may be it. Only the user can say.
    Likely(usize),
    /// Several sites look like it.
    Ambiguous,
    /// No site looks like it.
    Gone,
}

impl Found {
    /// The index of the site, if it is certain.
    pub fn certain(self) -> Option<usize> {
        if let Self::Certain(site) = self { Some(site) } else { None }
    }
}

impl Document {
    /// Finds a site by its `name` option, or in JSON by a path that has no unnamed element.
    pub fn locate_named(&self, anchor: &Anchor) -> Option<usize> {
        self.index.only(anchor, Key::Name)
    }

    /// Finds the literal that was tuned.
    pub fn locate(&self, anchor: &Anchor) -> Found {
        let only = |key| self.index.only(anchor, key);
        if let Some(site) = self.locate_named(anchor) {
            return Found::Certain(site);
        }
        if let Some(site) = only(Key::Place).or_else(|| only(Key::Statement)).or_else(|| only(Key::Record)) {
            // The old body under another name: the items may have traded names.
            let rival = only(Key::Renamed).is_some_and(|other| other != site);
            let is_confirmed =
                only(Key::Exact) == Some(site) || !self.has_namesake(site, only(Key::Moved) == Some(site));
            return if rival || !is_confirmed { Found::Likely(site) } else { Found::Certain(site) };
        }
        if let Some(found) = self.locate_among_twins(anchor) {
            return found;
        }
        if let Some(site) = only(Key::Moved).or_else(|| only(Key::Renamed)) {
            return self.confirm_move(anchor, site);
        }
        // Every site has its `Place`, so one that kept no such key had twins.
        if self.index.any(anchor, Key::Place) || (anchor.key(Key::Place).is_none() && self.index.has_scope(anchor)) {
            return Found::Ambiguous;
        }
        let hint = only(Key::Label).or_else(|| only(Key::Gap));
        let moved_out = || only(Key::Loose).filter(|_| !self.index.has_scope(anchor));
        hint.or_else(moved_out).map_or(Found::Gone, Found::Likely)
    }

    /// Finds a literal whose item came here from another file.
    pub fn locate_moved(&self, anchor: &Anchor) -> Found {
        match self.index.only(anchor, Key::Moved) {
            // Data files of one shape are siblings, such as two monsters or two languages.
            _ if !self.format.is_code() => Found::Gone,
            Some(site) if self.same_values(anchor, site) => Found::Certain(site),
            Some(site) => Found::Likely(site),
            None if self.index.any(anchor, Key::Moved) => Found::Ambiguous,
            None => Found::Gone,
        }
    }

    /// Whether the item that held the site is still here.
    pub fn has_item(&self, anchor: &Anchor) -> bool {
        self.index.has_scope(anchor)
    }

    /// Finds the literal that a compiled site would hold after a rebuild.
    ///
    /// This differs from [`Document::locate`] in an item where only values changed. There order
    /// decides what the code does, even if the values were shuffled.
    pub fn locate_compiled(&self, anchor: &Anchor) -> Option<usize> {
        let in_turn = self.index.only(anchor, Key::Run).filter(|&site| {
            let now = &self.sites[site].anchor;
            now.key(Key::Moved) == anchor.key(Key::Moved) || now.nearby == anchor.nearby
        });
        in_turn.or_else(|| self.locate(anchor).certain())
    }

    /// Whether the site's item has another literal of its name. The members of one vector or colour
    /// are not look-alikes while the item `has_same_shape`.
    fn has_namesake(&self, site: usize, has_same_shape: bool) -> bool {
        let own = &self.sites[site];
        let in_item = |other: &&Site| other.anchor.scope == own.anchor.scope;
        let before = self.sites[..site].iter().rev().take_while(in_item);
        let after = self.sites[site + 1..].iter().take_while(in_item);
        let first_of_row = |site: &Site| site.row.as_ref().map(|row| row.first);
        let is_fellow = |other: &Site| {
            (has_same_shape && other.line == own.line)
                || (own.row.is_some() && first_of_row(other) == first_of_row(own))
        };
        let mut of_its_sort = before.chain(after).filter(|other| other.stands_apart() == own.stands_apart());
        of_its_sort.any(|other| other.name == own.name && !is_fellow(other))
    }

    /// Twins differ only in their values and their order, and either may have been changed.
    fn locate_among_twins(&self, anchor: &Anchor) -> Option<Found> {
        let by_value = self.index.only(anchor, Key::Exact);
        if let Some(by_order) = self.index.only(anchor, Key::Run) {
            let (before, after) = (anchor.nearby, self.sites[by_order].anchor.nearby);
            let changed = || before.iter().zip(&after).filter(|(old, new)| old != new);
            let is_only_retyped = !changed().any(|(old, _)| changed().any(|(_, new)| new == old));
            // In a long array, its element may have traded places with one that is out of reach.
            let is_long = self.format == Format::Data && (before[0] != 0 || before[2 * REACH] != 0);
            let may_be_another = is_long && before[REACH] != after[REACH];
            let mut in_order = [before, after];
            in_order.iter_mut().for_each(|values| values.sort_unstable());
            let is_shuffle = in_order[0] == in_order[1];
            return Some(match by_value {
                Some(site) if site == by_order || is_shuffle => Found::Certain(site),
                None if is_only_retyped && !may_be_another => Found::Certain(by_order),
                _ => Found::Likely(by_order),
            });
        }
        match (by_value, self.index.only(anchor, Key::Between)) {
            (Some(by_value), Some(by_neighbours)) if by_value != by_neighbours => Some(Found::Likely(by_neighbours)),
            (Some(site), _) => Some(Found::Certain(site)),
            (None, Some(site)) if self.sites[site].anchor.nearby[REACH] == anchor.nearby[REACH] => {
                Some(Found::Certain(site))
            }
            (None, Some(site)) => Some(Found::Likely(site)),
            (None, None) => {
                let by_turn =
                    self.index.only(anchor, Key::Leader).or_else(|| self.index.only(anchor, Key::Follower))?;
                Some(if self.sites[by_turn].anchor.nearby == anchor.nearby {
                    Found::Certain(by_turn)
                } else {
                    Found::Likely(by_turn)
                })
            }
        }
    }

    /// An item that still exists was copied from, not moved, and a syntax error can hide one.
    fn confirm_move(&self, anchor: &Anchor, site: usize) -> Found {
        if !self.is_whole || self.index.has_scope(anchor) || !self.same_values(anchor, site) {
            Found::Likely(site)
        } else {
            Found::Certain(site)
        }
    }

    /// Whether the site's twins, if it has any, still hold the values they held.
    fn same_values(&self, anchor: &Anchor, site: usize) -> bool {
        anchor.key(Key::Place).is_some() || self.sites[site].anchor.nearby == anchor.nearby
    }
}
