//! Keeps the type that a cast gives its literal, as in `300 as u64`. A wrapper would hide it from inference.

use super::walk::Walk;
use crate::{Kind, Literal, Type};

impl Walk<'_> {
    /// Gives the latest mark a type, if it is the operand of the `as` at `keyword`.
    pub fn cast(&mut self, keyword: usize) {
        let tokens = self.tokens;
        let Some(literal) = self.outline.marks.last().map(|mark| mark.tokens.clone()) else { return };
        if !self.is_operand(literal.end - 1, keyword) {
            return;
        }
        let ty = match Type::from_name(tokens.before(tokens.after_type_path(keyword + 1))) {
            _ if matches!(tokens.text(keyword + 1), "*" | "&") => wide_type(tokens.source_of(literal)),
            Some(Type::Char) => Some(Type::U8),
            Some(ty) => Some(ty),
            None => wide_type(tokens.source_of(literal)),
        };
        if let Some(mark) = self.outline.marks.last_mut() {
            mark.declared = ty.filter(|ty| matches!(ty.kind(), Kind::Int | Kind::Float));
        }
    }

    /// Whether the hint of the cast reaches a literal. It passes signs, parentheses, wrappers and the ends of blocks.
    fn is_operand(&self, literal: usize, keyword: usize) -> bool {
        let tokens = self.tokens;
        let is_silent = |index: usize| !self.outline.roles[index].counts();
        let Some(last) = keyword.checked_sub(1).filter(|&last| last >= literal) else { return false };
        if last == literal {
            return true;
        }
        let open = tokens.all[last].partner.min(last);
        let start = if tokens.before(open) == "!" && !tokens.starts_operand(open - 1) {
            if !is_silent(open - 1) {
                return false;
            }
            tokens.path_start(open.saturating_sub(2))
        } else {
            open - usize::from(tokens.before(open) == "unsafe")
        };
        if open > literal || !tokens.starts_operand(start) || tokens.before(start) == "else" {
            return false;
        }
        // Walk outwards from the literal, through what passes the hint on.
        let mut inner = literal..literal + 1;
        while inner.end < keyword {
            let next = tokens.text(inner.end);
            let opening = tokens.all[inner.end].partner.min(inner.start);
            let mut before = (opening..inner.start).rev().take_while(|&index| !matches!(tokens.text(index), ";" | "{"));
            let is_alone = before.all(|index| is_silent(index) || matches!(tokens.text(index), "-" | "!"));
            let passes =
                if next == "}" { tokens.before(opening) != "else" } else { is_silent(inner.end) && next != ";" };
            if !is_alone || !passes {
                return false;
            }
            inner = opening..inner.end + 1;
        }
        true
    }
}

/// A type for a literal that is cast to one which is not known here, such as an alias.
///
/// A cast from any type that holds the value gives the same result. With no hint it would be an `i32`.
fn wide_type(spelling: &str) -> Option<Type> {
    let literal = Literal::parse(spelling).ok().filter(|literal| literal.kind == Kind::Int)?;
    match literal.value.parse::<i128>() {
        Ok(value) if i32::try_from(value).is_ok() => None,
        Ok(value) if i64::try_from(value).is_ok() => Some(Type::I64),
        Ok(_) => Some(Type::I128),
        Err(_) => Some(Type::U128),
    }
}
