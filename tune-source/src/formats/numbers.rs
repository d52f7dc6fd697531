//! Numbers in RON, TOML and YAML, which are Rust's but for a plus sign and a bare point.

use std::borrow::Cow;

use crate::{Kind, Literal};

/// A finite number as Rust would spell it.
pub(super) fn as_rust(spelling: &str) -> Cow<'_, str> {
    let spelling = spelling.strip_prefix('+').unwrap_or(spelling);
    if spelling.starts_with('.') || spelling.starts_with("-.") {
        Cow::Owned(spelling.replacen('.', "0.", 1))
    } else {
        Cow::Borrowed(spelling)
    }
}

/// Keeps the radix, the underscores and the sign of `original`, and leaves a whole number whole.
pub(super) fn spell(kind: Kind, original: &str, value: &str) -> String {
    let like = as_rust(original);
    let was_whole = Literal::parse(&like).is_ok_and(|literal| literal.kind == Kind::Int);
    let whole = if kind == Kind::Int { Some(value) } else { value.strip_suffix(".0").filter(|&whole| whole != "-0") };
    let has_radix = ["0x", "0o", "0b"].iter().any(|prefix| like.trim_start_matches('-').starts_with(prefix));
    let spelled = match whole {
        // TOML has no negative hex.
        Some(whole) if has_radix && whole.starts_with('-') && !like.starts_with('-') => whole.to_owned(),
        Some(whole) if was_whole => Literal::spell(Kind::Int, &like, whole, ""),
        Some(whole) if kind == Kind::Int => whole.to_owned(),
        _ => Literal::spell(Kind::Float, if has_radix { "0" } else { &like }, value, ""),
    };
    if original.starts_with('+') && !spelled.starts_with('-') { format!("+{spelled}") } else { spelled }
}
