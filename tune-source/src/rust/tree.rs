//! Builds the [`Tree`] of a Rust file.
//!
//! A bracket holds clauses, and a clause holds phrases: the links of a call chain, the branches of
//! an `if`, the terms of a sum. Those are what people paste, delete and reorder.

use std::collections::HashMap;
use std::ops::Range;

use super::clauses::List;
use super::item::{self, Item, ItemKind};
use super::outline::{Outline, Role};
use super::renames::{self, Renames};
use super::{TokenKind, Tokens, walk};
use crate::identity::Hash;
use crate::identity::tree::{Rank, Sort, Tree, TreeBuilder};
use crate::{Document, Position, Site};

/// The trees of two versions of a file. What was renamed has its old name in both.
pub(crate) fn trees(old: &Document, new: &Document) -> Option<(Tree, Tree)> {
    let (old_tokens, new_tokens) = (old.tokens().ok()?, new.tokens().ok()?);
    let renames = renames::between(&old_tokens, &new_tokens);
    Some((build(&old_tokens, &old.sites, &Renames::new()), build(&new_tokens, &new.sites, &renames)))
}

fn build(tokens: &Tokens<'_>, sites: &[Site], renames: &Renames<'_>) -> Tree {
    let Outline { roles, marks, lists, .. } = walk::outline(tokens);
    let mut site_at = vec![None; tokens.all.len()];
    for (site, mark) in marks.iter().enumerate() {
        site_at[mark.tokens.end - 1] = Some(site);
    }
    let lists = lists.into_iter().collect();
    let mut reader = Reader { tokens, sites, renames, roles, site_at, lists, tree: TreeBuilder::default() };
    reader.list(0..tokens.all.len());
    reader.tree.finish()
}

struct Reader<'a> {
    tokens: &'a Tokens<'a>,
    sites: &'a [Site],
    renames: &'a Renames<'a>,
    roles: Vec<Role>,
    site_at: Vec<Option<usize>>,
    /// What the scanner took the inside of a bracket for, by its first token.
    lists: HashMap<usize, List>,
    tree: TreeBuilder,
}

impl Reader<'_> {
    fn list(&mut self, range: Range<usize>) {
        let tokens = self.tokens;
        let list = self.lists.get(&range.start).copied().unwrap_or(List::Elements);
        self.tree.open(Sort::List, Rank::Part);
        for clause in tokens.clauses(range, list) {
            let start = tokens.after_attributes(clause.start).min(clause.end);
            let item = item::at(tokens, start).filter(|item| list == List::Statements && item.name < clause.end);
            match item {
                Some(item) => self.item(item, clause),
                None if list == List::Statements => self.clause(clause, Rank::Statement),
                None => self.clause(clause, Rank::Clause),
            }
        }
        self.tree.close();
    }

    /// Only its attributes, name and body count, so that its type, parameters and visibility may change.
    fn item(&mut self, item: Item, range: Range<usize>) {
        let tokens = self.tokens;
        let body = item::body(tokens, item, range.end).filter(|body| body.start > item.name && body.end <= range.end);
        let header_end = match (&body, item.kind) {
            (Some(body), ItemKind::Impl) => body.start - 1,
            (None, ItemKind::Alias) => range.end,
            _ => item.name + 1,
        };
        let outer = self.tree.owner;
        self.tree.open(Sort::Phrase, Rank::Item);
        self.conditions(range.start);
        for index in (item.name - 1..header_end).filter(|&index| tokens.text(index) != ",") {
            self.word(index);
        }
        self.tree.end_name();
        for index in range.start..body.as_ref().map_or(range.end, |body| body.start) {
            self.trimming(index);
        }
        let node = self.tree.current();
        node.owner = outer.and(node.head);
        if item.kind != ItemKind::Module {
            self.tree.owner = node.owner;
        }
        match (body, item.kind) {
            (Some(body), ItemKind::Constant | ItemKind::Static) => self.clause(body, Rank::Part),
            (Some(body), _) => self.list(body),
            (None, _) => {}
        }
        self.details(range.start);
        self.tree.close();
        self.tree.owner = outer;
    }

    /// Adds the `cfg` attributes at `start`, which are part of the name of what follows.
    fn conditions(&mut self, start: usize) {
        let tokens = self.tokens;
        for inside in attributes(tokens, start).filter(|inside| tokens.text(inside.start) == "cfg") {
            self.tree.word(hash_of(tokens, inside.clone()), tokens.all[inside.start].start);
        }
    }

    /// Adds the other attributes at `start`. They tell twins apart, but code stays itself when it gains one.
    fn details(&mut self, start: usize) {
        let tokens = self.tokens;
        for inside in attributes(tokens, start) {
            let is_wrapper = inside.clone().any(|index| tokens.text(index) == "tunable");
            if !is_wrapper && !matches!(tokens.text(inside.start), "cfg" | "doc") {
                self.tree.detail(hash_of(tokens, inside));
            }
        }
    }

    fn clause(&mut self, range: Range<usize>, rank: Rank) {
        self.tree.open(Sort::List, rank);
        self.conditions(range.start);
        self.phrases(range.clone(), true);
        self.details(range.start);
        self.tree.close();
    }

    /// Cuts `range` into phrases. The operators between them are words of the clause.
    fn phrases(&mut self, range: Range<usize>, has_branches: bool) {
        let tokens = self.tokens;
        let first = tokens.after_attributes(range.start);
        let mut index = range.start;
        let mut branches_from = if has_branches { range.start } else { range.end };
        self.tree.open(Sort::Phrase, Rank::Part);
        while index < range.end {
            let mut next = index + 1;
            match tokens.text(index) {
                _ if matches!(self.roles[index], Role::Ignored) => self.trimming(index),
                _ if self.site_at[index].is_some() => self.value(index),
                "," | ";" | ")" => {}
                // `apply` adds these around a negative number, as in `(-2.0f32).abs()`.
                "(" if self.holds_only_a_value(index) => {}
                "(" | "[" | "{" => {
                    self.list(tokens.inside(index));
                    next = tokens.after(index);
                }
                "=" if tokens.before(index) == ">" => self.word(index),
                "=" | "+=" | "-=" | "*=" | "/=" | "=>" | ":" => self.between_phrases(|reader| {
                    reader.word(index);
                    reader.tree.end_name();
                }),
                "+" | "-" | "&&" | "||" if !tokens.starts_operand(index) => {
                    self.between_phrases(|reader| reader.word(index));
                }
                "else" => self.between_phrases(|_| {}),
                "." if matches!(tokens.text(index + 2), "(" | "::") => self.between_phrases(|_| {}),
                "if" | "while" | "match" | "for" if index >= branches_from => {
                    match self.block_after(index, range.end) {
                        Some(block) => {
                            self.between_phrases(|reader| reader.branch(index, block, index == first));
                            next = tokens.after(block);
                        }
                        None => {
                            // It may be an arm's guard. Looking again at each keyword before the arrow would take quadratic time.
                            branches_from = tokens.find(index..range.end, &["=>"]).unwrap_or(range.end);
                            self.word(index);
                        }
                    }
                }
                _ => self.word(index),
            }
            index = next;
        }
        self.tree.close();
    }

    fn between_phrases(&mut self, add: impl FnOnce(&mut Self)) {
        self.tree.close();
        add(self);
        self.tree.open(Sort::Phrase, Rank::Part);
    }

    /// A keyword, its condition and its block. The condition names it, and a clause that it starts.
    fn branch(&mut self, keyword: usize, block: usize, starts_clause: bool) {
        self.tree.open(Sort::Phrase, Rank::Part);
        self.word(keyword);
        self.tree.open(Sort::List, Rank::Part);
        self.phrases(keyword + 1..block, false);
        self.tree.current().name = None;
        self.tree.close();
        let name = self.tree.current().exact;
        self.tree.current().name = Some(name);
        self.list(self.tokens.inside(block));
        self.tree.close();
        if starts_clause {
            let clause = self.tree.current();
            clause.name = Some(clause.head.and(name));
        }
    }

    /// The brace that opens the block of the `if`, `while`, `match` or `for` at `keyword`.
    fn block_after(&self, keyword: usize, end: usize) -> Option<usize> {
        let tokens = self.tokens;
        let mut start = keyword;
        loop {
            let brace = tokens.find(start..end, &["{", "=>"]).filter(|&found| tokens.text(found) == "{")?;
            start = tokens.after(brace);
            let is_pattern = matches!(tokens.text(start), "=" | "in" | "|");
            if !is_pattern && self.roles[brace] != Role::Ignored {
                return Some(brace);
            }
        }
    }

    fn holds_only_a_value(&self, open: usize) -> bool {
        let mut counted = self.tokens.inside(open).filter(|&index| self.roles[index] != Role::Ignored);
        let is_value = counted.next().is_some_and(|index| self.site_at[index].is_some());
        is_value && counted.next().is_none() && self.tokens.starts_operand(open) && self.tokens.before(open) != "!"
    }

    fn word(&mut self, index: usize) {
        self.tree.word(self.hash(index), self.tokens.all[index].start);
    }

    /// Leaves out what rustfmt adds and removes, and a sign, which is part of its value.
    fn trimming(&mut self, index: usize) {
        let text = self.tokens.text(index);
        let is_sign = text == "-" && self.site_at.get(index + 1).is_some_and(Option::is_some);
        if !is_sign && !matches!(text, "," | ";" | "|" | "(" | ")" | "{" | "}") {
            self.tree.trimming(self.hash(index));
        }
    }

    fn hash(&self, index: usize) -> Hash {
        let token = &self.tokens.all[index];
        match token.kind {
            TokenKind::Word => Hash::of(self.renames.get(token.text).copied().unwrap_or(token.text)),
            TokenKind::Text | TokenKind::Inert => Hash::of(&token.text.replace("\r\n", "\n")),
            _ => Hash::of(token.text),
        }
    }

    fn value(&mut self, index: usize) {
        let Some(number) = self.site_at[index] else { return };
        let site = &self.sites[number];
        if site.is_name() && site.wrapper.is_none() {
            return self.tree.value(number, self.hash(index).number(1), site.span.start, false);
        }
        let hash = Hash::of(site.literal.as_ref().map_or(self.tokens.text(index), |literal| &literal.value));
        // A suffix is a type like any other, and may be all that tells `(0_u64, 0)` apart.
        if let Some(suffix) = site.literal.as_ref().ok().filter(|it| it.kind.is_number()).and_then(|it| it.suffix) {
            self.tree.trimming(Hash::of(suffix.name()));
        }
        let is_masked = self.roles[index] == Role::Masked || site.position == Position::Constant;
        self.tree.value(number, hash.number(1), site.span.start, is_masked);
    }
}

/// The inside of each attribute at `start`.
fn attributes<'a>(tokens: &'a Tokens<'a>, start: usize) -> impl Iterator<Item = Range<usize>> {
    let at = |index| (tokens.text(index) == "#" && tokens.text(index + 1) == "[").then(|| tokens.inside(index + 1));
    std::iter::successors(at(start), move |inside| at(inside.end + 1)).filter(|inside| !inside.is_empty())
}

/// Commas do not count, since rustfmt adds and removes them.
fn hash_of(tokens: &Tokens<'_>, range: Range<usize>) -> Hash {
    let parts = range.map(|index| tokens.text(index)).filter(|&text| text != ",");
    parts.fold(Hash::default(), |hash, text| hash.and(Hash::of(text)))
}
