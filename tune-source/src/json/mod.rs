//! JSON as people save it, for the program that loads a file and the scanner that lists it.
//!
//! serde_json gives no spans for nested values, reads floats inexactly unless a feature that leaks into
//! the user's build is on, and refuses comments. Merely linking it also makes code such as
//! `assert_eq!(numbers, [])` ambiguous in the user's crate.

mod access;
pub mod catalog;
mod parse;
pub(crate) mod sites;
pub(crate) mod spelling;
pub(crate) mod tree;
pub mod variants;

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;

pub use parse::{parse, parse_any_size};

/// The largest file that is read.
pub const MAX_BYTES: usize = 64 * 1024 * 1024;
/// Why a larger one is refused.
pub const TOO_LARGE: &str = "it is larger than 64 MiB";
/// Why a file that programs can load is not scanned.
pub const TOO_MANY_VALUES: &str = "it has more than 50,000 values, so it reloads but is not listed";
const MAX_VALUES: usize = 50_000;

/// A value and where it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Node<'a> {
    /// Its bytes in the text.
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
    /// As it is spelled, since only its reader knows how exactly to round it.
    Number(&'a str),
    String(Cow<'a, str>),
    Array(Vec<Node<'a>>),
    Object(Vec<Member<'a>>),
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
    /// Its place in `text`, and its cause.
    pub fn describe(&self, text: &str) -> String {
        let (line, column) = position(text, self.offset);
        format!("line {line}, column {column}: {}", self.reason)
    }
}

impl Node<'_> {
    /// The path of the innermost key or value that covers a byte, such as `waves[1].size`.
    pub fn path_to(&self, offset: usize) -> String {
        let (mut path, mut node) = (String::new(), self);
        loop {
            node = match &node.value {
                Value::Array(items) => {
                    let index = items.partition_point(|item| item.span.end <= offset);
                    let Some(item) = items.get(index).filter(|item| item.span.start <= offset) else { return path };
                    push_index(&mut path, index);
                    item
                }
                Value::Object(members) => {
                    let next = members.get(members.partition_point(|member| member.node.span.end <= offset));
                    let Some(member) = next.filter(|member| member.start <= offset) else { return path };
                    push_key(&mut path, &member.key);
                    &member.node
                }
                _ => return path,
            };
        }
    }
}

/// Whether a file of this name is scanned as JSON.
pub fn is_json(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, end)| end.eq_ignore_ascii_case("json") || end.eq_ignore_ascii_case("jsonc"))
}

/// The line and the column in characters, both from 1, of a byte.
pub fn position(text: &str, offset: usize) -> (usize, usize) {
    let before = text.get(..offset).unwrap_or(text).trim_start_matches('\u{feff}');
    let line = before.rsplit('\n').next().unwrap_or_default();
    (before.matches('\n').count() + 1, line.chars().count() + 1)
}

/// The first member whose key an earlier one has.
pub fn repeated_key(members: &[Member<'_>]) -> Option<Fault> {
    let mut keys = std::collections::HashSet::with_capacity(members.len());
    let repeated = members.iter().find(|member| !keys.insert(&*member.key))?;
    Some(Fault { offset: repeated.start, reason: "this key is given twice; remove one".to_owned() })
}

fn push_index(path: &mut String, index: usize) {
    let _ = write!(path, "[{index}]");
}

fn push_key(path: &mut String, key: &str) {
    if key.is_empty() || key.contains(['.', '[']) {
        let _ = write!(path, "[{key:?}]");
    } else {
        path.extend([if path.is_empty() { "" } else { "." }, key]);
    }
}
