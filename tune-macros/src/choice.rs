//! `#[derive(Choice)]`. The compiler has parsed the item by now, so it is well formed.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::quote;

use crate::arguments::{self, is_punct};
use crate::error::Error;

pub fn derive(item: TokenStream) -> Result<TokenStream, Error> {
    let tokens: Vec<TokenTree> = item.into_iter().collect();
    let keyword = position(&tokens, &["enum", "struct", "union"]).unwrap_or_default();
    let (name, generics, body) = match &tokens[keyword..] {
        [TokenTree::Ident(word), name, generics @ .., TokenTree::Group(body)] if word == "enum" => {
            (name, generics, body)
        }
        other => {
            let message = "`Choice` is for enums; for a struct, wrap its fields' literals in `tune!`";
            return Err(Error::new(other.get(1).map_or_else(Span::call_site, TokenTree::span), message));
        }
    };
    let variants = arguments::split(body.stream());
    let variants = variants.iter().map(|tokens| variant(tokens)).collect::<Result<Vec<_>, _>>()?;
    let names = variants.iter().map(ToString::to_string);
    let runtime = crate::runtime::path();

    // An enum with no fields can have no parameter but `const NAME: Type = default`.
    let (generics, bounds) = generics.split_at(position(generics, &["where"]).unwrap_or(generics.len()));
    let declared = generics.get(1..generics.len().saturating_sub(1)).unwrap_or_default();
    let declared = declared.split(|token| is_punct(Some(token), ','));
    let parameters: Vec<&[TokenTree]> =
        declared.filter_map(|all| all.split(|it| is_punct(Some(it), '=')).next()).collect();
    let arguments = parameters.iter().filter_map(|tokens| tokens.get(position(tokens, &["const"])? + 1));
    let indices = 0..variants.len();
    Ok(quote! {
        #[automatically_derived]
        impl<#(#(#parameters)*),*> #runtime::Choice for #name<#(#arguments),*> #(#bounds)* {
            const VARIANTS: &'static [&'static str] = &[#(#names),*];

            fn variant(index: usize) -> ::core::option::Option<Self> {
                match index {
                    #(#indices => ::core::option::Option::Some(Self::#variants),)*
                    _ => ::core::option::Option::None,
                }
            }
        }
    })
}

/// The name of a variant, which follows its attributes.
fn variant(tokens: &[TokenTree]) -> Result<&TokenTree, Error> {
    let name = tokens.iter().position(|token| matches!(token, TokenTree::Ident(_))).unwrap_or_default();
    match tokens.get(name + 1) {
        Some(TokenTree::Group(fields)) if fields.delimiter() != Delimiter::None => Err(Error::new(
            tokens[name].span(),
            "a `Choice` variant cannot have fields; tune those with `tune!` instead",
        )),
        _ => Ok(&tokens[name]),
    }
}

fn position(tokens: &[TokenTree], words: &[&str]) -> Option<usize> {
    tokens.iter().position(|token| matches!(token, TokenTree::Ident(word) if words.iter().any(|other| word == other)))
}
