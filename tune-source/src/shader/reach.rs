//! Follows names to their declarations, to find the numbers that something is made from.

use std::collections::{HashMap, HashSet};

use crate::rust::{TokenKind, Tokens};

/// The most tokens of a declaration that are followed. One whose `;` is missing must not cost quadratic time.
const REACH: usize = 256;

/// The numbers among `seeds`, and those in the constants and variables that the others name, at any remove.
///
/// `tokens` are those of one shader, in Rust's grammar. All are given by their indices.
pub(super) fn numbers_behind(tokens: &Tokens<'_>, mut seeds: Vec<usize>) -> HashSet<usize> {
    if seeds.is_empty() {
        return HashSet::new();
    }
    // For each token, the outermost bracket around it.
    let mut outermost: Vec<Option<usize>> = vec![None; tokens.all.len()];
    let mut index = 0;
    while index < tokens.all.len() {
        outermost[index + 1..tokens.after(index)].fill(Some(index));
        index = tokens.after(index);
    }
    let mut declared: HashMap<(Option<usize>, &str), Vec<usize>> = HashMap::new();
    let is_declared = |&name: &usize| match tokens.before(name) {
        "let" | "const" => true,
        // The `b` in GLSL's `int a = 1, b = 2;`, whose comma has become the end of a statement.
        ";" => tokens.source.as_bytes().get(tokens.all[name - 1].start) == Some(&b','),
        _ => false,
    };
    for name in (0..tokens.all.len()).filter(is_declared) {
        declared.entry((outermost[name], tokens.text(name))).or_default().push(name);
    }

    let (mut numbers, mut followed) = (HashSet::new(), HashSet::new());
    let mut followed_globals = HashSet::new();
    while let Some(seed) = seeds.pop() {
        if tokens.is(seed, TokenKind::Scalar) {
            numbers.insert(seed);
        }
        if !tokens.is(seed, TokenKind::Word) || tokens.before(seed) == "." {
            continue;
        }
        let word = tokens.text(seed).trim_matches(['#', '{', '}']);
        let in_scope = |scope| declared.get(&(scope, word)).map_or(&[][..], Vec::as_slice);
        let locals = if outermost[seed].is_some() { in_scope(outermost[seed]) } else { &[] };
        let names = match &locals[..locals.partition_point(|&name| name <= seed)] {
            [.., latest] => std::slice::from_ref(latest),
            // An `#ifdef` may choose between several.
            [] if followed_globals.insert(word) => in_scope(None),
            [] => &[],
        };
        for &name in names.iter().filter(|&&name| followed.insert(name)) {
            seeds.extend((name + 1..tokens.all.len()).take(REACH).take_while(|&index| tokens.text(index) != ";"));
        }
    }
    numbers
}
