//! A compile error at some of the user's tokens.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::quote_spanned;

pub struct Error {
    first: Span,
    last: Span,
    message: String,
}

impl Error {
    pub fn new(span: Span, message: &str) -> Self {
        Self { first: span, last: span, message: message.to_owned() }
    }

    pub fn over(tokens: &[TokenTree], message: &str) -> Self {
        let [first, last] =
            [tokens.first(), tokens.last()].map(|end| end.map_or_else(Span::call_site, TokenTree::span));
        Self { first, last, message: message.to_owned() }
    }

    /// rustc underlines a macro call from its first token to its last.
    pub fn into_compile_error(self) -> TokenStream {
        let Self { first, last, message } = self;
        let name = quote_spanned!(first=> ::core::compile_error!);
        quote_spanned!(last=> #name { #message })
    }
}
