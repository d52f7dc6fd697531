//! The lines that a merge leaves around a conflict. Between them, a file holds several versions at once.

use crate::rust::Tokens;
use crate::{Document, Format, Syntax, mark_length};

/// Git's length. The attribute `conflict-marker-size` is there to make them longer.
const SHORTEST: usize = 7;
const REASON: &str = "has a merge conflict marker; resolve the conflict first";

/// Says that a file cannot be used, because of the marker at a byte.
pub fn describe(text: &str, offset: usize) -> String {
    format!("line {} {REASON}", text[..offset].matches('\n').count() + 1)
}

/// Whether [`describe`] gave this reason.
pub fn is_reason(problem: &str) -> bool {
    problem.ends_with(REASON)
}

/// Where the first line starts that looks like the opening of a conflict.
pub fn opening(text: &str) -> Option<usize> {
    markers(text).find(|&offset| text[offset..].starts_with('<'))
}

/// The text with only the first side of each conflict. All else in a conflict becomes blank lines.
pub fn first_sides(text: &str) -> String {
    let mut is_other_side = false;
    let mut kept = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let marker = markers(line).next().map(|offset| line.as_bytes()[offset]);
        is_other_side = marker.map_or(is_other_side, |sign| matches!(sign, b'|' | b'='));
        kept += if marker.is_some() || is_other_side { "\n" } else { line };
    }
    kept
}

/// Where each line starts that looks like a marker.
fn markers(text: &str) -> impl Iterator<Item = usize> {
    let starts = std::iter::once(mark_length(text)).chain(text.match_indices('\n').map(|(offset, _)| offset + 1));
    starts.filter(|&start| is_marker(&text.as_bytes()[start..]))
}

fn is_marker(rest: &[u8]) -> bool {
    let Some(&sign @ (b'<' | b'|' | b'=' | b'>')) = rest.first() else { return false };
    let length = rest.iter().take_while(|&&byte| byte == sign).count();
    length >= SHORTEST && matches!(rest.get(length), None | Some(b' ' | b'\r' | b'\n'))
}

/// The first marker of a scanned file that is not in a string or a comment.
pub(crate) fn bare_marker(document: &Document) -> Option<usize> {
    let mut markers = markers(&document.text).peekable();
    let first = *markers.peek()?;
    match (document.format, document.syntax) {
        (Format::Rust, _) => {
            // With a quote left open, nobody can say what is a string.
            let Some(tokens) = Tokens::new(&document.text).ok().filter(|tokens| tokens.is_whole) else {
                return Some(first);
            };
            markers.find(|offset| tokens.all.binary_search_by_key(offset, |token| token.start).is_ok())
        }
        (_, Syntax::Wgsl | Syntax::Glsl) => opening(&document.text),
        // Its texts are indented, and its comments end with their line.
        (_, Syntax::Fluent) => Some(first),
        // A marker can pass for a string without quotes.
        (_, Syntax::Yaml) => markers.find(|&offset| !is_in_marked_string(document, offset)),
        // These would not have parsed.
        (_, Syntax::Json | Syntax::Ron | Syntax::Toml) => None,
    }
}

fn is_in_marked_string(document: &Document, offset: usize) -> bool {
    let before = &document.sites[..document.sites.partition_point(|site| site.span.start < offset)];
    before
        .last()
        .is_some_and(|site| offset < site.span.end && document.spelling(site).starts_with(['"', '\'', '|', '>']))
}
