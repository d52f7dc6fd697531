//! `tune!(value, options…)`

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::Error;
use tune_source::{Kind, Literal, Options};

use crate::arguments;
use crate::expand::Expander;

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
    let mut expander = Expander { runtime, options: &options, literals: Vec::new() };
    let expanded = expander.expand(value.iter().cloned(), false)?;
    let refuse = |message| Error::new_spanned(value.iter().cloned().collect::<TokenStream>(), message);
    if expander.literals.is_empty() && !is_forwarded(value) {
        return Err(refuse(
            "there is nothing to tune here; `tune!` takes a number, bool, char or string literal, or an expression that holds some",
        ));
    }
    check_options(&options, &expander.literals).map_err(refuse)?;
    Ok(Group::new(Delimiter::None, expanded.into_iter().collect()).into_token_stream())
}

/// A macro that passes its `$value` on cannot know whether that holds a literal.
fn is_forwarded(value: &[TokenTree]) -> bool {
    matches!(value, [TokenTree::Group(group)] if group.delimiter() == Delimiter::None)
}

pub fn check_options(options: &Options, literals: &[Literal]) -> Result<(), &'static str> {
    let numbers: Vec<Kind> = literals.iter().map(|literal| literal.kind).filter(|kind| kind.is_number()).collect();
    if literals.is_empty() {
        Ok(())
    } else if numbers.is_empty() && (options.range.is_some() || options.step.is_some() || options.log) {
        Err("`range`, `step` and `log` are for numbers; remove them here")
    } else if options.color && !matches!(numbers[..], [Kind::Int] | [_, _, _] | [_, _, _, _]) {
        Err("`color` needs three or four numbers, or one integer such as `0xFF8800`")
    } else {
        Ok(())
    }
}
