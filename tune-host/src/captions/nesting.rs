//! Which argument, element, field or statement each token stands in.

use std::ops::Range;

use tune_source::Site;
use tune_source::rust::{TokenKind, Tokens};

/// The most characters of code that a name quotes.
const MAX_QUOTE: usize = 32;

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

pub struct Nesting<'a> {
    pub tokens: &'a Tokens<'a>,
    pieces: Vec<Piece>,
    /// For each token, an index of `pieces`.
    piece_of: Vec<usize>,
}

impl<'a> Nesting<'a> {
    pub fn new(tokens: &'a Tokens<'a>) -> Self {
        let mut nesting = Self { tokens, pieces: Vec::new(), piece_of: vec![0; tokens.all.len()] };
        nesting.divide(0..tokens.all.len(), None);
        nesting
    }

    /// The innermost piece that holds a token.
    pub fn piece(&self, token: usize) -> &Piece {
        &self.pieces[self.piece_of[token]]
    }

    /// A site's tokens, with its sign.
    pub fn tokens_of(&self, site: &Site) -> Range<usize> {
        let at = |offset| self.tokens.all.partition_point(|token| token.start < offset);
        at(site.span.start)..at(site.span.end)
    }

    /// Some code on one line, however it is formatted, without `self.` and cut short.
    pub fn quote(&self, range: Range<usize>) -> String {
        let tokens = self.tokens;
        let mut text = String::new();
        for index in range.clone() {
            let word = tokens.text(index);
            let is_owner = |index: usize| tokens.text(index) == "self" && tokens.text(index + 1) == ".";
            let is_dangling = word == "," && tokens.is(index + 1, TokenKind::Close);
            if is_owner(index) || (index > range.start && is_owner(index - 1)) || is_dangling || word == "mut" {
                continue;
            }
            if text.chars().count() >= MAX_QUOTE {
                let last = range.end - 1;
                let operator = if tokens.is(last, TokenKind::Punctuation) { tokens.text(last) } else { "" };
                return format!("{text}… {operator}").trim_end().to_owned();
            }
            // An edit must not rename the values near it.
            let word = if tokens.is(index, TokenKind::Scalar) { "_" } else { word };
            if !text.is_empty() && self.has_space_before(index) {
                text.push(' ');
            }
            text.extend(word.trim_start_matches("r#").chars().take(MAX_QUOTE).filter(|c| !c.is_control()));
        }
        text
    }

    fn has_space_before(&self, index: usize) -> bool {
        let tokens = self.tokens;
        let is_apart = tokens.all[index - 1].end() < tokens.all[index].start;
        let is_owned = tokens.before(index) == "." && tokens.before(index - 1) == "self";
        let is_tight = tokens.is(index - 1, TokenKind::Open) || tokens.is(index, TokenKind::Close);
        if is_owned { self.has_space_before(index - 2) } else { is_apart && !is_tight && tokens.text(index) != "." }
    }

    fn divide(&mut self, range: Range<usize>, open: Option<usize>) {
        let tokens = self.tokens;
        let mut pieces = Vec::new();
        let (mut start, mut index) = (range.start, range.start);
        while index < range.end {
            let next = tokens.after_atom(index, range.end);
            let is_separator = matches!(tokens.text(index), "," | ";");
            let starts_statement = tokens.is(next, TokenKind::Word) && !matches!(tokens.text(next), "else" | "as");
            if is_separator || (tokens.text(index) == "{" && (starts_statement || tokens.text(next) == "#")) {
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
