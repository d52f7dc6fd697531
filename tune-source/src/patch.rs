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

impl Patch {
    /// The same change, without the lines at its ends that it leaves as they are.
    #[must_use]
    pub fn in_changed_lines(&self, original: &str) -> Self {
        let (mut start, mut old, mut new) = (self.span.start, &original[self.span.clone()], self.text.as_str());
        while let Some(((line, old_rest), (same, new_rest))) = old.split_once('\n').zip(new.split_once('\n'))
            && line == same
        {
            (start, old, new) = (start + line.len() + 1, old_rest, new_rest);
        }
        while let Some(((old_rest, line), (new_rest, same))) = old.rsplit_once('\n').zip(new.rsplit_once('\n'))
            && line == same
        {
            (old, new) = (old_rest, new_rest);
        }
        // A line's CR belongs to its end.
        let (old, new) = old.strip_suffix('\r').zip(new.strip_suffix('\r')).unwrap_or((old, new));
        Self { span: start..start + old.len(), text: new.to_owned() }
    }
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
