//! What people do to a file while they tune.

use std::ops::Range;

use fastrand::Rng;

use super::fairness::{Fairness, require};
use super::syntax::{List, Sort};
use super::typing::{Typist, is_name};
use super::version::Piece::{Kept, Typed};
use super::version::{Identity, Token, Version};

pub struct Editor<'a> {
    pub random: Rng,
    pub typist: Typist,
    pub fairness: Fairness<'a>,
    pub now: Version,
}

/// One operation, for the report.
pub struct Step {
    pub action: &'static str,
    pub sort: Sort,
    pub place: String,
}

impl Editor<'_> {
    /// Makes one operation, mostly at or beside one of the `tuned` literals. `None` if no fair one turns up.
    pub fn edit(&mut self, tuned: &[Identity]) -> Option<Step> {
        let neighbour = if self.random.u32(..12) == 0 { self.change_neighbour(tuned) } else { None };
        neighbour.or_else(|| (0..30).find_map(|_| self.attempt(tuned)))
    }

    fn attempt(&mut self, tuned: &[Identity]) -> Option<Step> {
        let (list, index) = self.aim(tuned)?;
        let node = &list.nodes[index];
        let earlier = self.fairness.clone();
        let (action, next) = match self.random.u32(..100) {
            0..30 => ("paste and change", self.paste_changed(&list, index)),
            30..38 => ("paste exactly", self.paste_exactly(&list, index)),
            38..45 => ("retype", self.change(node, |version, token| version.number(token).is_some())),
            45..52 => ("change a word", self.change(node, |version, token| version.number(token).is_none())),
            52..58 => ("rename", self.rename(node)),
            58..70 => ("delete", self.delete(&list, index)),
            70..78 => ("swap", self.swap(&list, index)),
            78..86 => ("move", self.shift(&list, index)),
            86..94 => ("wrap in a block", self.wrap(&list, index)),
            94..97 => ("comment", self.comment(node)),
            97 => ("re-indent", self.lay_out(|gap| gap.replace("    ", "\t"))),
            _ => ("CRLF", self.lay_out(|gap| gap.replace("\r\n", "\n").replace('\n', "\r\n"))),
        };
        let Some(next) = next.filter(|next| next.text != self.now.text && self.fairness.allows(next)) else {
            self.fairness = earlier;
            return None;
        };
        let place = self.now.describe(&self.now.tokens_in(node)[0]);
        self.now = next;
        Some(Step { action, sort: list.sort, place })
    }

    /// Replaces an argument beside one that holds a `tuned` literal.
    pub fn change_neighbour(&mut self, tuned: &[Identity]) -> Option<Step> {
        (0..60).find_map(|_| {
            let (list, index) = self.aim(tuned)?;
            let next = self.replace_argument(&list, index).filter(|next| self.fairness.allows(next))?;
            let place = self.now.describe(&self.now.tokens_in(&list.nodes[index])[0]);
            self.now = next;
            Some(Step { action: "replace an argument", sort: list.sort, place })
        })
    }

    /// Deletes one of two items that differ only in these names, and renames the other.
    pub fn replace_by_twin(&mut self, mut twins: [Identity; 2]) -> Option<Step> {
        self.random.shuffle(&mut twins);
        let deleted = self.now.find(twins[0])?;
        let place = self.now.describe(deleted);
        let (list, index) = item_around(&self.now, deleted.span.start)?;
        self.now = self.delete(&list, index)?;
        let kept = self.now.find(twins[1])?.clone();
        self.now = self.rename_everywhere(&kept)?;
        Some(Step { action: "delete and rename a twin", sort: list.sort, place })
    }

    /// Puts a name or a path in the place of an argument that holds no number.
    fn replace_argument(&mut self, list: &List, index: usize) -> Option<Version> {
        let node = &list.nodes[index];
        require(matches!(list.sort, Sort::Arguments | Sort::Tuple) && list.nodes.len() > 1)?;
        require(self.now.tokens_in(node).iter().all(|token| self.now.number(token).is_none()))?;
        let path = if self.random.bool() { "palette::" } else { "" };
        self.now.replace([(node.clone(), Typed(format!("{path}{}", self.typist.name("GOLD"))))])
    }

    /// A list at any depth, and one of its nodes.
    fn aim(&mut self, tuned: &[Identity]) -> Option<(List, usize)> {
        if self.random.u32(..10) == 0 {
            let list = self.random.choice(&self.now.lists)?;
            return Some((list.clone(), self.random.usize(..list.nodes.len())));
        }
        let offset = self.now.find(*self.random.choice(tuned)?)?.span.start;
        let around = self.now.lists.iter().filter(|list| list.span().contains(&offset));
        // Every literal is in items and statements, which would crowd the other sorts out.
        let weight = |list: &List| match list.sort {
            Sort::Items | Sort::Members => 1,
            Sort::Statements => 2,
            _ => 4,
        };
        let weighted: Vec<_> = around.flat_map(|list| std::iter::repeat_n(list, weight(list))).collect();
        let list = self.random.choice(weighted)?;
        let own = list.nodes.iter().position(|node| offset < node.end)?;
        let index = match self.random.u32(..8) {
            0 => own.saturating_sub(1),
            1 => (own + 1).min(list.nodes.len() - 1),
            _ => own,
        };
        Some((list.clone(), index))
    }

    fn paste_changed(&mut self, list: &List, index: usize) -> Option<Version> {
        self.fairness.paste(&self.now, list, index)?;
        let node = &list.nodes[index];
        let tokens = self.now.tokens_in(node);
        // The copy of an item usually gets a name of its own, and that of a `cfg` another condition.
        let is_named = matches!(list.sort, Sort::Items | Sort::Members) || self.now.words(node).contains(&"cfg");
        let token = if is_named && self.random.u32(..4) > 0 {
            tokens.iter().find(|token| is_name(&self.now, token))?
        } else {
            let is_word =
                |token: &&Token| self.now.spelling(token).starts_with(|c: char| c.is_alphanumeric() || c == '"');
            self.random.choice(tokens.iter().filter(is_word).collect::<Vec<_>>())?
        };
        let word = self.typist.change(&self.now, token)?;
        let text = &self.now.text;
        let copy = format!("{}{word}{}", &text[node.start..token.span.start], &text[token.span.end..node.end]);
        let anywhere = self.random.usize(..=list.nodes.len());
        let gap = self.random.choice([index, index + 1, anywhere])?;
        self.insert(list, gap, &copy)
    }

    fn paste_exactly(&mut self, list: &List, index: usize) -> Option<Version> {
        self.fairness.paste(&self.now, list, index)?;
        let gap = self.random.usize(..=list.nodes.len());
        let next = self.insert(list, gap, &self.now.text[list.nodes[index].clone()])?;
        let pasted = list.span().start..list.span().end + next.text.len() - self.now.text.len();
        self.fairness.paste_exactly((&self.now, list), (index, gap), (&next, &pasted))?;
        Some(next)
    }

    /// Puts `copy` before node `gap`, laid out as the list is.
    fn insert(&self, list: &List, gap: usize, copy: &str) -> Option<Version> {
        let space = match line_break_before(&self.now, &list.nodes[gap.min(list.nodes.len() - 1)]) {
            Some(line_break) if list.sort != Sort::Branches => line_break,
            None if list.sort == Sort::Links => String::new(),
            _ => " ".to_owned(),
        };
        let (offset, typed) = match list.nodes.get(gap) {
            Some(next) => (next.start, format!("{copy}{}{space}", list.separator)),
            None => (list.span().end, format!("{}{space}{copy}", list.separator)),
        };
        self.now.replace([(offset..offset, Typed(typed))])
    }

    fn change(&mut self, node: &Range<usize>, is_wanted: fn(&Version, &Token) -> bool) -> Option<Version> {
        let mut tokens: Vec<_> = self.now.tokens_in(node).iter().filter(|token| is_wanted(&self.now, token)).collect();
        self.random.shuffle(&mut tokens);
        let (token, word) = tokens.iter().find_map(|token| Some((token, self.typist.change(&self.now, token)?)))?;
        self.now.replace([(token.span.clone(), Typed(word))])
    }

    /// Renames one of the last constants, bindings or functions up to the end of `node`, with its uses.
    fn rename(&mut self, node: &Range<usize>) -> Option<Version> {
        let now = &self.now;
        let declares =
            |pair: &&[Token]| ["const", "let", "mut", "fn"].contains(&now.spelling(&pair[0])) && is_name(now, &pair[1]);
        let declarations: Vec<_> = now.tokens_in(&(0..node.end)).windows(2).rev().filter(declares).take(2).collect();
        let name = self.random.choice(declarations)?[1].clone();
        self.rename_everywhere(&name)
    }

    fn rename_everywhere(&mut self, name: &Token) -> Option<Version> {
        let now = &self.now;
        let old = now.spelling(name);
        let new = self.typist.name(old);
        let uses = now.tokens.iter().filter(|token| now.spelling(token) == old);
        now.replace(uses.map(|token| (token.span.clone(), Typed(new.clone()))))
    }

    fn delete(&mut self, list: &List, index: usize) -> Option<Version> {
        self.fairness.delete(&self.now, list, index)?;
        let node = &list.nodes[index];
        let span = match list.nodes.get(index + 1) {
            Some(next) => node.start..next.start,
            None if index > 0 => list.nodes[index - 1].end..node.end,
            None => node.clone(),
        };
        self.now.replace([(span, Typed(String::new()))])
    }

    fn swap(&mut self, list: &List, index: usize) -> Option<Version> {
        let other = self.sibling(list, index)?;
        self.fairness.reorder(&self.now, list, &[index, other], index.min(other)..index.max(other) + 1)?;
        let mut nodes = list.nodes.clone();
        nodes.swap(index, other);
        self.now.replace(list.nodes.iter().cloned().zip(nodes.into_iter().map(Kept)))
    }

    fn shift(&mut self, list: &List, index: usize) -> Option<Version> {
        let other = self.sibling(list, index)?;
        self.fairness.reorder(&self.now, list, &[index], index.min(other)..index.max(other) + 1)?;
        let mut nodes = list.nodes.clone();
        let moved = nodes.remove(index);
        nodes.insert(other, moved);
        self.now.replace(list.nodes.iter().cloned().zip(nodes.into_iter().map(Kept)))
    }

    fn sibling(&mut self, list: &List, index: usize) -> Option<usize> {
        let others: Vec<_> = (0..list.nodes.len()).filter(|&other| other != index).collect();
        self.random.choice(others)
    }

    fn wrap(&mut self, list: &List, index: usize) -> Option<Version> {
        require(list.sort == Sort::Statements)?;
        let last = self.random.usize(index..list.nodes.len().min(index + 3));
        let (start, end) = (list.nodes[index].start, list.nodes[last].end);
        let space = line_break_before(&self.now, &list.nodes[index])?;
        let name = self.typist.name("ready");
        let head = self.random.choice([format!("if {name} "), format!("for _ in {name} "), String::new()])?;
        self.now.replace([(start..start, Typed(format!("{head}{{{space}"))), (end..end, Typed(format!("{space}}}")))])
    }

    /// Keeps a copy of the node's first line above it, as a comment.
    fn comment(&self, node: &Range<usize>) -> Option<Version> {
        let space = line_break_before(&self.now, node)?;
        let line = self.now.text[self.now.line_at(node.start)].trim();
        self.now.replace([(node.start..node.start, Typed(format!("// {line}{space}")))])
    }

    /// Rewrites what stands between the tokens.
    fn lay_out(&self, rewrite: fn(&str) -> String) -> Option<Version> {
        let gaps = self.now.tokens.windows(2).map(|pair| pair[0].span.end..pair[1].span.start);
        self.now.replace(gaps.map(|gap| (gap.clone(), Typed(rewrite(&self.now.text[gap])))))
    }
}

/// Makes two statements that differ only in their `cfg` out of the innermost one around `offset`.
pub fn split_by_platform(version: &Version, offset: usize) -> Option<Version> {
    let statements = version.lists.iter().filter(|list| list.sort == Sort::Statements).flat_map(|list| &list.nodes);
    let node = statements.filter(|node| node.contains(&offset)).min_by_key(|node| node.len())?;
    let space = line_break_before(version, node)?;
    let (before, code, after) = (&version.text[..node.start], &version.text[node.clone()], &version.text[node.end..]);
    Version::first(format!("{before}#[cfg(unix)]{space}{code}{space}#[cfg(windows)]{space}{code}{after}"))
}

/// Copies the function or constant around `offset` under another name, to a later place. Gives both names.
pub fn add_twin(version: &Version, offset: usize, random: &mut Rng) -> Option<(Version, [Identity; 2])> {
    const TWIN: &str = "look_alike";
    let (list, index) = item_around(version, offset)?;
    let node = &list.nodes[index];
    let declares =
        |pair: &&[Token]| ["fn", "const"].contains(&version.spelling(&pair[0])) && is_name(version, &pair[1]);
    let name = &version.tokens_in(node).windows(2).find(declares)?[1];
    let text = &version.text;
    let copy = format!("{}{TWIN}{}", &text[node.start..name.span.start], &text[name.span.end..node.end]);
    let later = if random.bool() { index } else { random.usize(index..list.nodes.len()) };
    let (before, after) = text.split_at(list.nodes[later].end);
    let doubled = Version::first(format!("{before}{}{copy}{after}", line_break_before(version, node)?))?;
    let twin = doubled.tokens.iter().find(|token| doubled.spelling(token) == TWIN)?.identity;
    Some((doubled, [name.identity, twin]))
}

/// The innermost item around `offset`, in its list.
fn item_around(version: &Version, offset: usize) -> Option<(List, usize)> {
    let lists = version.lists.iter().filter(|list| matches!(list.sort, Sort::Items | Sort::Members));
    let around = lists.filter_map(|list| Some((list, list.nodes.iter().position(|node| node.contains(&offset))?)));
    around.min_by_key(|(list, index)| list.nodes[*index].len()).map(|(list, index)| (list.clone(), index))
}

/// The line end and the indentation before a node, if it begins its line.
fn line_break_before(version: &Version, node: &Range<usize>) -> Option<String> {
    let indentation = &version.text[version.line_at(node.start).start..node.start];
    let line_end = if version.text.contains("\r\n") { "\r\n" } else { "\n" };
    indentation.trim().is_empty().then(|| format!("{line_end}{indentation}"))
}
