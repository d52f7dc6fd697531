//! The macros that `--auto` puts on each item that it changes.
//!
//! Text inserted into a line would move the columns that panics report. Here every token keeps its
//! span. What to change is decided by `cargo-tune`, which leaves [`instructions`].

extern crate proc_macro;

mod instructions;
mod optimising;
mod patcher;
mod tokens;

use instructions::Instructions;
use proc_macro::{Delimiter, Group, Span, TokenStream};
use tokens::{at, parsed};

/// `#[item(LABEL)]`, on a line before the item.
#[proc_macro_attribute]
pub fn item(label: TokenStream, item: TokenStream) -> TokenStream {
    patcher::patch(&Instructions::find(&label.to_string()), item.into_iter().collect())
}

/// For an item that has no line before it: `__tn!{…}` stands in place of its start, which this puts back.
#[proc_macro]
pub fn __tn(rest: TokenStream) -> TokenStream {
    if rest.is_empty() {
        return rest;
    }
    let call = Span::call_site();
    let instructions = Instructions::find(&format!("{}:{}", call.line(), call.column()));
    let item = match instructions.taken.strip_suffix('{') {
        Some(header) => parsed(header).chain([at(Group::new(Delimiter::Brace, rest), call)]).collect(),
        None => parsed(&instructions.taken).chain(rest).chain(parsed(";")).collect(),
    };
    patcher::patch(&instructions, item)
}
