//! Finds the tokens that a written string uses and the game does not offer.

use std::collections::BTreeSet;

use tune_source::data::catalog::SEPARATOR;
use tune_source::{Format, Kind, Syntax, printable};

use crate::project::{Applied, Entry};

/// A sentence for each unknown token that was written. `offered` gives the tokens of a string's last use, if it had one.
pub fn notes_on_tokens(applied: &Applied, mut offered: impl FnMut(&Entry) -> Option<Vec<String>>) -> Vec<String> {
    let mut notes = Vec::new();
    for (entry, _) in applied.written.iter().filter(|(entry, _)| entry.target.kind == Kind::String) {
        let is_fluent = entry.target.format == Format::Catalog && Syntax::of(&entry.target.file) == Syntax::Fluent;
        let names_in = if is_fluent { variables_in } else { tokens_in };
        let used: BTreeSet<&str> = entry.value.split(SEPARATOR).flat_map(names_in).collect();
        if used.is_empty() {
            continue;
        }
        let Some(offered) = offered(entry) else { continue };
        let spell = |name: &str| if is_fluent { format!("`${name:.80}`") } else { format!("`{{{name:.80}}}`") };
        for name in used.into_iter().filter(|name| !offered.iter().any(|known| known == name)) {
            let meant = tune_source::nearest(name, offered.iter().map(String::as_str));
            let hint = meant.map(|meant| format!("; did you mean {}?", spell(meant))).unwrap_or_default();
            let note =
                format!("{} uses {}, and the game has no such token{hint}", entry.target.describe(), spell(name));
            notes.push(printable(&note));
        }
    }
    notes
}

/// Each `{NAME}`, as the runtime's `text/template.rs` reads it.
fn tokens_in(mut rest: &str) -> Vec<&str> {
    let mut names = Vec::new();
    while let Some((_, after)) = rest.split_once('{') {
        if let Some(after_escape) = after.strip_prefix('{') {
            rest = after_escape;
            continue;
        }
        let end = after.find(['{', '}']).filter(|&end| after[end..].starts_with('}'));
        names.extend(end.map(|end| &after[..end]));
        rest = after;
    }
    names
}

/// Each `{ $name` and `{ FUNCTION($name` of a Fluent message.
fn variables_in(message: &str) -> Vec<&str> {
    let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '-');
    let placeables = message.split('{').skip(1).map(str::trim_start);
    let variables = placeables.filter_map(|inside| {
        let argument = inside.trim_start_matches(is_in_name).trim_start().strip_prefix('(');
        argument.map_or(inside, str::trim_start).strip_prefix('$')?.split(|letter| !is_in_name(letter)).next()
    });
    variables.collect()
}

#[cfg(test)]
mod tests {
    use super::{tokens_in, variables_in};

    #[test]
    fn only_what_the_game_would_fill_in_is_a_token() {
        assert_eq!(tokens_in("{{{A}}} {{B}} {C] {é} } {"), ["A", "é"]);
        assert_eq!(variables_in("$5 { $a } { -term } { NUMBER( $b-c) ->\n *[x] $d {$e}\n}"), ["a", "b-c", "e"]);
    }
}
