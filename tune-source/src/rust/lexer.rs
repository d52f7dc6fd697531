//! Cuts Rust source into tokens, however broken it is.
//!
//! proc-macro2's lexer gives up on the first unbalanced bracket or open quote, and that is the
//! normal state of a file while somebody types in it.

/// What sort of token something is. Comments and spaces are dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A name or a keyword.
    Word,
    /// A lifetime or a label.
    Lifetime,
    /// A number, `true` or `false`.
    Scalar,
    /// A string or a char.
    Text,
    /// A byte, a byte string, a C string or a tuple index: literals that are never tuned.
    Inert,
    /// An operator or a separator.
    Punctuation,
    /// `(`, `[` or `{`.
    Open,
    /// `)`, `]` or `}`.
    Close,
}

/// One token.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    /// What sort of token it is.
    pub kind: TokenKind,
    /// Its text.
    pub text: &'a str,
    /// Its offset in the file.
    pub start: usize,
    /// For a bracket, the index of its partner. For any other token, its own index.
    pub partner: usize,
}

impl Token<'_> {
    /// The offset just after it.
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

/// The tokens of `text`, and whether all its quotes are closed.
pub(super) fn lex(text: &str) -> (Vec<Token<'_>>, bool) {
    let (tokens, closed) = Lexer::new(text, false).run();
    // One missing quote turns every later string inside out. Ending strings with their line
    // confines the damage to that line.
    if closed { (tokens, true) } else { (Lexer::new(text, true).run().0, false) }
}

struct Lexer<'a> {
    text: &'a str,
    bytes: &'a [u8],
    at: usize,
    one_line_strings: bool,
    closed: bool,
}

impl<'a> Lexer<'a> {
    fn new(text: &'a str, one_line_strings: bool) -> Self {
        let rest = text.strip_prefix('\u{feff}').unwrap_or(text);
        let is_shebang = rest.strip_prefix("#!").is_some_and(|rest| !rest.trim_start().starts_with('['));
        let shebang = if is_shebang { rest.find('\n').unwrap_or(rest.len()) } else { 0 };
        Self { text, bytes: text.as_bytes(), at: text.len() - rest.len() + shebang, one_line_strings, closed: true }
    }

    fn run(mut self) -> (Vec<Token<'a>>, bool) {
        let mut tokens: Vec<Token<'a>> = Vec::with_capacity(self.bytes.len() / 6);
        let mut after_dot = false;
        while self.at < self.bytes.len() {
            let start = self.at;
            if let Some(kind) = self.token(after_dot) {
                let text = &self.text[start..self.at];
                after_dot = self.bytes[start] == b'.' && text.len() == 1;
                tokens.push(Token { kind, text, start, partner: tokens.len() });
            }
        }
        (tokens, self.closed)
    }

    fn peek(&self, ahead: usize) -> u8 {
        if self.at + ahead < self.bytes.len() { self.bytes[self.at + ahead] } else { 0 }
    }

    fn skip(&mut self, test: fn(u8) -> bool) {
        while self.at < self.bytes.len() && test(self.bytes[self.at]) {
            self.at += 1;
        }
    }

    /// Moves over one token, or over a comment or spaces.
    fn token(&mut self, after_dot: bool) -> Option<TokenKind> {
        let (kind, length) = match (self.bytes[self.at], self.peek(1)) {
            (b' ' | b'\t'..=b'\r', _) => (None, 1),
            (b'/', b'/') => (None, self.text[self.at..].find('\n').unwrap_or(self.bytes.len() - self.at)),
            (b'/', b'*') => (None, self.block_comment()),
            (b'(' | b'[' | b'{', _) => (Some(TokenKind::Open), 1),
            (b')' | b']' | b'}', _) => (Some(TokenKind::Close), 1),
            (b'"', _) => return Some(self.string()),
            (b'\'', _) => return Some(self.char_or_lifetime()),
            (b'0'..=b'9', _) if after_dot => {
                self.skip(is_word);
                return Some(TokenKind::Inert);
            }
            (b'0'..=b'9', _) => return Some(self.number()),
            (byte, _) if is_word(byte) => return Some(self.word()),
            (b'.', b'.') => (Some(TokenKind::Punctuation), if matches!(self.peek(2), b'=' | b'.') { 3 } else { 2 }),
            // `>=` stays apart, since it also ends a type in `let x: Vec<u8>= …`.
            (b':', b':')
            | (b'-' | b'=', b'>')
            | (b'&', b'&')
            | (b'|', b'|')
            | (b'=' | b'!' | b'<' | b'+' | b'-' | b'*' | b'/' | b'%' | b'^' | b'&' | b'|', b'=') => {
                (Some(TokenKind::Punctuation), 2)
            }
            _ => (Some(TokenKind::Punctuation), 1),
        };
        self.at += length;
        kind
    }

    fn block_comment(&mut self) -> usize {
        let rest = &self.bytes[self.at..];
        let length = block_comment_length(rest);
        self.closed &= length.is_some();
        length.unwrap_or(rest.len())
    }

    fn word(&mut self) -> TokenKind {
        let start = self.at;
        self.skip(is_word);
        match (&self.bytes[start..self.at], self.peek(0)) {
            (b"true" | b"false", _) => TokenKind::Scalar,
            (b"r", b'#') if is_word(self.peek(1)) => {
                self.at += 1;
                self.skip(is_word);
                TokenKind::Word
            }
            (b"r", b'"' | b'#') => self.raw_string(TokenKind::Text),
            (b"br" | b"cr", b'"' | b'#') => self.raw_string(TokenKind::Inert),
            (b"b" | b"c", b'"') | (b"b", b'\'') => {
                self.token(false);
                TokenKind::Inert
            }
            _ => TokenKind::Word,
        }
    }

    fn number(&mut self) -> TokenKind {
        let decimal = !(self.peek(0) == b'0' && matches!(self.peek(1), b'x' | b'o' | b'b'));
        self.skip(|byte| byte.is_ascii_digit() || byte == b'_');
        let next = self.peek(1);
        if decimal && self.peek(0) == b'.' && next != b'.' && (next.is_ascii_digit() || !is_word(next)) {
            self.at += 1;
            self.skip(|byte| byte.is_ascii_digit() || byte == b'_');
        }
        if decimal && matches!((self.peek(0), self.peek(1)), (b'e' | b'E', b'+' | b'-')) {
            self.at += 2;
        }
        self.skip(is_word);
        TokenKind::Scalar
    }

    fn string(&mut self) -> TokenKind {
        self.at += 1;
        while self.at < self.bytes.len() {
            match self.bytes[self.at] {
                b'"' => {
                    self.at += 1;
                    // No word follows a real string, so this quote was meant to open one.
                    self.closed &= !is_word(self.peek(0));
                    return TokenKind::Text;
                }
                b'\n' if self.one_line_strings => break,
                b'\\' if matches!(self.peek(1), b'"' | b'\\' | b'\n') => self.at += 2,
                _ => self.at += 1,
            }
        }
        self.closed = false;
        TokenKind::Text
    }

    fn raw_string(&mut self, kind: TokenKind) -> TokenKind {
        let start = self.at;
        self.skip(|byte| byte == b'#');
        if self.peek(0) != b'"' {
            self.at = start;
            return TokenKind::Word;
        }
        let end = format!("\"{}", &self.text[start..self.at]);
        let rest = &self.text[self.at + 1..];
        let length = rest.find(&end).map(|length| length + end.len());
        self.closed &= length.is_some();
        self.at += 1 + length.unwrap_or(rest.len());
        kind
    }

    fn char_or_lifetime(&mut self) -> TokenKind {
        let rest = &self.text[self.at + 1..];
        let inside = match rest.chars().next() {
            // The longest escape is `\u{10_FF_FF}`.
            Some('\\') => rest.bytes().take(16).skip(2).position(|byte| byte == b'\'').map(|length| length + 2),
            first => first.map(char::len_utf8).filter(|&length| rest[length..].starts_with('\'')),
        };
        self.at += 1;
        if let Some(length) = inside {
            self.at += length + 1;
            return TokenKind::Text;
        }
        self.skip(is_word);
        TokenKind::Lifetime
    }
}

fn is_word(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | 0x80..)
}

/// The length of the block comment that `bytes` start with, or `None` if it is never closed.
pub fn block_comment_length(bytes: &[u8]) -> Option<usize> {
    let (mut depth, mut length) = (1, 2);
    while depth > 0 {
        (depth, length) = match bytes[length..] {
            [] => return None,
            [b'/', b'*', ..] => (depth + 1, length + 2),
            [b'*', b'/', ..] => (depth - 1, length + 2),
            _ => (depth, length + 1),
        };
    }
    Some(length)
}
