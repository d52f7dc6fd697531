//! How a change gets into an item, so that no code that can tell its place moves.

use std::ops::Range;

use tune_source::Document;
use tune_source::rust::block_comment_length;

use crate::compiler::Rejection;
use crate::survey::{File, Item, Survey};

/// What a project's crates call `kit/patch`. It is short so that a [`CALL`] fits in `fn f(){` and `const A`.
pub const PATCH_CRATE: &str = "_t";
pub const CALL: &str = "_t::i!";

pub enum Entrance {
    /// An attribute at this offset, with no code after it on its line but the item's header.
    Attribute(usize),
    /// A [`CALL`] in place of the header, which has these bytes.
    Call(Range<usize>),
    /// Plain insertions, for a `macro_rules!`. Its code reports the place of its caller, and names
    /// resolve differently to a macro that came out of another.
    Text,
}

impl Entrance {
    /// `None` for the rare item that shares its first line with other code, and has no header to spare.
    pub fn of(file: &File, item: &Item) -> Option<Self> {
        let (document, text) = (&file.document, &file.document.text);
        let rest_of_line = |offset| &text[offset..document.line_span(document.line_of(offset)).end.max(offset)];
        if item.is_macro_rules {
            let rest = rest_of_line(item.span.end).trim_start();
            // `tune!` finds its literal by line and column.
            if !has_wrapper(document, &item.span) && (rest.is_empty() || rest.starts_with("//")) {
                return Some(Self::Text);
            }
        }
        let offset = attribute_offset(text, item.after..item.span.start);
        if offset + rest_of_line(offset).trim_end().len() <= item.header_end.unwrap_or(item.span.start) {
            return Some(Self::Attribute(offset));
        }
        // Columns count the width of a character, and the instructions are one line split by tabs.
        let header = item.span.start..item.header_end?;
        let is_simple = text[header.clone()].bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic());
        // A doc comment would be left on the call.
        let is_documented = text[offset..header.start].contains("/**");
        (is_simple && !is_documented && header.len() > CALL.len()).then_some(Self::Call(header))
    }
}

/// Whether any literal in these bytes is live by the user's own hand.
pub fn has_wrapper(document: &Document, span: &Range<usize>) -> bool {
    let first = document.sites.partition_point(|site| site.span.start < span.start);
    document.sites[first..].iter().take_while(|site| site.span.start < span.end).any(|site| site.wrapper.is_some())
}

/// Points each error that is at one of our attributes at the item that it is for.
pub fn follow_attributes(survey: &Survey, errors: &mut [Rejection]) {
    for (file, span) in errors.iter_mut().flat_map(|error| &mut error.spans).filter(|(_, span)| span.is_empty()) {
        let file = &survey.files[*file];
        let next = file.outline.items.iter().find(|item| item.span.start >= span.start);
        if let Some(item) = next
            && matches!(Entrance::of(file, item), Some(Entrance::Attribute(offset)) if offset == span.start)
        {
            *span = item.span.clone();
        }
    }
}

/// Where in the `gap` before an item its attribute goes: first, but after what only a file may start with.
fn attribute_offset(text: &str, gap: Range<usize>) -> usize {
    let mut rest = text[gap.clone()].trim_start_matches('\u{feff}');
    let mut offset = gap.end - rest.len();
    // A gap holds only white space, comments and a shebang.
    while let Some(start) = rest.find(['/', '#']) {
        let comment = &rest[start..];
        rest = &comment[comment_length(comment)..];
        if ["#!", "//!", "/*!"].iter().any(|opening| comment.starts_with(opening)) {
            offset = gap.end - rest.len();
        }
    }
    // Warnings quote the mirror, and seldom a blank line.
    let mut lines = text[offset..gap.end].split_inclusive('\n');
    match (lines.next(), lines.next()) {
        (Some(first), Some("\n" | "\r\n")) if first.trim().is_empty() => offset + first.len(),
        _ => offset,
    }
}

/// Of the comment or shebang that `text` starts with, and its line end.
fn comment_length(text: &str) -> usize {
    let length = match text.starts_with("/*") {
        true => block_comment_length(text.as_bytes()),
        false => text.find('\n').map(|end| end + 1),
    };
    length.unwrap_or(text.len())
}
