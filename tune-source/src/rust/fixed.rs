//! Marks the numbers in patterns and in the lengths of arrays, which only a build can change.
//!
//! They tell statements apart, so they stay in every hash, and take no turn among the other literals.

use std::ops::Range;

use super::TokenKind;
use super::outline::Mark;
use super::walk::{Context, Walk};
use crate::{Position, Type};

/// Past the turn of any other literal.
const FIRST_TURN: usize = 1 << 30;

impl Walk<'_> {
    /// Walks a pattern or a length.
    pub fn fixed(&mut self, range: Range<usize>, position: Position, context: &Context) {
        let earlier = self.outline.marks.len();
        self.expression(range.clone(), &context.without_values());
        // Marks must stay in order, and a test or a `tune!` in there has made its own.
        if self.outline.marks.len() == earlier {
            self.mark_numbers(range, position, context);
        }
    }

    pub fn mark_numbers(&mut self, range: Range<usize>, position: Position, context: &Context) {
        if matches!(context.position, None | Some(Position::Test)) {
            return;
        }
        let tokens = self.tokens;
        for index in range.clone() {
            let is_number = tokens.is(index, TokenKind::Scalar) && tokens.text(index).as_bytes()[0].is_ascii_digit();
            let is_field = tokens.before(index) == "." || tokens.text(index + 1) == ":";
            if !is_number || is_field {
                continue;
            }
            let is_signed = position == Position::Pattern && tokens.before(index) == "-";
            if is_signed && tokens.all[index - 1].end() != tokens.all[index].start {
                continue;
            }
            let is_whole_length = position == Position::Length && tokens.before(index) == ";" && index + 1 == range.end;
            let turn_after = |start: usize| FIRST_TURN + index.saturating_sub(start);
            self.outline.marks.push(Mark {
                tokens: index - usize::from(is_signed)..index + 1,
                scope: context.scope,
                clause: context.clause,
                wrapping: None,
                in_scope: turn_after(self.outline.scopes[context.scope].body.start),
                in_clause: turn_after(self.outline.clauses[context.clause].tokens.start),
                in_wrapping: 0,
                position,
                label: context.label.clone().or_else(|| context.item.clone()),
                field: None,
                declared: is_whole_length.then_some(Type::Usize),
                attributes: context.attributes.clone(),
                is_unsafe: context.is_unsafe,
                conditions: context.conditions,
            });
        }
    }
}
