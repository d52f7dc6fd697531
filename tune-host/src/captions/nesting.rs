//! Which argument, element, field or statement each token stands in.

use std::collections::HashSet;
use std::ops::Range;

use tune_source::rust::{TokenKind, Tokens};
use tune_source::{Position, Site};

/// The most characters of code that a name quotes.
const MAX_QUOTE: usize = 48;

/// One argument, element, field, arm or statement.
#[derive(Debug)]
pub struct Piece {
    pub tokens: Range<usize>,
    /// The bracket around it, unless it is at the top of the file.
    pub open: Option<usize>,
    /// Which of that bracket's pieces it is, and how many there are.
    pub index: usize,
    pub count: usize,
}

/// Whether a piece of code is spelled with its numbers and bools, or with `_` for each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Literals {
    Shown,
    /// An edit must not rename the values near it. Patterns stay, since they name their arms.
    Hidden,
}

pub struct Nesting<'a> {
    pub tokens: &'a Tokens<'a>,
    pieces: Vec<Piece>,
    /// For each token, an index of `pieces`.
    piece_of: Vec<usize>,
    /// Where each number of a pattern ends in the text.
    patterns: HashSet<usize>,
}

impl<'a> Nesting<'a> {
    pub fn new(tokens: &'a Tokens<'a>, sites: &[Site]) -> Self {
        let patterns = sites.iter().filter(|site| site.position == Position::Pattern).map(|it| it.span.end).collect();
        let mut nesting = Self { tokens, pieces: Vec::new(), piece_of: vec![0; tokens.all.len()], patterns };
        nesting.divide(0..tokens.all.len(), None);
        nesting
    }

    /// The innermost piece that holds a token.
    pub fn piece(&self, token: usize) -> &Piece {
        &self.pieces[self.piece_of[token]]
    }

    /// Whether a piece is a statement or an arm, and not an argument, an element or a field.
    pub fn is_statement(&self, piece: &Piece) -> bool {
        let is_field = || self.tokens.text(piece.tokens.start + 1) == ":";
        piece.open.is_none_or(|open| self.tokens.text(open) == "{" && !is_field())
    }

    /// The innermost statement or arm that holds a token.
    pub fn statement(&self, token: usize) -> &Piece {
        let mut piece = self.piece(token);
        while let Some(open) = piece.open.filter(|_| !self.is_statement(piece)) {
            piece = self.piece(open);
        }
        piece
    }

    /// A site's tokens, with its sign.
    pub fn tokens_of(&self, site: &Site) -> Range<usize> {
        let at = |offset| self.tokens.all.partition_point(|token| token.start < offset);
        at(site.start())..at(site.span.end)
    }

    /// Some code as a name or a detail of one. It is cut short.
    pub fn quote(&self, range: Range<usize>) -> String {
        let end = range.end.min(range.start + MAX_QUOTE);
        let text = self.spell(range.start..end, Literals::Hidden);
        if end == range.end && text.chars().count() <= MAX_QUOTE + 2 {
            return text;
        }
        let last = range.end - 1;
        let operator = if self.tokens.is(last, TokenKind::Punctuation) { self.tokens.text(last) } else { "" };
        format!("{}… {operator}", text.chars().take(MAX_QUOTE).collect::<String>()).trim_end().to_owned()
    }

    /// Some code on one line, however it is formatted, without `mut` and without `self.` before a name.
    pub fn spell(&self, range: Range<usize>, literals: Literals) -> String {
        let tokens = self.tokens;
        let mut text = String::new();
        for index in range {
            let word = tokens.text(index);
            let is_dangling = word == "," && tokens.is(index + 1, TokenKind::Close);
            if self.is_owner(index) || self.is_owner(index.wrapping_sub(1)) || is_dangling || word == "mut" {
                continue;
            }
            let is_hidden = literals == Literals::Hidden
                && tokens.is(index, TokenKind::Scalar)
                && !self.patterns.contains(&tokens.all[index].end());
            let word = if is_hidden { "_" } else { word };
            if !text.is_empty() && self.has_space_before(index) {
                text.push(' ');
            }
            text.extend(word.trim_start_matches("r#").chars().take(MAX_QUOTE).filter(|c| !c.is_control()));
        }
        text
    }

    fn is_owner(&self, index: usize) -> bool {
        let tokens = self.tokens;
        tokens.text(index) == "self" && tokens.text(index + 1) == "." && tokens.is(index + 2, TokenKind::Word)
    }

    pub fn has_space_before(&self, index: usize) -> bool {
        let tokens = self.tokens;
        if self.is_owner(index.wrapping_sub(2)) {
            return self.has_space_before(index - 2);
        }
        let is_apart = index > 0 && tokens.all[index - 1].end() < tokens.all[index].start;
        let is_tight = matches!(tokens.before(index), "(" | "[") || matches!(tokens.text(index), ")" | "]" | ".");
        is_apart && !is_tight
    }

    fn divide(&mut self, range: Range<usize>, open: Option<usize>) {
        let tokens = self.tokens;
        let mut pieces = Vec::new();
        let (mut start, mut index) = (range.start, range.start);
        while index < range.end {
            let next = tokens.after_atom(index, range.end);
            let is_separator = matches!(tokens.text(index), "," | ";");
            let starts_statement = tokens.is(next, TokenKind::Word) && !matches!(tokens.text(next), "else" | "as");
            // The components of a Bevy scene have nothing between them.
            let is_type = |index: usize| tokens.text(index).starts_with(char::is_uppercase);
            let starts_component = is_type(next) && (is_type(index) || tokens.text(index) == "(");
            if is_separator
                || starts_component
                || (tokens.text(index) == "{" && (starts_statement || tokens.text(next) == "#"))
            {
                pieces.push(start..if is_separator { index } else { next });
                start = next;
            }
            index = next;
        }
        if start < range.end {
            pieces.push(start..range.end);
        }
        let count = pieces.len();
        for (position, piece) in pieces.into_iter().enumerate() {
            let number = self.pieces.len();
            self.pieces.push(Piece { tokens: piece.clone(), open, index: position, count });
            let mut index = piece.start;
            while index < piece.end {
                self.piece_of[index] = number;
                if tokens.is(index, TokenKind::Open) {
                    self.divide(tokens.inside(index), Some(index));
                }
                index = tokens.after(index);
            }
        }
    }
}
