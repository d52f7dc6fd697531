//! Catalogs of game text: `{"key": "text", "menu": {"other": ["variant", "variant"]}}`.
//!
//! A key is one site, whose plain form is its variants with a [`SEPARATOR`] between them. A key that
//! the file lacks is a site with no bytes. So adding a variant or a key is an edit like any other.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::sites::{self, Mark, Trail};
pub use super::variants::{NO_TEXT, SEPARATOR};
use super::{Fault, MAX_VALUES, Node, Rejection, TOO_MANY_VALUES, Value, is_comment_key, parse_to_list};
use crate::formats::Addition;
use crate::scan::Scan;
use crate::{Kind, Syntax, Type};

/// A key of a catalog.
pub struct Entry<'a> {
    /// With the keys of the objects around it, as in `menu.play`.
    pub key: String,
    /// Its value.
    pub node: &'a Node<'a>,
    /// It has none if it leaves the key to the fallback.
    pub variants: Vec<&'a str>,
}

impl Entry<'_> {
    /// Whether the file names it in a Fluent entry that does not parse.
    pub fn is_broken(&self) -> bool {
        self.node.value == Value::Other
    }
}

/// Whether a key that is spelled like this has no text of its own.
pub fn lacks_text(spelling: &str) -> bool {
    let is_empty_list = spelling.strip_prefix('[').is_some_and(|rest| rest.trim_start() == "]");
    is_empty_list || matches!(spelling, "" | "null")
}

/// Each key of a catalog, in the order of the text.
pub fn entries<'a>(root: &'a Node<'a>) -> Result<Vec<Entry<'a>>, Rejection> {
    if root.as_object().is_none() {
        return Err(Fault::new(root.span.start, r#"a catalog is an object, as in {"key": "text"}"#).into());
    }
    let mut entries = Vec::new();
    collect(root, "", &mut HashSet::new(), &mut entries)?;
    Ok(entries)
}

fn collect<'a>(
    object: &'a Node<'a>,
    prefix: &str,
    keys: &mut HashSet<String>,
    entries: &mut Vec<Entry<'a>>,
) -> Result<(), Rejection> {
    for member in object.as_object().unwrap_or_default() {
        let (key, node) = (format!("{prefix}{}", member.key), &member.node);
        let added = if node.as_object().is_some() {
            collect(node, &format!("{key}."), keys, entries)
        } else if keys.insert(key.clone()) {
            variants(&key, node).map(|variants| entries.push(Entry { key, node, variants }))
        } else {
            Err(Rejection { fault: Fault::new(member.start, "this key is given twice; remove one"), field: key })
        };
        if !is_comment_key(&member.key) {
            added?;
        }
    }
    Ok(())
}

fn variants<'a>(key: &str, node: &'a Node<'a>) -> Result<Vec<&'a str>, Rejection> {
    let text = |node: &'a Node<'a>, index: Option<usize>| {
        let reason = match &node.value {
            Value::String(text) if text.contains(SEPARATOR) => "text cannot hold the character U+001E",
            Value::String(text) => return Ok(&**text),
            _ => "expected text in double quotes, or a list of such variants",
        };
        let field = index.map_or_else(|| key.to_owned(), |index| format!("{key}[{index}]"));
        Err(Rejection { fault: Fault::new(node.span.start, reason), field })
    };
    match &node.value {
        Value::Null | Value::Other => Ok(Vec::new()),
        Value::Array(variants) => variants.iter().zip(0..).map(|(node, index)| text(node, Some(index))).collect(),
        _ => Ok(vec![text(node, None)?]),
    }
}

/// The keys of `wanted` that the file lacks get sites where they would be added.
pub(crate) fn scan(text: &str, syntax: Syntax, line_starts: &[usize], wanted: Vec<Arc<str>>) -> Result<Scan, String> {
    syntax.check_holds_text()?;
    let (language, root) = (syntax.language()?, parse_to_list(text, syntax)?);
    let mut entries = entries(&root).map_err(|rejection| rejection.fault.describe(text))?;
    // An empty Fluent message is filled in like a key that the file lacks.
    entries.retain(|entry| !entry.node.span.is_empty());
    if entries.len() > MAX_VALUES {
        return Err(TOO_MANY_VALUES.to_owned());
    }
    let mark = |span, name: Arc<str>, value| Mark {
        span,
        literal: Ok(sites::literal(Kind::String, value)),
        trail: Trail::TOP.key(&name),
        name,
        row: None,
    };
    let mut marks = Vec::new();
    for entry in &entries {
        let mut mark = mark(entry.node.span.clone(), Arc::from(&*entry.key), entry.variants.join(SEPARATOR));
        if entry.is_broken() {
            // It keeps its site, so that its edit waits for the file to be mended.
            mark.literal = Err("its entry does not parse".to_owned());
        }
        marks.push(mark);
    }

    let mut known: HashSet<&str> = entries.iter().map(|entry| &*entry.key).collect();
    let missing = wanted.iter().filter(|key| known.insert(key));
    let mut missing: Vec<(Arc<str>, Addition)> =
        missing.filter_map(|key| Some((key.clone(), language.addition(text, &root, key)?))).collect();
    // At one place, what continues the last entry comes first, and the keys of a group stay together.
    missing.sort_by(|(left_key, left), (right_key, right)| (&left.group, left_key).cmp(&(&right.group, right_key)));
    marks.extend(
        missing.iter().map(|(key, addition)| mark(addition.offset..addition.offset, key.clone(), String::new())),
    );
    let mut scan = sites::finish(marks, text, line_starts);
    scan.sites.iter_mut().for_each(|site| site.declared = Some(Type::Str));
    Ok(Scan { additions: HashMap::from_iter(missing), ..scan })
}
