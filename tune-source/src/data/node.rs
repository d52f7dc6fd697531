//! A file as a tree of values that know their bytes.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;

/// A value and where it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Node<'a> {
    /// Its bytes in the text. Those of a TOML table are its header's.
    pub span: Range<usize>,
    /// What it holds.
    pub value: Value<'a>,
}

/// What a node holds.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Value<'a> {
    Null,
    Bool(bool),
    /// As Rust would spell it, since only its reader knows how exactly to round it.
    Number(Cow<'a, str>),
    Char(char),
    /// Also a bare name, such as a variant in RON.
    String(Cow<'a, str>),
    Array(Vec<Node<'a>>),
    /// In the order in which the format's crate hands the members to a type.
    Object(Vec<Member<'a>>),
    /// RON's `Name(…)` or YAML's `!Name …`: a struct, a newtype or a variant. Only a type knows which.
    Named(Cow<'a, str>, Box<Node<'a>>),
    /// YAML's `*name`, with the node that it repeats.
    Alias(Arc<Node<'a>>),
    /// What no control can edit, such as a date, bytes or an infinity.
    Other,
}

/// A key of an object, and its value.
#[derive(Clone, Debug, PartialEq)]
pub struct Member<'a> {
    /// The key, without quotes or escapes.
    pub key: Cow<'a, str>,
    /// Where the key starts.
    pub start: usize,
    /// The value.
    pub node: Node<'a>,
}

/// What is wrong with a text, and at which byte.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The byte.
    pub offset: usize,
    /// The cause.
    pub reason: String,
}

impl Fault {
    /// A fault at a byte.
    pub fn new(offset: usize, reason: impl Into<String>) -> Self {
        Self { offset, reason: reason.into() }
    }

    /// Its place in `text`, and its cause.
    pub fn describe(&self, text: &str) -> String {
        let (line, column) = position(text, self.offset);
        format!("line {line}, column {column}: {}", self.reason)
    }
}

/// A fault, and the value that it is in.
#[derive(Debug)]
pub struct Rejection {
    /// Its place and its cause.
    pub fault: Fault,
    /// A path such as `waves[1].size`, or nothing.
    pub field: String,
}

impl From<Fault> for Rejection {
    fn from(fault: Fault) -> Self {
        Self { fault, field: String::new() }
    }
}

impl Node<'_> {
    /// What it holds beneath any names and aliases.
    pub fn content(&self) -> &Self {
        match &self.value {
            Value::Named(_, inner) => inner.content(),
            Value::Alias(original) => original.content(),
            _ => self,
        }
    }
}

/// The line and the column in characters, both from 1, of a byte.
pub fn position(text: &str, offset: usize) -> (usize, usize) {
    let before = text[..text.floor_char_boundary(offset)].trim_start_matches('\u{feff}');
    let line = before.rsplit('\n').next().unwrap_or_default();
    (before.matches('\n').count() + 1, line.chars().count() + 1)
}

/// Whether a key is meant for people or for tools, like `_comment` and `$schema`.
pub fn is_comment_key(key: &str) -> bool {
    key.starts_with(['$', '_', '/'])
}

/// Adds an index to a path such as `waves[1].size`.
pub fn push_index(path: &mut String, index: usize) {
    let _ = write!(path, "[{index}]");
}

/// Adds a key to a path such as `waves[1].size`.
pub fn push_key(path: &mut String, key: &str) {
    // This runs unoptimised for every value, where a search for a pattern costs several times as much.
    let bytes = key.as_bytes();
    if bytes.is_empty() || bytes.contains(&b'.') || bytes.contains(&b'[') {
        let _ = write!(path, "[{key:?}]");
        return;
    }
    if !path.is_empty() {
        path.push('.');
    }
    path.push_str(key);
}
