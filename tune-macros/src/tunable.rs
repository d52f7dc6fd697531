//! `#[tunable]`: tells which sort of item it is on, and expands functions and `impl`s.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Abi, Attribute, Error, ImplItem, ImplItemFn, ItemImpl, Result, Stmt, Token, Visibility};
use tune_source::{Options, Wrapper};

use crate::arguments;
use crate::constant::Constant;
use crate::expand::Expander;

enum Item {
    Constant(Constant),
    /// A `fn` or an `impl`. The scanner reads its body, so it is not parsed.
    Code,
}

impl Parse for Item {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let ahead = input.fork();
        ahead.call(Attribute::parse_outer)?;
        ahead.parse::<Visibility>()?;
        ahead.parse::<Option<Token![default]>>()?;
        if ahead.peek(Token![const]) && ahead.peek3(Token![:]) {
            return input.parse().map(Self::Constant);
        }
        ahead.parse::<Option<Token![async]>>()?;
        ahead.parse::<Option<Token![unsafe]>>()?;
        ahead.parse::<Option<Abi>>()?;
        let message = if ahead.peek(Token![fn]) || ahead.peek(Token![impl]) {
            return input.parse::<TokenStream>().map(|_| Self::Code);
        } else if ahead.peek(Token![const]) {
            "a `const fn` runs at compile time, where nothing is live; remove `const` or `#[tunable]`"
        } else if ahead.peek(Token![static]) {
            "write `#[tunable] const` in place of `static`, and read it with `.get()`"
        } else {
            "`#[tunable]` goes on a `const`, a `fn` or an `impl`"
        };
        Err(ahead.error(message))
    }
}

pub fn expand(options: TokenStream, item: TokenStream, is_live: bool) -> TokenStream {
    let (options, is_kept) = crate::kept::take_option(options);
    let options = arguments::options.parse2(options);
    let (expanded, plain) = match syn::parse2(item.clone()) {
        Ok(Item::Constant(mut constant)) => {
            constant.is_kept = is_kept;
            (options.and_then(|options| constant.expand(&options, is_live)), constant.plain(is_live))
        }
        Ok(Item::Code) if is_kept => (Err(Error::new(Span::call_site(), "only a constant can be `kept`")), item),
        Ok(Item::Code) => (options.and_then(|options| code(&options, item.clone(), is_live)), item),
        Err(error) => (Err(error), item),
    };
    expanded.unwrap_or_else(|error| {
        // The item stays, so that its uses add no errors.
        let error = error.into_compile_error();
        quote!(#error #plain)
    })
}

fn code(options: &Options, item: TokenStream, is_live: bool) -> Result<TokenStream> {
    if *options != (Options { group: options.group.clone(), ..Options::default() }) {
        return Err(Error::new(
            Span::call_site(),
            "`#[tunable]` on a `fn` or `impl` takes only `group`; wrap a literal in `tune!` to give it options of its own",
        ));
    }
    if !is_live {
        return Ok(item);
    }
    let runtime = crate::runtime::path();
    let tokens: Vec<TokenTree> = item.clone().into_iter().collect();
    let mut expander = Expander::new(&runtime, options, Wrapper::Function, true);
    expander.compare(&tokens);
    let expanded = expander.expand(&tokens)?;
    Ok(match expander.pass_outdated(&quote!(())) {
        Some(notice) => start_bodies_with(&notice, item.clone()).unwrap_or(item),
        None => expanded,
    })
}

/// Makes `call` the first statement of a function, or of each function of an `impl`.
fn start_bodies_with(call: &TokenStream, item: TokenStream) -> Result<TokenStream> {
    let start = |function: &mut ImplItemFn| {
        if function.sig.constness.is_none() {
            function.block.stmts.insert(0, syn::parse2::<Stmt>(quote!(#call;))?);
        }
        Ok::<(), Error>(())
    };
    if let Ok(mut function) = syn::parse2::<ImplItemFn>(item.clone()) {
        start(&mut function)?;
        return Ok(function.into_token_stream());
    }
    let mut block: ItemImpl = syn::parse2(item)?;
    for member in &mut block.items {
        if let ImplItem::Fn(function) = member {
            start(function)?;
        }
    }
    Ok(block.into_token_stream())
}
