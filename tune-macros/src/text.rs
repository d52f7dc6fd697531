//! The literal of `text!("…", tokens)`.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;
use tune_source::{Options, Wrapper};

use crate::expand::Expander;

/// Gives the literal with its slot, if it has one, so that a rendered line can be traced to it.
pub fn expand(input: TokenStream) -> TokenStream {
    let mut input = input.into_iter();
    let runtime: TokenStream = input.next().into_iter().collect();
    let literal = input.next().map(unwrapped);
    let options = Options::default();
    let mut expander = Expander::new(&runtime, &options, Wrapper::Text, true);
    let expanded = match literal.as_ref().and_then(|literal| expander.template(literal)) {
        Some(slot) => quote!((::core::option::Option::Some(#slot), #literal)),
        None => quote!((::core::option::Option::None, #literal)),
    };
    expander.pass_outdated(&expanded).unwrap_or(expanded)
}

/// Takes off the invisible brackets around a `$literal`.
fn unwrapped(token: TokenTree) -> TokenTree {
    match &token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
            let inside: Vec<TokenTree> = group.stream().into_iter().collect();
            <[TokenTree; 1]>::try_from(inside).map_or(token, |[only]| unwrapped(only))
        }
        _ => token,
    }
}
