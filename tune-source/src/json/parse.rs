//! Parses JSON, with a byte order mark, comments and trailing commas.
//!
//! Programs run this unoptimised, so the inner loops index bytes and use no iterators.

use std::borrow::Cow;

use super::{Fault, MAX_BYTES, Member, Node, TOO_LARGE, Value};

const MAX_DEPTH: usize = 128;

/// Parses a whole file.
pub fn parse(text: &str) -> Result<Node<'_>, Fault> {
    if text.len() > MAX_BYTES { Err(Fault { offset: 0, reason: TOO_LARGE.to_owned() }) } else { parse_any_size(text) }
}

/// Parses a text that we wrote ourselves, and must be able to read back.
pub fn parse_any_size(text: &str) -> Result<Node<'_>, Fault> {
    let mut parser = Parser { text, bytes: text.as_bytes(), at: if text.starts_with('\u{feff}') { 3 } else { 0 } };
    if parser.peek()?.is_none() {
        return parser.refuse("the file is empty");
    }
    let node = parser.node(0)?;
    if parser.peek()?.is_some() { parser.expected("the end of the file") } else { Ok(node) }
}

struct Parser<'a> {
    text: &'a str,
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Parser<'a> {
    /// Skips space and comments, and gives the byte after them.
    fn peek(&mut self) -> Result<Option<u8>, Fault> {
        let (bytes, length) = (self.bytes, self.bytes.len());
        while self.at < length {
            match bytes[self.at] {
                b' ' | b'\n' | b'\t' | b'\r' => self.at += 1,
                b'/' if self.rest().starts_with("//") => {
                    self.at += self.rest().find(['\n', '\r']).unwrap_or(length - self.at);
                }
                b'/' if self.rest().starts_with("/*") => match self.rest()[2..].find("*/") {
                    Some(inside) => self.at += inside + 4,
                    None => return self.refuse("this comment is never closed"),
                },
                byte => return Ok(Some(byte)),
            }
        }
        Ok(None)
    }

    fn node(&mut self, depth: usize) -> Result<Node<'a>, Fault> {
        let first = self.peek()?;
        let start = self.at;
        let value = match first {
            Some(b'"') => Value::String(self.string()?),
            Some(b'-' | b'0'..=b'9') => Value::Number(self.number()?),
            Some(b'{' | b'[') if depth == MAX_DEPTH => return self.refuse("it is nested deeper than 128 levels"),
            Some(b'{') => Value::Object(self.list(b'}', depth, Self::member)?),
            Some(b'[') => Value::Array(self.list(b']', depth, Self::node)?),
            _ if self.take("true") => Value::Bool(true),
            _ if self.take("false") => Value::Bool(false),
            _ if self.take("null") => Value::Null,
            _ => return self.expected("a value"),
        };
        Ok(Node { span: start..self.at, value })
    }

    fn list<Item>(
        &mut self,
        close: u8,
        depth: usize,
        item: fn(&mut Self, usize) -> Result<Item, Fault>,
    ) -> Result<Vec<Item>, Fault> {
        let mut items = Vec::new();
        self.at += 1;
        while !matches!(self.peek()?, Some(byte) if byte == close) {
            items.push(item(self, depth + 1)?);
            match self.peek()? {
                Some(b',') => self.at += 1,
                Some(byte) if byte == close => break,
                _ => return self.expected(&format!("`,` or `{}`", close as char)),
            }
        }
        self.at += 1;
        Ok(items)
    }

    fn member(&mut self, depth: usize) -> Result<Member<'a>, Fault> {
        let Some(b'"') = self.peek()? else { return self.expected("a key in double quotes") };
        let (start, key) = (self.at, self.string()?);
        let Some(b':') = self.peek()? else { return self.expected("`:`") };
        self.at += 1;
        Ok(Member { key, start, node: self.node(depth)? })
    }

    fn number(&mut self) -> Result<&'a str, Fault> {
        let start = self.at;
        self.at += usize::from(self.byte() == b'-');
        let is_padded = self.byte() == b'0';
        if self.digits()? > 1 && is_padded {
            self.at = start;
            return self.refuse("a number cannot start with a zero; remove it");
        }
        if self.byte() == b'.' {
            self.at += 1;
            self.digits()?;
        }
        if let b'e' | b'E' = self.byte() {
            self.at += 1;
            self.at += usize::from(matches!(self.byte(), b'+' | b'-'));
            self.digits()?;
        }
        Ok(&self.text[start..self.at])
    }

    fn digits(&mut self) -> Result<usize, Fault> {
        let start = self.at;
        while let b'0'..=b'9' = self.byte() {
            self.at += 1;
        }
        if self.at == start { self.expected("a digit") } else { Ok(self.at - start) }
    }

    fn string(&mut self) -> Result<Cow<'a, str>, Fault> {
        let (open, bytes, length) = (self.at, self.bytes, self.bytes.len());
        let mut unescaped: Option<String> = None;
        self.at += 1;
        loop {
            let start = self.at;
            while self.at < length && !matches!(bytes[self.at], b'"' | b'\\' | b'\n' | b'\r') {
                self.at += 1;
            }
            let run = &self.text[start..self.at];
            match self.byte() {
                b'"' => {
                    self.at += 1;
                    return Ok(match unescaped {
                        Some(before) => Cow::Owned(before + run),
                        None => Cow::Borrowed(run),
                    });
                }
                b'\\' => {
                    let before = unescaped.get_or_insert_default();
                    before.push_str(run);
                    before.push(self.escape()?);
                }
                _ => {
                    self.at = open;
                    return self.refuse("this string is not closed on its line; write a line break as `\\n`");
                }
            }
        }
    }

    fn escape(&mut self) -> Result<char, Fault> {
        let character = match self.bytes.get(self.at + 1) {
            Some(&same @ (b'"' | b'\\' | b'/')) => same as char,
            Some(b'n') => '\n',
            Some(b'r') => '\r',
            Some(b't') => '\t',
            Some(b'b') => '\u{8}',
            Some(b'f') => '\u{c}',
            Some(b'u') => {
                let units = [self.at, self.at + 6].into_iter().map_while(|at| self.code_unit(at));
                let Some(Ok(character)) = char::decode_utf16(units).next() else {
                    return self.refuse("`\\u` needs four hex digits that make a whole character");
                };
                self.at += 6 * character.len_utf16();
                return Ok(character);
            }
            _ => return self.refuse("this is not an escape; write a backslash as `\\\\`"),
        };
        self.at += 2;
        Ok(character)
    }

    fn code_unit(&self, at: usize) -> Option<u16> {
        let digits = self.text.get(at..at + 6)?.strip_prefix("\\u").filter(|digits| !digits.starts_with('+'))?;
        u16::from_str_radix(digits, 16).ok()
    }

    /// Zero at the end.
    fn byte(&self) -> u8 {
        if self.at < self.bytes.len() { self.bytes[self.at] } else { 0 }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take(&mut self, word: &str) -> bool {
        let is_there = self.rest().starts_with(word);
        self.at += if is_there { word.len() } else { 0 };
        is_there
    }

    fn expected<T>(&self, what: &str) -> Result<T, Fault> {
        let word: String = self.rest().chars().take_while(|c| c.is_alphanumeric()).take(24).collect();
        let found = match self.rest().chars().next() {
            None => "the end of the file".to_owned(),
            Some('\0') => "a zero byte; save the file as UTF-8".to_owned(),
            Some(quote @ ('\'' | '“' | '”' | '„' | '‘' | '’')) => {
                format!("`{quote}`; use straight double quotes")
            }
            Some(_) if !word.is_empty() => format!("`{word}`"),
            Some(other) if other.is_ascii_graphic() => format!("`{other}`"),
            Some(other) => format!("the character U+{:04X}", u32::from(other)),
        };
        self.refuse(&format!("expected {what}, found {found}"))
    }

    fn refuse<T>(&self, reason: &str) -> Result<T, Fault> {
        Err(Fault { offset: self.at, reason: reason.to_owned() })
    }
}
