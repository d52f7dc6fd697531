//! Keeps a file's `use` items right when names of colours are replaced: nothing lacks, and nothing is left unused.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::mentions::{Mentions, Use};
use crate::patch::Patch;
use crate::rust::Tokens;
use crate::{Document, Menu, Site};

/// A named colour, and what takes its place.
#[derive(Clone, Copy, Debug)]
pub struct Renaming<'a> {
    /// Where it stands.
    pub site: &'a Site,
    /// Its palette.
    pub menu: &'a Menu,
    /// It replaces the name with another, or the whole path with a constructor.
    pub patch: &'a Patch,
}

/// What becomes of the names of some `use` items, by their last tokens.
#[derive(Default)]
struct Changes<'a> {
    removed: BTreeSet<usize>,
    added_beside: BTreeMap<usize, BTreeSet<&'a str>>,
}

impl Document {
    /// The patches of `use` items that must go with some renamings. Each replaces a whole item.
    ///
    /// `needed_below` are the names that the files of its modules take from it.
    pub fn import_patches(&self, renamings: &[Renaming<'_>], needed_below: &BTreeSet<String>) -> Vec<Patch> {
        let Some(Ok(tokens)) = (!renamings.is_empty()).then(|| Tokens::new(&self.text)) else { return Vec::new() };
        let mentions = Mentions::new(&tokens, renamings);
        let uses = &mentions.uses;
        let mut changes = Changes::default();
        for &Renaming { site, menu, patch } in renamings {
            let at = tokens.all.partition_point(|token| token.start < site.start());
            let is_unused = |name: &str, item: &Use<'_>| {
                !(mentions.needs(name, item) || (item.scope.start == 0 && needed_below.contains(name)))
            };
            let is_private = |item: &Use<'_>| tokens.text(tokens.after_attributes(item.tokens.start)) != "pub";
            let (head, glob) = (tokens.text(at), menu.palette.as_ref().map_or("", |palette| &palette.glob));
            if let Some((import, item)) = mentions.import_of(head, at) {
                let is_new_name = site.start() == site.span.start && menu.names.contains(&patch.text);
                if is_new_name && mentions.import_of(&patch.text, at).is_none() {
                    changes.added_beside.entry(import.last).or_default().insert(&patch.text);
                }
                changes.removed.extend((is_private(item) && is_unused(head, item)).then_some(import.last));
            } else if let Some((import, item)) = mentions.glob_of(glob, at) {
                let is_needless = is_private(item) && menu.names.iter().all(|name| is_unused(name, item));
                changes.removed.extend(is_needless.then_some(import.last));
            }
        }
        // Two colours of one item may both become the same.
        let mut added = BTreeSet::new();
        for (last, names) in &mut changes.added_beside {
            let scope = uses.iter().find(|item| item.tokens.contains(last)).map(|item| item.scope.start);
            names.retain(|&name| added.insert((scope, name)));
        }
        uses.iter().filter_map(|item| changes.patch(&tokens, item)).collect()
    }

    /// The names that this file may take from the modules above it, once some renamings are made.
    pub fn names_from_above(&self, renamings: &[Renaming<'_>]) -> Vec<String> {
        let Ok(tokens) = Tokens::new(&self.text) else { return Vec::new() };
        Mentions::new(&tokens, renamings).names_from_above().map(str::to_owned).collect()
    }

    /// The names of the modules that it declares, and that have files of their own.
    pub fn module_files(&self) -> Vec<&str> {
        let Ok(tokens) = Tokens::new(&self.text) else { return Vec::new() };
        let names = (0..tokens.all.len()).filter(|&it| tokens.before(it) == "mod" && tokens.text(it + 1) == ";");
        names.map(|index| tokens.text(index).trim_start_matches("r#")).collect()
    }
}

impl Changes<'_> {
    fn patch(&self, tokens: &Tokens<'_>, item: &Use<'_>) -> Option<Patch> {
        let tree = item.tree.clone();
        if self.removed.range(tree.clone()).next().is_none() && self.added_beside.range(tree.clone()).next().is_none() {
            return None;
        }
        let (source, all) = (tokens.source, &tokens.all);
        let span = all[item.tokens.start].start..all[item.tokens.end - 1].end();
        let keyword = &source[span.start..all[tree.start].start];
        match &self.branches(tokens, tree)[..] {
            [] => {
                let (before, after) = (source[..span.start].trim_end_matches([' ', '\t']), &source[span.end..]);
                let rest = after.strip_prefix("\r\n").or(after.strip_prefix('\n'));
                let lines = rest.filter(|_| before.is_empty() || before.ends_with('\n'));
                let span = lines.map_or(span, |rest| before.len()..source.len() - rest.len());
                Some(Patch { span, text: String::new() })
            }
            [branch] => Some(Patch { span, text: format!("{keyword}{branch};") }),
            several => Some(Patch { span, text: format!("{keyword}{{{}}};", several.join(", ")) }),
        }
    }

    /// What stands in the place of one branch of a tree.
    fn branches(&self, tokens: &Tokens<'_>, branch: Range<usize>) -> Vec<String> {
        let last = branch.end - 1;
        if tokens.text(last) == "}" {
            return Vec::from_iter(self.group(tokens, branch));
        }
        let name = tokens.find(branch.clone(), &["as"]).map_or(last, |keyword| keyword - 1);
        let prefix = &tokens.source[tokens.all[branch.start].start..tokens.all[name].start];
        let mut names: Vec<&str> = self.added_beside.get(&last).into_iter().flatten().copied().collect();
        names.extend((!self.removed.contains(&last)).then(|| tokens.source_of(name..branch.end)));
        names.sort_unstable();
        if names.len() > 1 && !prefix.is_empty() {
            return vec![format!("{prefix}{{{}}}", names.join(", "))];
        }
        names.into_iter().map(|name| format!("{prefix}{name}")).collect()
    }

    /// A branch that ends in braces. It keeps its layout and its comments.
    fn group(&self, tokens: &Tokens<'_>, branch: Range<usize>) -> Option<String> {
        let (source, all) = (tokens.source, &tokens.all);
        let (open, close) = (all[branch.end - 1].partner, branch.end - 1);
        let gap_before = |index: usize| &source[all[index - 1].end()..all[index].start];
        let old = tokens.arguments(tokens.inside(open));
        let mut new: Vec<String> = old.iter().flat_map(|inner| self.branches(tokens, inner.clone())).collect();
        let prefix = &source[all[branch.start].start..all[open].start];
        let has_comments = (open + 1..=close).any(|index| !gap_before(index).trim().is_empty());
        let is_unchanged = new.iter().map(String::as_str).eq(old.iter().map(|inner| tokens.source_of(inner.clone())));
        match &new[..] {
            _ if is_unchanged => return Some(tokens.source_of(branch).to_owned()),
            [] => return None,
            [only] if only != "self" && !has_comments => return Some(format!("{prefix}{only}")),
            _ => {}
        }
        // rustfmt puts the constants last, and sorts them.
        let constants = new.iter().rposition(|name| !crate::rust::is_constant_name(name)).map_or(0, |other| other + 1);
        if !has_comments {
            new[constants..].sort_unstable();
        }
        let mut gaps = old.iter().map(|inner| gap_before(inner.start));
        let usual = old.get(1).map(|second| gap_before(second.start)).filter(|gap| gap.trim().is_empty());
        let parts: Vec<String> = new.iter().map(|it| format!("{}{it}", gaps.next().or(usual).unwrap_or(" "))).collect();
        let comma = if tokens.before(close) == "," { "," } else { "" };
        let comments: String = gaps.filter(|gap| !gap.trim().is_empty()).collect();
        Some(format!("{prefix}{{{}{comma}{comments}{}}}", parts.join(","), gap_before(close)))
    }
}
