//! Finds the integers and bools that give code its structure, such as an index or a shift.
//!
//! Few people tune those, and the optimiser does much with them. So an optimised `--auto` build leaves them as they
//! are until they are edited. A wrong answer costs a rebuild or some speed, and never a value.

use super::{TokenKind, Tokens};

/// The methods whose argument decides which instructions the optimiser picks.
const SHAPED_METHODS: &[&str] =
    &["chunks", "chunks_exact", "chunks_exact_mut", "chunks_mut", "pow", "powi", "step_by", "windows"];

/// The end of each, in order. Some may be floats, which the caller is to leave out.
pub fn structural_literals(tokens: &Tokens<'_>) -> Vec<usize> {
    let mut ends = Vec::new();
    // For each open bracket, whether all in it is structural.
    let mut brackets = vec![false];
    for (index, token) in tokens.all.iter().enumerate() {
        let is_inside = brackets.last() == Some(&true);
        match token.kind {
            TokenKind::Open => brackets.push(match token.text {
                "[" => !tokens.starts_operand(index) && tokens.before(index) != "!",
                "(" => is_inside || follows_operator(tokens, index) || SHAPED_METHODS.contains(&tokens.before(index)),
                _ => false,
            }),
            TokenKind::Close => drop(brackets.pop()),
            TokenKind::Scalar if !is_named(tokens, index) => {
                let is_bool = matches!(token.text, "true" | "false");
                if is_bool || is_inside || is_operand(tokens, index) || is_small(tokens, index) {
                    ends.push(token.end());
                }
            }
            _ => {}
        }
    }
    ends
}

/// Whether it is the whole value of a variable or a field.
fn is_named(tokens: &Tokens<'_>, index: usize) -> bool {
    let start = if tokens.before(index) == "-" { index - 1 } else { index };
    // The lexer parts `>=` and `>>=`.
    let is_assigned = tokens.before(start) == "=" && !is_joined(tokens, start.wrapping_sub(2));
    (is_assigned || tokens.before(start) == ":") && matches!(tokens.text(index + 1), ";" | "," | "}")
}

/// Whether the token at `index` is a `>` with no space after it.
fn is_joined(tokens: &Tokens<'_>, index: usize) -> bool {
    tokens.text(index) == ">" && tokens.all[index].end() == tokens.all[index + 1].start
}

/// Whether it is a divisor, a shift or a mask.
fn is_operand(tokens: &Tokens<'_>, index: usize) -> bool {
    follows_operator(tokens, index) || matches!(tokens.text(index + 1), "&" | "|" | "^")
}

fn follows_operator(tokens: &Tokens<'_>, index: usize) -> bool {
    match [3, 2, 1].map(|back| tokens.text(index.wrapping_sub(back))) {
        [_, _, "&" | "|"] => !tokens.starts_operand(index - 1),
        [_, _, "/" | "%" | "^" | "/=" | "%=" | "^=" | "&=" | "|="] => true,
        [_, "<", "<" | "<="] | [_, ">", ">"] | [">", ">", "="] => true,
        _ => false,
    }
}

/// 0, 1, or the end of a loop that is short enough to be unrolled.
fn is_small(tokens: &Tokens<'_>, index: usize) -> bool {
    let digits = tokens.text(index).split(['i', 'u', '_']).next().unwrap_or_default();
    let is_whole =
        !tokens.text(index)[digits.len()..].trim_start_matches('_').starts_with(|it: char| it.is_ascii_digit());
    let most = if matches!(tokens.before(index), ".." | "..=") { 4 } else { 1 };
    is_whole && digits.parse().is_ok_and(|number: u8| number <= most)
}
