//! What `yaml_serde` needs help with.

use std::borrow::Cow;

use tune_source::data::{Fault, Node, Value};

use crate::loading::Input;

/// The text with spaces for the quotes of `!!int "3"` and the like, which `yaml_serde` gives to no number or bool.
pub fn with_bare_numbers<'a>(input: &Input<'a>) -> Cow<'a, str> {
    let mut text = Cow::Borrowed(input.text);
    // A file with no such tag is spared the scan.
    if (text.contains("!!") || text.contains("tag:yaml.org"))
        && let Ok(root) = input.tree()
    {
        unquote(root, &mut text);
    }
    text
}

fn unquote(node: &Node<'_>, text: &mut Cow<'_, str>) {
    match &node.value {
        Value::Array(items) => items.iter().for_each(|item| unquote(item, text)),
        Value::Object(members) => members.iter().for_each(|member| unquote(&member.node, text)),
        Value::Named(_, inner) => unquote(inner, text),
        Value::Number(_) | Value::Bool(_) if text[node.span.clone()].starts_with(['"', '\'']) => {
            let bare = text[node.span.clone()].replace(['"', '\''], " ");
            text.to_mut().replace_range(node.span.clone(), &bare);
        }
        _ => {}
    }
}

/// An error in a text that was read from byte `start` on.
pub fn fault(start: usize, error: &yaml_serde::Error) -> Fault {
    let message = error.to_string();
    let Some(place) = error.location() else { return Fault::new(start, message) };
    Fault::new(
        start + place.index(),
        message.replacen(&format!(" at line {} column {}", place.line(), place.column()), "", 1),
    )
}
