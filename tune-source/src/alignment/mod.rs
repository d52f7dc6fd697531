//! Follows every site from one version of a file to another.
//!
//! Both texts become trees of brackets and clauses. Among siblings, what is unchanged is paired
//! first, then what keeps its name, then what stands between the same neighbours, and last what
//! is merely alike. `docs/identity.md` says what that means for users.

mod likeness;
mod matcher;
mod moves;
mod places;
mod siblings;
mod wrapping;

use matcher::{Matcher, Retyped, Version};

use crate::{Document, Format, Found, Site, data, rust};

/// Where the sites of an old text are in a new one. It keeps neither text.
#[derive(Debug)]
pub struct Alignment {
    old_starts: Vec<usize>,
    new_starts: Vec<usize>,
    found: Vec<Found>,
    retyped: Vec<Retyped>,
}

impl Alignment {
    /// Aligns two versions of a file.
    pub fn new(old: &Document, new: &Document) -> Self {
        let (found, retyped) = match only_changed_values(old, new) {
            // Most saves need no trees.
            Some(changed) if changed.len() <= 1 => {
                let found = (0..old.sites.len()).map(Found::Certain).collect();
                (found, vec![Retyped { sites: 0..old.sites.len(), new_start: 0, changed }])
            }
            changed => {
                let (found, mut retyped) = match_trees(old, new).unwrap_or_else(|| (by_name(old, new), Vec::new()));
                // Names and strings are part of a tree's shape, but a program reads them as it does numbers.
                let whole = changed.map(|changed| Retyped { sites: 0..old.sites.len(), new_start: 0, changed });
                retyped.splice(0..0, whole);
                (found, retyped)
            }
        };
        Self { old_starts: starts(old), new_starts: starts(new), found, retyped }
    }

    /// Pairs sites in turn, for a text that is known to be `old` with some literals replaced.
    pub fn in_turn(old: &Document, new: &Document) -> Self {
        let is_same = |was: &Site, index: usize| new.sites.get(index).is_some_and(|is| is.is_name() == was.is_name());
        let found = old.sites.iter().zip(old.successors(new));
        let found = found.map(|(was, index)| if is_same(was, index) { Found::Certain(index) } else { Found::Gone });
        Self { old_starts: starts(old), new_starts: starts(new), found: found.collect(), retyped: Vec::new() }
    }

    /// Finds the old site that starts at this byte.
    pub fn find(&self, offset: usize) -> Found {
        self.old_starts.binary_search(&offset).map_or(Found::Gone, |site| self.found[site])
    }

    /// The byte at which a new site starts.
    pub fn new_start(&self, site: usize) -> usize {
        self.new_starts[site]
    }

    /// How many sites the old text has.
    pub fn old_sites(&self) -> usize {
        self.found.len()
    }

    /// For each old site, the new one that a program compiled from the old text should read.
    ///
    /// Where only values changed, and each is one that `is_live` in the program, that is the site in
    /// the same turn, as after a rebuild. An edit would follow its value if two were swapped.
    pub fn for_program(&self, is_live: impl Fn(usize) -> bool) -> Vec<Option<usize>> {
        let mut sites: Vec<Option<usize>> = self.found.iter().map(|found| found.certain()).collect();
        let mut done = 0..0;
        for Retyped { sites: old, new_start, changed } in &self.retyped {
            if !done.contains(&old.start) && changed.iter().all(|&site| is_live(site)) {
                old.clone().zip(*new_start..).for_each(|(old, new)| sites[old] = Some(new));
                done = old.clone();
            }
        }
        sites
    }
}

impl Document {
    /// For each site, the index of the one in its place in `new`, which is this text with some values replaced.
    ///
    /// A named colour and the last number of a constructor take each other's place. An index may be out of bounds.
    pub fn successors(&self, new: &Self) -> Vec<usize> {
        // How many sites there are from the first number of a constructor to its end.
        let numbers = |document: &Self, first: usize| {
            let start = document.sites[first].span.start;
            let end = start + document.text[start..].find(')').unwrap_or(1);
            document.sites[first..].iter().take_while(|site| site.span.start < end).count().max(1)
        };
        let (mut successors, mut next) = (Vec::with_capacity(self.sites.len()), 0);
        while let Some(was) = self.sites.get(successors.len()) {
            let (old_count, new_count) = match (was.is_name(), new.sites.get(next).map(Site::is_name)) {
                (true, Some(false)) => (1, numbers(new, next)),
                (false, Some(true)) => (numbers(self, successors.len()), 1),
                _ => (1, 1),
            };
            next += new_count;
            successors.extend(std::iter::repeat_n(next - 1, old_count));
        }
        successors
    }
}

fn starts(document: &Document) -> Vec<usize> {
    document.sites.iter().map(|site| site.span.start).collect()
}

/// The sites that are spelled differently, if all the text between sites is the same.
fn only_changed_values(old: &Document, new: &Document) -> Option<Vec<usize>> {
    if old.sites.len() != new.sites.len() || old.format == Format::Catalog {
        return None;
    }
    let mut changed = Vec::new();
    let (mut old_end, mut new_end) = (0, 0);
    for (index, (old_site, new_site)) in old.sites.iter().zip(&new.sites).enumerate() {
        if old.text.get(old_end..old_site.span.start)? != new.text.get(new_end..new_site.span.start)? {
            return None;
        }
        if old_site.is_name() != new_site.is_name() {
            return None;
        }
        if old.spelling(old_site) != new.spelling(new_site) {
            changed.push(index);
        }
        (old_end, new_end) = (old_site.span.end, new_site.span.end);
    }
    (old.text[old_end..] == new.text[new_end..]).then_some(changed)
}

fn match_trees(old: &Document, new: &Document) -> Option<(Vec<Found>, Vec<Retyped>)> {
    let (old_tree, new_tree) = match old.format {
        Format::Rust | Format::Shader => rust::trees(old, new)?,
        Format::Data => (data::tree::tree(old)?, data::tree::tree(new)?),
        Format::Catalog => return None,
    };
    let (mut found, retyped) =
        Matcher::run(Version { document: old, tree: &old_tree }, Version { document: new, tree: &new_tree });
    // A `name` option says outright which literal is meant.
    for (found, named) in found.iter_mut().zip(by_name(old, new)).filter(|(_, named)| *named != Found::Gone) {
        *found = named;
    }
    Some((found, retyped))
}

fn by_name(old: &Document, new: &Document) -> Vec<Found> {
    old.sites.iter().map(|site| new.locate_named(&site.anchor).map_or(Found::Gone, Found::Certain)).collect()
}
