//! A version of a file, which knows where each of its tokens came from.

use std::collections::HashMap;
use std::ops::Range;

use tune_source::Literal;

use super::syntax::{self, List};

/// Stays with a token as long as nobody retypes it. In the first version it is the token's index.
pub type Identity = usize;

#[derive(Clone)]
pub struct Token {
    pub span: Range<usize>,
    pub identity: Identity,
}

#[derive(Clone)]
pub struct Version {
    pub text: String,
    pub tokens: Vec<Token>,
    pub lists: Vec<List>,
    unused: Identity,
}

/// A part of the next version.
pub enum Piece {
    /// These bytes of this version, whose tokens stay who they are.
    Kept(Range<usize>),
    Typed(String),
}

impl Version {
    /// `None` if the text is not Rust.
    pub fn first(text: String) -> Option<Self> {
        Self::new(text, &HashMap::new(), 0)
    }

    /// `known` has the identity of the token that starts at an offset.
    fn new(text: String, known: &HashMap<usize, Identity>, mut unused: Identity) -> Option<Self> {
        let (spans, lists) = syntax::parse(&text)?;
        let mut tokens = Vec::new();
        for span in spans {
            let identity = known.get(&span.start).copied().unwrap_or(unused);
            unused = unused.max(identity + 1);
            tokens.push(Token { span, identity });
        }
        Some(Self { text, tokens, lists, unused })
    }

    /// The version that consists of `pieces`, if that is Rust.
    pub fn next(&self, pieces: &[Piece]) -> Option<Self> {
        let mut text = String::new();
        let mut known = HashMap::new();
        for piece in pieces {
            match piece {
                Piece::Typed(typed) => text += typed,
                Piece::Kept(span) => {
                    for token in self.tokens_in(span) {
                        known.insert(text.len() + token.span.start - span.start, token.identity);
                    }
                    text += &self.text[span.clone()];
                }
            }
        }
        Self::new(text, &known, self.unused)
    }

    /// The version in which each span, in the order of the text, gives way to its piece.
    pub fn replace(&self, replacements: impl IntoIterator<Item = (Range<usize>, Piece)>) -> Option<Self> {
        let mut pieces = Vec::new();
        let mut done = 0;
        for (span, piece) in replacements {
            pieces.extend([Piece::Kept(done..span.start), piece]);
            done = span.end;
        }
        pieces.push(Piece::Kept(done..self.text.len()));
        self.next(&pieces)
    }

    pub fn tokens_in(&self, span: &Range<usize>) -> &[Token] {
        let index = |offset| self.tokens.partition_point(|token| token.span.start < offset);
        &self.tokens[index(span.start)..index(span.end)]
    }

    pub fn find(&self, identity: Identity) -> Option<&Token> {
        self.tokens.iter().find(|token| token.identity == identity)
    }

    pub fn spelling(&self, token: &Token) -> &str {
        &self.text[token.span.clone()]
    }

    /// What a reader sees of these bytes, apart from layout and comments.
    pub fn words(&self, span: &Range<usize>) -> Vec<&str> {
        self.tokens_in(span).iter().map(|token| self.spelling(token)).collect()
    }

    pub fn identities(&self, span: &Range<usize>) -> Vec<Identity> {
        self.tokens_in(span).iter().map(|token| token.identity).collect()
    }

    /// Whether these tokens still stand together, in this order.
    pub fn has_run(&self, run: &[Identity]) -> bool {
        let rest = self.tokens.iter().map(|token| token.identity).skip_while(|identity| *identity != run[0]);
        rest.take(run.len()).eq(run.iter().copied())
    }

    /// The token's value, if it is a number other than a tuple's index.
    pub fn number(&self, token: &Token) -> Option<f64> {
        let before = &self.text[..token.span.start];
        let is_index = before.ends_with('.') && !before.ends_with("..");
        if is_index || !self.spelling(token).starts_with(|first: char| first.is_ascii_digit()) {
            return None;
        }
        magnitude(self.spelling(token))
    }

    /// The line that holds this offset, without its line feed.
    pub fn line_at(&self, offset: usize) -> Range<usize> {
        let start = self.text[..offset].rfind('\n').map_or(0, |found| found + 1);
        start..self.text[offset..].find('\n').map_or(self.text.len(), |found| offset + found)
    }

    /// `line:column: code`
    pub fn describe(&self, token: &Token) -> String {
        let line = self.line_at(token.span.start);
        let number = self.text[..line.start].matches('\n').count() + 1;
        format!("{number}:{}: {}", token.span.start - line.start + 1, self.text[line].trim())
    }
}

/// The value of a number in any of Rust's spellings, without its sign.
pub fn magnitude(spelling: &str) -> Option<f64> {
    Literal::parse(spelling).ok()?.value.parse().ok().map(f64::abs)
}
