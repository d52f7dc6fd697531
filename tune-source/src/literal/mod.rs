//! Literals: their types, their values in plain form, and their spelling.
//!
//! A value is always held in *plain form*: `5.5`, `171`, `true`, or the text itself. Plain form is
//! exact for every type, so nothing passes through a float on its way to the source.

mod number;
mod rules;
mod text;
mod types;

pub use rules::{MAX_STRING_BYTES, Rules};
pub(crate) use rules::{compare_numbers, is_variant};
pub(crate) use text::is_hidden;
pub use types::{Kind, Type};

/// A literal that was read from source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Literal {
    /// What sort of literal it is.
    pub kind: Kind,
    /// The type that its suffix or its quotes give it.
    pub suffix: Option<Type>,
    /// Its value in plain form.
    pub value: String,
}

impl Literal {
    /// Reads a Rust literal, with its sign. The error says what is wrong with it.
    pub fn parse(spelling: &str) -> Result<Self, String> {
        let (kind, value) = match spelling.as_bytes().first() {
            Some(b'-' | b'0'..=b'9') => return number::parse(spelling),
            Some(b't' | b'f') if matches!(spelling, "true" | "false") => (Kind::Bool, spelling.to_owned()),
            Some(b'\'') => (Kind::Char, text::parse_char(spelling)?),
            Some(b'"' | b'r') => (Kind::String, text::parse_string(spelling)?),
            _ if is_variant(spelling) => (Kind::Choice, spelling.to_owned()),
            _ => return Err(format!("`{spelling}` is not a number, bool, char or string")),
        };
        Ok(Self { kind, suffix: kind.only_type(), value })
    }

    /// Spells `value` the way `original` is spelled. `value` must have passed [`Rules::check`].
    pub fn spell(kind: Kind, original: &str, value: &str, line_end: &str) -> String {
        match kind {
            Kind::Int => number::spell_integer(original, value),
            Kind::Float => number::spell_float(original, value),
            Kind::Bool | Kind::Choice => value.to_owned(),
            Kind::Char => text::spell_char(original, value),
            Kind::String => text::spell_string(original, value, line_end),
        }
    }
}
