//! RON. The `ron` crate reads the strings and words the errors, and this finds the brackets.
//!
//! `ron` gives no spans. `ron2` does, but needs `getrandom`, which would stop a game from building for the web.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Language, Old, check_line_ends, mark_length, numbers, with_lf};
use crate::data::{Fault, MAX_DEPTH, Member, Node, TOO_DEEP, Value};
use crate::{Kind, Literal};

pub(super) struct Ron;

impl Language for Ron {
    fn scan<'a>(&self, text: &'a str) -> Result<Node<'a>, Fault> {
        let mut scanner = Scanner { text, at: mark_length(text) };
        scanner.file().map_err(|fault| {
            if let Err(cause) = check_line_ends(text) {
                return cause;
            }
            let refusal = ron::from_str::<IgnoredAny>(&text[mark_length(text)..]).err();
            refusal.filter(|_| fault.reason != TOO_DEEP).map_or(fault, |error| fault_of(text, &error))
        })
    }

    fn spell(&self, kind: Kind, old: Old<'_>, value: &str) -> String {
        let original = old.spelling;
        match kind {
            Kind::Bool => value.to_owned(),
            Kind::Int | Kind::Float => numbers::spell(kind, original, value),
            Kind::Char => Literal::spell(kind, original, value, "\n"),
            Kind::String | Kind::Choice if original.contains('"') => {
                Literal::spell(Kind::String, original, value, old.line_end)
            }
            Kind::String | Kind::Choice => name(value),
        }
    }

    fn comment_mark(&self) -> &'static str {
        "//"
    }
}

/// An error of `ron` in a text that it was given without the byte order mark.
pub fn fault_of(text: &str, error: &ron::error::SpannedError) -> Fault {
    let (place, mut offset) = (error.span.end, mark_length(text));
    offset += text[offset..].split_inclusive('\n').take(place.line.saturating_sub(1)).map(str::len).sum::<usize>();
    offset += text[offset..].chars().take(place.col.saturating_sub(1)).map(char::len_utf8).sum::<usize>();
    Fault::new(offset, error.code.to_string())
}

fn quoted(value: &str) -> String {
    Literal::spell(Kind::String, "\"\"", value, "\n")
}

/// A variant's name. Other text is quoted, so that it stays one value, which the program then refuses.
fn name(value: &str) -> String {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let is_reserved = keyword(value).is_some() || matches!(value, "None" | "Some");
    if value.is_empty() || !value.chars().all(|letter| is_word(letter) || matches!(letter, '.' | '+' | '-')) {
        quoted(value)
    } else if value.chars().all(is_word) && !value.starts_with(char::is_numeric) && !is_reserved {
        value.to_owned()
    } else {
        format!("r#{value}")
    }
}

fn keyword(word: &str) -> Option<Value<'static>> {
    match word {
        "true" | "false" => Some(Value::Bool(word == "true")),
        "inf" | "inff32" | "inff64" | "NaN" | "NaNf32" | "NaNf64" => Some(Value::Other),
        _ => None,
    }
}

/// Programs run this unoptimised, so it goes by bytes.
struct Scanner<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Scanner<'a> {
    fn file(&mut self) -> Result<Node<'a>, Fault> {
        // This passes over `#![enable(…)]`.
        self.at = self.text.len() - self.reader()?.remainder().len();
        let root = self.node(0)?;
        self.skip_blanks()?;
        if self.at < self.text.len() { Err(self.unexpected()) } else { Ok(root) }
    }

    fn node(&mut self, depth: usize) -> Result<Node<'a>, Fault> {
        self.skip_blanks()?;
        let start = self.at;
        if depth > MAX_DEPTH {
            return Err(Fault::new(start, TOO_DEEP));
        }
        let value = match &self.text.as_bytes()[start..] {
            [b'[', ..] => Value::Array(self.items(b']', depth)?),
            [b'{', ..] => Value::Object(self.members(b'}', depth)?),
            [b'(', ..] => match self.parentheses(depth)? {
                only if only.span.start > start => Value::Named(Cow::Borrowed(""), Box::new(only)),
                several => several.value,
            },
            [b'"', ..] | [b'r', b'"', ..] | [b'r', b'#', b'"' | b'#', ..] => Value::String(Cow::Owned(self.string()?)),
            [b'\'', ..] => Value::Char(self.read()?),
            [b'b', b'"' | b'\'', ..] | [b'b', b'r', b'"' | b'#', ..] => self.read().map(|IgnoredAny| Value::Other)?,
            [b'0'..=b'9' | b'+' | b'-' | b'.', ..] => self.number_or_range()?,
            _ => return self.named(depth),
        };
        Ok(Node { span: start..self.at, value })
    }

    /// What starts with a word: a keyword, a variant, an option, or a struct with its name.
    fn named(&mut self, depth: usize) -> Result<Node<'a>, Fault> {
        let start = self.at;
        let word = self.word().ok_or_else(|| self.unexpected())?;
        let span = start..self.at;
        self.skip_blanks()?;
        if self.peek() != b'(' {
            self.at = span.end;
            let value = match &self.text[span.clone()] {
                "None" => Value::Null,
                spelling => keyword(spelling).unwrap_or(Value::String(Cow::Borrowed(word))),
            };
            return Ok(Node { span, value });
        }
        let inner = self.parentheses(depth)?;
        if word == "Some" {
            return Ok(inner);
        }
        Ok(Node { span: start..self.at, value: Value::Named(Cow::Borrowed(word), Box::new(inner)) })
    }

    /// Fields, a tuple, or the only value that stands there.
    fn parentheses(&mut self, depth: usize) -> Result<Node<'a>, Fault> {
        let start = self.at;
        self.at += 1;
        self.skip_blanks()?;
        let is_empty = self.peek() == b')';
        let has_fields = self.word().is_some() && self.skip_blanks().is_ok() && self.peek() == b':';
        self.at = start;
        let value = if is_empty || has_fields {
            Value::Object(self.members(b')', depth)?)
        } else {
            match <[Node<'a>; 1]>::try_from(self.items(b')', depth)?) {
                Ok([only]) => return Ok(only),
                Err(items) => Value::Array(items),
            }
        };
        Ok(Node { span: start..self.at, value })
    }

    fn items(&mut self, close: u8, depth: usize) -> Result<Vec<Node<'a>>, Fault> {
        let mut items = Vec::new();
        while self.has_next(close, items.is_empty())? {
            items.push(self.node(depth + 1)?);
        }
        Ok(items)
    }

    fn members(&mut self, close: u8, depth: usize) -> Result<Vec<Member<'a>>, Fault> {
        let mut members = Vec::new();
        while self.has_next(close, members.is_empty())? {
            let start = self.at;
            let key = match close {
                b')' => Cow::Borrowed(self.word().ok_or_else(|| self.unexpected())?),
                _ => match self.node(depth + 1)?.value {
                    Value::String(key) => key,
                    Value::Char(key) => Cow::Owned(key.to_string()),
                    _ => Cow::Borrowed(&self.text[start..self.at]),
                },
            };
            self.skip_blanks()?;
            if self.peek() != b':' {
                return Err(self.unexpected());
            }
            self.at += 1;
            members.push(Member { key, start, node: self.node(depth + 1)? });
        }
        Ok(members)
    }

    /// Passes the opening bracket or a comma, and the closing bracket if that comes next.
    fn has_next(&mut self, close: u8, is_first: bool) -> Result<bool, Fault> {
        self.skip_blanks()?;
        if is_first || self.peek() == b',' {
            self.at += 1;
            self.skip_blanks()?;
        } else if self.peek() != close {
            return Err(self.unexpected());
        }
        let is_closed = self.peek() == close;
        self.at += usize::from(is_closed);
        Ok(!is_closed)
    }

    /// `1..=5` is read as a struct with a `start` and an `end`.
    fn number_or_range(&mut self) -> Result<Value<'a>, Fault> {
        let start = self.number();
        if self.peek() != b'.' {
            return start.map(|number| number.value).ok_or_else(|| self.unexpected());
        }
        self.at += if self.text[self.at..].starts_with("..=") { 3 } else { 2 };
        let member = |key, node: Node<'a>| Member { key: Cow::Borrowed(key), start: node.span.start, node };
        let ends = [start.map(|node| member("start", node)), self.number().map(|node| member("end", node))];
        Ok(Value::Object(ends.into_iter().flatten().collect()))
    }

    fn number(&mut self) -> Option<Node<'a>> {
        let (bytes, start) = (self.text.as_bytes(), self.at);
        while let b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'+' | b'-' | b'.' = self.peek() {
            if self.peek() == b'.' && bytes.get(self.at + 1) == Some(&b'.') {
                break;
            }
            self.at += 1;
        }
        let spelling = &self.text[start..self.at];
        let value = match spelling.as_bytes() {
            [] => return None,
            [b'i' | b'N', ..] | [b'+' | b'-', b'i' | b'N', ..] => Value::Other,
            _ => Value::Number(numbers::as_rust(spelling)),
        };
        Some(Node { span: start..self.at, value })
    }

    /// An identifier, without its `r#`.
    fn word(&mut self) -> Option<&'a str> {
        let is_raw = self.peek() == b'r' && self.text.as_bytes().get(self.at + 1) == Some(&b'#');
        self.at += if is_raw { 2 } else { 0 };
        let start = self.at;
        loop {
            self.at += match self.peek() {
                b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'_' => 1,
                b'.' | b'+' | b'-' if is_raw => 1,
                0x80.. => match self.text[self.at..].chars().next() {
                    Some(letter) if !is_wide_blank(letter) => letter.len_utf8(),
                    _ => break,
                },
                _ => break,
            };
        }
        (self.at > start).then(|| &self.text[start..self.at])
    }

    fn skip_blanks(&mut self) -> Result<(), Fault> {
        while let b' ' | b'\t'..=b'\r' = self.peek() {
            self.at += 1;
        }
        if self.peek() == b'/' || (self.peek() >= 0x80 && self.text[self.at..].starts_with(is_wide_blank)) {
            // A reader starts by passing over comments, which can be nested.
            self.at = self.text.len() - self.reader()?.remainder().len();
        }
        Ok(())
    }

    fn string(&mut self) -> Result<String, Fault> {
        let start = self.at;
        let string: String = self.read()?;
        let spelling = &self.text[start..self.at];
        if !spelling.contains("\r\n") {
            return Ok(string);
        }
        ron::from_str(&with_lf(spelling)).map_err(|error| Fault::new(start, error.code.to_string()))
    }

    fn read<T: Deserialize<'a>>(&mut self) -> Result<T, Fault> {
        let mut reader = self.reader()?;
        let value = T::deserialize(&mut reader).map_err(|error| Fault::new(self.at, error.to_string()))?;
        self.at = self.text.len() - reader.remainder().len();
        Ok(value)
    }

    fn reader(&self) -> Result<ron::Deserializer<'a>, Fault> {
        ron::Deserializer::from_str(&self.text[self.at..]).map_err(|error| Fault::new(self.at, error.code.to_string()))
    }

    /// The next byte, or zero at the end.
    fn peek(&self) -> u8 {
        let bytes = self.text.as_bytes();
        if self.at < bytes.len() { bytes[self.at] } else { 0 }
    }

    fn unexpected(&self) -> Fault {
        Fault::new(self.at, "this is not RON")
    }
}

fn is_wide_blank(letter: char) -> bool {
    matches!(letter, '\u{85}' | '\u{200e}' | '\u{200f}' | '\u{2028}' | '\u{2029}')
}
