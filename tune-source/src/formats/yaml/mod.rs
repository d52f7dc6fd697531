//! YAML, through granit-parser, which gives spans. Scalars mean what `yaml_serde` takes them for.

mod spelling;
mod wrapping;

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use granit_parser::{Event, Parser, ScalarKind, ScalarStyle, StrInput, Tag};

use super::{Language, Old, mark_length, numbers};
use crate::data::{Fault, MAX_DEPTH, Member, Node, TOO_DEEP, Value};
use crate::{Kind, Literal};

const QUOTES: [char; 2] = ['"', '\''];

pub(super) struct Yaml;

impl Language for Yaml {
    fn scan<'a>(&self, text: &'a str) -> Result<Node<'a>, Fault> {
        let start = mark_length(text);
        Scanner { text, start, events: Parser::new_from_str(&text[start..]), anchors: HashMap::new() }.file()
    }

    fn spell(&self, kind: Kind, old: Old<'_>, value: &str) -> String {
        // A tag can make a number or a bool of what is quoted.
        let bare = old.spelling.trim_matches(QUOTES);
        let quote = &old.spelling[..usize::from(old.spelling.starts_with(QUOTES))];
        match kind {
            Kind::Bool => format!("{quote}{}{quote}", spelling::boolean(bare, value)),
            Kind::Int | Kind::Float => format!("{quote}{}{quote}", numbers::spell(kind, bare, value)),
            Kind::Char | Kind::String | Kind::Choice => spelling::string(old, value),
        }
    }

    fn brackets(&self, text: &str) -> Vec<Range<usize>> {
        let mut brackets = Vec::new();
        if let Ok(root) = self.scan(text) {
            add_brackets(&root, text, &mut brackets);
        }
        brackets
    }

    fn comment_mark(&self) -> &'static str {
        "#"
    }
}

fn add_brackets(node: &Node<'_>, text: &str, brackets: &mut Vec<Range<usize>>) {
    match &node.value {
        Value::Array(_) | Value::Object(_) if text[node.span.start..].starts_with(['[', '{']) => {
            brackets.push(node.span.clone());
        }
        Value::Array(items) => items.iter().for_each(|item| add_brackets(item, text, brackets)),
        Value::Object(members) => members.iter().for_each(|member| add_brackets(&member.node, text, brackets)),
        Value::Named(_, inner) => add_brackets(inner, text, brackets),
        _ => {}
    }
}

type Spanned<'a> = (Event<'a>, Range<usize>);

struct Scanner<'a> {
    text: &'a str,
    /// Where the parser's text starts.
    start: usize,
    events: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Arc<Node<'a>>>,
}

impl<'a> Scanner<'a> {
    fn file(&mut self) -> Result<Node<'a>, Fault> {
        let mut root = None;
        loop {
            match self.next()? {
                (Event::StreamEnd { .. }, _) => return Ok(root.unwrap_or(Node::NULL)),
                (Event::DocumentStart { .. }, span) if root.is_some() => {
                    return Err(Fault::new(span.start, "a file can hold only one YAML document"));
                }
                (Event::DocumentStart { .. }, _) => {
                    let first = self.next()?;
                    root = Some(self.node(first, 0)?);
                }
                _ => {}
            }
        }
    }

    fn next(&mut self) -> Result<Spanned<'a>, Fault> {
        loop {
            match self.events.next() {
                Some(Ok((event, _))) if !is_structure(&event) => {}
                Some(Ok((event, span))) => {
                    let bytes = span.byte_range().unwrap_or_default();
                    return Ok((event, self.start + bytes.start..self.start + bytes.end));
                }
                Some(Err(error)) => {
                    return Err(Fault::new(self.start + error.marker().byte_offset().unwrap_or(0), error.info()));
                }
                None => return Err(Fault::new(self.text.len(), "the file ends too soon")),
            }
        }
    }

    fn node(&mut self, (event, span): Spanned<'a>, depth: usize) -> Result<Node<'a>, Fault> {
        if depth > MAX_DEPTH {
            return Err(Fault::new(span.start, TOO_DEEP));
        }
        let (mut node, anchor, tag) = match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                (self.scalar(value, style, span, tag.as_deref()), anchor_id, tag)
            }
            Event::SequenceStart { anchor_id, tag, .. } => (self.sequence(span.start, depth)?, anchor_id, tag),
            Event::MappingStart { anchor_id, tag, .. } => (self.mapping(span.start, depth)?, anchor_id, tag),
            Event::Alias { anchor_id, .. } => {
                let value = self.anchors.get(&anchor_id).cloned().map_or(Value::Other, Value::Alias);
                return Ok(Node { span, value });
            }
            _ => return Err(Fault::new(span.start, "expected a value")),
        };
        if let Some(tag) = tag.filter(|tag| tag.core_suffix().is_none()) {
            let name = Cow::Owned(tag.suffix().to_owned());
            node = Node { span: node.span.clone(), value: Value::Named(name, Box::new(node)) };
        }
        if anchor != 0 {
            self.anchors.insert(anchor, Arc::new(node.clone()));
        }
        Ok(node)
    }

    fn sequence(&mut self, start: usize, depth: usize) -> Result<Node<'a>, Fault> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd { .. }, last) => {
                    return Ok(Node { span: start..last.end, value: Value::Array(items) });
                }
                item => items.push(self.node(item, depth + 1)?),
            }
        }
    }

    fn mapping(&mut self, start: usize, depth: usize) -> Result<Node<'a>, Fault> {
        let mut members = Vec::new();
        loop {
            let Node { span, value } = match self.next()? {
                (Event::MappingEnd { .. }, last) => {
                    return Ok(Node { span: start..last.end, value: Value::Object(members) });
                }
                key => self.node(key, depth + 1)?,
            };
            let key = match value {
                Value::String(key) => key,
                _ => Cow::Borrowed(self.text.get(span.clone()).unwrap_or_default().trim()),
            };
            let first = self.next()?;
            members.push(Member { key, start: span.start, node: self.node(first, depth + 1)? });
        }
    }

    fn scalar(&self, value: Cow<'a, str>, style: ScalarStyle, span: Range<usize>, tag: Option<&Tag>) -> Node<'a> {
        let written = &self.text[span.clone()];
        let value = match (style.kind(), tag.and_then(Tag::core_suffix)) {
            (_, Some(tag @ ("int" | "float" | "bool" | "null"))) => tagged(tag, written.trim_matches(QUOTES)),
            (ScalarKind::Literal | ScalarKind::Folded, _) => return self.block(value, style, span),
            (ScalarKind::Plain, _) if span.is_empty() => Value::Null,
            (ScalarKind::Plain, tag) if tag != Some("str") => not_text(written).unwrap_or(Value::String(value)),
            _ => Value::String(value),
        };
        Node { span, value }
    }

    /// The span of a `|` or `>` scalar runs from that mark to the end of its last line of text.
    fn block(&self, value: Cow<'a, str>, style: ScalarStyle, span: Range<usize>) -> Node<'a> {
        let lines = value.strip_suffix('\n').unwrap_or(&value);
        let ends_in_blank_line = lines.rsplit('\n').next().is_some_and(|last| last.trim().is_empty());
        let Some(syntax) = style.block_syntax().filter(|_| !ends_in_blank_line) else {
            return Node { span, value: Value::Other };
        };
        let last_letter = span.start + self.text[span.clone()].trim_end().len();
        let end = self.text[last_letter..].find(['\r', '\n']).map_or(self.text.len(), |rest| last_letter + rest);
        // Where the file has no last line end, `yaml_serde` adds none.
        let value = if end == self.text.len() { Cow::Owned(lines.to_owned()) } else { value };
        Node { span: span.start - syntax.header_bytes_before_span as usize..end, value: Value::String(value) }
    }
}

/// With features that another crate may turn on, the parser also tells of comments.
fn is_structure(event: &Event<'_>) -> bool {
    matches!(
        event,
        Event::StreamEnd { .. }
            | Event::DocumentStart { .. }
            | Event::Scalar { .. }
            | Event::Alias { .. }
            | Event::SequenceStart { .. }
            | Event::SequenceEnd { .. }
            | Event::MappingStart { .. }
            | Event::MappingEnd { .. }
    )
}

/// What a scalar is under `!!int`, `!!float`, `!!bool` or `!!null`. One that does not fit its tag cannot be edited.
fn tagged<'a>(tag: &str, scalar: &'a str) -> Value<'a> {
    let is_whole = |number: &str| Literal::parse(number).is_ok_and(|literal| literal.kind == Kind::Int);
    match (tag, not_text(scalar)) {
        ("int", Some(Value::Number(number))) if is_whole(&number) => Value::Number(number),
        ("float", Some(value @ Value::Number(_))) | ("bool", Some(value @ Value::Bool(_))) => value,
        ("null", _) => Value::Null,
        _ => Value::Other,
    }
}

/// What a scalar without quotes is, unless it is text.
fn not_text(scalar: &str) -> Option<Value<'_>> {
    match scalar {
        "" | "~" | "null" | "Null" | "NULL" => return Some(Value::Null),
        "true" | "True" | "TRUE" => return Some(Value::Bool(true)),
        "false" | "False" | "FALSE" => return Some(Value::Bool(false)),
        _ => {}
    }
    let unsigned = if matches!(scalar.as_bytes()[0], b'+' | b'-') { &scalar[1..] } else { scalar };
    let has_digits =
        |digits: &[u8], radix| !digits.is_empty() && digits.iter().all(|&it| char::from(it).is_digit(radix));
    let is_number = match unsigned.as_bytes() {
        b".inf" | b".Inf" | b".INF" | b".nan" | b".NaN" | b".NAN" => return Some(Value::Other),
        [b'0', b'x', digits @ ..] => has_digits(digits, 16),
        [b'0', b'o', digits @ ..] => has_digits(digits, 8),
        [b'0', b'b', digits @ ..] => has_digits(digits, 2),
        [b'0', digits @ ..] if has_digits(digits, 10) => false,
        [b'0'..=b'9' | b'.', ..] => unsigned.parse().is_ok_and(f64::is_finite),
        _ => false,
    };
    is_number.then(|| Value::Number(numbers::as_rust(scalar)))
}
