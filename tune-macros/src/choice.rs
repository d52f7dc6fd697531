//! `#[derive(Choice)]`

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Error, Fields};

pub fn derive(item: TokenStream) -> Result<TokenStream, Error> {
    let DeriveInput { ident, generics, data, .. } = syn::parse2(item)?;
    let Data::Enum(data) = data else {
        return Err(Error::new(
            ident.span(),
            "`Choice` is for enums; for a struct, wrap its fields' literals in `tune!`",
        ));
    };
    if let Some(variant) = data.variants.iter().find(|variant| !matches!(variant.fields, Fields::Unit)) {
        return Err(Error::new(
            variant.ident.span(),
            "a `Choice` variant cannot have fields; tune those with `tune!` instead",
        ));
    }
    let variants: Vec<_> = data.variants.iter().map(|variant| &variant.ident).collect();
    let names = variants.iter().map(ToString::to_string);
    let runtime = crate::runtime::path();
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let indices = 0..variants.len();
    Ok(quote! {
        #[automatically_derived]
        impl #parameters #runtime::Choice for #ident #arguments #bounds {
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
