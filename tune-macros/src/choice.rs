//! `#[derive(Choice)]`

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Error, Fields, Result};

pub fn derive(item: TokenStream) -> Result<TokenStream> {
    let DeriveInput { ident: name, generics, data, .. } = syn::parse2(item)?;
    let Data::Enum(data) = data else {
        let message = "`Choice` is for enums; for a struct, wrap its fields' literals in `tune!`";
        return Err(Error::new(name.span(), message));
    };
    if let Some(variant) = data.variants.iter().find(|variant| !matches!(variant.fields, Fields::Unit)) {
        let message = "a `Choice` variant cannot have fields; tune those with `tune!` instead";
        return Err(Error::new(variant.ident.span(), message));
    }

    let runtime = crate::runtime::path();
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let variants = data.variants.iter().map(|variant| &variant.ident);
    let names = variants.clone().map(ToString::to_string);
    let indices = 0..data.variants.len();
    Ok(quote! {
        #[automatically_derived]
        impl #parameters #runtime::Choice for #name #arguments #bounds {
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
