//! Suggests what a misspelled name was meant to be.

/// The candidate that is the fewest typing slips away from `name`, if any is close.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // The bound keeps a very long name from costing quadratic time.
    let letters = |text: &str| text.chars().take(64).flat_map(char::to_lowercase).collect::<String>();
    let name = letters(name);
    let most_slips = (name.chars().count() / 3).max(2);
    let scored = candidates.into_iter().map(|candidate| (strsim::levenshtein(&name, &letters(candidate)), candidate));
    scored.filter(|&(slips, _)| slips <= most_slips).min().map(|(_, candidate)| candidate)
}
