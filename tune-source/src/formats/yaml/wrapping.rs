//! Keeps the line breaks and escapes of a scalar wherever its text is unchanged.

/// How many words and gaps are passed over in search of the place where two texts agree again.
const REACH: usize = 64;

/// `before` and `after` are the old and the new text as we would spell them, and `written` is the old one as
/// its author did. Gives `after` with the author's spelling of each word and gap that it shares with `before`.
pub(super) fn keep_unchanged(written: &str, before: &str, after: &str) -> Option<String> {
    let [written, before, after] = [written, before, after].map(pieces);
    if written.len() != before.len() {
        return None;
    }
    let mut spelled = String::new();
    let (mut old, mut new) = (0, 0);
    while new < after.len() {
        let (removed, added) = difference(before.get(old..).unwrap_or_default(), &after[new..]);
        // What was replaced lines up at its end, so that a line still breaks before the same word.
        for (index, &piece) in after[new..new + added].iter().enumerate() {
            let partner = (removed + index).checked_sub(added).map(|index| old + index);
            let same = partner.filter(|&partner| before.get(partner) == Some(&piece));
            spelled += same.map_or(piece, |same| written[same]);
        }
        (old, new) = (old + removed, new + added);
    }
    Some(spelled)
}

/// How many pieces to take from the start of each, to get past a change or else one step on.
fn difference(before: &[&str], after: &[&str]) -> (usize, usize) {
    if before.len() == after.len() || before.first() == after.first() {
        return (1, 1);
    }
    let agree = |&(removed, added): &(usize, usize)| match (before.get(removed..), after.get(added..)) {
        (Some(before), Some(after)) => before.iter().take(3).eq(after.iter().take(3)),
        _ => false,
    };
    let mut nearest_first = (1..REACH).flat_map(|sum| (0..=sum).map(move |removed| (removed, sum - removed)));
    nearest_first.find(agree).unwrap_or((1, 1))
}

/// The words, and the gaps between them.
fn pieces(text: &str) -> Vec<&str> {
    let runs = text.as_bytes().chunk_by(|left, right| left.is_ascii_whitespace() == right.is_ascii_whitespace());
    runs.map(|run| str::from_utf8(run).unwrap_or_default()).collect()
}
