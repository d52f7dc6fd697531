//! `tune!(value, options…)`

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Error, Expr, Result, Token};
use tune_source::Wrapper;

use crate::arguments::{self, error_over, tokens_of};
use crate::expand::Expander;
use crate::{names, valid};

struct Call {
    runtime: TokenStream,
    value: Vec<TokenTree>,
    options: TokenStream,
}

impl Parse for Call {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let runtime = input.parse::<TokenTree>()?.into();
        if input.is_empty() || input.peek(Token![,]) {
            return Err(Error::new(Span::call_site(), "`tune!` needs a value, as in `tune!(4.0)`"));
        }
        let value = tokens_of(input, value)?;
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
        Ok(Self { runtime, value, options: input.parse()? })
    }
}

/// Most values are one token, which is left for rustc to parse.
fn value(input: ParseStream<'_>) -> Result<()> {
    let ahead = input.fork();
    ahead.parse::<TokenTree>()?;
    if ahead.is_empty() || ahead.peek(Token![,]) {
        input.parse::<TokenTree>().map(drop)
    } else {
        input.parse::<Expr>().map(drop)
    }
}

pub fn expand(input: TokenStream) -> TokenStream {
    let call: Call = match syn::parse2(input) {
        Ok(call) => call,
        Err(error) => return error.into_compile_error(),
    };
    live(&call).unwrap_or_else(|error| {
        // The value stays, so that the code around it still has its types and adds no errors.
        let (error, value) = (error.into_compile_error(), &call.value);
        quote!({ #error; #(#value)* })
    })
}

fn live(Call { runtime, value, options }: &Call) -> Result<TokenStream> {
    let options = arguments::options.parse2(options.clone())?;
    let mut expander = Expander::new(runtime, &options, Wrapper::Macro, true);
    expander.compare(value);
    let expanded = match expander.choice(value) {
        Some((slot, Some(offer))) => {
            let words = offer.menu.spell();
            let bits = quote!(#runtime::__private::name(#slot, #runtime::__private::menu!(#words)));
            names::choose(runtime, &offer, &bits, value)
        }
        Some((slot, None)) => quote!(#runtime::__private::choose(#slot, #(#value)*)),
        None => expander.expand(value)?,
    };
    if expander.literals.is_empty() && !is_forwarded(value) {
        return Err(error_over(
            value,
            "there is nothing to tune here; `tune!` takes a number, bool, char or string literal, an expression that holds some, a variant or a named colour",
        ));
    }
    valid::options(&options, &expander.literals).map_err(|message| error_over(value, message))?;
    let expanded = expander.pass_outdated(&expanded).unwrap_or(expanded);
    Ok(Group::new(Delimiter::None, expanded).into_token_stream())
}

/// A macro that passes its `$value` on cannot know whether that holds a literal.
fn is_forwarded(value: &[TokenTree]) -> bool {
    matches!(value, [TokenTree::Group(group)] if group.delimiter() == Delimiter::None)
}
