//! The macros that `--auto` puts on each item that it changes.
//!
//! Text inserted into a line would move the columns that panics report. Here every token keeps its
//! span. What to change is decided by `cargo-tune`, which leaves [`instructions`].

extern crate proc_macro;

mod assertion;
mod code;
mod inlining;
mod instructions;
mod patcher;
mod paths;
mod tokens;

use instructions::Instructions;
use proc_macro::{Delimiter, Group, Span, TokenStream};
use tokens::{at, parsed, spanned};

/// `#[item(LABEL)]`, on a line before the item.
#[proc_macro_attribute]
pub fn item(label: TokenStream, item: TokenStream) -> TokenStream {
    patcher::patch(&Instructions::find(&label.to_string()), item.into_iter().collect())
}

/// For an item that has no line before it: `i!{…}` stands in place of its start, which this puts back.
///
/// Its name is short so that the call fits there.
#[proc_macro]
pub fn i(rest: TokenStream) -> TokenStream {
    let call = Span::call_site();
    let instructions = Instructions::find(&format!("{}:{}", call.line(), call.column()));
    // A span carries an edition, and the start must have the user's.
    let span = rest.clone().into_iter().next().map_or(call, |first| call.resolved_at(first.span()));
    let item = match instructions.taken.strip_suffix('{') {
        Some(header) => spanned(parsed(header), span).chain([at(Group::new(Delimiter::Brace, rest), span)]).collect(),
        None => spanned(parsed(&instructions.taken), span).chain(rest).chain(spanned(parsed(";"), span)).collect(),
    };
    patcher::patch(&instructions, item)
}
