//! Fluent, through fluent-syntax. A message, a term or an attribute is a key, and its text is the
//! pattern as it is written, less its indent.

use std::borrow::Cow;
use std::collections::HashMap;

use fluent_syntax::ast::{Attribute, Entry};
use fluent_syntax::parser;

use super::{Addition, Group, Language, Old, check_line_ends, indent_of, line_end_of, mark_length};
use crate::Kind;
use crate::data::variants::{NO_TEXT, SEPARATOR};
use crate::data::{Fault, MAX_DEPTH, Member, Node, TOO_DEEP, Value};
use crate::patch::Patch;

const INDENT: &str = "    ";
/// Any other space, such as one that does not break, is text.
const BLANKS: [char; 3] = [' ', '\r', '\n'];

pub(super) struct Fluent;

impl Language for Fluent {
    fn scan<'a>(&self, text: &'a str) -> Result<Node<'a>, Fault> {
        check_depth(text)?;
        check_line_ends(text)?;
        let start = mark_length(text);
        let resource = parser::parse_runtime(&text[start..]).map_err(|(_, errors)| match errors.first() {
            Some(error) => Fault::new(start + error.pos.start, error.to_string()),
            None => Fault::new(start, "this is not Fluent"),
        })?;
        let mut heads = Vec::new();
        for entry in &resource.body {
            match entry {
                Entry::Message(message) => add_heads(text, message.id.name, 0, &message.attributes, &mut heads),
                Entry::Term(term) => add_heads(text, term.id.name, "-".len(), &term.attributes, &mut heads),
                _ => {}
            }
        }
        let limits: Vec<usize> = heads.iter().skip(1).map(|head| head.start).chain([text.len()]).collect();
        let members = heads.into_iter().zip(limits).filter_map(|(head, limit)| member(text, head, limit));
        Ok(Node { span: start..text.len(), value: Value::Object(members.collect()) })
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
        let old = Old { spelling: "", line_end: "\n", ends_file: false };
        pattern(old, value).map(drop).map_err(|reason| format!("this is not Fluent: {reason}"))
    }

    fn addition(&self, text: &str, root: &Node<'_>, key: &str) -> Option<Addition> {
        let (message, attribute) = key.split_once('.').map_or((key, None), |(message, rest)| (message, Some(rest)));
        if !is_identifier(message) || !attribute.is_none_or(is_identifier) {
            return None;
        }
        let (members, line_end) = (root.as_object()?, line_end_of(text));
        let mut own = members.iter().filter(|member| message_of(&member.key) == message);
        let before = attribute.map_or(" ".to_owned(), |name| format!("{line_end}{INDENT}.{name} = "));
        let offset = match (own.next(), attribute) {
            (Some(first), Some(_)) => own.next_back().unwrap_or(first).node.span.end,
            // The message has only attributes so far, and its own text goes after its `=`.
            (Some(first), None) => text[..first.start].trim_end().len(),
            (None, _) => {
                // After a line with nothing on it, a comment at the top is not taken for this message's.
                let last = members.last().map(|member| member.node.span.end);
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
        let is_same_message = |left: &Member<'_>, right: &Member<'_>| message_of(&left.key) == message_of(&right.key);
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

fn message_of(key: &str) -> &str {
    key.split_once('.').map_or(key, |(message, _)| message)
}

/// A key, and the bytes from its first mark to the end of its name.
struct Head {
    key: String,
    start: usize,
    end: usize,
}

/// The parser gives no spans, but its names are slices of the text.
fn add_heads(text: &str, name: &str, sigil: usize, attributes: &[Attribute<&str>], heads: &mut Vec<Head>) {
    let offset = |name: &str| name.as_ptr().addr() - text.as_ptr().addr();
    let (start, end) = (offset(name) - sigil, offset(name) + name.len());
    let id = &text[start..end];
    heads.push(Head { key: id.to_owned(), start, end });
    for name in attributes.iter().map(|attribute| attribute.id.name) {
        heads.push(Head { key: format!("{id}.{name}"), start: offset(name) - 1, end: offset(name) + name.len() });
    }
}

/// The pattern between a key and the next, if there is one. One that starts on a new line takes in that line end.
fn member(text: &str, head: Head, limit: usize) -> Option<Member<'_>> {
    let after_sign = head.end + text[head.end..limit].find('=')? + 1;
    let rest = &text[after_sign..limit];
    let pattern = rest[..rest.find("\n#").unwrap_or(rest.len())].trim_end_matches(BLANKS);
    let inline = pattern.trim_start_matches(' ');
    if inline.is_empty() {
        return None;
    }
    let spelling = if inline.starts_with(['\r', '\n']) { pattern } else { inline };
    let end = after_sign + pattern.len();
    let indent = common_indent(spelling);
    let mut lines = spelling.lines();
    let mut plain = lines.next().unwrap_or_default().to_owned();
    for line in lines {
        plain.extend(["\n", line.get(indent..).unwrap_or_default()]);
    }
    let node = Node { span: end - spelling.len()..end, value: Value::String(Cow::Owned(without_blank_start(&plain))) };
    Some(Member { key: Cow::Owned(head.key), start: head.start, node })
}

fn is_blank(line: &str) -> bool {
    line.trim_matches(BLANKS).is_empty()
}

fn without_blank_start(text: &str) -> String {
    text.split('\n').skip_while(|line| is_blank(line)).collect::<Vec<_>>().join("\n")
}

/// How many spaces all lines after the first start with.
fn common_indent(spelling: &str) -> usize {
    let lines = spelling.lines().skip(1).filter(|line| !is_blank(line));
    lines.map(|line| indent_of(line).bytes().take_while(|&byte| byte == b' ').count()).min().unwrap_or(0)
}

/// Lays a text out like the old one if it then parses as one pattern, and else in the usual way.
fn pattern(old: Old<'_>, value: &str) -> Result<String, String> {
    let value = without_blank_start(value.trim_end_matches(BLANKS));
    if value.is_empty() {
        return Ok(r#"{ "" }"#.to_owned());
    }
    let starts_below = old.spelling.trim_start_matches(' ').starts_with(['\r', '\n']);
    let old_indent = if old.spelling.contains('\n') { common_indent(old.spelling) } else { INDENT.len() };
    let lay_out = |starts_below: bool, indent: usize| {
        let mut spelled = String::new();
        for (index, line) in value.lines().enumerate() {
            if index > 0 || starts_below {
                spelled += old.line_end;
                spelled += &" ".repeat(if line.is_empty() { 0 } else { indent });
            }
            spelled += line;
        }
        let trial = format!("key = {spelled}");
        match Fluent.scan(&trial).map_err(|fault| fault.reason)?.as_object() {
            Some([only]) if only.key == "key" && only.node.span.end == trial.len() => Ok(spelled),
            _ => Err("a line cannot start with a full stop; write it as `{ \".\" }`".to_owned()),
        }
    };
    lay_out(starts_below, old_indent)
        .or_else(|_| lay_out(starts_below, INDENT.len()))
        .or_else(|_| lay_out(false, INDENT.len()))
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '-'))
}

/// The parser calls itself for each placeable and each call inside another, with no limit.
fn check_depth(text: &str) -> Result<(), Fault> {
    let (bytes, mut braces, mut calls) = (text.as_bytes(), 0_usize, 0_usize);
    for (offset, &byte) in bytes.iter().enumerate() {
        let is_quoted = || offset > 0 && bytes[offset - 1] == b'"' && bytes.get(offset + 1) == Some(&b'"');
        match byte {
            b'{' if !is_quoted() => braces += 1,
            b'}' if !is_quoted() => braces = braces.saturating_sub(1),
            b'(' => calls += 1,
            b')' => calls = calls.saturating_sub(1),
            _ => continue,
        }
        if braces == 0 {
            calls = 0;
        } else if braces + calls > MAX_DEPTH {
            return Err(Fault::new(offset, TOO_DEEP));
        }
    }
    Ok(())
}
