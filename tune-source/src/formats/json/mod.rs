//! JSON as people save it, for the program that loads a file and the scanner that lists it.
//!
//! serde_json gives no spans for nested values, reads floats inexactly unless a feature that leaks into
//! the user's build is on, and refuses comments. Merely linking it also makes code such as
//! `assert_eq!(numbers, [])` ambiguous in the user's crate.

mod keys;
mod lists;
mod parse;
mod spelling;

pub use parse::{parse, parse_any_size};

use super::{Addition, Language, Old};
use crate::Kind;
use crate::data::Fault;
pub use crate::data::{Node, Value};

pub(super) struct Json;

impl Language for Json {
    fn scan<'a>(&self, text: &'a str) -> Result<Node<'a>, Fault> {
        parse(text)
    }

    fn spell(&self, kind: Kind, old: Old<'_>, value: &str) -> String {
        spelling::value(kind, old.spelling, value)
    }

    fn comment_mark(&self) -> &'static str {
        "//"
    }

    fn spell_text(&self, old: Old<'_>, value: &str) -> String {
        lists::variants(old, value)
    }

    fn addition(&self, text: &str, root: &Node<'_>, key: &str) -> Option<Addition> {
        Some(keys::addition(text, root, key))
    }
}
