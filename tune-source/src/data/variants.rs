//! The variants of one key of a catalog, as one value, and how two changes to them merge.

/// ASCII's record separator, which no text holds.
pub const SEPARATOR: &str = "\u{1e}";
/// The value of an edit that takes a key's text away, so that the fallback's shows. `""` would show a blank.
pub const NO_TEXT: &str = "\u{1f}";

/// What `saved` becomes with the changes that `edited` made to `base`. All are in plain form.
/// Gives `None` if both changed one variant, in different ways.
pub fn merge(base: &str, edited: &str, saved: &str) -> Option<String> {
    let [base, edited, saved] = [base, edited, saved].map(|text| text.split(SEPARATOR).collect::<Vec<_>>());
    let (edited_origins, saved_origins) = (origins(&base, &edited), origins(&base, &saved));
    let in_edit = |origin: usize| edited_origins.iter().position(|&it| it == Some(origin)).map(|index| edited[index]);

    let mut merged = Vec::new();
    for (&text, origin) in saved.iter().zip(&saved_origins) {
        match origin.map(|origin| (base[origin], in_edit(origin))) {
            None => merged.push(text),
            Some((old, tuned)) if text == old => merged.extend(tuned),
            Some((old, Some(tuned))) if tuned == old || tuned == text => merged.push(text),
            Some(_) => return None,
        }
    }
    for (&text, origin) in edited.iter().zip(&edited_origins) {
        match *origin {
            None if !saved.contains(&text) => merged.push(text),
            Some(origin) if text != base[origin] && !saved_origins.contains(&Some(origin)) => return None,
            _ => {}
        }
    }
    (!merged.is_empty()).then(|| merged.join(SEPARATOR))
}

/// For each variant of `changed`, the one of `base` that it was: the same text, or the one in its place.
pub(crate) fn origins(base: &[&str], changed: &[&str]) -> Vec<Option<usize>> {
    let mut is_free = vec![true; base.len()];
    let mut origins = Vec::new();
    for text in changed {
        let same = (0..base.len()).find(|&index| is_free[index] && base[index] == *text);
        same.inspect(|&index| is_free[index] = false);
        origins.push(same);
    }
    let mut next = 0;
    for origin in &mut origins {
        if origin.is_none() && is_free.get(next) == Some(&true) {
            is_free[next] = false;
            *origin = Some(next);
        }
        next = origin.map_or(next, |index| index + 1);
    }
    origins
}
