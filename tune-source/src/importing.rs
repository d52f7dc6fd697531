//! Keeps a file's `use` items right when names of colours are replaced: nothing lacks, and nothing is left unused.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

use crate::patch::Patch;
use crate::rust::{TokenKind, Tokens};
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

/// One `use` item.
struct Use {
    /// With its attributes and its semicolon.
    tokens: Range<usize>,
    tree: Range<usize>,
    /// The block or the module that it is in.
    scope: Range<usize>,
}

/// What becomes of the names of some `use` items, by their last tokens.
#[derive(Default)]
struct Changes<'a> {
    removed: BTreeSet<usize>,
    added_beside: BTreeMap<usize, BTreeSet<&'a str>>,
}

impl Document {
    /// The patches of `use` items that must go with some renamings. Each replaces a whole item.
    pub fn import_patches(&self, renamings: &[Renaming<'_>]) -> Vec<Patch> {
        let Some(Ok(tokens)) = (!renamings.is_empty()).then(|| Tokens::new(&self.text)) else { return Vec::new() };
        let mut uses = Vec::new();
        find_uses(&tokens, 0..tokens.all.len(), &mut uses);
        let mentions = mentions(&tokens, renamings);
        let mut changes = Changes::default();
        for &Renaming { site, menu, patch } in renamings {
            let at = tokens.all.partition_point(|token| token.start < site.start());
            // The innermost import of a name, and the item that has it.
            let import_of = |name: &str, glob: &str| {
                let around = uses.iter().filter(|item| item.scope.contains(&at));
                let imports =
                    around.flat_map(|item| tokens.imports(item.tree.clone()).into_iter().map(move |it| (it, item)));
                let named = imports.filter(|(it, _)| it.name == name && (name != "*" || it.path.last() == Some(&glob)));
                named.min_by_key(|(_, item)| item.scope.len())
            };
            let is_unused = |name: &str, item: &Use| {
                let mut places = mentions.get(name).into_iter().flatten();
                !places.any(|index| item.scope.contains(index) && !item.tokens.contains(index))
            };
            let is_private = |item: &Use| tokens.text(tokens.after_attributes(item.tokens.start)) != "pub";
            let (head, glob) = (tokens.text(at), menu.palette.as_ref().map_or("", |palette| &palette.glob));
            if let Some((import, item)) = import_of(head, "") {
                let is_new_name = site.start() == site.span.start && menu.names.contains(&patch.text);
                if is_new_name && import_of(&patch.text, "").is_none() {
                    changes.added_beside.entry(import.last).or_default().insert(&patch.text);
                }
                changes.removed.extend((is_private(item) && is_unused(head, item)).then_some(import.last));
            } else if let Some((import, item)) = import_of("*", glob) {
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
}

fn find_uses(tokens: &Tokens<'_>, scope: Range<usize>, uses: &mut Vec<Use>) {
    let (mut start, mut index) = (scope.start, scope.start);
    while index < scope.end {
        let mut next = tokens.after(index);
        if tokens.text(index) == "use" && tokens.text(next) != "<" {
            let semicolon = tokens.find(index..scope.end, &[";"]).unwrap_or(scope.end - 1);
            uses.push(Use { tokens: start..semicolon + 1, tree: next..semicolon, scope: scope.clone() });
            next = semicolon + 1;
        } else if tokens.is(index, TokenKind::Open) {
            find_uses(tokens, tokens.inside(index), uses);
        }
        let ends_inner_attribute = tokens.text(index) == "[" && tokens.before(index) == "!";
        if matches!(tokens.before(next), ";" | "}") || ends_inner_attribute {
            start = next;
        }
        index = next;
    }
}

/// The tokens at which each name will be looked up in a scope, once the renamings are made.
fn mentions<'a>(tokens: &Tokens<'a>, renamings: &[Renaming<'a>]) -> HashMap<&'a str, Vec<usize>> {
    let replaced: HashMap<usize, &str> = renamings.iter().map(|it| (it.patch.span.start, &*it.patch.text)).collect();
    let mut mentions: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, token) in tokens.all.iter().enumerate() {
        let is_member = tokens.before(index) == "::" && !matches!(tokens.before(index - 1), "super" | "self" | "crate");
        let text = replaced.get(&token.start).copied().unwrap_or(token.text);
        let first_word = |text: &'a str| text.split(|it: char| !it.is_alphanumeric() && it != '_').next();
        let names: Vec<&str> = match token.kind {
            TokenKind::Word if !is_member => Vec::from_iter(first_word(text)),
            // A format string can name a constant.
            TokenKind::Text => text.split('{').skip(1).filter_map(first_word).collect(),
            _ => continue,
        };
        names.into_iter().for_each(|name| mentions.entry(name).or_default().push(index));
    }
    mentions
}

impl Changes<'_> {
    fn patch(&self, tokens: &Tokens<'_>, item: &Use) -> Option<Patch> {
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
