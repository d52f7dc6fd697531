//! Patches that only take text away.

use std::ops::Range;

use tune_source::patch::Patch;
use tune_source::rust::Tokens;

pub fn removal(span: Range<usize>) -> Patch {
    Patch { span, text: String::new() }
}

/// The bytes of some tokens, and the white space after them.
pub fn with_space_after(tokens: &Tokens<'_>, range: Range<usize>) -> Range<usize> {
    let rest = &tokens.source[tokens.all[range.end - 1].end()..];
    tokens.all[range.start].start..tokens.source.len() - rest.trim_start().len()
}
