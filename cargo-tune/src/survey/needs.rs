//! Marks the tokens where only a true constant can stand.
//!
//! The compiler has the last word. Knowing the common cases spares it a round, gives plainer
//! reasons, and covers code that this platform's `cfg` leaves out.

use std::ops::Range;

use tune_source::rust::{TokenKind, Tokens};

pub const IN_TYPE: &str = "in a type";
pub const IN_STATIC: &str = "in a `static`";
pub const IN_UNSAFE: &str = "in unsafe code";
pub const IN_QUOTING_MACRO: &str = "in a macro that turns it into text";
const IN_PATTERN: &str = "in a pattern";

pub struct Needs {
    by_token: Vec<Option<&'static str>>,
    /// Whether the file names a pointer type, which any of its references may become.
    has_pointers: bool,
}

impl Needs {
    pub fn new(tokens: &Tokens<'_>) -> Self {
        let has_pointers =
            tokens.all.windows(2).any(|pair| matches!((pair[0].text, pair[1].text), ("*", "const") | (_, "NonNull")));
        Self { by_token: vec![None; tokens.all.len()], has_pointers }
    }

    pub fn set(&mut self, range: Range<usize>, need: Option<&'static str>) {
        self.by_token.get_mut(range).unwrap_or_default().fill(need);
    }

    /// Takes in one token. `open` is the bracket around it.
    pub fn visit(&mut self, tokens: &Tokens<'_>, index: usize, open: Option<usize>) {
        let end = open.map_or(tokens.all.len(), |open| tokens.inside(open).end);
        let in_macro = open.is_some_and(|open| tokens.before(open) == "!" && !tokens.starts_operand(open - 1));
        let bracket = open.map_or("", |open| tokens.text(open));
        let (range, need) = match tokens.text(index) {
            "let" => (index..tokens.find(index..end, &["=", ";"]).unwrap_or(index), IN_PATTERN),
            "=>" if bracket == "{" && !in_macro => (pattern_before(tokens, index), IN_PATTERN),
            "matches" if tokens.text(index + 1) == "!" && tokens.is(index + 2, TokenKind::Open) => {
                let inside = tokens.inside(index + 2);
                let start = tokens.arguments(inside.clone()).first().map_or(inside.end, |value| value.end);
                (start..tokens.find(start..inside.end, &["if"]).unwrap_or(inside.end), IN_PATTERN)
            }
            ";" if bracket == "[" && !in_macro => (index..end, "as an array's length"),
            "<" if tokens.before(index) == "::" => (index..tokens.after_generics(index, end), IN_TYPE),
            "const" if tokens.text(index + 1) == "{" => (tokens.inside(index + 1), "in a `const` block"),
            "unsafe" if tokens.text(index + 1) == "{" => (tokens.inside(index + 1), IN_UNSAFE),
            // The closure of a `LazyLock` runs at run time.
            "||" if self.by_token[index] == Some(IN_STATIC) && tokens.starts_operand(index) && bracket == "(" => {
                return self.set(index..end, None);
            }
            _ => return,
        };
        self.set(range, Some(need));
    }

    /// What the name at `index` needs, once every token was visited.
    pub fn of(&self, tokens: &Tokens<'_>, index: usize) -> Option<&'static str> {
        // A pointer to a live value would dangle, and still compile.
        let start = tokens.path_start(index);
        let is_borrowed = tokens.before(start) == "&" && tokens.starts_operand(start - 1);
        // The fields, indices and calls that follow it.
        let mut chain = std::iter::successors(Some(index + 1), |&next| match tokens.text(next) {
            "." => Some(next + 2),
            "(" | "[" => Some(tokens.after(next)),
            _ => None,
        });
        let is_pointer = (is_borrowed && self.has_pointers)
            || chain.any(|next| tokens.text(next) == "." && tokens.text(next + 1) == "as_ptr");
        self.by_token[index].or(is_pointer.then_some("where it may become a raw pointer"))
    }
}

/// Whether the macro call whose bracket is at `open` prints its arguments' source.
pub fn echoes(tokens: &Tokens<'_>, open: usize, in_macro_rules: bool) -> bool {
    let has_no_message = || tokens.arguments(tokens.inside(open)).len() == 1;
    match tokens.before(open - 1) {
        "dbg" => true,
        "ensure" => has_no_message(),
        // Elsewhere the kit gives an assertion the message that it would have had.
        "assert" | "debug_assert" => in_macro_rules && has_no_message(),
        _ => false,
    }
}

/// What the arguments need of the `macro_rules!` whose rules are in the bracket at `open`.
pub fn of_macro_arguments(tokens: &Tokens<'_>, open: usize) -> Option<&'static str> {
    let rules = tokens.is(open, TokenKind::Open).then(|| tokens.inside(open))?;
    if tokens.source_of(rules.clone()).contains("stringify!") {
        return Some(IN_QUOTING_MACRO);
    }
    // With one rule, what no longer matches is an error, which the compiler reports.
    let first = tokens.find(rules.clone(), &["=>"])?;
    tokens.find(first + 1..rules.end, &["=>"])?;
    let takes_one = |index: usize| match tokens.text(index) {
        "ident" | "path" => true,
        // `$($rest:tt)*` takes any number.
        "tt" => tokens.text(index + 1) != ")" || tokens.before(tokens.all[index + 1].partner) != "$",
        _ => false,
    };
    let mut fragments = rules.filter(|&index| tokens.before(index) == ":" && tokens.before(index - 2) == "$");
    fragments.any(takes_one).then_some("in a macro that chooses a rule by its tokens")
}

fn pattern_before(tokens: &Tokens<'_>, arrow: usize) -> Range<usize> {
    let mut start = arrow;
    loop {
        match tokens.before(start) {
            "," | ";" | "{" | "=>" | "" => break,
            "}" if !matches!(tokens.text(start), "=>" | "|" | "if") => break,
            _ => start = tokens.all[start - 1].partner,
        }
    }
    start..tokens.find(start..arrow, &["if"]).unwrap_or(arrow)
}
