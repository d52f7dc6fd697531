//! Cuts a shader into tokens, however broken it is.

use std::ops::Range;

use super::numbers;
use crate::rust::{Token, TokenKind, block_comment_length};
use crate::{Syntax, mark_length};

/// The text of the token that ends a line of the preprocessor.
pub(super) const DIRECTIVE_END: &str = "";

/// The tokens of the bytes `span` of `source`. `has_escapes` says that those are the inside of a plain Rust string.
///
/// `@name` and `#name` are one token each, and a number has its sign.
pub(super) fn lex(source: &str, span: Range<usize>, syntax: Syntax, has_escapes: bool) -> Vec<Token<'_>> {
    let mut code = source.as_bytes()[span.clone()].to_vec();
    if has_escapes {
        blank_escapes(&mut code);
    }
    // Both languages also end a line with a lone carriage return.
    for at in 0..code.len() {
        if code[at] == b'\r' && code.get(at + 1) != Some(&b'\n') {
            code[at] = b'\n';
        }
    }
    let at = mark_length(&source[span.clone()]);
    let mut lexer = Lexer { source, base: span.start, code, at, syntax, tokens: Vec::new(), directive: None };
    let mut starts_line = true;
    while lexer.at < lexer.code.len() {
        let count = lexer.tokens.len();
        let ends_line = lexer.peek(0) == b'\n';
        lexer.step(starts_line);
        starts_line = ends_line || (starts_line && lexer.tokens.len() == count);
    }
    lexer.end_directive();
    lexer.tokens
}

/// Puts spaces and line ends in place of Rust's escapes. Every other byte keeps its place.
fn blank_escapes(code: &mut [u8]) {
    let mut at = 0;
    while let Some(found) = code[at..].iter().position(|&byte| byte == b'\\') {
        let escape = &mut code[at + found..];
        let (length, last) = match escape.get(1) {
            Some(b'n') => (2, b'\n'),
            Some(b'\\') => (2, b'\\'),
            Some(b'x') => (4, b' '),
            Some(b'u') => (escape.iter().position(|&byte| byte == b'}').map_or(2, |end| end + 1), b' '),
            Some(b'\r' | b'\n') => (1 + escape[1..].iter().take_while(|it| it.is_ascii_whitespace()).count(), b' '),
            _ => (2, b' '),
        };
        let length = length.min(escape.len());
        escape[..length].fill(b' ');
        escape[length - 1] = last;
        at += found + length;
    }
}

struct Lexer<'a> {
    source: &'a str,
    /// Where `code` starts in `source`.
    base: usize,
    code: Vec<u8>,
    at: usize,
    syntax: Syntax,
    tokens: Vec<Token<'a>>,
    /// The first token of the preprocessor's line that is being read.
    directive: Option<usize>,
}

impl Lexer<'_> {
    fn peek(&self, ahead: usize) -> u8 {
        if self.at + ahead < self.code.len() { self.code[self.at + ahead] } else { 0 }
    }

    /// How many bytes from `ahead` on pass a test.
    fn count(&self, ahead: usize, test: fn(u8) -> bool) -> usize {
        let mut end = self.at + ahead;
        while end < self.code.len() && test(self.code[end]) {
            end += 1;
        }
        end - self.at - ahead
    }

    /// Moves over one token, or over a comment or a space.
    fn step(&mut self, starts_line: bool) {
        match (self.peek(0), self.peek(1)) {
            (b'\n', _) => {
                self.end_directive();
                self.at += 1;
            }
            (b' ' | b'\t'..=b'\r', _) => self.at += 1,
            // It joins the next line to this one.
            (b'\\', _) => {
                self.at += 1 + self.count(1, |byte| matches!(byte, b' ' | b'\r'));
                self.at += usize::from(self.peek(0) == b'\n');
            }
            (b'/', b'/') => self.at += self.count(0, |byte| byte != b'\n'),
            (b'/', b'*') => self.at += self.block_comment(),
            (b'#', _) => self.hash_sign(starts_line),
            (b'@', _) => self.push(TokenKind::Inert, 1 + self.count(1, is_word)),
            _ if self.starts_number(0) => self.number(0),
            (b'-', _) if self.starts_number(1) && self.starts_operand() => self.number(1),
            (byte, _) if is_word(byte) => self.word(),
            (b'(' | b'[' | b'{', _) => self.push(TokenKind::Open, 1),
            (b')' | b']' | b'}', _) => self.push(TokenKind::Close, 1),
            // They end an operand, as a name does.
            (b'+', b'+') | (b'-', b'-') => self.push(TokenKind::Inert, 2),
            // `>=` and `>>` stay apart, since each may end a type.
            (b':', b':')
            | (b'-', b'>')
            | (b'&', b'&')
            | (b'|', b'|')
            | (b'<', b'<')
            | (b'=' | b'!' | b'<' | b'+' | b'-' | b'*' | b'/' | b'%' | b'^' | b'&' | b'|', b'=') => {
                self.push(TokenKind::Punctuation, 2);
            }
            _ => self.push(TokenKind::Punctuation, 1),
        }
    }

    fn push(&mut self, kind: TokenKind, length: usize) {
        let start = self.base + self.at;
        self.tokens.push(Token { kind, text: &self.source[start..start + length], start, partner: self.tokens.len() });
        self.at += length;
    }

    /// Those of WGSL nest, and those of GLSL do not.
    fn block_comment(&self) -> usize {
        let rest = &self.code[self.at..];
        let length = match self.syntax {
            Syntax::Glsl => rest[2..].windows(2).position(|pair| pair == b"*/").map(|inside| inside + 4),
            _ => block_comment_length(rest),
        };
        length.unwrap_or(rest.len())
    }

    /// It starts a line of the preprocessor, or one of Bevy's substitutions: `#NAME` or `#{NAME}`.
    fn hash_sign(&mut self, starts_line: bool) {
        let name = 1 + self.count(1, |byte| byte == b' ');
        if starts_line && self.peek(name).is_ascii_lowercase() {
            self.directive.get_or_insert(self.tokens.len());
            return self.push(TokenKind::Inert, name + self.count(name, is_word));
        }
        let braced = 2 + self.count(2, is_word);
        let is_braced = self.peek(1) == b'{' && self.peek(braced) == b'}';
        self.push(TokenKind::Word, if is_braced { braced + 1 } else { 1 + self.count(1, is_word) });
    }

    /// The list of an `#import` goes on over the next lines, which so hold only names and a closing brace.
    fn end_directive(&mut self) {
        let Some(first) = self.directive else { return };
        let last = self.tokens[self.tokens.len() - 1].text;
        let next = self.peek(self.count(0, |byte| byte.is_ascii_whitespace()));
        if self.tokens[first].text == "#import" && next != 0 && (matches!(last, "{" | ",") || next == b'}') {
            return;
        }
        self.directive = None;
        self.push(TokenKind::Punctuation, DIRECTIVE_END.len());
    }

    fn word(&mut self) {
        let length = self.count(0, is_word);
        let is_bool = matches!(&self.code[self.at..self.at + length], b"true" | b"false");
        self.push(if is_bool { TokenKind::Scalar } else { TokenKind::Word }, length);
    }

    fn starts_number(&self, ahead: usize) -> bool {
        self.peek(ahead).is_ascii_digit() || (self.peek(ahead) == b'.' && self.peek(ahead + 1).is_ascii_digit())
    }

    /// Whether a minus here is a sign.
    fn starts_operand(&self) -> bool {
        let count = self.tokens.len();
        let Some(last) = self.tokens.last() else { return true };
        match last.kind {
            TokenKind::Open | TokenKind::Punctuation => true,
            TokenKind::Word if matches!(last.text, "return" | "case" | "if" | "while") => true,
            // The name of a `#define` is no operand.
            _ => self.directive.is_some_and(|first| first + 2 == count),
        }
    }

    fn number(&mut self, sign: usize) {
        let is_hex = self.peek(sign) == b'0' && matches!(self.peek(sign + 1), b'x' | b'X');
        let is_digit: fn(u8) -> bool = if is_hex { is_word } else { |byte| byte.is_ascii_digit() };
        let mut length = sign + self.count(sign, is_digit);
        if self.peek(length) == b'.' {
            length += 1;
        }
        length += self.count(length, is_word);
        let exponent = if is_hex { b'p' } else { b'e' };
        if self.peek(length - 1).to_ascii_lowercase() == exponent && matches!(self.peek(length), b'+' | b'-') {
            length += 1 + self.count(length + 1, is_word);
        }
        let start = self.base + self.at;
        let is_tuned = numbers::is_tuned(&self.source[start..start + length]);
        self.push(if is_tuned { TokenKind::Scalar } else { TokenKind::Inert }, length);
    }
}

fn is_word(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | 0x80..)
}
