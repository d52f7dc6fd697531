//! Splits the `NAME=TEXT` of `--set` and `--vary`.

/// A name may be code, such as `lives >= ?` or `speed <=`. Its own `=` is followed by a space, another `=`, or nothing,
/// or is part of a range.
pub fn split(word: &str) -> (&str, Option<&str>) {
    let is_separator = |&at: &usize| {
        let (name, text) = (&word[..at], &word[at + 1..]);
        let is_range = name.ends_with("..") && text.starts_with(['?', '_']);
        !text.is_empty() && !text.starts_with([' ', '=']) && !is_range
    };
    match word.match_indices('=').map(|(at, _)| at).find(is_separator) {
        Some(at) => (&word[..at], Some(&word[at + 1..])),
        None => (word, None),
    }
}

#[cfg(test)]
mod tests {
    use super::split;

    #[test]
    fn any_name_comes_apart_from_any_text() {
        let pieces = ["gain", "a::b", "x ·", "lives >=", "n ==", "f(? / _)", "0..=?", "main.rs:12:5", "v.len() >"];
        let texts = ["0..=7", "-1.5..2", "..=3", "true", "a=b", "A,B", "1e-3"];
        let mut random = fastrand::Rng::with_seed(31);
        for _ in 0..2000 {
            let parts: Vec<&str> = (0..random.usize(1..4)).map(|_| random.choice(pieces).unwrap()).collect();
            let (name, text) = (parts.join(" "), random.choice(texts).unwrap());
            assert_eq!(split(&name), (&*name, None));
            assert_eq!(split(&format!("{name}={text}")), (&*name, Some(text)));
        }
    }
}
