//! Finds the `for` loops whose body only does arithmetic, and so cannot wait.
//!
//! Such a loop shows nothing until it is over. If its iterator cannot wait either, which the agent's `hoist!` asks
//! the compiler, nobody can tell that it reads its values as it starts.

use std::ops::Range;

use super::{TokenKind, Tokens, is_keyword};
use crate::Type;

/// Each value is read whenever the loop starts, and the body is compiled three times.
const MAX_VALUES: usize = 32;
/// The methods that count as operators do. A loop with any other call reads each value where it stands.
const ARITHMETIC: &str = "abs ceil clamp copysign cos exp floor fract len ln max min mul_add pow powf powi recip \
    rem_euclid rotate_left rotate_right round saturating_add saturating_mul saturating_sub signum sin sqrt tan \
    wrapping_add wrapping_mul wrapping_sub";
/// These may wait, or must not be copied. An attribute may remove a literal's only use.
const OBSTACLES: &str = "# $ async await const enum extern fn for impl loop mod move static struct trait type unsafe \
    use while yield";

/// The first byte of each, which is that of its label if it has one. A file with an open bracket has none.
pub fn arithmetic_loops(tokens: &Tokens<'_>) -> Vec<usize> {
    let keywords = (0..tokens.all.len()).filter(|&index| tokens.is_whole && tokens.text(index) == "for");
    let start = |keyword: usize| {
        let has_label = tokens.before(keyword) == ":" && tokens.is(keyword.wrapping_sub(2), TokenKind::Lifetime);
        tokens.all[if has_label { keyword - 2 } else { keyword }].start
    };
    keywords
        .filter(|&keyword| body(tokens, keyword).is_some_and(|body| is_arithmetic(tokens, body)))
        .map(start)
        .collect()
}

/// `None` if this `for` is no loop, or has other braces before those of its body.
fn body(tokens: &Tokens<'_>, keyword: usize) -> Option<Range<usize>> {
    let end = tokens.all.len();
    let middle = tokens.find(keyword..end, &["in", ";", "{", "}", ")"]).filter(|&it| tokens.text(it) == "in")?;
    let open = tokens.find(middle..end, &["{", ";", "if", "match", "unsafe", "loop", "const", "|", "!"])?;
    (tokens.text(open) == "{" && !tokens.starts_operand(open)).then(|| tokens.inside(open))
}

fn is_arithmetic(tokens: &Tokens<'_>, body: Range<usize>) -> bool {
    let mut values = 0;
    for index in body {
        let (text, next) = (tokens.text(index), tokens.text(index + 1));
        let is_name = tokens.is(index, TokenKind::Word) && !is_keyword(text);
        let is_capital = is_name && text.starts_with(char::is_uppercase) && next != "::";
        // A value of a type of the program's may have a destructor.
        let builds_value = is_capital && (text.contains(char::is_lowercase) || text.len() == 1);
        let is_closure = matches!(text, "|" | "||") && (tokens.starts_operand(index) || tokens.before(index) == "}");
        let is_macro = is_name && next == "!";
        let is_call = text == "(" && is_call(tokens, index);
        values += usize::from(is_capital || tokens.is(index, TokenKind::Scalar));
        if builds_value || is_closure || is_macro || is_call || is_among(OBSTACLES, text) || values > MAX_VALUES {
            return false;
        }
    }
    true
}

/// Whether the bracket at `open` calls anything but arithmetic.
fn is_call(tokens: &Tokens<'_>, open: usize) -> bool {
    let [owner, joint, name] = [3, 2, 1].map(|back| tokens.text(open.wrapping_sub(back)));
    match joint {
        "." if is_among(ARITHMETIC, name) => false,
        "::" if Type::from_name(owner).is_some() => name != "from" && !is_among(ARITHMETIC, name),
        // It may end `::<T>`.
        _ if name == ">" => true,
        _ => !tokens.starts_operand(open),
    }
}

fn is_among(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|known| known == word)
}
