//! TOML, through the `toml` crate, which gives spans.

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_writer::{ToTomlValue, TomlStringBuilder};

use super::{Language, Old, numbers, with_lf};
use crate::Kind;
use crate::data::{Fault, Member, Node, Value};

pub(super) struct Toml;

impl Language for Toml {
    fn scan<'a>(&self, text: &'a str) -> Result<Node<'a>, Fault> {
        let table = DeTable::parse(text);
        let table = table.map_err(|error| Fault::new(error.span().unwrap_or_default().start, error.message()))?;
        Ok(Node { span: table.span(), value: object(table.into_inner(), text) })
    }

    fn spell(&self, kind: Kind, old: Old<'_>, value: &str) -> String {
        match kind {
            Kind::Bool => value.to_owned(),
            Kind::Int | Kind::Float => numbers::spell(kind, old.spelling, value),
            Kind::Char | Kind::String | Kind::Choice => string(old.spelling, value).replace('\n', old.line_end),
        }
    }

    fn comment_mark(&self) -> &'static str {
        "#"
    }
}

fn object<'a>(table: DeTable<'a>, text: &'a str) -> Value<'a> {
    let mut members = Vec::with_capacity(table.len());
    for (key, value) in table {
        members.push(Member { start: key.span().start, key: key.into_inner(), node: node(value, text) });
    }
    Value::Object(members)
}

fn node<'a>(parsed: Spanned<DeValue<'a>>, text: &'a str) -> Node<'a> {
    let span = parsed.span();
    let value = match parsed.into_inner() {
        DeValue::Boolean(on) => Value::Bool(on),
        DeValue::String(_) if text[span.clone()].contains("\r\n") => lines(&text[span.clone()]),
        DeValue::String(string) => Value::String(string),
        DeValue::Float(_) if text[span.clone()].ends_with(['f', 'n']) => Value::Other,
        DeValue::Integer(_) | DeValue::Float(_) => Value::Number(numbers::as_rust(&text[span.clone()])),
        DeValue::Datetime(_) => Value::Other,
        DeValue::Array(items) => Value::Array(items.into_iter().map(|item| node(item, text)).collect()),
        DeValue::Table(table) => object(table, text),
    };
    Node { span, value }
}

/// A string of several lines, as it would be read in a file with LF.
fn lines(spelling: &str) -> Value<'static> {
    match DeValue::parse(&with_lf(spelling)).map(Spanned::into_inner) {
        Ok(DeValue::String(string)) => Value::String(string.into_owned().into()),
        _ => Value::Other,
    }
}

/// Keeps the sort of quotes, if they can hold the value.
fn string(original: &str, value: &str) -> String {
    let builder = TomlStringBuilder::new(value);
    let string = if original.starts_with("'''") {
        builder.as_ml_literal().unwrap_or_else(|| builder.as_ml_basic())
    } else if original.starts_with("\"\"\"") {
        builder.as_ml_basic()
    } else if original.starts_with('\'') {
        builder.as_literal().unwrap_or_else(|| builder.as_basic())
    } else {
        builder.as_basic()
    };
    string.to_toml_value()
}
