//! Fills in a template. The panel's `text/template.ts` has the same grammar.

use super::Tokens;

/// What is wrong with a string.
#[cfg(any(live, feature = "data"))]
#[cfg_attr(not(live), expect(dead_code, reason = "only a live program reports it"))]
#[derive(Clone, Copy)]
pub enum Mistake<'a> {
    /// The part that [`render`] found fault with.
    Written(&'a str),
    /// A sentence about it.
    #[cfg_attr(not(feature = "fluent"), allow(dead_code, reason = "only Fluent words its own"))]
    Described(&'a str),
}

/// Renders in one pass, so that a token's value stays text. An unknown `{TOKEN}` or a stray brace is
/// kept as written, and passed to `fault`. So is `{{TOKEN}}`, which is how other libraries write a token.
pub fn render<'a>(template: &'a str, tokens: &Tokens, mut fault: impl FnMut(&'a str)) -> String {
    let next_brace = |text: &str| text.bytes().position(|byte| matches!(byte, b'{' | b'}'));
    let mut line = String::with_capacity(template.len() + tokens.bytes().min(128));
    let mut rest = template;
    while let Some(start) = next_brace(rest) {
        line += &rest[..start];
        rest = &rest[start..];
        let bytes = rest.as_bytes();
        if bytes.get(1) == Some(&bytes[0]) {
            if let Some(end) = next_brace(&rest[2..]).map(|name| name + 2)
                && bytes[0] == b'{'
                && rest[end..].starts_with("}}")
                && tokens.get(&rest[2..end]).is_some()
            {
                fault(&rest[..end + 2]);
            }
            line += &rest[..1];
            rest = &rest[2..];
            continue;
        }
        let close = next_brace(&rest[1..]).filter(|&name| (bytes[0], bytes[name + 1]) == (b'{', b'}'));
        let written;
        (written, rest) = rest.split_at(close.map_or(1, |name| name + 2));
        line += close.and_then(|name| tokens.get(&written[1..name + 1])).unwrap_or_else(|| {
            fault(written);
            written
        });
    }
    line + rest
}
