//! Recognises the header of an item.

use std::ops::Range;

use super::{TokenKind, Tokens};

/// What sort of item something is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    /// `fn`
    Function,
    /// `const fn`
    ConstFunction,
    /// `const`
    Constant,
    /// `static`
    Static,
    /// `impl`
    Impl,
    /// `trait`
    Trait,
    /// `mod`
    Module,
    /// `macro_rules!`
    Macro,
    /// `struct`, `enum` or `union`, which hold no values.
    Type,
    /// `use`, `type` or `extern crate`, which hold no values.
    Alias,
}

/// The header of an item.
#[derive(Clone, Copy, Debug)]
pub struct Item {
    /// What sort of item it is.
    pub kind: ItemKind,
    /// The index of the token after its keyword, which for all but an `impl` is its name.
    pub name: usize,
}

impl Item {
    pub(super) fn ends_at_brace(self) -> bool {
        !matches!(self.kind, ItemKind::Constant | ItemKind::Static | ItemKind::Alias)
    }
}

/// The item that starts at `index`, after any attributes.
pub fn at(tokens: &Tokens<'_>, mut index: usize) -> Option<Item> {
    let mut is_const = false;
    loop {
        let next = tokens.text(index + 1);
        let kind = match tokens.text(index).as_bytes() {
            b"pub" if next == "(" => {
                index = tokens.after(index + 1);
                continue;
            }
            b"extern" if next == "crate" => ItemKind::Alias,
            word @ (b"pub" | b"const" | b"async" | b"unsafe" | b"extern" | b"default")
                if word != b"const" || matches!(next, "fn" | "unsafe" | "async" | "extern") =>
            {
                is_const |= word == b"const";
                index += 1 + usize::from(tokens.is(index + 1, TokenKind::Text));
                continue;
            }
            b"impl" => return Some(Item { kind: ItemKind::Impl, name: index + 1 }),
            b"macro_rules" if next == "!" => return Some(Item { kind: ItemKind::Macro, name: index + 2 }),
            b"use" => return Some(Item { kind: ItemKind::Alias, name: index + 1 }),
            b"fn" if is_const => ItemKind::ConstFunction,
            b"fn" => ItemKind::Function,
            b"const" => ItemKind::Constant,
            b"static" => ItemKind::Static,
            b"trait" => ItemKind::Trait,
            b"mod" => ItemKind::Module,
            b"struct" | b"enum" | b"union" => ItemKind::Type,
            b"type" => ItemKind::Alias,
            _ => return None,
        };
        let name = index + 1 + usize::from(matches!(next, "mut" | "ref" | "$"));
        return tokens.is(name, TokenKind::Word).then_some(Item { kind, name });
    }
}

/// The tokens that hold the item's values: its block's inside, or what follows its `=`.
pub fn body(tokens: &Tokens<'_>, item: Item, end: usize) -> Option<Range<usize>> {
    let end = end - usize::from(tokens.before(end) == ";");
    match item.kind {
        ItemKind::Type | ItemKind::Alias => None,
        ItemKind::Constant | ItemKind::Static => Some(tokens.find(item.name..end, &["="])? + 1..end),
        ItemKind::Macro => tokens.is(item.name + 1, TokenKind::Open).then(|| tokens.inside(item.name + 1)),
        _ => (tokens.before(end) == "}").then(|| tokens.inside(tokens.all[end - 1].partner)),
    }
}

/// The name of the type that an `impl` is for. `header` runs from after `impl` to its brace.
pub fn implemented_type<'a>(tokens: &Tokens<'a>, header: Range<usize>) -> &'a str {
    let (mut name, mut index) = ("impl", header.start);
    while index < header.end && tokens.text(index) != "where" {
        if tokens.is(index, TokenKind::Word) {
            name = tokens.text(index);
        }
        index = if tokens.text(index) == "<" { tokens.after_generics(index, header.end) } else { tokens.after(index) };
    }
    name
}
