//! Finds the keys of a Fluent file. Like fluent-bundle, it passes over an entry that is broken or repeated.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

use fluent_syntax::ast::{Attribute, Entry, Resource};
use fluent_syntax::parser::{self, ParserError};

use super::layout::{BLANKS, plain_form};
use super::{is_identifier, message_of};
use crate::data::{Fault, MAX_DEPTH, Member, Node, Rejection, TOO_DEEP, Value};
use crate::formats::{check_line_ends, mark_length};

/// All that a Fluent file holds.
pub struct Entries<'a> {
    /// An object with a member for each key. An empty message's is null, and a broken one's is [`Value::Other`].
    pub root: Node<'a>,
    /// What is wrong with each entry that was passed over, in the order of the text.
    pub skipped: Vec<Rejection>,
}

/// A key, and the bytes from its first mark to the end of its name.
struct Head {
    key: String,
    name: Range<usize>,
    state: State,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Sound,
    Empty,
    Broken,
    /// It only marks where the text before it ends.
    Unlisted,
}

/// Reads a Fluent file. Fails only for what is wrong with the file as a whole.
pub fn entries(text: &str) -> Result<Entries<'_>, Fault> {
    check_depth(text)?;
    check_line_ends(text)?;
    let (start, masked) = (mark_length(text), without_cut_escapes(text));
    let (resource, errors) = parse(&masked[start..]);
    let mut errors = errors.into_iter();
    let mut reader = Reader { text: &masked, heads: Vec::new(), ids: HashSet::new(), skipped: Vec::new() };
    for entry in &resource.body {
        match entry {
            Entry::Message(message) => reader.add_entry(message.id.name, 0, &message.attributes),
            Entry::Term(term) => reader.add_entry(term.id.name, "-".len(), &term.attributes),
            Entry::Junk { content } => {
                let Some(error) = errors.next() else { continue };
                reader.add_junk(content, Fault::new(start + error.pos.start, error.to_string()));
            }
            _ => {}
        }
    }
    let Reader { mut heads, skipped, .. } = reader;
    unlist_shadowed(&mut heads);
    let limits: Vec<usize> = heads.iter().skip(1).map(|head| head.name.start).chain([text.len()]).collect();
    let members = heads.into_iter().zip(limits).filter_map(|(head, limit)| member(text, head, limit));
    Ok(Entries { root: Node { span: start..text.len(), value: Value::Object(members.collect()) }, skipped })
}

pub(super) fn parse(text: &str) -> (Resource<&str>, Vec<ParserError>) {
    parser::parse_runtime(text).map_or_else(|partial| partial, |resource| (resource, Vec::new()))
}

struct Reader<'a> {
    text: &'a str,
    heads: Vec<Head>,
    /// To fluent-bundle, `-shop` and `shop` have the same id.
    ids: HashSet<&'a str>,
    skipped: Vec<Rejection>,
}

impl<'a> Reader<'a> {
    /// The parser gives no spans, but its names are slices of the text.
    fn span(&self, name: &str, sigil: usize) -> Range<usize> {
        let start = name.as_ptr().addr() - self.text.as_ptr().addr();
        start - sigil..start + name.len()
    }

    fn add_entry(&mut self, name: &'a str, sigil: usize, attributes: &[Attribute<&str>]) {
        let span = self.span(name, sigil);
        let id = &self.text[span.clone()];
        let is_first = self.ids.insert(name);
        self.add_key(id.to_owned(), span, is_first);
        let mut names = HashSet::new();
        for name in attributes.iter().filter(|_| is_first).map(|attribute| attribute.id.name) {
            self.add_key(format!("{id}.{name}"), self.span(name, ".".len()), names.insert(name));
        }
    }

    fn add_key(&mut self, key: String, name: Range<usize>, is_first: bool) {
        if !is_first {
            let fault = Fault::new(name.start, "this name is given twice, and the first is used");
            self.skipped.push(Rejection { fault, field: key.clone() });
        }
        self.heads.push(Head { key, name, state: if is_first { State::Sound } else { State::Unlisted } });
    }

    /// Lists the keys that the lines of `junk` start with. An open brace can take the next entry with it.
    fn add_junk(&mut self, junk: &str, fault: Fault) {
        let mut message = self.heads.last().map_or("", |head| message_of(&head.key)).to_owned();
        let start = self.span(junk, 0).start;
        self.heads.push(Head { key: String::new(), name: start..start, state: State::Unlisted });
        let first = self.heads.len();
        for (name, _) in junk.lines().filter_map(|line| line.split_once('=')) {
            let name = name.trim_end_matches(' ');
            let attribute = name.trim_start_matches(' ');
            if is_identifier(name.strip_prefix('-').unwrap_or(name)) {
                name.clone_into(&mut message);
                let is_empty = junk.split_once('=').is_some_and(|(_, rest)| rest.trim_matches(BLANKS).is_empty());
                let state = if is_empty { State::Empty } else { State::Broken };
                self.heads.push(Head { key: message.clone(), name: self.span(name, 0), state });
            } else if !message.is_empty() && attribute.strip_prefix('.').is_some_and(is_identifier) {
                let key = format!("{message}{attribute}");
                self.heads.push(Head { key, name: self.span(attribute, 0), state: State::Broken });
            }
        }
        let (field, fault) = match self.heads.get(first) {
            Some(Head { key, state: State::Empty, .. }) => (key.clone(), Fault::new(start, "it has no text")),
            // Where an attribute fails, the parser only says that it expected another entry.
            Some(Head { key, name, .. }) if key.contains('.') => {
                (key.clone(), Fault::new(name.start, "this attribute is empty or does not parse"))
            }
            head => (head.map(|head| head.key.clone()).unwrap_or_default(), fault),
        };
        self.skipped.push(Rejection { fault, field });
    }
}

/// A key is listed once: where it is sound, or else where it is first named.
fn unlist_shadowed(heads: &mut [Head]) {
    let sound = heads.iter().filter(|head| head.state == State::Sound);
    let mut listed: HashSet<String> = sound.map(|head| head.key.clone()).collect();
    for head in heads.iter_mut().filter(|head| matches!(head.state, State::Empty | State::Broken)) {
        if !listed.insert(head.key.clone()) {
            head.state = State::Unlisted;
        }
    }
}

fn member(text: &str, head: Head, limit: usize) -> Option<Member<'_>> {
    let after_sign = head.name.end + text[head.name.end..limit].find('=')? + 1;
    let node = match head.state {
        State::Sound => pattern(text, after_sign..limit)?,
        State::Empty => Node { span: after_sign..after_sign, value: Value::Null },
        State::Broken => {
            let line = text[head.name.start..limit].lines().next()?;
            Node { span: head.name.start..head.name.start + line.len(), value: Value::Other }
        }
        State::Unlisted => return None,
    };
    Some(Member { key: Cow::Owned(head.key), start: head.name.start, node })
}

/// The pattern between a key's `=` and the next key, if there is one. One that starts on a new line takes in that line end.
fn pattern(text: &str, between: Range<usize>) -> Option<Node<'_>> {
    let rest = &text[between.clone()];
    let pattern = rest[..rest.find("\n#").unwrap_or(rest.len())].trim_end_matches(BLANKS);
    let spelling = pattern.trim_start_matches(' ');
    if spelling.is_empty() {
        return None;
    }
    let end = between.start + pattern.len();
    Some(Node { span: end - spelling.len()..end, value: Value::String(Cow::Owned(plain_form(spelling))) })
}

/// The parser panics if a letter of several bytes ends an escape too soon, as in `"\u00é"`. As many
/// question marks in its place make the same entries.
fn without_cut_escapes(text: &str) -> Cow<'_, str> {
    let mut masked = Cow::Borrowed(text);
    for (escape, _) in text.match_indices("\\u").chain(text.match_indices("\\U")) {
        let rest = text[escape + 2..].trim_start_matches(|digit: char| digit.is_ascii_hexdigit());
        if let Some(letter) = rest.chars().next().filter(|letter| !letter.is_ascii()) {
            let start = text.len() - rest.len();
            masked.to_mut().replace_range(start..start + letter.len_utf8(), &"?".repeat(letter.len_utf8()));
        }
    }
    masked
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
