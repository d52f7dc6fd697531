//! Turns `tune!(value, options…)` into its value.

use std::ops::Range;

use tune_source::patch::Patch;
use tune_source::rust::{TokenKind, Tokens, is_keyword};

/// Patches the text on both sides of the value of the call whose name is at `name`.
pub fn unwrap(tokens: &Tokens<'_>, name: usize) -> Vec<Patch> {
    let (first, inside) = (tokens.path_start(name), tokens.inside(name + 2));
    let Some(value) = tokens.arguments(inside.clone()).into_iter().next().filter(|value| !value.is_empty()) else {
        return Vec::new();
    };
    let (source, all) = (tokens.source, &tokens.all);
    let (start, end) = (all[first].start, all[inside.end].end());
    let (mut from, mut to) = (all[value.start].start, all[value.end - 1].end());
    // Comments around the value stay, with the line ends that close them.
    let (leading, trailing) = (all[name + 2].end()..from, to..all[value.end].start);
    if !source[leading.clone()].trim().is_empty() {
        from = leading.start;
    }
    if !source[trailing.clone()].trim().is_empty() {
        to = trailing.end;
    }
    let (open, close) = if needs_parentheses(tokens, first..inside.end + 1, value) {
        ("(", ")")
    } else {
        // `a<-1`, `a--1` and `1as` must not come of it.
        let joins_before = source[..start].ends_with(['<', '-']) && source[from..].starts_with('-');
        let joins_after = source[end..].starts_with(char::is_alphanumeric);
        (if joins_before { " " } else { "" }, if joins_after { " " } else { "" })
    };
    vec![Patch { span: start..from, text: open.to_owned() }, Patch { span: to..end, text: close.to_owned() }]
}

fn needs_parentheses(tokens: &Tokens<'_>, call: Range<usize>, value: Range<usize>) -> bool {
    let (before, after) = (tokens.before(call.start), tokens.text(call.end));
    let signs = value.clone().take_while(|&index| matches!(tokens.text(index), "-" | "!" | "&" | "*")).count();
    let has_braces = tokens.find(value.clone(), &["{"]).is_some();
    if !has_braces && is_one_operand(tokens, value.start + signs..value.end) {
        let ends_in_dot = tokens.before(value.end).ends_with('.') && after.starts_with('.');
        return ends_in_dot || after == "(" || (signs > 0 && matches!(after, "." | "[" | "?"));
    }
    let is_assignment = before.ends_with('=') && !matches!(before, "==" | "!=" | "<=" | "..=");
    // The lexer keeps `>` and `=` apart, and so shows `>=` as it shows `Vec<u8>=`.
    let is_assignment = is_assignment && !(before == "=" && follows_angle(tokens, call.start - 1));
    let starts_freely = is_assignment || matches!(before, "(" | "[" | "{" | "}" | "," | ";" | ":" | "=>" | "return");
    let is_condition = matches!(before, "if" | "while" | "match" | "in") && after == "{" && !has_braces;
    let stands_alone = starts_freely && matches!(after, ")" | "]" | "}" | "," | ";");
    !(is_condition || stands_alone)
}

fn follows_angle(tokens: &Tokens<'_>, index: usize) -> bool {
    tokens.source[..tokens.all[index].start].ends_with('>')
}

/// Whether the tokens bind as tightly as a method call: literals, paths, calls, fields and indices.
fn is_one_operand(tokens: &Tokens<'_>, range: Range<usize>) -> bool {
    let mut index = range.start;
    while index < range.end {
        let text = tokens.text(index);
        let is_turbofish = text == "<" && tokens.before(index) == "::";
        let is_operator = tokens.is(index, TokenKind::Punctuation) && !matches!(text, "." | "::" | "?" | "!" | "$");
        if (is_operator && !is_turbofish) || text == "as" || is_keyword(text) {
            return false;
        }
        index = tokens.after_atom(index, range.end);
    }
    true
}
