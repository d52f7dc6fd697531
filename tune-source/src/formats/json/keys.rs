//! Where a catalog's new key goes. No byte that is there moves, so every comment stays with its key.

use super::spelling::string;
use crate::data::Node;
use crate::formats::{Addition, Group, indent_of, line_end_of};

pub(super) fn addition(text: &str, root: &Node<'_>, key: &str) -> Addition {
    let (object, key) = innermost(root, key);
    let (key, line_end, inside) = (format!("{}: ", string("", key)), line_end_of(text), object.span.start + 1);
    let line_start = |offset: usize| text[..offset].rfind('\n').map_or(0, |end| end + 1);
    let rest_of_line = |offset: usize| text[offset..].lines().next().unwrap_or_default();

    let Some(last) = object.as_object().and_then(<[_]>::last) else {
        let indent = indent_of(&text[line_start(inside)..]);
        let after_last = if text[inside..].starts_with('}') { format!("{line_end}{indent}") } else { String::new() };
        let group = Group { before_others: ",".to_owned(), after_last, ..Group::default() };
        let before = format!("{line_end}{indent}  {key}");
        return Addition { offset: inside, before, group: Some(group), ..Addition::default() };
    };
    let before_last = &text[line_start(last.start)..last.start];
    let lead = if before_last.contains('{') { " ".to_owned() } else { format!("{line_end}{}", indent_of(before_last)) };
    let end = last.node.span.end;
    let after_last = rest_of_line(end).trim_start();
    let after_comma = after_last.strip_prefix(',').map(str::trim_start);
    if !after_comma.unwrap_or(after_last).starts_with('/') {
        return Addition { offset: end, before: format!(",{lead}{key}"), ..Addition::default() };
    }

    // A comment follows the last key. The new one goes below it if a comma is there, and else at the top.
    let on_new_line = |line: usize| Addition {
        offset: line + rest_of_line(line).len(),
        before: format!("{line_end}{}{key}", indent_of(before_last)),
        after: ",".to_owned(),
        group: None,
    };
    let after_brace = rest_of_line(inside).trim_start();
    if after_comma.is_some_and(|comment| comment.starts_with("//")) {
        on_new_line(end)
    } else if after_brace.is_empty() || after_brace.starts_with("//") {
        on_new_line(inside)
    } else {
        Addition { offset: inside, before: key, after: ", ".to_owned(), group: None }
    }
}

/// The deepest object that a key such as `menu.play` leads into, and the rest of the key.
fn innermost<'n, 'a, 'k>(object: &'n Node<'a>, key: &'k str) -> (&'n Node<'a>, &'k str) {
    for member in object.as_object().unwrap_or_default() {
        let rest = key.strip_prefix(&*member.key).and_then(|rest| rest.strip_prefix('.'));
        if let Some(rest) = rest.filter(|_| member.node.as_object().is_some()) {
            return innermost(&member.node, rest);
        }
    }
    (object, key)
}
