//! The short stretch of code around a literal, for when no name says what it is for.

use std::ops::Range;

use tune_source::rust::{TokenKind, Tokens, item};

use super::nesting::{Literals, Nesting, Piece};

/// The most characters before the literal, and around it.
const MAX_BEFORE: usize = 34;
const MAX_AROUND: usize = 44;
/// How many tokens on each side are looked at.
const REACH: usize = 24;
/// What stands around the literal in a caption.
const MARKS: [char; 2] = ['‹', '›'];

pub struct Stretch {
    /// As it is shown: `update(‹1.0› / 60.0)`.
    pub shown: String,
    /// As a name, which no edit changes: `update(? / _)`.
    pub name: String,
}

impl Stretch {
    /// The code around `subject`, within `bounds`, if there is any. `marked` is shown in the subject's place.
    pub fn around(nesting: &Nesting<'_>, subject: &Range<usize>, marked: &str, bounds: &Range<usize>) -> Option<Self> {
        let code = clause(nesting.tokens, subject, telling_code(nesting, subject, bounds));
        if code == *subject {
            return None;
        }
        let Range { start, end } = shorten(nesting, subject, &code);
        let spell = |literals, own: &str| {
            let space = |index: usize| if nesting.has_space_before(index) { " " } else { "" };
            let mut text = nesting.spell(start..subject.start, literals);
            if start < subject.start {
                text += space(subject.start);
            }
            text += own;
            if subject.end < end {
                text += space(subject.end);
            }
            text + &nesting.spell(subject.end..end, literals)
        };
        let dots = |is_cut: bool| if is_cut { "…" } else { "" };
        let shown = spell(Literals::Shown, &format!("{}{marked}{}", MARKS[0], MARKS[1]));
        Some(Self {
            shown: format!("{}{shown}{}", dots(code.start < start), dots(end < code.end)),
            name: spell(Literals::Hidden, "?"),
        })
    }
}

/// The least code that has a word in it, and more of its statement while that is short.
fn telling_code(nesting: &Nesting<'_>, subject: &Range<usize>, bounds: &Range<usize>) -> Range<usize> {
    let tokens = nesting.tokens;
    let within = |piece: &Piece| {
        let start = tokens.after_attributes(piece.tokens.start).max(bounds.start);
        start.min(subject.start)..piece.tokens.end.min(bounds.end).max(subject.end)
    };
    let is_short = |code: Range<usize>| {
        code.len() <= REACH && width(nesting, code) <= MAX_BEFORE + width(nesting, subject.clone())
    };
    let mut piece = nesting.piece(subject.start);
    while let Some(open) = piece.open.filter(|open| bounds.contains(open)) {
        let (code, outer) = (within(piece), nesting.piece(open));
        let is_word = |index: usize| tokens.is(index, TokenKind::Word) || tokens.text(index) == "=>";
        let has_word = code.clone().take(REACH).any(is_word);
        // The last expression of a block has nothing to do with those before it, and a function's is named after that.
        let stands_alone = || piece.count > 1 || item::at(tokens, within(outer).start).is_some();
        let is_enough =
            if nesting.is_statement(piece) { has_word || stands_alone() } else { has_word && !is_short(within(outer)) };
        if is_enough {
            break;
        }
        piece = outer;
    }
    within(piece)
}

/// `code` without the other clauses of a condition, and without the block that a header leads to.
fn clause(tokens: &Tokens<'_>, subject: &Range<usize>, code: Range<usize>) -> Range<usize> {
    let is_junction = |index: usize| matches!(tokens.text(index), "&&" | "||") && !tokens.starts_operand(index);
    let starts =
        |&index: &usize| is_junction(index - 1) || (tokens.text(index) == "else" && tokens.before(index) == "}");
    // What an arm does is all that names its pattern.
    let ends = |&index: &usize| is_junction(index) || (tokens.text(index) == "{" && tokens.before(index) != "=>");
    let start = (code.start + 1..=subject.start).rev().take(REACH).find(starts).unwrap_or(code.start);
    let end = (subject.end..code.end).take(REACH).find(ends).unwrap_or(code.end);
    // A literal that is a clause by itself needs the others.
    if (start..end) == *subject { code } else { start..end }
}

/// As many whole terms of `code` as fit, first those before the subject.
fn shorten(nesting: &Nesting<'_>, subject: &Range<usize>, code: &Range<usize>) -> Range<usize> {
    let tokens = nesting.tokens;
    let is_punctuation = |index: usize| tokens.is(index, TokenKind::Punctuation);
    let can_start = |&cut: &usize| cut == code.start || tokens.is(cut, TokenKind::Word);
    let earlier = (code.start..subject.start).rev().take(REACH).filter(can_start);
    let start = earlier.take_while(|&cut| width(nesting, cut..subject.start) <= MAX_BEFORE).last();
    let start = start.unwrap_or(subject.start.saturating_sub(1).max(code.start));

    let room = MAX_AROUND.saturating_sub(width(nesting, start..subject.start));
    let can_end = |&cut: &usize| cut == code.end || (is_punctuation(cut) && !is_punctuation(cut - 1));
    let later = (subject.end + 1..=code.end).take(REACH).filter(can_end);
    start..later.take_while(|&cut| width(nesting, subject.end..cut) <= room).last().unwrap_or(subject.end)
}

fn width(nesting: &Nesting<'_>, code: Range<usize>) -> usize {
    // By the name, so that the length of another literal cannot change it.
    nesting.spell(code, Literals::Hidden).chars().count()
}
