//! Finds the numbers that decide how long a loop runs. A loop that is too long hangs the GPU, and with it the desktop.
//!
//! A wrong yes only makes a slider shorter.

use std::collections::HashSet;
use std::ops::Range;

use super::Shader;
use super::reach::numbers_behind;
use crate::Syntax;
use crate::rust::{TokenKind, Tokens};

/// The most tokens of a condition or a step.
const REACH: usize = 128;

/// The byte at which each such number of a shader ends. `source` is its document's text.
pub fn loop_numbers(shader: &Shader, source: &str) -> HashSet<usize> {
    let Ok(tokens) = shader.rust_tokens(source) else { return HashSet::new() };
    let mut seeds = Vec::new();
    for keyword in 0..tokens.all.len() {
        let header = match tokens.text(keyword) {
            "for" | "while" => condition(&tokens, keyword, shader.syntax),
            "loop" => keyword + 1..keyword + 1,
            _ => continue,
        };
        seeds.extend(header.clone());
        // A `for` has its steps in its header, and its other exits only shorten it.
        if tokens.text(keyword) == "for" || tokens.text(header.end) != "{" {
            continue;
        }
        let body = tokens.inside(header.end);
        let mut conditions = vec![header];
        if tokens.text(keyword) == "loop" {
            conditions.extend(body.clone().filter_map(|index| exit(&tokens, index, shader.syntax)));
            // The end of GLSL's `do`.
            let is_tested = shader.syntax == Syntax::Glsl && tokens.text(body.end + 1) == "while";
            conditions.extend(is_tested.then(|| condition(&tokens, body.end + 1, shader.syntax)));
        }
        let tested: HashSet<&str> = conditions.iter().cloned().flatten().map(|index| tokens.text(index)).collect();
        let is_step = |&index: &usize| {
            matches!(tokens.text(index), "+=" | "-=" | "*=" | "/=") && tested.contains(tokens.before(index))
        };
        seeds.extend(body.filter(is_step).flat_map(|operator| up_to(&tokens, operator, ";")));
        seeds.extend(conditions.into_iter().flatten());
    }
    numbers_behind(&tokens, seeds).into_iter().map(|number| tokens.all[number].end()).collect()
}

/// What stands between a keyword and its body.
fn condition(tokens: &Tokens<'_>, keyword: usize, syntax: Syntax) -> Range<usize> {
    if syntax == Syntax::Glsl && tokens.is(keyword + 1, TokenKind::Open) {
        return keyword + 1..tokens.after(keyword + 1);
    }
    up_to(tokens, keyword, "{")
}

/// The condition of the `if` at `index`, if that ends a loop.
fn exit(tokens: &Tokens<'_>, index: usize, syntax: Syntax) -> Option<Range<usize>> {
    match (tokens.before(index), tokens.text(index)) {
        ("break", "if") => Some(up_to(tokens, index, ";")),
        (_, "if") => {
            let condition = condition(tokens, index, syntax);
            [condition.end, condition.end + 1].iter().any(|&next| tokens.text(next) == "break").then_some(condition)
        }
        _ => None,
    }
}

/// The tokens after `index` and before the next `end`.
fn up_to(tokens: &Tokens<'_>, index: usize, end: &str) -> Range<usize> {
    let rest = index + 1..tokens.all.len().min(index + REACH);
    rest.start..tokens.find(rest.clone(), &[end]).unwrap_or(rest.start)
}
