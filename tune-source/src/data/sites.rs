//! Lists the values of a data file as sites.
//!
//! A value's place is its path with the indices masked, so the same field of each element of an
//! array makes a run of twins, told apart by all that their elements hold.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::{MAX_VALUES, Member, Node, TOO_MANY_VALUES, Value, parse_to_list, push_index, push_key, rows};
use crate::identity::{Hash, Index, RangeHashes, Surroundings};
use crate::scan::{Cursor, Scan};
use crate::{Kind, Literal, Options, Position, Row, Site, Syntax, Wrapper};

/// The fields that say which element of an array this is, wherever it is moved.
const NAMING_KEYS: [&str; 3] = ["id", "key", "name"];

/// A value that was found, before it has an anchor.
pub(super) struct Mark {
    pub span: Range<usize>,
    pub name: Arc<str>,
    pub literal: Result<Literal, String>,
    pub trail: Trail,
    /// Its `first` is a byte until the marks are in order.
    pub row: Option<Row>,
}

/// The way from the top of the file to a value.
#[derive(Clone, Copy)]
pub(super) struct Trail {
    /// The keys, with a mask for each index.
    place: Hash,
    /// The keys, with all that each element on the way holds.
    exact: Hash,
    /// The keys, with the name of each element on the way, if all have one.
    named: Option<Hash>,
}

impl Trail {
    pub const TOP: Self = Self { place: Hash(1), exact: Hash(1), named: Some(Hash(1)) };

    pub fn key(self, key: &str) -> Self {
        let key = Hash::of(key);
        Self { place: self.place.and(key), exact: self.exact.and(key), named: self.named.map(|named| named.and(key)) }
    }

    fn element(self, element: &Node<'_>) -> Self {
        Self {
            place: self.place.number(0),
            exact: self.exact.and(digest(element)),
            named: self.named.zip(element_name(element)).map(|(named, name)| named.and(digest(name))),
        }
    }
}

/// The value that says which element of an array this is.
pub(super) fn element_name<'a>(element: &'a Node<'a>) -> Option<&'a Node<'a>> {
    // "Wave 2" may be another wave once they have been rearranged and numbered again.
    let is_name = |Member { key, node, .. }: &&Member<'_>| {
        NAMING_KEYS.contains(&&**key) && node.as_str().is_some_and(|name| !name.contains(char::is_numeric))
    };
    element.content().as_object()?.iter().find(is_name).map(|member| &member.node)
}

pub(crate) fn of_data(text: &str, syntax: Syntax, line_starts: &[usize]) -> Result<Scan, String> {
    let root = parse_to_list(text, syntax)?;
    if count_values(&root) > MAX_VALUES {
        return Err(TOO_MANY_VALUES.to_owned());
    }
    let mut walk = Walk { path: String::new(), marks: Vec::new() };
    walk.add(&root, Trail::TOP, "", "");
    Ok(finish(walk.marks, text, line_starts))
}

/// Counting is far quicker than hashing and naming them.
fn count_values(node: &Node<'_>) -> usize {
    match &node.value {
        Value::Array(items) => items.iter().map(count_values).sum(),
        Value::Object(members) => members.iter().map(|member| count_values(&member.node)).sum(),
        Value::Named(_, inner) => count_values(inner),
        Value::Null | Value::Alias(_) | Value::Other => 0,
        Value::Bool(_) | Value::Char(_) | Value::String(_) | Value::Number(_) => 1,
    }
}

struct Walk {
    path: String,
    marks: Vec<Mark>,
}

impl Walk {
    /// `key` is the nearest one above the node, and `type_name` what the file calls it.
    fn add(&mut self, node: &Node<'_>, trail: Trail, key: &str, type_name: &str) {
        let (length, first) = (self.path.len(), self.marks.len());
        let literal = match &node.value {
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    push_index(&mut self.path, index);
                    self.add(item, trail.element(item), key, "");
                    self.path.truncate(length);
                }
                return self.join_in_row(first, node, key, type_name);
            }
            Value::Object(members) => {
                for member in members {
                    push_key(&mut self.path, &member.key);
                    self.add(&member.node, trail.key(&member.key), &member.key, "");
                    self.path.truncate(length);
                }
                return self.join_in_row(first, node, key, type_name);
            }
            // A name is no part of the path, but another variant's `speed` is another value.
            Value::Named(name, inner) => {
                return self.add(inner, trail.key(name), key, if name.is_empty() { type_name } else { name });
            }
            Value::Null | Value::Alias(_) | Value::Other => return,
            Value::Bool(on) => Ok(literal(Kind::Bool, on.to_string())),
            Value::Char(character) => Ok(literal(Kind::Char, character.to_string())),
            Value::String(text) => Ok(literal(Kind::String, String::from(&**text))),
            Value::Number(spelling) => Literal::parse(spelling),
        };
        let name = Arc::from(if self.path.is_empty() { "value" } else { &self.path });
        self.marks.push(Mark { span: node.span.clone(), name, literal, trail, row: None });
    }

    /// Puts the marks from `first` on in one row, if `node` is a colour or a vector.
    fn join_in_row(&mut self, first: usize, node: &Node<'_>, key: &str, type_name: &str) {
        let marks = &mut self.marks[first..];
        if !(2..=4).contains(&marks.len()) {
            return;
        }
        let start = marks.iter().map(|mark| mark.span.start).min().unwrap_or_default();
        for (mark, row) in marks.iter_mut().zip(rows::of(node, &self.path, key, type_name, start).unwrap_or_default()) {
            mark.row = Some(row);
        }
    }
}

pub(super) fn literal(kind: Kind, value: String) -> Literal {
    Literal { kind, suffix: kind.only_type(), value }
}

/// A hash of a value that a formatter does not change, even one that sorts keys.
pub(super) fn digest(node: &Node<'_>) -> Hash {
    match &node.value {
        Value::Null | Value::Other => Hash(0),
        Value::Alias(original) => Hash(5).number(original.span.len()),
        Value::Named(name, inner) => Hash::of(name).and(digest(inner)),
        Value::Char(character) => Hash(6).number(*character as usize),
        Value::Bool(on) => Hash(1).number(usize::from(*on)),
        Value::Number(spelling) => Hash::of(spelling.strip_suffix(".0").unwrap_or(spelling)),
        Value::String(text) => Hash::of(text).number(2),
        Value::Array(items) => items.iter().fold(Hash(3), |hash, item| hash.and(digest(item))),
        Value::Object(members) => {
            let members = members.iter().map(|member| Hash::of(&member.key).and(digest(&member.node)).0);
            Hash(members.fold(4, u64::wrapping_add))
        }
    }
}

/// Puts marks in the order of the text, and anchors them.
pub(super) fn finish(mut marks: Vec<Mark>, text: &str, line_starts: &[usize]) -> Scan {
    marks.sort_by_key(|mark| mark.span.start);
    let mut firsts = HashMap::new();
    for (index, mark) in marks.iter_mut().enumerate() {
        if let Some(row) = &mut mark.row {
            row.first = *firsts.entry(row.first).or_insert(index);
        }
    }
    let surroundings = marks.iter().map(|Mark { trail, .. }| Surroundings {
        scope: trail.place,
        clause: trail.place,
        item: trail.place,
        exact: trail.exact,
        name: trail.named,
        ..Surroundings::default()
    });
    let places = marks.iter().map(|mark| mark.trail.place);
    let (index, anchors) = Index::build(&surroundings.collect::<Vec<_>>(), &RangeHashes::new(&[]), places);

    let (options, scope) = (Arc::new(Options::default()), Arc::<str>::from(""));
    let mut cursor = Cursor::new(text, line_starts);
    let sites = marks.into_iter().zip(anchors).map(|(Mark { span, name, literal, row, .. }, anchor)| {
        let (line, column) = cursor.advance(span.start);
        // A key that the file lacks must not take its neighbour's comment.
        let below_comment = if span.is_empty() { 1 } else { line };
        Site {
            span,
            line,
            column,
            attribute_lines: below_comment..below_comment,
            is_unsafe: false,
            declared: literal.as_ref().ok().and_then(|literal| literal.suffix),
            literal,
            name,
            scope: scope.clone(),
            options: options.clone(),
            wrapper: Some(Wrapper::Data),
            position: Position::Free,
            row: row.map(Box::new),
            path_start: None,
            choice_of: None,
            binds_tightly: false,
            is_divisor: false,
            anchor,
            turn: 0,
        }
    });
    Scan {
        sites: sites.collect(),
        enums: Vec::new(),
        shaders: Vec::new(),
        divisors: Default::default(),
        index,
        is_whole: true,
        additions: HashMap::new(),
    }
}
