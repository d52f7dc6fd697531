//! Writes a gate, which runs code as it was written while none of its literals is edited.

use std::ops::Range;

use proc_macro::{Group, Span, TokenStream, TokenTree};

use crate::instructions::Instructions;
use crate::optimising::{has_word, header, is_plain};
use crate::tokens::{braced, is_punct, parenthesised, parsed};

/// An item's table of slots, and a gate for each of these ranges of it.
pub fn statics(instructions: &Instructions, ranges: &[Range<usize>]) -> impl Iterator<Item = TokenTree> {
    let Instructions { table, count, descriptions, .. } = instructions;
    let (mut gates, mut slots) = (String::new(), format!("__tune::slots({descriptions})"));
    for Range { start, end } in ranges {
        gates += &format!("static {table}_{start}: __tune::Gate = __tune::Gate::new(&{table}, {start}..{end});");
        slots = format!("{table}_{start}.over({start}..{end}, {slots})");
    }
    parsed(&format!("{gates} static {table}: [__tune::Slot; {count}] = {slots};"))
}

/// What a closure needs to stand in for some code.
pub struct Signature {
    /// `-> Type`
    pub output: Vec<TokenTree>,
    /// The parameters that are passed by value, in the order in which they are dropped.
    pub owned: Vec<TokenTree>,
}

impl Signature {
    /// `if gate.is_open() { plain } else { __tune::apart(move || -> Type { let _ = &owned; live }) }`
    pub fn gated(self, gate: &str, plain: TokenStream, live: TokenStream, span: Span) -> TokenStream {
        // A closure would take copies of single fields, and drops what it takes in the order of first mention.
        let captures = self.owned.into_iter().flat_map(|name| parsed("let _ = &").chain([name]).chain(parsed(";")));
        let closure = parsed("move ||").chain(self.output).chain([braced(captures.chain(live).collect(), span)]);
        let run = parsed("__tune::apart").chain([parenthesised(closure, Span::call_site())]);
        let open = parsed(&format!("if {gate}.is_open()")).chain([braced(plain, span)]);
        open.chain(parsed("else")).chain([braced(run.collect(), span)]).collect()
    }
}

/// `None` unless a function is over at once, and its `body` means the same in a closure.
pub fn leaf_signature(before: &[TokenTree], body: &Group) -> Option<Signature> {
    let header = header(before);
    let [arrow] = (0..header.len()).filter(|&index| is_punct(&header[index], '-')).collect::<Vec<_>>()[..] else {
        return None;
    };
    let is_leaf =
        !["async", "const", "impl", "where", "Fn", "FnMut", "FnOnce"].iter().any(|word| has_word(header, word))
            && !header.iter().any(|token| token.to_string().contains("track_caller"))
            && is_plain(&Vec::from_iter(body.stream()), false);
    let TokenTree::Group(parameters) = header[..arrow].last().filter(|_| is_leaf)? else { return None };
    Some(Signature { output: header[arrow..].to_vec(), owned: owned(parameters, body)? })
}

/// `None` if one is a pattern, or is unused and would no longer be warned of.
fn owned(parameters: &Group, body: &Group) -> Option<Vec<TokenTree>> {
    fn mentions(group: &Group, name: &str) -> bool {
        group.stream().into_iter().any(|token| match token {
            TokenTree::Group(inner) => mentions(&inner, name),
            token => has_word(&[token], name),
        })
    }
    let mut owned = Vec::new();
    for parameter in Vec::from_iter(parameters.stream()).rsplit(|token| is_punct(token, ',')) {
        let is_colon = |index: usize| parameter.get(index).is_some_and(|token| is_punct(token, ':'));
        let colon = (1..parameter.len()).find(|&index| is_colon(index) && !is_colon(index - 1) && !is_colon(index + 1));
        let pattern = match colon {
            Some(colon) if !is_punct(parameter.get(colon + 1)?, '&') => &parameter[..colon],
            None if has_word(parameter, "self") && !parameter.iter().any(|token| is_punct(token, '&')) => parameter,
            // A reference, or the rest of a type such as `Map<K, V>`.
            _ => continue,
        };
        match &pattern[usize::from(has_word(&pattern[..1], "mut"))..] {
            [name] if name.to_string() != "_" && mentions(body, &name.to_string()) => owned.push(name.clone()),
            _ => return None,
        }
    }
    Some(owned)
}
