//! Suggests what a misspelled name was meant to be.

/// The candidate that is the fewest typing slips away from `name`, if any is close.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let letters = |text: &str| text.chars().take(64).flat_map(char::to_lowercase).collect::<Vec<_>>();
    let name = letters(name);
    let scored = candidates.into_iter().map(|candidate| (distance(&name, &letters(candidate)), candidate));
    scored.filter(|&(distance, _)| distance <= (name.len() / 3).max(2)).min().map(|(_, candidate)| candidate)
}

/// Levenshtein's.
fn distance(left: &[char], right: &[char]) -> usize {
    let mut row: Vec<usize> = (0..=right.len()).collect();
    for (done, letter) in left.iter().enumerate() {
        let mut diagonal = std::mem::replace(&mut row[0], done + 1);
        for (column, other) in right.iter().enumerate() {
            let cost = (diagonal + usize::from(letter != other)).min(row[column] + 1).min(row[column + 1] + 1);
            diagonal = std::mem::replace(&mut row[column + 1], cost);
        }
    }
    row[right.len()]
}
