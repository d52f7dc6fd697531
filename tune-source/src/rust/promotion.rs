//! Spots constant expressions that the compiler may give a `'static` lifetime.
//!
//! A live value is a temporary, so `fn weights() -> &'static [f32] { &[0.5, 0.25] }` would stop
//! compiling if its literals were made live.

use std::ops::Range;

use super::{TokenKind, Tokens};
use crate::Type;

impl Tokens<'_> {
    /// If the `&` at `index` borrows a constant expression, the index after that expression.
    pub(super) fn promoted_operand(&self, index: usize, end: usize) -> Option<usize> {
        if !self.starts_operand(index) {
            return None;
        }
        let mut next = index + 1;
        while next < end && (matches!(self.text(next), "-" | "!" | "::") || self.is(next, TokenKind::Word)) {
            next += 1;
        }
        if next >= end || self.is(next, TokenKind::Punctuation) {
            return None;
        }
        let after = self.after(next);
        (self.text(after) != "." && self.is_constant(index + 1..after)).then_some(after)
    }

    /// Whether the array at `open` is constant and a method borrows it, as in `[1, 2].iter()`.
    pub(super) fn is_borrowed_array(&self, open: usize) -> bool {
        let after = self.after(open);
        self.starts_operand(open)
            && self.text(after) == "."
            && !matches!(self.text(after + 1), "into_iter" | "into" | "map" | "to_vec" | "contains" | "len")
            && self.is_constant(open..after)
    }

    /// Variables and functions have lower-case names; constants, types and variants do not.
    fn is_constant(&self, mut range: Range<usize>) -> bool {
        range.all(|index| {
            let text = self.text(index);
            !self.is(index, TokenKind::Word)
                || text.starts_with(char::is_uppercase)
                || matches!(self.text(index + 1), ":" | "::")
                || text == "as"
                || Type::from_name(text).is_some()
        })
    }
}
