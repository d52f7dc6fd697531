//! Recognises our `text!`. Other crates have a macro of that name, so the imports must show whose it is.
//!
//! Where they do not, as when the runtime is renamed, its literals are listed once they are read.

use super::Tokens;

const RUNTIME: [&str; 2] = ["tune_runtime", "tune"];

/// The names under which a file imports our `text!` and no other.
pub(super) fn imported_names<'a>(tokens: &Tokens<'a>) -> Vec<&'a str> {
    let (mut ours, mut others) = (Vec::new(), Vec::new());
    let starts = ["use ", "macro_rules"].into_iter().flat_map(|word| tokens.source.match_indices(word));
    for index in starts.map(|(offset, _)| tokens.all.partition_point(|token| token.start < offset)) {
        if tokens.text(index) == "macro_rules" {
            others.push(tokens.text(index + 2));
        } else if tokens.text(index) == "use" {
            let root = index + 1 + usize::from(tokens.text(index + 1) == "::");
            let is_ours = RUNTIME.contains(&tokens.text(root));
            for part in (root..tokens.all.len()).take_while(|&part| !matches!(tokens.text(part), ";" | "use")) {
                match (tokens.text(part), tokens.text(part + 1), is_ours) {
                    ("text", "as", true) => ours.push(tokens.text(part + 2)),
                    ("text" | "*", _, true) => ours.push("text"),
                    ("text", ";" | "," | "}", false) => others.push("text"),
                    _ => {}
                }
            }
        }
    }
    ours.retain(|name| !others.contains(name));
    ours
}

/// Whether the macro whose name is the token `name` is ours.
pub(super) fn is_ours(tokens: &Tokens<'_>, imported: &[&str], name: usize) -> bool {
    match tokens.before(name) {
        "::" => tokens.text(name) == "text" && RUNTIME.contains(&tokens.before(name - 1)),
        _ => imported.contains(&tokens.text(name)),
    }
}
