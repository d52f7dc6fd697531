//! Finds the names that were changed between two versions of a file.
//!
//! A name was renamed if it has left the file, and a name that is new to the file stands in every
//! one of its places. That proves nothing if a look-alike of its declaration was deleted: the new
//! name may be the look-alike's, which has closed the gap.

use std::collections::{HashMap, HashSet};

use super::{TokenKind, Tokens};
use crate::identity::Hash;

/// The old name of each new one.
pub(super) type Renames<'a> = HashMap<&'a str, &'a str>;

/// How many words on each side say where a name first stands. One says where it stands later.
const FIRST_REACH: usize = 4;

pub(super) fn between<'a>(old: &Tokens<'a>, new: &Tokens<'a>) -> Renames<'a> {
    let (old_names, new_names) = (names(old), names(new));
    let gone: HashSet<&str> = old_names.difference(&new_names).copied().collect();
    let fresh: HashSet<&str> = new_names.difference(&old_names).copied().collect();
    if gone.is_empty() || fresh.is_empty() {
        return Renames::new();
    }
    let (old_places, new_places) = (by_places(old, &gone), by_places(new, &fresh));
    let renamed = |(places, name): (&u64, &Option<&'a str>)| name.zip(*old_places.get(places)?);
    let (old_openings, new_openings) = (Openings::of(old, &gone), Openings::of(new, &fresh));
    let has_lost_twin = |name: &str| {
        let Some(opening) = old_openings.by_name.get(name) else { return false };
        let (before, after) = (old_openings.counts[opening], new_openings.counts.get(opening).copied().unwrap_or(0));
        before > 1 && after < before
    };
    new_places.iter().filter_map(renamed).filter(|(_, old_name)| !has_lost_twin(old_name)).collect()
}

/// How the declarations of a file start, apart from their names.
#[derive(Default)]
struct Openings<'a> {
    /// The first of each name.
    by_name: HashMap<&'a str, u64>,
    counts: HashMap<u64, usize>,
}

impl<'a> Openings<'a> {
    fn of(tokens: &Tokens<'a>, changed: &HashSet<&str>) -> Self {
        let mut openings = Self::default();
        for (index, name) in tokens.all.iter().enumerate().filter(|(_, token)| token.kind == TokenKind::Word) {
            let keyword = tokens.before(index);
            let declares = matches!(keyword, "const" | "static" | "fn" | "let" | "struct" | "enum" | "mod" | "impl")
                || (keyword == "mut" && matches!(tokens.before(index - 1), "let" | "static"));
            if !declares {
                continue;
            }
            let rest = tokens.all[index + 1..].iter().take_while(|token| !matches!(token.text, ";" | "}"));
            let words = rest.filter(|token| is_word(token.kind)).take(FIRST_REACH);
            let masked = words.map(|token| Hash::of(if changed.contains(token.text) { "" } else { token.text }));
            let opening = masked.fold(Hash::of(keyword), Hash::and).0;
            openings.by_name.entry(name.text).or_insert(opening);
            *openings.counts.entry(opening).or_default() += 1;
        }
        openings
    }
}

fn is_word(kind: TokenKind) -> bool {
    matches!(kind, TokenKind::Word | TokenKind::Scalar)
}

fn names<'a>(tokens: &Tokens<'a>) -> HashSet<&'a str> {
    tokens.all.iter().filter(|token| token.kind == TokenKind::Word).map(|token| token.text).collect()
}

#[derive(Default)]
struct Places {
    hash: Hash,
    count: usize,
    is_declared: bool,
}

/// Each of `changed`, by a hash of all its places, or `None` where two have the same.
fn by_places<'a>(tokens: &Tokens<'a>, changed: &HashSet<&'a str>) -> HashMap<u64, Option<&'a str>> {
    let words: Vec<&str> = tokens.all.iter().filter(|token| is_word(token.kind)).map(|token| token.text).collect();
    let mut all: HashMap<&str, Places> = HashMap::new();
    for (index, &word) in words.iter().enumerate().filter(|(_, word)| changed.contains(*word)) {
        let places = all.entry(word).or_default();
        let reach = if places.count == 0 { FIRST_REACH } else { 1 };
        for &near in &words[index.saturating_sub(reach)..words.len().min(index + reach + 1)] {
            places.hash = places.hash.and(Hash::of(if changed.contains(near) { "" } else { near }));
        }
        places.count += 1;
        places.is_declared |= index > 0 && matches!(words[index - 1], "const" | "static" | "fn" | "let");
    }
    let mut by_places = HashMap::new();
    // One use of another file's name may have become a use of something else.
    for (name, places) in all.into_iter().filter(|(_, places)| places.is_declared || places.count > 1) {
        by_places.entry(places.hash.0).and_modify(|only| *only = None).or_insert(Some(name));
    }
    by_places
}
