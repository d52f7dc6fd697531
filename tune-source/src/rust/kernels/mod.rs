//! Finds the *kernels* of a file: the loops that only compute, and the functions that hold nothing else.
//!
//! A kernel waits for nothing and shows nothing until it is over, so nobody can tell if it takes its
//! values once on entry. That lets the optimiser vectorise it. A game's main loop draws or waits, and is no kernel.

mod callees;
mod calls;
mod closures;
mod helpers;
mod loops;
mod obstacles;
mod variables;

use std::ops::Range;

pub use calls::QuietCalls;
pub use helpers::{Call, Helper};
use obstacles::Obstacles;

use super::{TokenKind, Tokens, is_keyword};

/// The methods whose argument decides which instructions the optimiser picks.
const SHAPED_METHODS: &[&str] =
    &["chunks", "chunks_exact", "chunks_exact_mut", "chunks_mut", "pow", "powi", "step_by", "windows"];
/// Up to this, an integer is usually a stride, a neighbour or the length of a loop that gets unrolled.
const MAX_STRUCTURAL: u8 = 4;

/// The kernels of one file. Offsets are bytes.
#[derive(Debug, Default)]
pub struct Kernels {
    /// In order. Each is an expression, a statement, or all the statements of a function.
    pub spans: Vec<Range<usize>>,
    /// The functions of the file that they may call, in order.
    pub helpers: Vec<Helper>,
    calls: Vec<Call>,
    /// The starts of the words and numbers in both that are an index, a divisor or the like, if they are integers.
    shaping: Vec<usize>,
}

impl Kernels {
    /// `quiet` says which functions a kernel may call. A file with an open bracket has none.
    pub fn find(tokens: &Tokens<'_>, quiet: &QuietCalls) -> Self {
        if !tokens.is_whole {
            return Self::default();
        }
        let obstacles = Obstacles::new(tokens, quiet);
        let mut search = Search { tokens, obstacles, has_loud_drop: !quiet.allows("drop"), found: Vec::new() };
        search.group(0..tokens.all.len(), false);
        let (helpers, calls) = helpers::find(tokens, &search.obstacles, quiet);
        let mut kernels = Self { helpers, calls, ..Self::default() };
        for range in search.found {
            kernels.spans.push(tokens.all[range.start].start..tokens.all[range.end - 1].end());
            note_shaping(tokens, range, false, &mut kernels.shaping);
        }
        for helper in &kernels.helpers {
            note_shaping(tokens, helper.tokens.clone(), false, &mut kernels.shaping);
        }
        kernels.shaping.sort_unstable();
        kernels
    }

    /// The calls of helpers in these bytes.
    pub fn calls_within(&self, span: &Range<usize>) -> &[Call] {
        let count_before = |offset: usize| self.calls.partition_point(|call| call.offset < offset);
        &self.calls[count_before(span.start)..count_before(span.end)]
    }

    /// Whether a kernel's speed depends on the optimiser knowing the integer that starts here.
    pub fn is_shaped_by(&self, offset: usize) -> bool {
        self.shaping.binary_search(&offset).is_ok()
    }
}

struct Search<'a> {
    tokens: &'a Tokens<'a>,
    obstacles: Obstacles,
    has_loud_drop: bool,
    found: Vec<Range<usize>>,
}

impl Search<'_> {
    fn group(&mut self, range: Range<usize>, is_block: bool) {
        let tokens = self.tokens;
        let (mut index, mut function_body) = (range.start, None);
        while index < range.end {
            if let Some(kernel) = self.kernel_at(index, range.end, is_block) {
                index = kernel.end;
                self.found.push(kernel);
                continue;
            }
            function_body = callees::function_at(tokens, index).map(|(_, body)| body).or(function_body);
            if tokens.is(index, TokenKind::Open) && !obstacles::is_macro_body(tokens, index) {
                let inside = tokens.inside(index);
                if function_body == Some(index) && self.is_kernel(&inside) {
                    self.found.push(inside);
                } else {
                    self.group(inside, tokens.text(index) == "{");
                }
            }
            index = tokens.after(index);
        }
    }

    fn kernel_at(&self, index: usize, end: usize, is_block: bool) -> Option<Range<usize>> {
        let before = self.tokens.before(index);
        let starts_statement = is_block && matches!(before, ";" | "{" | "}");
        let range = match loops::loop_at(self.tokens, index, end) {
            Some(range) if starts_statement || before == "=>" => range,
            _ if starts_statement => {
                let range = expression_of_statement(self.tokens, index, end)?;
                // Before edition 2024, the temporaries of a block's value outlive its variables. A kernel's would not.
                if self.has_loud_drop && range.end == end && self.tokens.before(end) != ";" {
                    return None;
                }
                range
            }
            _ => return None,
        };
        self.is_kernel(&range).then_some(range)
    }

    fn is_kernel(&self, range: &Range<usize>) -> bool {
        self.obstacles.has_repetition(range) && self.obstacles.is_clear(range)
    }
}

/// The statement at `start`, or the value of a plain `let`.
fn expression_of_statement(tokens: &Tokens<'_>, start: usize, end: usize) -> Option<Range<usize>> {
    let first = match tokens.text(start) {
        "let" => {
            let name = start + 1 + usize::from(tokens.text(start + 1) == "mut");
            let is_plain = tokens.is(name, TokenKind::Word) && matches!(tokens.text(name + 1), "=" | ":");
            tokens.find_after_type(name..end, &["=", ";"]).filter(|&it| is_plain && tokens.text(it) == "=")? + 1
        }
        "return" | "(" | "[" => start,
        // After a brace, it may multiply.
        "*" if tokens.before(start) != "}" => start,
        "as" | "for" | "loop" | "unsafe" | "pub" => return None,
        word if tokens.is(start, TokenKind::Word) && !is_keyword(word) => start,
        _ => return None,
    };
    if tokens.text(first) == "move" || closures::starts_at(tokens, first) {
        return None;
    }
    let mut index = first;
    while index < end && tokens.text(index) != ";" {
        // These show that the braces around are those of a struct, a `match` or an item.
        if matches!(tokens.text(index), "," | ":" | "=>" | "else" | "{") {
            return None;
        }
        index = tokens.after_atom(index, end);
    }
    // With its `;`, an unused result is still warned of.
    Some(first..index + usize::from(first == start && index < end))
}

fn note_shaping(tokens: &Tokens<'_>, range: Range<usize>, is_shaping: bool, offsets: &mut Vec<usize>) {
    let mut index = range.start;
    while index < range.end {
        let (token, before) = (&tokens.all[index], tokens.before(index));
        let is_shaping = is_shaping || is_divisor_or_shift(tokens, index);
        if token.kind == TokenKind::Open {
            let is_index = token.text == "[" && !tokens.starts_operand(index) && before != "!";
            let is_shaping = is_index || (is_shaping && token.text == "(") || SHAPED_METHODS.contains(&before);
            note_shaping(tokens, tokens.inside(index), is_shaping, offsets);
        } else if is_shaping || token.text.parse().is_ok_and(|number: u8| number <= MAX_STRUCTURAL) {
            // A negative literal starts at its sign.
            offsets.extend((before == "-").then(|| tokens.all[index - 1].start));
            offsets.push(token.start);
        }
        index = tokens.after(index);
    }
}

/// Whether the path or the group that ends at `index` is one.
fn is_divisor_or_shift(tokens: &Tokens<'_>, mut index: usize) -> bool {
    while index >= 3 && tokens.before(index) == "::" {
        index -= 2;
    }
    let second = index.wrapping_sub(1);
    matches!(
        (tokens.text(index.wrapping_sub(3)), tokens.before(second), tokens.text(second)),
        (_, _, "/" | "%" | "/=" | "%=") | (_, "<", "<" | "<=") | (_, ">", ">") | (">", ">", "=")
    )
}
