//! Tells, by their names, the calls that only compute from those that may wait or show something.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use super::closures;
use crate::rust::{TokenKind, Tokens, is_keyword};

/// From `std` and the usual crates for vectors, random numbers and iterators. A name that is missing costs only speed.
const QUIET_NAMES: &str = "\
    abs abs_diff acos asin atan atan2 cbrt ceil clamp copysign cos cosh div_ceil div_euclid exp exp2 floor fract hypot \
    ilog2 isqrt ln log log10 log2 max midpoint min mul_add pow powf powi recip rem_euclid round signum sin sin_cos sinh \
    sqrt tan tanh trunc unsigned_abs count_ones leading_zeros trailing_zeros rotate_left rotate_right reverse_bits \
    add sub mul div neg cmp eq ne partial_cmp total_cmp clone drop into try_from try_into replace swap take \
    expect ok ok_or or then_some unwrap unwrap_or unwrap_or_default black_box \
    append binary_search bytes capacity chars clear clone_from_slice concat contains contains_key copy_from_slice \
    copy_within dedup drain ends_with entry extend_from_slice fill first get get_mut get_unchecked get_unchecked_mut \
    insert keys last_mut len or_default or_insert pop pop_back pop_front push push_back push_front push_str remove \
    reserve resize reverse sort sort_unstable split_at split_at_mut starts_with swap_remove truncate values values_mut \
    with_capacity by_ref chain char_indices chunks chunks_exact chunks_exact_mut chunks_mut cloned copied enumerate \
    flatten into_iter iter iter_mut next peek peekable remainder repeat rev skip step_by windows zip \
    into_par_iter par_chunks par_chunks_mut par_iter par_iter_mut \
    clamp_length clamp_length_max cross distance distance_squared dot length length_squared lerp magnitude norm \
    norm_squared normalize normalize_or_zero perp splat vec2 vec3 vec4 ivec2 ivec3 uvec2 dvec2 dvec3 \
    delta_secs delta_seconds gen_range random_range";
const QUIET_STARTS: &[&str] = &["as_", "checked_", "from_", "is_", "overflowing_", "saturating_", "to_", "wrapping_"];
/// Whatever one of these does in the workspace, no main loop consists of them.
const CONSTRUCTORS: &[&str] = &["default", "from", "new"];
/// These call the function that they are given by name.
const CALLERS: &[&str] = &["for_each", "inspect", "map", "try_for_each"];
const QUIET_MACROS: &[&str] = &[
    "assert",
    "assert_eq",
    "assert_ne",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
    "matches",
    "panic",
    "unreachable",
    "vec",
];

/// The names of the functions that only compute.
#[derive(Debug, Default)]
pub struct QuietCalls {
    /// For each name that the files declare, whether every function of that name is quiet.
    declared: HashMap<String, bool>,
    /// The names that several of them have.
    namesakes: HashSet<String>,
}

impl QuietCalls {
    /// Follows the calls among the functions of these files.
    pub fn new(files: &[Tokens<'_>]) -> Self {
        let mut callers: HashMap<&str, HashSet<&str>> = HashMap::new();
        let mut quiet = Self::default();
        for tokens in files {
            // The functions that the token lies in, each with its end.
            let mut open: Vec<(&str, usize)> = Vec::new();
            for index in 0..tokens.all.len() {
                while open.pop_if(|(_, end)| *end <= index).is_some() {}
                if let Some((name, end)) = declaration_at(tokens, index) {
                    if quiet.declared.insert(name.to_owned(), true).is_some() {
                        quiet.namesakes.insert(name.to_owned());
                    }
                    open.push((name, end));
                }
                if let Some(callee) = callee_at(tokens, index) {
                    callers.entry(callee).or_default().extend(open.iter().map(|&(name, _)| name));
                }
            }
        }
        let mut loud: Vec<&str> = callers.keys().copied().filter(|name| !quiet.allows(name)).collect();
        while let Some(name) = loud.pop() {
            for caller in callers.remove(name).unwrap_or_default() {
                if !CONSTRUCTORS.contains(&caller) {
                    quiet.declared.insert(caller.to_owned(), false);
                    loud.push(caller);
                }
            }
        }
        quiet
    }

    pub(super) fn allows(&self, name: &str) -> bool {
        self.declared.get(name).copied().unwrap_or_else(|| is_known(name))
    }

    /// Whether one function of the files has this name, and none that is known from elsewhere.
    pub(super) fn is_unique(&self, name: &str) -> bool {
        !self.namesakes.contains(name) && !is_known(name)
    }
}

fn is_known(name: &str) -> bool {
    static KNOWN: LazyLock<HashSet<&str>> = LazyLock::new(|| QUIET_NAMES.split_whitespace().collect());
    KNOWN.contains(name)
        || CONSTRUCTORS.contains(&name)
        || closures::takes_closure(name)
        || QUIET_STARTS.iter().any(|start| name.starts_with(start))
}

/// The name of the function whose `fn` is at `index`, and the brace before its body.
pub(super) fn function_at<'a>(tokens: &Tokens<'a>, index: usize) -> Option<(&'a str, usize)> {
    if tokens.text(index) != "fn" || !tokens.is(index + 1, TokenKind::Word) {
        return None;
    }
    let body = tokens.find_after_type(index + 1..tokens.all.len(), &["{", ";", "fn"])?;
    (tokens.text(body) == "{").then(|| (tokens.text(index + 1), body))
}

/// The name and the end of a function, or of a closure that a `let` names.
fn declaration_at<'a>(tokens: &Tokens<'a>, index: usize) -> Option<(&'a str, usize)> {
    if let Some((name, body)) = function_at(tokens, index) {
        return Some((name, tokens.after(body)));
    }
    let name = closures::name_at(tokens, index)?;
    Some((name, tokens.find(index..tokens.all.len(), &[";"])?))
}

/// What the token at `index` calls. Whatever is loud and has no name, such as an `await`, is called `?`.
pub(super) fn callee_at<'a>(tokens: &Tokens<'a>, index: usize) -> Option<&'a str> {
    const UNKNOWN: Option<&str> = Some("?");
    let (word, next) = (tokens.text(index), tokens.text(index + 1));
    if word == "(" && matches!(tokens.before(index), ")" | "]") {
        let is_closure = closures::starts_at(tokens, tokens.all[index - 1].partner + 1);
        return UNKNOWN.filter(|_| !is_closure);
    }
    if !tokens.is(index, TokenKind::Word) || is_keyword(word) || matches!(word, "for" | "fn" | "pub") {
        return None;
    }
    if next == "!" {
        return UNKNOWN.filter(|_| !QUIET_MACROS.contains(&word));
    }
    if word == "await" {
        return UNKNOWN;
    }
    let is_called = arguments_after(tokens, index).is_some() && tokens.before(index) != "fn";
    let is_named = is_called || (next == ")" && is_given_to_caller(tokens, index));
    (is_named && !word.starts_with(char::is_uppercase)).then_some(word)
}

/// The arguments of a call of the name at `index`.
pub(super) fn arguments_after(tokens: &Tokens<'_>, index: usize) -> Option<Range<usize>> {
    let has_generics = tokens.text(index + 1) == "::" && tokens.text(index + 2) == "<";
    let open = if has_generics { tokens.after_generics(index + 2, tokens.all.len()) } else { index + 1 };
    (tokens.text(open) == "(").then(|| tokens.inside(open))
}

/// Whether the path that ends at `last` is all the arguments of one of the [`CALLERS`].
fn is_given_to_caller(tokens: &Tokens<'_>, last: usize) -> bool {
    let open = tokens.all[last + 1].partner;
    CALLERS.contains(&tokens.before(open))
        && (open + 1..last).all(|index| tokens.text(index) == "::" || tokens.is(index, TokenKind::Word))
}
