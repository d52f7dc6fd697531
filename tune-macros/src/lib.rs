//! The procedural macros behind `tune-runtime`, which re-exports and documents them.

mod arguments;
mod expand;
mod origin;
mod tune;

use proc_macro::TokenStream;

/// `tune!` in a live build. The first token is the path of the runtime.
#[proc_macro]
pub fn tune(input: TokenStream) -> TokenStream {
    tune::expand(input.into()).into()
}
