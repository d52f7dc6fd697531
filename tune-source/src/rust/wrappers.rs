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
        self.meta(tokens, tokens.inside(open))
    }

    /// The same, also where `cfg_attr` applies it.
    pub(super) fn applied(&self, tokens: &Tokens<'_>, meta: Range<usize>) -> Option<Range<usize>> {
        if tokens.text(meta.start) != "cfg_attr" || tokens.text(meta.start + 1) != "(" {
            return self.meta(tokens, meta);
        }
        let mut parts = tokens.arguments(tokens.inside(meta.start + 1)).into_iter().skip(1);
        parts.find_map(|part| self.applied(tokens, part))
    }

    /// If the attribute whose `[` is at `open` is a `cfg_attr` that applies `tunable`, the tokens without
    /// which it would not: the whole attribute, or that part with the comma before it.
    pub fn conditional(&self, tokens: &Tokens<'_>, open: usize) -> Option<Range<usize>> {
        if tokens.text(open + 1) != "cfg_attr" || tokens.text(open + 2) != "(" {
            return None;
        }
        let parts = tokens.arguments(tokens.inside(open + 2));
        let part = parts.iter().skip(1).find(|&part| self.meta(tokens, part.clone()).is_some())?;
        Some(if parts.len() == 2 { open - 1..tokens.after(open) } else { part.start - 1..part.end })
    }

    fn meta(&self, tokens: &Tokens<'_>, inside: Range<usize>) -> Option<Range<usize>> {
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

    /// Whether the word at `index` is that of the `.kept().value` which `wrap` adds to a constant.
    pub(super) fn is_kept_value(&self, index: usize) -> bool {
        (0..6).map(|offset| self.before(index + offset)).eq([".", "kept", "(", ")", ".", "value"])
    }

    /// Whether the condition at `index` holds only in tests.
    pub(super) fn needs_test(&self, index: usize) -> bool {
        match (self.text(index), self.text(index + 1)) {
            ("cfg" | "all", "(") => {
                self.arguments(self.inside(index + 1)).iter().any(|part| self.needs_test(part.start))
            }
            (word, next) => word == "test" && next != "=",
        }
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
