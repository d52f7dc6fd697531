//! Writes the JSON of the store and of the HTTP API.

use std::fmt::{Display, Write};

/// Writes a JSON object with its fields in order.
#[derive(Debug)]
pub struct Object(String);

impl Default for Object {
    fn default() -> Self {
        Self(String::with_capacity(512))
    }
}

impl Object {
    /// Adds a field whose value is JSON already, or a number or a bool.
    pub fn raw(mut self, key: &str, json: impl Display) -> Self {
        self.key(key);
        let _ = write!(self.0, "{json}");
        self
    }

    /// Adds a string.
    pub fn text(mut self, key: &str, text: &str) -> Self {
        self.key(key);
        push_quoted(&mut self.0, text);
        self
    }

    /// Adds a string, or null.
    pub fn nullable(self, key: &str, text: Option<&str>) -> Self {
        match text {
            Some(text) => self.text(key, text),
            None => self.raw(key, "null"),
        }
    }

    /// Adds a string if there is one.
    pub fn optional(self, key: &str, text: Option<&str>) -> Self {
        match text {
            Some(text) => self.text(key, text),
            None => self,
        }
    }

    /// Adds `true` if `on`.
    pub fn flag(self, key: &str, on: bool) -> Self {
        if on { self.raw(key, "true") } else { self }
    }

    /// Adds an array of values that are JSON already.
    pub fn list(mut self, key: &str, items: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.key(key);
        self.0.push('[');
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.0.push(',');
            }
            self.0 += item.as_ref();
        }
        self.0.push(']');
        self
    }

    /// Adds an array of strings.
    pub fn texts<'a>(self, key: &str, texts: impl IntoIterator<Item = &'a str>) -> Self {
        self.list(key, texts.into_iter().map(quoted))
    }

    /// The finished text.
    pub fn end(self) -> String {
        if self.0.is_empty() { "{}".to_owned() } else { self.0 + "}" }
    }

    fn key(&mut self, key: &str) {
        self.0.push(if self.0.is_empty() { '{' } else { ',' });
        push_quoted(&mut self.0, key);
        self.0.push(':');
    }
}

/// A string as JSON.
pub fn quoted(text: &str) -> String {
    let mut json = String::with_capacity(text.len() + 2);
    push_quoted(&mut json, text);
    json
}

/// Programs run this unoptimised, so it indexes bytes and copies whole runs.
fn push_quoted(json: &mut String, text: &str) {
    let (bytes, mut copied, mut at) = (text.as_bytes(), 0, 0);
    json.push('"');
    while at < bytes.len() {
        if let byte @ (b'"' | b'\\' | ..b' ') = bytes[at] {
            *json += &text[copied..at];
            let _ = match byte {
                b'"' | b'\\' | b'\n' | b'\r' | b'\t' => write!(json, "{}", byte.escape_ascii()),
                _ => write!(json, "\\u{byte:04x}"),
            };
            copied = at + 1;
        }
        at += 1;
    }
    *json += if copied == 0 { text } else { &text[copied..] };
    json.push('"');
}
