//! `#[tunable(kept)]`, whose initialiser is compiled twice: as a real constant, and with live values.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;

use crate::arguments::is_punct;
use crate::scopes::Scopes;

/// Takes `kept` out of an attribute's options, and says whether it was there.
pub fn take_option(options: TokenStream) -> (TokenStream, bool) {
    let tokens: Vec<TokenTree> = options.into_iter().collect();
    let (mut others, mut is_kept) = (TokenStream::new(), false);
    for option in tokens.split_inclusive(|token| is_punct(Some(token), ',')) {
        let is_bare = option.len() == 1 || is_punct(option.get(1), ',');
        if is_bare && matches!(&option[0], TokenTree::Ident(name) if name == "kept") {
            is_kept = true;
        } else {
            others.extend(option.iter().cloned());
        }
    }
    (others, is_kept)
}

/// An initialiser with live values.
pub struct Live {
    /// The statements that read them.
    pub reads: Vec<TokenStream>,
    pub value: TokenStream,
}

/// An expression for a `Kept<ty>`. A live build also has the arguments of `Home::new`.
pub fn value(ty: &[TokenTree], compiled: TokenStream, live: Option<(Live, TokenStream)>) -> TokenStream {
    let runtime = crate::runtime::path();
    let compiled = replace_parts(compiled, &Scopes::default(), &mut |path, _| {
        quote!(#runtime::__private::as_compiled(&#path, |it| {
            use #runtime::__private::NotKept as _;
            it.__tune_view()
        }))
    });
    let Some((Live { mut reads, value }, home)) = live else {
        return quote! {
            let compiled = const { &#runtime::Place::<#(#ty)*> { value: #compiled } };
            // SAFETY: it is a constant.
            unsafe { #runtime::Kept::new(compiled) }
        };
    };
    let mut allowance = None;
    let value = replace_parts(value, &Scopes::default(), &mut |path, scopes| {
        if scopes.has_imports() {
            allowance = Some(quote!(#[allow(unused_imports)]));
        }
        let borrowed = scopes.borrow(&path);
        let [named, part] = ["named", "part"].map(|kind| format_ident!("__tune_{kind}{}", reads.len()));
        // The span gives each part a `Location` of its own.
        let call = quote_spanned!(path.span()=> .__tune_part);
        reads.push(quote! {
            let #named = #borrowed;
            let #part = { use #runtime::__private::NotKept as _; #named #call(__tune_pass) };
        });
        quote!(#part)
    });
    quote! {
        let _: [(); #runtime::Kept::<#(#ty)*>::__check_size()] = [];
        #allowance
        #runtime::Kept::new(#runtime::__private::constant!(
            const #(#ty)* = #compiled; |__tune_pass| { #(#reads)* } #value; #home
        ))
    }
}

/// Replaces the path in each `NAME.get()` and `NAME.kept()` that the initialiser itself calls.
fn replace_parts(
    tokens: TokenStream,
    scopes: &Scopes,
    replace: &mut dyn FnMut(TokenStream, &Scopes) -> TokenStream,
) -> TokenStream {
    let (tokens, mut output) = (Vec::from_iter(tokens), Vec::new());
    let mut index = 0;
    while let Some(token) = tokens.get(index) {
        let length = crate::functions::length_at(&tokens, index);
        match token {
            _ if length.is_some() => output.extend(tokens[index..].iter().take(length.unwrap_or(1)).cloned()),
            TokenTree::Group(group) => {
                let inside = replace_parts(group.stream(), &scopes.enter(group), replace);
                let mut changed = Group::new(group.delimiter(), inside);
                changed.set_span(group.span());
                output.push(changed.into());
            }
            TokenTree::Punct(_) if is_read(&tokens[..index], &tokens[index..]) => {
                if let Some(start) = start_of_last_path(&output) {
                    let path = output.drain(start..).collect();
                    output.extend(replace(path, scopes));
                }
                output.push(token.clone());
            }
            _ => output.push(token.clone()),
        }
        index += length.unwrap_or(1);
    }
    output.into_iter().collect()
}

fn is_read(before: &[TokenTree], after: &[TokenTree]) -> bool {
    let ([.., TokenTree::Ident(name)], [dot, TokenTree::Ident(method), TokenTree::Group(arguments), ..]) =
        (before, after)
    else {
        return false;
    };
    (method == "get" || method == "kept")
        && is_punct(Some(dot), '.')
        && !name.to_string().contains(char::is_lowercase)
        && arguments.stream().is_empty()
}

/// Of the path that `tokens` end with, such as `Grid::<u8>::SIZE`.
fn start_of_last_path(tokens: &[TokenTree]) -> Option<usize> {
    const MOST_TOKENS: usize = 32;
    let is_path = |&start: &usize| syn::parse2::<syn::ExprPath>(tokens[start..].iter().cloned().collect()).is_ok();
    (tokens.len().saturating_sub(MOST_TOKENS)..tokens.len()).find(is_path)
}
