//! Marks the tokens where only a true constant can stand.
//!
//! The compiler has the last word. Knowing the common cases spares it a round, gives plainer
//! reasons, and covers code that this platform's `cfg` leaves out.

use std::ops::Range;

use tune_source::rust::{TokenKind, Tokens};

pub const IN_TYPE: &str = "in a type";
pub const IN_STATIC: &str = "in a `static`";
pub const IN_UNSAFE: &str = "in unsafe code";
const IN_PATTERN: &str = "in a pattern";

pub struct Needs(Vec<Option<&'static str>>);

impl Needs {
    pub fn new(tokens: &Tokens<'_>) -> Self {
        Self(vec![None; tokens.all.len()])
    }

    pub fn set(&mut self, range: Range<usize>, need: Option<&'static str>) {
        self.0.get_mut(range).unwrap_or_default().fill(need);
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
            "||" if self.0[index] == Some(IN_STATIC) && tokens.starts_operand(index) && bracket == "(" => {
                return self.set(index..end, None);
            }
            _ => return,
        };
        self.set(range, Some(need));
    }

    /// What the name at `index` needs, once every token was visited.
    pub fn of(&self, tokens: &Tokens<'_>, index: usize) -> Option<&'static str> {
        // A pointer to a live value would dangle, and still compile.
        let is_pointer = (tokens.text(index + 1) == "." && tokens.text(index + 2) == "as_ptr")
            || (tokens.before(tokens.path_start(index)) == "&"
                && (tokens.text(index + 1), tokens.text(index + 2)) == ("as", "*"));
        self.0[index].or(is_pointer.then_some("through a raw pointer"))
    }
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
