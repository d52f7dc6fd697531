//! Walks one expression, and marks the literals in it that stand for values.

use std::ops::Range;

use super::clauses::List;
use super::outline::{Mark, Role};
use super::walk::{Context, Walk};
use super::{Grammar, TokenKind, is_constant_name, label};
use crate::literal::is_variant;
use crate::{Kind, Position, Type, Wrapper};

impl Walk<'_> {
    pub fn expression(&mut self, range: Range<usize>, outer: &Context) {
        let tokens = self.tokens;
        let mut context = outer.clone();
        // The `match`, `if` and loop headers whose braces are still to come, the innermost last.
        let mut headers = Vec::new();
        let mut annotation = None;
        let first_mark = self.outline.marks.len();
        let mut index = range.start;
        while index < range.end {
            let token = &tokens.all[index];
            let mut next = tokens.after(index);
            match (token.kind, token.text.as_bytes()) {
                (TokenKind::Scalar | TokenKind::Text, _) => self.literal(index, range.start, &context),
                (TokenKind::Word, _)
                    if tokens.text(next) == "!" && next + 1 < range.end && self.is_macro_call(index) =>
                {
                    self.macro_call(index, &context);
                    next = tokens.after(next + 1);
                }
                (TokenKind::Word, b"let") => {
                    next = tokens.find(next..range.end, &["=", ";"]).unwrap_or(range.end);
                    let colon = tokens.find(index..next, &[":"]).filter(|_| index == range.start);
                    annotation = colon.map(|colon| colon + 1..next);
                    // Neither `mut` nor a type makes it another binding.
                    self.ignore(colon.unwrap_or(next)..next);
                    self.ignore(index + 1..(index + 1 + usize::from(tokens.text(index + 1) == "mut")).min(next));
                    // That `=` may be the one in `Iterator<Item = Row<3>>`.
                    if let Some(colon) = colon {
                        let end = tokens.find_after_type(colon..range.end, &["=", ";"]).unwrap_or(range.end);
                        self.expression(next..end, &context.without_values());
                        next = end;
                    }
                }
                (TokenKind::Word, b"for") if !tokens.is_in_shader(index) => {
                    next = tokens.find(next..range.end, &["in", "{"]).unwrap_or(next);
                    headers.push(token.text);
                }
                (TokenKind::Word, b"match" | b"if" | b"while" | b"loop" | b"for") => headers.push(token.text),
                (TokenKind::Word, b"as") => {
                    self.cast(index);
                    let open = tokens.after_type_path(next);
                    if open < range.end && tokens.text(open) == "<" {
                        next = tokens.after_generics(open, range.end);
                        self.expression(open + 1..next, &context.without_values());
                    }
                }
                (TokenKind::Word, b"get") if tokens.before(index) == "." && tokens.text(index + 2) == ")" => {
                    // Making a constant tunable adds `.get()` to the statements that use it.
                    self.ignore(index - 1..next);
                }
                (TokenKind::Word, b"kept") if tokens.is_kept_value(index) => self.ignore(index - 1..index + 5),
                (TokenKind::Word, _) => self.name(index, !headers.is_empty(), &context),
                (TokenKind::Punctuation, b"|" | b"||")
                    if tokens.starts_operand(index) && context.position.is_some() =>
                {
                    next = tokens.after_atom(index, range.end);
                    if matches!(context.position, Some(Position::Constant | Position::CompileTime)) {
                        context.position = Some(Position::Free);
                    }
                }
                // The `if` of a guard has no braces.
                (TokenKind::Punctuation, b"=>") => headers.clear(),
                (TokenKind::Punctuation, b"<") => next = tokens.after_atom(index, range.end),
                (TokenKind::Punctuation, b"->") => {
                    next = tokens.find_after_type(next..range.end, &["{"]).unwrap_or(next)
                }
                (TokenKind::Punctuation, b"#") => {
                    next = tokens.after_attributes(index).clamp(next, range.end);
                    self.ignore(index..next);
                }
                (TokenKind::Punctuation, b"&" | b"&&") if context.position == Some(Position::Free) => {
                    if let Some(end) = tokens.promoted_operand(index, range.end).filter(|_| !self.is_by_hand(&context))
                    {
                        self.expression(next..end, &context.at(Position::Promoted));
                        next = end;
                    }
                }
                (TokenKind::Open, b"(") => {
                    let call = label::of_call(tokens, index).or(context.call.clone());
                    self.expression(tokens.inside(index), &Context { call, ..context.clone() });
                }
                (TokenKind::Open, b"[") => {
                    let is_free = context.position == Some(Position::Free) && !self.is_by_hand(&context);
                    if is_free && tokens.is_borrowed_array(index) {
                        self.array(index, &context.at(Position::Promoted));
                    } else {
                        self.array(index, &context);
                    }
                }
                (TokenKind::Open, _) => {
                    let ends_header =
                        !tokens.starts_operand(index) && !matches!(tokens.before(index), "unsafe" | "const");
                    let header = if ends_header { headers.pop() } else { None };
                    self.braces(index, header == Some("match"), &context);
                }
                _ => {}
            }
            index = next;
        }
        if let Some(annotation) = annotation {
            let end = range.end - usize::from(tokens.before(range.end) == ";");
            self.annotate(annotation.clone(), annotation.end + 1..end, first_mark);
        }
    }

    /// Whether this is inside `tune!` or a tunable constant, where every literal was asked for.
    pub fn is_by_hand(&self, context: &Context) -> bool {
        context.wrapping.is_some_and(|wrapping| self.outline.wrappings[wrapping].wrapper != Wrapper::Function)
    }

    fn is_macro_call(&self, name: usize) -> bool {
        self.tokens.is(name + 2, TokenKind::Open) && !self.tokens.starts_operand(name + 1)
    }

    fn braces(&mut self, open: usize, holds_arms: bool, context: &Context) {
        let tokens = self.tokens;
        let inside = tokens.inside(open);
        if !holds_arms && tokens.has_optional_braces(open) {
            self.ignore(open..open + 1);
            self.ignore(inside.end..inside.end + 1);
            let label = label::of_statement(tokens, inside.clone()).or(context.label.clone());
            return self.expression(inside, &Context { label, ..context.clone() });
        }
        let list = if holds_arms {
            List::Arms
        } else if tokens.holds_fields(open) {
            List::Fields
        } else {
            List::Statements
        };
        let mut context =
            if tokens.before(open) == "const" { context.at(Position::CompileTime) } else { context.clone() };
        context.is_unsafe |= tokens.before(open) == "unsafe";
        self.outline.roles[open] = Role::Nested;
        self.list(inside, list, Some(open), &context);
    }

    /// Walks an array, an index or the inside of `vec!`.
    fn array(&mut self, open: usize, context: &Context) {
        let tokens = self.tokens;
        let inside = tokens.inside(open);
        if let Some(semicolon) = tokens.find(inside.clone(), &[";"]) {
            self.expression(inside.start..semicolon, context);
            // The length of an array is part of its type. That of a `vec!` is a value.
            if tokens.before(open) == "!" {
                self.expression(semicolon..inside.end, context);
            } else {
                self.fixed(semicolon..inside.end, Position::Length, context);
            }
        } else if tokens.find(inside.clone(), &[","]).is_some_and(|comma| comma + 1 < inside.end) {
            self.outline.roles[open] = Role::Nested;
            self.list(inside, List::Elements, Some(open), context);
        } else {
            self.expression(inside, context);
        }
    }

    fn macro_call(&mut self, name: usize, context: &Context) {
        let tokens = self.tokens;
        let open = name + 2;
        let inside = tokens.inside(open);
        if self.wrappers.is_macro(tokens.text(name)) {
            return self.wrapper(name, context);
        }
        // A failed assertion prints its own source, and is no place to tune.
        let prints_itself = tokens.text(name) == "dbg" || tokens.text(name).contains("assert");
        let narrowed = (prints_itself && context.position == Some(Position::Free) && !self.is_by_hand(context))
            .then(|| context.at(Position::Macro));
        let context = narrowed.as_ref().unwrap_or(context);
        match Grammar::of(tokens.text(name)) {
            Grammar::Expressions => self.array(open, context),
            Grammar::Literals => self.expression(inside, &context.without_values()),
            Grammar::Format(template) => {
                for (index, argument) in tokens.arguments(inside).into_iter().enumerate() {
                    if index == template && argument.len() == 1 {
                        self.format_string(tokens.text(name), argument, context);
                    } else {
                        self.expression(argument, context);
                    }
                }
            }
            Grammar::Matches => {
                let pattern = tokens.arguments(inside.clone()).first().map_or(inside.end, |value| value.end);
                self.expression(inside.start..pattern, context);
                let guard = tokens.find(pattern..inside.end, &["if"]).unwrap_or(inside.end);
                self.mark_numbers(pattern..guard, Position::Pattern, context);
                self.expression(guard..inside.end, context);
            }
            grammar @ (Grammar::Logging | Grammar::Unknown) => {
                let mut context = context.clone();
                context.position = Some(context.position.filter(|&at| at == Position::Test).unwrap_or(Position::Macro));
                context.call = context.call.or(Some(name..name + 1));
                let first = self.outline.marks.len();
                match tokens.text(open) {
                    "{" => self.braces(open, false, &context),
                    "[" => self.array(open, &context),
                    _ => self.expression(inside.clone(), &context),
                }
                // This may be `tune!` under a name given in another file.
                if grammar == Grammar::Unknown && tokens.is(inside.start, TokenKind::Text) {
                    self.outline.roles[inside.start] = Role::Masked;
                    self.template(name, first, context);
                }
            }
        }
    }

    /// If the macro at `name` is our `text!`, wraps its template, which is the mark `first`.
    fn template(&mut self, name: usize, first: usize, mut context: Context) {
        let literal = name + 3..name + 4;
        let is_template = self.outline.marks.get(first).is_some_and(|mark| mark.tokens == literal);
        if is_template
            && context.position == Some(Position::Macro)
            && super::text::is_ours(self.tokens, &self.wrappers.texts, name)
        {
            self.open_wrapping(Wrapper::Text, &[], literal, &mut context);
            let mark = &mut self.outline.marks[first];
            (mark.wrapping, mark.position) = (context.wrapping, Position::Free);
        }
    }

    fn wrapper(&mut self, name: usize, outer: &Context) {
        let tokens = self.tokens;
        let inside = tokens.inside(name + 2);
        let arguments = tokens.arguments(inside.clone());
        let value = arguments.first().cloned().unwrap_or(inside.start..inside.start);
        self.ignore(tokens.path_start(name)..inside.start);
        self.ignore(value.end..inside.end + 1);
        let mut context = outer.clone();
        if matches!(context.position, None | Some(Position::Macro | Position::Promoted)) {
            context.position = Some(Position::Free);
        }
        self.open_wrapping(Wrapper::Macro, arguments.get(1..).unwrap_or(&[]), value.clone(), &mut context);
        self.wrapped_value(value, &context);
    }

    /// Walks what a wrapper may hold. If that is just a path such as `Mode::Easy` or `RED`, it is a choice.
    pub fn wrapped_value(&mut self, range: Range<usize>, context: &Context) {
        let tokens = self.tokens;
        let last = tokens.before(range.end);
        let is_path = match range.len() {
            0 | 2 => false,
            1 => is_constant_name(last),
            _ => tokens.path_start(range.end - 1) == range.start && is_variant(last),
        };
        if is_path && self.is_by_hand(context) {
            self.literal(range.end - 1, range.start, context);
        } else {
            self.expression(range, context);
        }
    }

    fn literal(&mut self, index: usize, range_start: usize, context: &Context) {
        let tokens = self.tokens;
        let Some(position) = context.position.filter(|_| tokens.before(index) != "extern") else {
            return;
        };
        let is_number = tokens.text(index).as_bytes()[0].is_ascii_digit();
        // In `-2.0.abs()` the sign belongs to the call. A comment after a sign must not be replaced.
        let is_signed = is_number
            && index > range_start
            && tokens.before(index) == "-"
            && tokens.starts_operand(index - 1)
            && tokens.text(index + 1) != "."
            && tokens.source[tokens.all[index - 1].end()..tokens.all[index].start].trim().is_empty();
        let first = index - usize::from(is_signed);
        self.ignore(first..index);
        // A bare string, such as the name in `spawn("orc", tune!(3))`, tells statements apart.
        if tokens.is(index, TokenKind::Scalar) || (context.wrapping.is_some() && position == Position::Free) {
            self.outline.roles[index] = Role::Masked;
        }
        let take = |count: &mut usize| std::mem::replace(count, *count + 1);
        let outline = &mut self.outline;
        let wrapping = context.wrapping.filter(|_| position != Position::Macro);
        outline.marks.push(Mark {
            tokens: first..index + 1,
            scope: context.scope,
            clause: context.clause,
            wrapping,
            in_scope: take(&mut outline.scopes[context.scope].sites),
            in_clause: take(&mut outline.clauses[context.clause].sites),
            in_wrapping: wrapping.map_or(0, |wrapping| take(&mut outline.wrappings[wrapping].sites)),
            position,
            label: context.label_of(tokens, &outline.roles, first),
            field: context.field,
            declared: None,
            attributes: context.attributes.clone(),
            is_unsafe: context.is_unsafe,
            conditions: context.conditions,
        });
    }

    /// In `let x: u8 = 3` the literal has a known type.
    pub fn annotate(&mut self, annotation: Range<usize>, value: Range<usize>, first_mark: usize) {
        let tokens = self.tokens;
        if annotation.len() == 1 && !value.is_empty() && self.outline.marks.len() == first_mark + 1 {
            self.declare(value, Type::from_name(tokens.text(annotation.start)));
        }
    }

    /// Gives the latest mark a type, if `range` holds nothing else but wrappers and parentheses.
    fn declare(&mut self, range: Range<usize>, ty: Option<Type>) {
        let Some(mark) = self.outline.marks.last_mut().filter(|mark| range.contains(&mark.tokens.start)) else {
            return;
        };
        let literal = mark.tokens.end - 1;
        let is_alone = range.into_iter().all(|index| index == literal || !self.outline.roles[index].counts());
        if is_alone {
            mark.declared = ty.filter(|ty| matches!(ty.kind(), Kind::Int | Kind::Float));
        }
    }
}
