//! An error as rustc reports it in JSON.

use std::ops::Range;

use tune_source::json::Node;
use tune_source::patch::Patch;

/// An error from the compiler.
#[derive(Clone, Debug, Default)]
pub struct Diagnostic {
    /// Such as `E0080` or the name of a lint. It may be empty.
    pub code: String,
    /// The first line of its message.
    pub message: String,
    /// All of it, as the compiler would print it.
    pub rendered: String,
    /// What it points at. Its main place comes first, and each is followed by the macro calls that led there.
    pub spans: Vec<Span>,
    /// What its notes point at.
    pub notes: Vec<Span>,
}

/// Some code that the compiler points at.
#[derive(Clone, Debug)]
pub struct Span {
    /// The file, as rustc names it.
    pub file: String,
    /// The bytes of the text that was compiled.
    pub bytes: Range<usize>,
    /// What the compiler wrote beside the code. It may be empty.
    pub label: String,
    /// The code, with a space after each line.
    pub quoted: String,
}

impl Diagnostic {
    pub(super) fn read(json: &Node<'_>) -> Self {
        let (main, others): (Vec<_>, Vec<_>) =
            items(&json["spans"]).iter().partition(|span| span["is_primary"].as_bool() == Some(true));
        let mut spans = Vec::new();
        for mut span in main.into_iter().chain(others) {
            while span.as_object().is_some() {
                spans.push(Span::read(span));
                span = &span["expansion"]["span"];
            }
        }
        Self {
            code: text(&json["code"]["code"]).to_owned(),
            message: text(&json["message"]).lines().next().unwrap_or_default().to_owned(),
            rendered: text(&json["rendered"]).to_owned(),
            spans,
            notes: items(&json["children"]).iter().flat_map(|note| items(&note["spans"])).map(Span::read).collect(),
        }
    }
}

impl Span {
    fn read(json: &Node<'_>) -> Self {
        let mut quoted = String::new();
        for line in items(&json["text"]) {
            let marked = text(&line["text"]).chars().take(number(&line["highlight_end"]).saturating_sub(1));
            quoted.extend(marked.skip(number(&line["highlight_start"]).saturating_sub(1)));
            quoted.push(' ');
        }
        Self {
            file: text(&json["file_name"]).to_owned(),
            bytes: number(&json["byte_start"])..number(&json["byte_end"]),
            label: text(&json["label"]).to_owned(),
            quoted,
        }
    }

    /// Its bytes in `original`, which was compiled with `patches`, given in order. New text counts as
    /// the start of its patch.
    pub fn bytes_in(&self, original: &str, patches: &[Patch]) -> Range<usize> {
        let before = |offset| original_offset(patches, offset).min(original.len());
        before(self.bytes.start)..before(self.bytes.end)
    }
}

fn original_offset(patches: &[Patch], mut offset: usize) -> usize {
    for patch in patches {
        if offset <= patch.span.start + patch.text.len() {
            return offset.min(patch.span.start);
        }
        offset = offset + patch.span.len() - patch.text.len();
    }
    offset
}

pub(crate) fn text<'a>(json: &'a Node<'_>) -> &'a str {
    json.as_str().unwrap_or_default()
}

pub(crate) fn items<'a, 'text>(json: &'a Node<'text>) -> &'a [Node<'text>] {
    json.as_array().unwrap_or_default()
}

fn number(json: &Node<'_>) -> usize {
    json.as_u64().and_then(|number| number.try_into().ok()).unwrap_or_default()
}
