//! `#[tunable]`: tells which sort of item it is on, and expands functions and `impl`s.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::quote;
use tune_source::{Options, Wrapper};

use crate::arguments;
use crate::constant::Constant;
use crate::error::Error;
use crate::expand::Expander;

pub fn expand(options: TokenStream, item: TokenStream, is_live: bool) -> TokenStream {
    let tokens: Vec<TokenTree> = item.clone().into_iter().collect();
    let words: Vec<(usize, String)> = tokens.iter().enumerate().filter_map(word).collect();
    let keyword =
        words.iter().find(|(_, word)| !matches!(word.as_str(), "pub" | "async" | "unsafe" | "extern" | "default"));
    let refuse =
        |message| Err(Error::new(keyword.map_or_else(Span::call_site, |&(index, _)| tokens[index].span()), message));
    let constant = keyword.filter(|(_, word)| word == "const").and_then(|&(index, _)| Constant::parse(&tokens, index));
    let expanded = arguments::options(&arguments::split(options)).and_then(|options| match (&constant, keyword.map(|(_, word)| word.as_str())) {
        (Some(constant), _) => constant.expand(&options, is_live),
        (_, Some("fn" | "impl")) if options != (Options { group: options.group.clone(), ..Options::default() }) => Err(Error::new(
            Span::call_site(),
            "`#[tunable]` on a `fn` or `impl` takes only `group`; wrap a literal in `tune!` to give it options of its own",
        )),
        (_, Some("fn" | "impl")) if is_live => Expander::new(&crate::runtime::path(), &options, Wrapper::Function, true).expand(&tokens),
        (_, Some("fn" | "impl")) => Ok(item.clone()),
        (_, Some("const")) => refuse("a `const fn` runs at compile time, where nothing is live; remove `const` or `#[tunable]`"),
        (_, Some("static")) => refuse("write `#[tunable] const` in place of `static`, and read it with `.get()`"),
        _ => refuse("`#[tunable]` goes on a `const`, a `fn` or an `impl`"),
    });
    expanded.unwrap_or_else(|error| {
        // The item stays, so that its uses add no errors.
        let (error, item) = (error.into_compile_error(), constant.map_or(item, |constant| constant.plain()));
        quote!(#error #item)
    })
}

fn word((index, token): (usize, &TokenTree)) -> Option<(usize, String)> {
    match token {
        TokenTree::Ident(word) => Some((index, word.to_string())),
        _ => None,
    }
}
