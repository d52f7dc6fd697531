//! Catalogs of game text: `{"key": "text", "other": ["variant", "variant"]}`.
//!
//! A key is one site, whose plain form is its variants with a [`SEPARATOR`] between them. A key that
//! the file lacks is a site with no bytes. So adding a variant or a key is an edit like any other.

use std::collections::HashSet;
use std::sync::Arc;

use super::sites::{self, Mark, Trail};
use super::{Fault, MAX_VALUES, Member, Node, TOO_MANY_VALUES, Value};
use crate::Kind;
use crate::scan::Scan;

/// ASCII's record separator, which no text holds.
pub const SEPARATOR: &str = "\u{1e}";

/// Each member of a catalog, with its variants.
pub fn entries<'a>(root: &'a Node<'a>) -> Result<Vec<(&'a Member<'a>, Vec<&'a str>)>, Fault> {
    let refuse = |node: &Node<'_>, reason: &str| Fault { offset: node.span.start, reason: reason.to_owned() };
    let Value::Object(members) = &root.value else {
        return Err(refuse(root, r#"a catalog is an object, as in {"key": "text"}"#));
    };
    super::repeated_key(members).map_or(Ok(()), Err)?;
    let text = |node: &'a Node<'a>| match &node.value {
        Value::String(text) if text.contains(SEPARATOR) => Err(refuse(node, "text cannot hold the character U+001E")),
        Value::String(text) => Ok(&**text),
        _ => Err(refuse(node, "expected text in double quotes, or a list of such variants")),
    };
    let entry = |member: &'a Member<'a>| match &member.node.value {
        Value::Array(variants) => Ok((member, variants.iter().map(text).collect::<Result<_, _>>()?)),
        _ => Ok((member, vec![text(&member.node)?])),
    };
    members.iter().map(entry).collect()
}

/// The keys of `wanted` that the file lacks get sites after its last member.
pub(crate) fn scan(text: &str, line_starts: &[usize], wanted: Vec<Arc<str>>) -> Result<Scan, String> {
    let root = super::parse(text).map_err(|fault| fault.describe(text))?;
    let entries = entries(&root).map_err(|fault| fault.describe(text))?;
    if entries.len() > MAX_VALUES {
        return Err(TOO_MANY_VALUES.to_owned());
    }
    let mark = |span, name: Arc<str>, value| Mark {
        span,
        literal: Ok(sites::literal(Kind::String, value)),
        trail: Trail::TOP.key(&name),
        name,
    };
    let mut marks = Vec::new();
    for (member, variants) in &entries {
        marks.push(mark(member.node.span.clone(), Arc::from(&*member.key), variants.join(SEPARATOR)));
    }
    let end = entries.last().map_or(root.span.start + 1, |(member, _)| member.node.span.end);
    let mut known: HashSet<&str> = entries.iter().map(|(member, _)| &*member.key).collect();
    let mut missing: Vec<Arc<str>> = wanted.iter().filter(|key| known.insert(key)).cloned().collect();
    missing.sort();
    marks.extend(missing.into_iter().map(|key| mark(end..end, key, String::new())));
    Ok(sites::finish(marks, text, line_starts))
}
