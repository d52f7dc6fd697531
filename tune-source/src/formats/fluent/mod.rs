//! Fluent, through fluent-syntax. A message, a term or an attribute is a key, and its text is the
//! pattern as it is written, less its indent.

mod entries;
mod layout;

use std::collections::HashMap;

pub use entries::entries;
use layout::{BLANKS, INDENT, pattern};

use super::{Addition, Group, Language, Old, line_end_of, mark_length};
use crate::Kind;
use crate::data::variants::{NO_TEXT, SEPARATOR};
use crate::data::{Fault, Member, Node, Value};
use crate::patch::Patch;

pub(super) struct Fluent;

impl Language for Fluent {
    fn scan<'a>(&self, text: &'a str) -> Result<Node<'a>, Fault> {
        Ok(entries(text)?.root)
    }

    fn spell(&self, _: Kind, old: Old<'_>, value: &str) -> String {
        // What is not Fluent was refused when it was set, unless a preset or the store was edited by hand.
        pattern(old, value).unwrap_or_else(|_| format!("{{ {:?} }}", value.replace(char::is_control, " ")))
    }

    fn comment_mark(&self) -> &'static str {
        "#"
    }

    fn spell_text(&self, old: Old<'_>, value: &str) -> String {
        // Fluent has no null, so the key has to go.
        if value == NO_TEXT { String::new() } else { self.spell(Kind::String, old, value) }
    }

    fn check_text(&self, value: &str) -> Result<(), String> {
        if value.contains(SEPARATOR) {
            return Err("a Fluent message has one text; for variants, write a selector".to_owned());
        }
        pattern(Old::alone(""), value).map(drop).map_err(|reason| format!("this is not Fluent: {reason}"))
    }

    fn text_as_kept(&self, value: &str) -> String {
        layout::as_kept(value)
    }

    fn addition(&self, text: &str, root: &Node<'_>, key: &str) -> Option<Addition> {
        let (message, attribute) = key.split_once('.').map_or((key, None), |(message, rest)| (message, Some(rest)));
        if !is_identifier(message) || !attribute.is_none_or(is_identifier) {
            return None;
        }
        let (members, line_end) = (root.as_object()?, line_end_of(text));
        let mut own = members.iter().filter(|member| message_of(&member.key) == message);
        if own.clone().any(is_broken) {
            return None;
        }
        let before = attribute.map_or(" ".to_owned(), |name| format!("{line_end}{INDENT}.{name} = "));
        let offset = match (own.next(), attribute) {
            (Some(first), Some(_)) => own.next_back().unwrap_or(first).node.span.end,
            (Some(first), None) if first.node.value == Value::Null => first.node.span.end,
            // The message has only attributes so far, and its own text goes after its `=`.
            (Some(first), None) => text[..first.start].trim_end().len(),
            (None, _) => {
                // After a line with nothing on it, a comment at the top is not taken for this message's.
                let last = members.chunk_by(is_same_message).rfind(|message| !message.iter().any(is_broken));
                let last = last.and_then(<[_]>::last).map(|member| member.node.span.end);
                let gap = line_end.repeat(if last.is_some() { 1 } else { 2 * usize::from(!text.trim().is_empty()) });
                let group =
                    Group { name: message.to_owned(), before_first: format!("{gap}{message} ="), ..Group::default() };
                let offset = last.unwrap_or(text.trim_end().len());
                return Some(Addition { offset, before, group: Some(group), ..Addition::default() });
            }
        };
        Some(Addition { offset, before, ..Addition::default() })
    }

    fn remove_keys(&self, text: &str, patches: &mut [(&str, &mut Patch)]) {
        let (removed, others): (Vec<_>, Vec<_>) = patches.iter_mut().partition(|(_, patch)| patch.text.is_empty());
        let Some(Ok(root)) = (!removed.is_empty()).then(|| self.scan(text)) else { return };
        let mut removed: HashMap<&str, &mut Patch> = removed.into_iter().map(|(key, it)| (*key, &mut **it)).collect();
        for members in root.as_object().unwrap_or_default().chunk_by(is_same_message) {
            let is_emptied = members.iter().all(|member| removed.contains_key(&*member.key))
                && others.iter().all(|(key, _)| message_of(key) != message_of(&members[0].key));
            for (index, member) in members.iter().enumerate() {
                let Some(patch) = removed.get_mut(&*member.key) else { continue };
                let start = if member.key.contains('.') { member.start } else { member.node.span.start };
                let mut before = text[..start].trim_end_matches(BLANKS);
                if is_emptied && index == 0 {
                    // The line that names the message goes as well.
                    let above = before.rsplit_once('\n').map_or(&text[..mark_length(text)], |(above, _)| above);
                    before = above.strip_suffix('\r').unwrap_or(above);
                }
                patch.span.start = before.len();
            }
        }
    }
}

fn is_broken(member: &Member<'_>) -> bool {
    member.node.value == Value::Other
}

fn is_same_message(left: &Member<'_>, right: &Member<'_>) -> bool {
    message_of(&left.key) == message_of(&right.key)
}

fn message_of(key: &str) -> &str {
    key.split_once('.').map_or(key, |(message, _)| message)
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '-'))
}
