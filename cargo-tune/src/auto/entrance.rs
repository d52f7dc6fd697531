//! Where an item gets the macro that patches it, so that no code after that moves.

use std::ops::Range;

use crate::survey::{File, Item};

/// The shortest header, `fn f()`, has room for it.
pub const CALL: &str = "__tn!";

pub enum Entrance {
    /// An attribute at this offset, with no code after it on its line but the item's header.
    Attribute(usize),
    /// A [`CALL`] in place of the header, which has these bytes.
    Call(Range<usize>),
}

impl Entrance {
    /// `None` for the rare item that shares its first line with other code, and has no header to spare.
    pub fn of(file: &File, item: &Item) -> Option<Self> {
        let (document, text) = (&file.document, &file.document.text);
        let offset = attribute_offset(text, item.after..item.span.start);
        let moved = offset..document.line_span(document.line_of(offset)).end.max(offset);
        if offset + text[moved].trim_end().len() <= item.header_end.unwrap_or(item.span.start) {
            return Some(Self::Attribute(offset));
        }
        // Columns count the width of a character, and the instructions are one line split by tabs.
        let header = item.span.start..item.header_end?;
        let is_simple = text[header.clone()].bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic());
        (is_simple && header.len() > CALL.len()).then_some(Self::Call(header))
    }
}

/// Where in the `gap` before an item its attribute goes: first, but after what only a file may start with.
fn attribute_offset(text: &str, gap: Range<usize>) -> usize {
    let between = &text[gap.clone()];
    let after = |start: &str, end: &str| {
        let start = between.rfind(start)?;
        Some(start + between[start..].find(end)? + end.len())
    };
    let mark = between.starts_with('\u{feff}').then_some('\u{feff}'.len_utf8());
    let shebang = (gap.start == 0).then(|| after("#!", "\n")).flatten();
    gap.start + [mark, shebang, after("//!", "\n"), after("/*!", "*/")].into_iter().flatten().max().unwrap_or(0)
}
