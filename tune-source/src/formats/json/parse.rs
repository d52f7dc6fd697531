//! Parses JSON with a byte order mark, comments and trailing commas, through jsonc-parser.

use std::borrow::Cow;

use jsonc_parser::ast::{self, ObjectPropName};
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::{CollectOptions, ParseOptions, ParseStringErrorKind};

use crate::data::{Fault, MAX_BYTES, MAX_DEPTH, Member, Node, TOO_DEEP, TOO_LARGE, Value};

/// The rest would hide slips: with missing commas allowed, `[1 000]` is two numbers.
const OPTIONS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// Parses a whole file.
pub fn parse(text: &str) -> Result<Node<'_>, Fault> {
    if text.len() > MAX_BYTES { Err(Fault::new(0, TOO_LARGE)) } else { parse_any_size(text) }
}

/// Parses a text that no user wrote, such as cargo's output.
pub fn parse_any_size(text: &str) -> Result<Node<'_>, Fault> {
    let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &OPTIONS);
    let root = parsed.map_err(|error| explain(text, &error))?.value;
    node(root.ok_or_else(|| Fault::new(text.len(), "the file is empty"))?, 0)
}

/// Programs run this unoptimised, where loops are much faster than iterator adapters.
fn node(parsed: ast::Value<'_>, depth: usize) -> Result<Node<'_>, Fault> {
    let (range, value) = match parsed {
        ast::Value::NullKeyword(null) => (null.range, Value::Null),
        ast::Value::BooleanLit(boolean) => (boolean.range, Value::Bool(boolean.value)),
        ast::Value::NumberLit(number) => (number.range, Value::Number(Cow::Borrowed(number.value))),
        ast::Value::StringLit(string) => (string.range, Value::String(string.value)),
        ast::Value::Array(ast::Array { range, .. }) | ast::Value::Object(ast::Object { range, .. })
            if depth == MAX_DEPTH =>
        {
            return Err(Fault::new(range.start, TOO_DEEP));
        }
        ast::Value::Array(array) => {
            let mut items = Vec::with_capacity(array.elements.len());
            for element in array.elements {
                items.push(node(element, depth + 1)?);
            }
            (array.range, Value::Array(items))
        }
        ast::Value::Object(object) => {
            let mut members = Vec::with_capacity(object.properties.len());
            for property in object.properties {
                let (start, key) = match property.name {
                    ObjectPropName::String(name) => (name.range.start, name.value),
                    ObjectPropName::Word(name) => (name.range.start, name.value.into()),
                };
                members.push(Member { key, start, node: node(property.value, depth + 1)? });
            }
            (object.range, Value::Object(members))
        }
    };
    Ok(Node { span: range.start..range.end, value })
}

/// Says what was found, and what to write instead.
fn explain(text: &str, error: &ParseError) -> Fault {
    use ParseErrorKind as Kind;
    use ParseStringErrorKind as StringKind;

    let at = error.range().start;
    let (before, rest) = text.split_at(at);
    let expected = |what: &str, at: usize| Fault::new(at, format!("expected {what}, found {}", found(&text[at..])));
    match error.kind() {
        Kind::NestingDepthExceeded => Fault::new(at, TOO_DEEP),
        // The parser takes `012` for a zero and then a twelve.
        Kind::ExpectedComma | Kind::MultipleRootJsonValues
            if before.ends_with('0') && rest.starts_with(|next: char| next.is_ascii_digit()) =>
        {
            Fault::new(at - 1, "a number cannot start with a zero; remove it")
        }
        Kind::ExpectedComma => expected("`,`", text.len() - rest.trim_start().len()),
        Kind::MultipleRootJsonValues => expected("the end of the file", at),
        Kind::UnterminatedArray => expected("`]`", text.len()),
        Kind::UnterminatedObject => expected("`}`", text.len()),
        Kind::ExpectedColonAfterObjectKey => expected("`:`", at),
        Kind::ExpectedStringObjectProperty => expected("a key in double quotes", at),
        Kind::ExpectedDigit
        | Kind::ExpectedDigitFollowingNegativeSign
        | Kind::ExpectedPlusMinusOrDigitInNumberLiteral => expected("a digit", at),
        Kind::BareDecimalPointNumbersNotAllowed => Fault::new(at, "a decimal point needs a digit on each side"),
        Kind::UnterminatedCommentBlock => Fault::new(at, "this comment is never closed"),
        Kind::String(StringKind::UnexpectedControlCharacter) if !rest.starts_with(['\n', '\r']) => {
            Fault::new(at, "a string cannot hold a tab or another control character; write a tab as `\\t`")
        }
        Kind::String(StringKind::UnexpectedControlCharacter | StringKind::UnterminatedStringLiteral) => {
            Fault::new(at, "this string is not closed on its line; write a line break as `\\n`")
        }
        Kind::String(StringKind::ExpectedFourHexDigits | StringKind::InvalidUnicodeEscapeSequence(_)) => {
            Fault::new(at, "`\\u` needs four hex digits that make a whole character")
        }
        Kind::String(_) => Fault::new(at, "this is not an escape; write a backslash as `\\\\`"),
        Kind::HexadecimalNumbersNotAllowed => Fault::new(at, "JSON has no hex numbers; write it in decimal"),
        Kind::UnaryPlusNumbersNotAllowed => Fault::new(at, "a number cannot start with `+`; remove it"),
        Kind::NonFiniteNumbersNotAllowed => Fault::new(at, "JSON has no infinity or NaN"),
        Kind::ExpectedObjectValue => expected("a value", at),
        _ => match before.trim_end().chars().next_back() {
            None | Some(':' | '[') => expected("a value", at),
            Some('{') => expected("a key in double quotes", at),
            Some(_) => Fault::new(at, format!("did not expect {}", found(rest))),
        },
    }
}

/// What `rest` starts with.
fn found(rest: &str) -> String {
    let word: String = rest.chars().take_while(|c| c.is_alphanumeric()).take(24).collect();
    match rest.chars().next() {
        None => "the end of the file".to_owned(),
        Some('\0') => "a zero byte; save the file as UTF-8".to_owned(),
        Some(quote @ ('\'' | '“' | '”' | '„' | '‘' | '’')) => {
            format!("`{quote}`; use straight double quotes")
        }
        Some(_) if !word.is_empty() => format!("`{word}`"),
        Some(other) if other.is_ascii_graphic() => format!("`{other}`"),
        Some(other) => format!("the character U+{:04X}", u32::from(other)),
    }
}
