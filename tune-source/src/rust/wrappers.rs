//! Recognises `tune!` and `#[tunable]`, under whatever names a file imports them.

use std::ops::Range;

use super::{TokenKind, Tokens};
use crate::Options;

/// The names that the wrappers have in one file.
#[derive(Debug)]
pub struct Wrappers<'a> {
    macros: Vec<&'a str>,
    attributes: Vec<&'a str>,
    pub(super) texts: Vec<&'a str>,
}

impl<'a> Wrappers<'a> {
    /// Looks for `tune as NAME` and `tunable as NAME`.
    pub fn new(tokens: &Tokens<'a>) -> Self {
        let mut wrappers =
            Self { macros: vec!["tune"], attributes: vec!["tunable"], texts: super::text::imported_names(tokens) };
        for (offset, _) in tokens.source.match_indices("tun") {
            let index = tokens.all.partition_point(|token| token.start < offset);
            if tokens.text(index + 1) == "as" && matches!(tokens.before(index), "::" | "{" | ",") {
                match tokens.text(index) {
                    "tune" => wrappers.macros.push(tokens.text(index + 2)),
                    "tunable" => wrappers.attributes.push(tokens.text(index + 2)),
                    _ => {}
                }
            }
        }
        wrappers
    }

    /// Whether `name!` is `tune!`.
    pub fn is_macro(&self, name: &str) -> bool {
        self.macros.contains(&name)
    }

    /// If the attribute whose `[` is at `open` is `#[tunable]`, the tokens of its options.
    pub fn attribute(&self, tokens: &Tokens<'_>, open: usize) -> Option<Range<usize>> {
        let inside = tokens.inside(open);
        let arguments = tokens.find(inside.clone(), &["(", "="]);
        let name = tokens.before(arguments.unwrap_or(inside.end));
        let options = arguments.filter(|&open| tokens.text(open) == "(").map_or(0..0, |open| tokens.inside(open));
        self.attributes.contains(&name).then_some(options)
    }
}

impl Tokens<'_> {
    /// The first token of the path that ends at `last`, as in `::tune_runtime::tune`.
    pub fn path_start(&self, mut last: usize) -> usize {
        while self.before(last) == "::" {
            let has_parent = self.is(last.wrapping_sub(2), TokenKind::Word) && !self.starts_operand(last - 1);
            last -= if has_parent { 2 } else { 1 };
        }
        last - usize::from(self.before(last) == "$")
    }

    /// Reads options. Bad ones are skipped: the compiler reports them.
    pub(super) fn options(&self, arguments: &[Range<usize>]) -> Options {
        let mut options = Options::default();
        for argument in arguments.iter().filter(|argument| !argument.is_empty()) {
            let value: Vec<&str> = (argument.start + 2..argument.end).map(|index| self.text(index)).collect();
            let value = (argument.len() > 1).then(|| value.join(" "));
            let _ = options.add(self.text(argument.start), value.as_deref());
        }
        options
    }
}
