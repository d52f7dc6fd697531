//! The procedural macros behind `tune-runtime`, which re-exports and documents them.

mod allocator;
mod arguments;
mod borrow;
mod choice;
mod compiler;
mod constant;
mod expand;
mod functions;
mod kept;
mod names;
mod origin;
mod runtime;
mod scopes;
mod text;
mod tunable;
mod tune;
mod valid;

use proc_macro::TokenStream;

/// `tune!` in a live build. The first token is the path of the runtime.
#[proc_macro]
pub fn tune(input: TokenStream) -> TokenStream {
    tune::expand(input.into()).into()
}

/// The literal of `text!` in a live build, after the path of the runtime.
#[proc_macro]
pub fn template(input: TokenStream) -> TokenStream {
    text::expand(input.into()).into()
}

#[expect(missing_docs, reason = "they would be appended to the runtime's")]
#[proc_macro_attribute]
pub fn tunable_live(options: TokenStream, item: TokenStream) -> TokenStream {
    tunable::expand(options.into(), item.into(), true).into()
}

#[expect(missing_docs, reason = "they would be appended to the runtime's")]
#[proc_macro_attribute]
pub fn tunable_off(options: TokenStream, item: TokenStream) -> TokenStream {
    tunable::expand(options.into(), item.into(), false).into()
}

#[expect(missing_docs, reason = "they would be appended to the runtime's")]
#[proc_macro_derive(Choice)]
pub fn derive_choice(item: TokenStream) -> TokenStream {
    choice::derive(item.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}
