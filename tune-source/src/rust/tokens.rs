//! A file's tokens, and the small questions about them that need no context.

use std::ops::Range;

use super::{Token, TokenKind, brackets, lexer};
use crate::shader::Shader;

/// The tokens of a file, with every bracket paired.
#[derive(Debug)]
pub struct Tokens<'a> {
    /// The file's text.
    pub source: &'a str,
    /// Its tokens.
    pub all: Vec<Token<'a>>,
    /// Whether every bracket and quote was closed in the text.
    pub is_whole: bool,
    /// The shaders whose tokens are among them.
    pub(crate) shaders: Vec<Shader>,
}

impl<'a> Tokens<'a> {
    /// Fails only if brackets nest too deeply.
    pub fn new(source: &'a str) -> Result<Self, String> {
        let (tokens, quotes_closed) = lexer::lex(source);
        let paired = Self::paired(source, tokens)?;
        Ok(Self { is_whole: quotes_closed && paired.is_whole, ..paired })
    }

    pub(crate) fn paired(source: &'a str, tokens: Vec<Token<'a>>) -> Result<Self, String> {
        let (all, is_whole) = brackets::pair(source, tokens)?;
        Ok(Self { source, all, is_whole, shaders: Vec::new() })
    }

    /// The text of a token, or nothing past either end.
    pub fn text(&self, index: usize) -> &'a str {
        if index < self.all.len() { self.all[index].text } else { "" }
    }

    /// The text of the token before `index`.
    pub fn before(&self, index: usize) -> &'a str {
        self.text(index.wrapping_sub(1))
    }

    /// Whether there is a token of this kind at `index`.
    pub fn is(&self, index: usize, kind: TokenKind) -> bool {
        index < self.all.len() && self.all[index].kind as u8 == kind as u8
    }

    /// The index after a token, or after the whole group that it opens.
    pub fn after(&self, index: usize) -> usize {
        let partner = self.all[index].partner;
        if partner > index { partner + 1 } else { index + 1 }
    }

    /// What stands between the bracket at `open` and its partner.
    pub fn inside(&self, open: usize) -> Range<usize> {
        open + 1..self.all[open].partner
    }

    /// The first token of `range`, outside any group, that is one of `texts`.
    pub fn find(&self, range: Range<usize>, texts: &[&str]) -> Option<usize> {
        let mut index = range.start;
        while index < range.end {
            if texts.contains(&self.all[index].text) {
                return Some(index);
            }
            index = self.after(index);
        }
        None
    }

    /// Like [`Tokens::find`], from the start of a type, whose generic arguments it steps over.
    pub(super) fn find_after_type(&self, range: Range<usize>, texts: &[&str]) -> Option<usize> {
        let mut index = range.start;
        while index < range.end {
            if texts.contains(&self.text(index)) {
                return Some(index);
            }
            index = if self.text(index) == "<" { self.after_generics(index, range.end) } else { self.after(index) };
        }
        None
    }

    /// The index after the path of a type such as `&'a mut grid::Row`.
    pub(super) fn after_type_path(&self, mut index: usize) -> usize {
        while matches!(self.text(index), "*" | "&" | "const" | "mut" | "dyn" | "::")
            || self.is(index, TokenKind::Lifetime)
        {
            index += 1;
        }
        while self.text(index + 1) == "::" && self.is(index + 2, TokenKind::Word) {
            index += 2;
        }
        index + usize::from(self.is(index, TokenKind::Word))
    }

    /// The source text from the first token of `range` to its last.
    pub fn source_of(&self, range: Range<usize>) -> &'a str {
        if range.is_empty() {
            return "";
        }
        let end = self.all[range.end - 1].end();
        self.source.get(self.all[range.start].start..end).unwrap_or("")
    }

    /// Splits `range` at its commas. A trailing comma adds nothing.
    pub fn arguments(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let mut arguments = Vec::new();
        let (mut start, mut index) = (range.start, range.start);
        while index < range.end {
            if self.all[index].text == "," {
                arguments.push(start..index);
                start = index + 1;
            }
            index = self.after_atom(index, range.end);
        }
        if start < range.end {
            arguments.push(start..range.end);
        }
        arguments
    }

    /// Like [`Tokens::after`], but also steps over generic arguments and a closure's parameters,
    /// whose commas separate nothing and whose literals are not values.
    pub fn after_atom(&self, index: usize, end: usize) -> usize {
        match self.all[index].text.as_bytes() {
            b"<" if self.before(index) == "::" || self.starts_operand(index) => self.after_generics(index, end),
            b"|" if self.starts_operand(index) => {
                self.find(index + 1..end, &["|", ";", "=>"]).filter(|&bar| self.text(bar) == "|").unwrap_or(index) + 1
            }
            _ => self.after(index),
        }
    }

    /// The index after the `>` that matches the `<` at `open`, or after the `<` if there is none.
    pub fn after_generics(&self, open: usize, end: usize) -> usize {
        let (mut depth, mut index) = (0, open);
        // The bound keeps a long run of stray `<` from costing quadratic time.
        for _ in 0..512 {
            match if index < end { self.text(index) } else { ";" } {
                "<" => depth += 1,
                ">" if depth == 1 => return index + 1,
                ">" => depth -= 1,
                ";" => break,
                _ => {}
            }
            index = self.after(index);
        }
        open + 1
    }

    /// Whether an operand starts at `index`, so that a `-`, `&` or `|` there is not binary.
    pub fn starts_operand(&self, index: usize) -> bool {
        let Some(previous) = index.checked_sub(1).map(|index| &self.all[index]) else {
            return true;
        };
        match previous.kind {
            TokenKind::Open | TokenKind::Lifetime => true,
            // The second half of `<<` is not an operand.
            TokenKind::Punctuation => previous.text != "?" && !(previous.text == "<" && self.text(index) == "<"),
            TokenKind::Word => is_keyword(previous.text) && self.before(index - 1) != "$",
            _ => false,
        }
    }
}

/// Keywords that an expression can follow.
pub fn is_keyword(word: &str) -> bool {
    matches!(
        word.as_bytes(),
        b"return"
            | b"break"
            | b"in"
            | b"if"
            | b"else"
            | b"match"
            | b"while"
            | b"move"
            | b"mut"
            | b"async"
            | b"yield"
            | b"let"
    )
}
