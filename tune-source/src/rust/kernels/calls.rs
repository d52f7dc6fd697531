//! Tells, by their names, the calls that only compute from those that may wait or show something.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use super::callees::{callees, function_at};
use super::{closures, variables};
use crate::rust::Tokens;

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
/// Containers that threads share, each with the methods that it has in common with those of `std`.
const SHARED_TYPES: &[(&[&str], &[&str])] = &[
    (&["ArrayQueue", "ConcurrentQueue", "Injector", "Producer", "SegQueue", "ringbuf", "rtrb"], &["pop", "push"]),
    (&["DashMap", "DashSet", "SkipMap"], &["entry", "get_mut", "insert"]),
    (&["ArcSwap", "AtomicCell"], &["swap"]),
    (&["rodio"], &["append"]),
];

/// The names of the functions that only compute.
#[derive(Debug, Default)]
pub struct QuietCalls {
    /// For each name that the files declare, whether every function of that name is quiet.
    declared: HashMap<String, bool>,
    /// The names that several of them have.
    namesakes: HashSet<String>,
    /// The names of channels.
    receivers: HashSet<String>,
}

impl QuietCalls {
    /// Follows the calls among the functions of these files.
    pub fn new(files: &[Tokens<'_>]) -> Self {
        let mut callers: HashMap<&str, HashSet<&str>> = HashMap::new();
        let mut quiet = Self { receivers: variables::receivers(files), ..Self::default() };
        for tokens in files {
            // The functions that the token lies in, each with its end.
            let mut open: Vec<(&str, usize)> = Vec::new();
            let mut callees = callees(tokens, &quiet.receivers).into_iter().peekable();
            for index in 0..tokens.all.len() {
                while open.pop_if(|(_, end)| *end <= index).is_some() {}
                if let Some((name, end)) = declaration_at(tokens, index) {
                    if quiet.declared.insert(name.to_owned(), true).is_some() {
                        quiet.namesakes.insert(name.to_owned());
                    }
                    open.push((name, end));
                }
                while let Some((_, callee)) = callees.next_if(|&(caller, _)| caller == index) {
                    callers.entry(callee).or_default().extend(open.iter().map(|&(name, _)| name));
                }
            }
        }
        for (types, methods) in SHARED_TYPES {
            if files.iter().flat_map(|tokens| &tokens.all).any(|token| types.contains(&token.text)) {
                quiet.declared.extend(methods.iter().map(|&method| (method.to_owned(), false)));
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

    /// The tokens that call something which may wait or show something.
    pub(super) fn loud_calls(&self, tokens: &Tokens<'_>) -> HashSet<usize> {
        let callees = callees(tokens, &self.receivers).into_iter();
        callees.filter(|(_, name)| !self.allows(name)).map(|(index, _)| index).collect()
    }

    /// Whether one function of the files has this name, and none that is known from elsewhere.
    pub(super) fn is_unique(&self, name: &str) -> bool {
        !self.namesakes.contains(name) && !is_known(name)
    }
}

fn is_known(name: &str) -> bool {
    static KNOWN: LazyLock<HashSet<&str>> = LazyLock::new(|| QUIET_NAMES.split_whitespace().collect());
    let does_io = ["file", "reader", "stream", "writer"].iter().any(|word| name.contains(word));
    KNOWN.contains(name)
        || CONSTRUCTORS.contains(&name)
        || closures::takes_closure(name)
        || (!does_io && QUIET_STARTS.iter().any(|start| name.starts_with(start)))
}

/// The name and the end of a function, or of a closure that a `let` names.
fn declaration_at<'a>(tokens: &Tokens<'a>, index: usize) -> Option<(&'a str, usize)> {
    if let Some((name, body)) = function_at(tokens, index) {
        return Some((name, tokens.after(body)));
    }
    let name = closures::name_at(tokens, index)?;
    Some((name, tokens.find(index..tokens.all.len(), &[";"])?))
}
