//! Splits the inside of a bracket into clauses: items, statements, fields, arms or elements.

use std::ops::Range;

use super::{TokenKind, Tokens, item};

/// What a pair of braces or square brackets holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum List {
    Statements,
    Fields,
    Arms,
    Elements,
}

impl Tokens<'_> {
    pub(super) fn clauses(&self, range: Range<usize>, list: List) -> Vec<Range<usize>> {
        if matches!(list, List::Fields | List::Elements) {
            return self.arguments(range);
        }
        let mut clauses = Vec::new();
        let mut start = range.start;
        while start < range.end {
            let end =
                if list == List::Arms { self.arm_end(start, range.end) } else { self.statement_end(start, range.end) };
            if !matches!(self.text(start), ";" | ",") {
                clauses.push(start..end);
            }
            start = end;
        }
        clauses
    }

    /// The index after the attributes at `start`.
    pub fn after_attributes(&self, mut start: usize) -> usize {
        while self.text(start) == "#" {
            let open = start + 1 + usize::from(self.text(start + 1) == "!");
            if self.text(open) != "[" {
                break;
            }
            start = self.after(open);
        }
        start
    }

    fn statement_end(&self, start: usize, end: usize) -> usize {
        let first = self.after_attributes(start).min(end);
        let ends_at_brace = match item::at(self, first) {
            Some(item) => item.ends_at_brace(),
            None => self.starts_block(first),
        };
        let mut index = first;
        while index < end {
            let next = self.after(index);
            match self.all[index].text.as_bytes() {
                b";" => return next,
                b"{" if ends_at_brace
                    && !matches!(self.text(next), "else" | "." | "?" | "=" | "in" | "|" | "{" | ">" | ",") =>
                {
                    return next;
                }
                // A statement whose `;` is not typed yet must not swallow the next one.
                b"let" if index > first && !matches!(self.before(index), "if" | "while" | "&&") => return index,
                _ if index > first && self.starts_item_on_new_line(index) => return index,
                _ => index = next,
            }
        }
        end
    }

    /// An item that is half typed must not swallow the next one either.
    fn starts_item_on_new_line(&self, index: usize) -> bool {
        let gap = self.source.as_bytes().get(self.all[index - 1].end()..self.all[index].start);
        gap.is_some_and(|gap| gap.contains(&b'\n'))
            && !matches!(self.before(index), "pub" | "async" | "unsafe" | "const" | "->" | "<" | "," | "+" | "&")
            && item::at(self, self.after_attributes(index)).is_some()
    }

    fn starts_block(&self, first: usize) -> bool {
        matches!(self.text(first), "if" | "match" | "for" | "while" | "loop" | "unsafe" | "{")
            || self.is(first, TokenKind::Lifetime)
            || (self.text(first + 1) == "!" && self.text(first + 2) == "{")
    }

    fn arm_end(&self, start: usize, end: usize) -> usize {
        let Some(arrow) = self.find(start..end, &["=>", ","]).filter(|&arrow| self.text(arrow) == "=>") else {
            return self.find(start..end, &[","]).map_or(end, |comma| comma + 1);
        };
        let ends_at_brace = self.starts_block(arrow + 1);
        let mut index = arrow + 1;
        while index < end {
            let next = self.after_atom(index, end);
            match self.text(index) {
                "," => return next,
                "{" if ends_at_brace && !matches!(self.text(next), "else" | "." | "?" | "=" | "in" | "," | "{") => {
                    return next;
                }
                _ => index = next,
            }
        }
        end
    }

    /// Whether the braces at `open` hold the fields of a struct expression.
    pub(super) fn holds_fields(&self, open: usize) -> bool {
        let first = self.after_attributes(open + 1);
        let named = self.is(first, TokenKind::Word) || self.is(first, TokenKind::Scalar);
        named && matches!(self.text(first + 1), ":" | ",")
    }

    /// Whether rustfmt may add or remove the braces at `open`, around an arm's or a closure's body.
    pub(super) fn has_optional_braces(&self, open: usize) -> bool {
        let inside = self.inside(open);
        if !matches!(self.before(open), "=>" | "|" | "||") || inside.is_empty() {
            return false;
        }
        let is_jump = matches!(self.text(inside.start), "return" | "break" | "continue");
        self.statement_end(inside.start, inside.end) == inside.end
            && (self.before(inside.end) != ";" || is_jump)
            && item::at(self, self.after_attributes(inside.start)).is_none()
    }
}
