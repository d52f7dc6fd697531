//! Lists the values of a JSON file as sites.
//!
//! A value's place is its path with the indices masked, so the same field of each element of an
//! array makes a run of twins, told apart by all that their elements hold.

use std::ops::Range;
use std::sync::Arc;

use super::{MAX_VALUES, Member, Node, TOO_MANY_VALUES, Value, push_index, push_key};
use crate::identity::{Hash, Index, RangeHashes, Surroundings};
use crate::scan::{Cursor, Scan};
use crate::{Kind, Literal, Options, Position, Site, Wrapper};

/// The fields that say which element of an array this is, wherever it is moved.
const NAMING_KEYS: [&str; 3] = ["id", "key", "name"];

/// A value that was found, before it has an anchor.
pub(super) struct Mark {
    pub span: Range<usize>,
    pub name: Arc<str>,
    pub literal: Result<Literal, String>,
    pub trail: Trail,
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
    element.as_object()?.iter().find(is_name).map(|member| &member.node)
}

pub(crate) fn of_data(text: &str, line_starts: &[usize]) -> Result<Scan, String> {
    let root = super::parse(text).map_err(|fault| fault.describe(text))?;
    if count(&root) > MAX_VALUES {
        return Err(TOO_MANY_VALUES.to_owned());
    }
    let mut marks = Vec::new();
    walk(&root, &mut String::new(), Trail::TOP, &mut marks);
    Ok(finish(marks, text, line_starts))
}

fn count(node: &Node<'_>) -> usize {
    match &node.value {
        Value::Array(items) => items.iter().map(count).sum(),
        Value::Object(members) => members.iter().map(|member| count(&member.node)).sum(),
        _ => 1,
    }
}

fn walk(node: &Node<'_>, path: &mut String, trail: Trail, marks: &mut Vec<Mark>) {
    let length = path.len();
    let literal = match &node.value {
        Value::Array(items) => {
            return items.iter().enumerate().for_each(|(index, item)| {
                push_index(path, index);
                walk(item, path, trail.element(item), marks);
                path.truncate(length);
            });
        }
        Value::Object(members) => {
            return members.iter().for_each(|Member { key, node, .. }| {
                push_key(path, key);
                walk(node, path, trail.key(key), marks);
                path.truncate(length);
            });
        }
        Value::Null => return,
        Value::Bool(on) => Ok(literal(Kind::Bool, on.to_string())),
        Value::String(text) => Ok(literal(Kind::String, text.to_string())),
        Value::Number(spelling) => Literal::parse(spelling),
    };
    let name = Arc::from(if path.is_empty() { "value" } else { path });
    marks.push(Mark { span: node.span.clone(), name, literal, trail });
}

pub(super) fn literal(kind: Kind, value: String) -> Literal {
    Literal { kind, suffix: kind.only_type(), value }
}

/// A hash of a value that a formatter does not change, even one that sorts keys.
pub(super) fn digest(node: &Node<'_>) -> Hash {
    match &node.value {
        Value::Null => Hash(0),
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

/// Anchors marks, which come in the order of the text.
pub(super) fn finish(marks: Vec<Mark>, text: &str, line_starts: &[usize]) -> Scan {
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
    let sites = marks.into_iter().zip(anchors).map(|(Mark { span, name, literal, .. }, anchor)| {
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
            row: None,
            choice_of: None,
            binds_tightly: false,
            anchor,
            turn: 0,
        }
    });
    Scan { sites: sites.collect(), enums: Vec::new(), index, is_whole: true }
}
