//! Marks the variants, the names of constants and the format strings.
//!
//! They tell statements apart, so they stay in every hash. They take their turns after all the literals, and so move
//! no literal's id. Which names can be changed is for the resolver to say.

use std::ops::Range;

use super::TokenKind;
use super::outline::{Mark, Outline};
use super::walk::{Context, Walk};
use crate::Position;
use crate::literal::is_variant;

/// Past the turn of any literal, also of one in a pattern.
const FIRST_TURN: usize = 1 << 31;

impl Walk<'_> {
    /// Marks the word at `index` if it may be a variant or a constant. In a header, a brace after it opens the block.
    pub fn name(&mut self, index: usize, is_in_header: bool, context: &Context) {
        let tokens = self.tokens;
        let word = tokens.text(index);
        if !is_variant(word) || tokens.is_in_shader(index) {
            return;
        }
        let is_value = match tokens.text(index + 1) {
            "::" | "(" | "!" | ":" => false,
            "{" => is_in_header,
            _ => true,
        };
        let start = tokens.path_start(index);
        let has_type = start + 2 <= index && tokens.text(index - 2).starts_with(char::is_uppercase);
        let is_whole_path = match tokens.text(start) {
            "$" => false,
            "::" => tokens.before(start) != ">",
            _ => !matches!(tokens.before(start), "." | "#"),
        };
        let looks_right = has_type || is_constant_name(word) || (self.imports_variants && start == index);
        if is_value && is_whole_path && tokens.before(start) != "as" && looks_right {
            self.add_apart(index, start, context.position, context);
        }
    }

    /// Marks the format string of the macro `name`, unless it is the message of an error.
    pub fn format_string(&mut self, name: &str, argument: Range<usize>, context: &Context) {
        let is_shown = matches!(name, "format" | "format_args" | "print" | "println" | "write" | "writeln");
        if is_shown && self.tokens.is(argument.start, TokenKind::Text) {
            let position = context.position.filter(|&at| at != Position::Test).map(|_| Position::Template);
            self.add_apart(argument.start, argument.start, position, context);
        }
    }

    /// `start` is the first token of its path.
    fn add_apart(&mut self, index: usize, start: usize, position: Option<Position>, context: &Context) {
        let Some(position) = position.filter(|&at| at != Position::Test && !self.is_by_hand(context)) else { return };
        let take = |count: &mut usize| FIRST_TURN + std::mem::replace(count, *count + 1);
        let outline = &mut self.outline;
        let mark = Mark {
            tokens: index..index + 1,
            scope: context.scope,
            clause: context.clause,
            wrapping: None,
            in_scope: take(&mut outline.scopes[context.scope].names),
            in_clause: take(&mut outline.clauses[context.clause].names),
            in_wrapping: 0,
            position,
            label: context.label_of(self.tokens, &outline.roles, start),
            field: None,
            declared: None,
            attributes: context.attributes.clone(),
            is_unsafe: context.is_unsafe,
            conditions: context.conditions,
        };
        self.names.push(mark);
    }
}

/// Whether a word is spelled as a constant is. One letter is more often a type's parameter.
pub fn is_constant_name(word: &str) -> bool {
    word.len() > 1 && is_variant(word) && !word.contains(char::is_lowercase)
}

impl Outline {
    /// Puts the marks of names among those of the literals, in the order of the text.
    pub(super) fn add_names(&mut self, mut names: Vec<Mark>) {
        names.sort_by_key(|mark| mark.tokens.start);
        for wrapping in self.wrappings.iter_mut().filter(|wrapping| wrapping.sites > 0) {
            let first = self.marks[wrapping.first].tokens.start;
            wrapping.first += names.partition_point(|mark| mark.tokens.start < first);
        }
        self.marks.extend(names);
        self.marks.sort_by_key(|mark| mark.tokens.start);
    }
}
