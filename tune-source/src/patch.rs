//! Replacing ranges of a text, and nothing else.

use std::ops::Range;

/// New text for a range of bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Patch {
    /// The bytes of the original to replace.
    pub span: Range<usize>,
    /// What to put there.
    pub text: String,
}

/// Applies `patches` in any order. Gives `None` if two overlap or one is not inside `original`.
pub fn apply<'a>(original: &str, patches: impl IntoIterator<Item = &'a Patch>) -> Option<String> {
    let mut patches = Vec::from_iter(patches);
    patches.sort_by_key(|patch| (patch.span.start, patch.span.end));
    let mut patched = String::with_capacity(original.len());
    let mut copied = 0;
    for patch in patches {
        original.get(patch.span.clone())?;
        patched += original.get(copied..patch.span.start)?;
        patched += &patch.text;
        copied = patch.span.end;
    }
    Some(patched + &original[copied..])
}
