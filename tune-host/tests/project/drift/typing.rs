//! Numbers, names and strings that a file has not held before.

use std::collections::HashSet;

use tune_source::{Kind, Literal, Type};

use super::version::{Token, Version};

pub struct Typist {
    /// The bits of each magnitude that is in use.
    numbers: HashSet<u64>,
    names: usize,
}

impl Typist {
    pub fn new(first: &Version) -> Self {
        Self {
            numbers: first.tokens.iter().filter_map(|token| first.number(token)).map(f64::to_bits).collect(),
            names: 1,
        }
    }

    /// Takes this magnitude, if it is free.
    pub fn claim(&mut self, magnitude: f64) -> bool {
        self.numbers.insert(magnitude.to_bits())
    }

    /// Another name, in the same case.
    pub fn name(&mut self, old: &str) -> String {
        self.names += 1;
        let is_constant = old.len() > 1 && !old.contains(char::is_lowercase);
        let stem = match old {
            _ if self.names.is_multiple_of(2) => old,
            _ if is_constant => "OTHER",
            _ if old.starts_with(char::is_uppercase) => "Other",
            _ => "other",
        };
        format!("{stem}_{}", self.names)
    }

    /// Something else of the token's kind, if it is a number, a plain string or a name.
    pub fn change(&mut self, version: &Version, token: &Token) -> Option<String> {
        let old = version.spelling(token);
        if version.number(token).is_some() {
            let literal = Literal::parse(old).ok()?;
            let whole = (2..).find(|&whole| self.claim(f64::from(whole)))?;
            let fraction = if literal.kind == Kind::Float { ".0" } else { "" };
            return Some(format!("{whole}{fraction}{}", literal.suffix.map_or("", Type::name)));
        }
        if old.starts_with('"') {
            return Some(format!("\"{}\"", self.name("text")));
        }
        is_name(version, token).then(|| self.name(old))
    }
}

/// Whether the token is a name that its author chose: no keyword, macro, primitive type or attribute.
pub fn is_name(version: &Version, token: &Token) -> bool {
    let word = version.spelling(token);
    word.starts_with(char::is_alphabetic)
        && !version.text[token.span.end..].starts_with('!')
        && !version.text[..token.span.start].ends_with("#[")
        && Type::from_name(word).is_none()
        && syn::parse_str::<syn::Ident>(word).is_ok()
}
