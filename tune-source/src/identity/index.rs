//! Turns what surrounds each site of a file into anchors, and indexes them.

use std::ops::Range;

use super::anchor::{KEYS, REACH};
use super::hash::HashedMap;
use super::table::{Holder, Table};
use super::{Anchor, Hash, Key, RangeHashes};

/// What a scanner reports about one site. Unless said otherwise, values are masked in these hashes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Surroundings {
    /// The enclosing items.
    pub scope: Hash,
    /// The headers of the blocks and lists between the item and the statement.
    pub nest: Hash,
    /// The innermost statement, field or element, and which of its literals this is.
    pub clause: Hash,
    /// The part of `nest` that belongs to the same statement.
    pub lead: Hash,
    /// The whole statement or element that holds it.
    pub record: Hash,
    /// `record` and `nest`, with their values.
    pub exact: Hash,
    /// The tokens of `record`.
    pub tokens: Range<usize>,
    /// The records before and after its own, unless they look like its own.
    pub neighbours: [Option<Hash>; 2],
    /// The `name` option.
    pub name: Option<Hash>,
    pub label: Hash,
    /// The item's own name, and its type's.
    pub item: Hash,
    /// The item's body, and which of its literals this is.
    pub body: Hash,
    /// Whether the body says enough to be recognised under another name.
    pub body_is_telling: bool,
    /// How many sites the item has.
    pub item_sites: usize,
}

/// Finds the sites of one file by their keys.
#[derive(Debug, Default)]
pub(crate) struct Index {
    sites: Table,
    scopes: Table,
}

impl Index {
    /// `shapes` hashes the file's tokens, with the values masked. `scopes` are all its items.
    pub fn build(
        sites: &[Surroundings],
        shapes: &RangeHashes,
        scopes: impl ExactSizeIterator<Item = Hash>,
    ) -> (Self, Vec<Anchor>) {
        // Each site gets a `Run` key below.
        let mut key_count = sites.len();
        let mut anchors: Vec<Anchor> = sites.iter().map(|site| own_keys(site, &mut key_count)).collect();
        let mut twins: HashedMap<Vec<usize>> = HashedMap::default();
        for (site, anchor) in anchors.iter().enumerate() {
            twins.entry(anchor.keys[Key::Place as usize]).or_default().push(site);
        }
        for (&place, twins) in &twins {
            let tokens = sites[twins[0]].tokens.start..sites[twins[twins.len() - 1]].tokens.end;
            let run = Hash(place).and(shapes.of(&(tokens.start.min(tokens.end)..tokens.end))).number(twins.len());
            let mut values = vec![0; REACH];
            values.extend(twins.iter().map(|&site| sites[site].exact.0 as u16 | 1));
            values.extend([0; REACH]);
            for (turn, &site) in twins.iter().enumerate() {
                let anchor = &mut anchors[site];
                anchor.keys[Key::Run as usize] = run.number(turn).short();
                let mut beside = |key: Key, neighbour: Option<Hash>| {
                    if let Some(neighbour) = neighbour.filter(|_| twins.len() > 1) {
                        let hash = Hash(place).and(neighbour).number(twins.len()).number(turn).number(key as usize);
                        anchor.keys[key as usize] = hash.short();
                        key_count += 1;
                    }
                };
                beside(Key::Leader, sites[site].neighbours[0]);
                beside(Key::Follower, sites[site].neighbours[1]);
                anchor.nearby.copy_from_slice(&values[turn..=turn + 2 * REACH]);
            }
        }

        let mut index = Self { sites: Table::for_at_most(key_count), scopes: Table::for_at_most(scopes.len()) };
        scopes.for_each(|scope| index.scopes.enter(scope.short(), 0));
        for (site, anchor) in anchors.iter().enumerate() {
            index.sites.enter_all(&anchor.keys, site);
        }
        for anchor in &mut anchors {
            index.sites.clear_shared(&mut anchor.keys);
            // Another item with this statement could be edited into the same body.
            if anchor.key(Key::Loose).is_none() {
                anchor.keys[Key::Renamed as usize] = 0;
            }
        }
        (index, anchors)
    }

    /// Finds some of a file's sites. Their anchors lack the keys that any other site has too.
    pub(super) fn of_anchors<'a>(anchors: impl ExactSizeIterator<Item = &'a Anchor>, items: &[u64]) -> Self {
        let mut index =
            Self { sites: Table::for_at_most(anchors.len() * KEYS), scopes: Table::for_at_most(items.len()) };
        items.iter().for_each(|&item| index.scopes.enter(item, 0));
        anchors.enumerate().for_each(|(site, anchor)| index.sites.enter_all(&anchor.keys, site));
        index
    }

    pub(super) fn items(&self) -> Vec<u64> {
        self.scopes.keys().collect()
    }

    /// The one site that has this key of `anchor`.
    pub(super) fn only(&self, anchor: &Anchor, key: Key) -> Option<usize> {
        if let Holder::Only(site) = self.sites.holder(anchor.keys[key as usize]) { Some(site) } else { None }
    }

    /// Whether any site has this key of `anchor`.
    pub(super) fn any(&self, anchor: &Anchor, key: Key) -> bool {
        !matches!(self.sites.holder(anchor.keys[key as usize]), Holder::Nobody)
    }

    /// Whether the item of `anchor` is there.
    pub(super) fn has_scope(&self, anchor: &Anchor) -> bool {
        !matches!(self.scopes.holder(anchor.scope), Holder::Nobody)
    }
}

/// The keys that need no knowledge of other sites. They are added to `count`.
fn own_keys(site: &Surroundings, count: &mut usize) -> Anchor {
    let mut keys = [0; KEYS];
    let mut set = |key: Key, hash: Hash| {
        keys[key as usize] = hash.number(key as usize).short();
        *count += 1;
    };
    let place = site.scope.and(site.nest).and(site.clause);
    let statement = site.lead.and(site.clause);
    set(Key::Place, place);
    set(Key::Statement, site.scope.and(statement));
    set(Key::Record, place.and(site.record));
    set(Key::Exact, place.and(site.exact));
    set(Key::Moved, site.item.and(site.body));
    set(Key::Label, site.scope.and(site.lead).and(site.label));
    set(Key::Loose, statement);
    if let Some(name) = site.name {
        set(Key::Name, site.scope.and(name));
    }
    if let [Some(before), Some(after)] = site.neighbours {
        let neighbours = before.and(after);
        set(Key::Between, place.and(site.record).and(neighbours));
        set(Key::Gap, site.scope.and(site.nest).and(neighbours).number(site.item_sites));
    }
    if site.body_is_telling {
        set(Key::Renamed, site.body);
    }
    Anchor { scope: site.scope.short(), keys, ..Anchor::default() }
}
