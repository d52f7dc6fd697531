//! `tune!(value, options…)`

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use tune_source::Wrapper;

use crate::error::Error;
use crate::expand::Expander;
use crate::{arguments, valid};

pub fn expand(input: TokenStream) -> TokenStream {
    let mut input = input.into_iter();
    let runtime: TokenStream = input.next().into_iter().collect();
    let arguments = arguments::split(input);
    let Some((value, options)) = arguments.split_first().filter(|(value, _)| !value.is_empty()) else {
        return Error::new(Span::call_site(), "`tune!` needs a value, as in `tune!(4.0)`").into_compile_error();
    };
    live(&runtime, value, options).unwrap_or_else(|error| {
        // The value stays, so that the code around it still has its types and adds no errors.
        let error = error.into_compile_error();
        quote!({ #error; #(#value)* })
    })
}

fn live(runtime: &TokenStream, value: &[TokenTree], options: &[Vec<TokenTree>]) -> Result<TokenStream, Error> {
    let options = arguments::options(options)?;
    let mut expander = Expander::new(runtime, &options, Wrapper::Macro, true);
    let expanded = match expander.choice(value) {
        Some(slot) => quote!(#runtime::__private::choose(#slot, #(#value)*)),
        None => expander.expand(value)?,
    };
    let refuse = |message| Error::over(value, message);
    if expander.literals.is_empty() && !is_forwarded(value) {
        return Err(refuse(
            "there is nothing to tune here; `tune!` takes a number, bool, char or string literal, or an expression that holds some",
        ));
    }
    valid::options(&options, &expander.literals).map_err(refuse)?;
    Ok(Group::new(Delimiter::None, expanded).into_token_stream())
}

/// A macro that passes its `$value` on cannot know whether that holds a literal.
fn is_forwarded(value: &[TokenTree]) -> bool {
    matches!(value, [TokenTree::Group(group)] if group.delimiter() == Delimiter::None)
}
