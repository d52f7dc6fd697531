//! `#[tunable] const NAME: T = value;` becomes `const NAME: Tunable<T> = Tunable::new(|| value);`

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Result, Token, Type, Visibility};
use tune_source::{Options, Wrapper};

use crate::arguments::{error_over, tokens_of};
use crate::expand::Expander;
use crate::{kept, valid};

/// A constant's tokens, cut into its parts.
pub struct Constant {
    /// Its attributes, its visibility, `const`, its name and the colon.
    head: Vec<TokenTree>,
    ty: Vec<TokenTree>,
    /// Empty in a trait's declaration.
    value: Vec<TokenTree>,
    /// Whether it becomes a `Kept<T>` instead.
    pub is_kept: bool,
}

impl Parse for Constant {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let head = tokens_of(input, |input| {
            input.call(Attribute::parse_outer)?;
            input.parse::<Visibility>()?;
            input.parse::<Option<Token![default]>>()?;
            input.parse::<Token![const]>()?;
            input.call(Ident::parse_any)?;
            input.parse::<Token![:]>()
        })?;
        let ty = tokens_of(input, Type::parse)?;
        input.parse::<Option<Token![=]>>()?;
        // rustc has parsed the item, so the value is all that is left before the semicolon.
        let mut value: Vec<TokenTree> = input.parse::<TokenStream>()?.into_iter().collect();
        value.pop();
        Ok(Self { head, ty, value, is_kept: false })
    }
}

impl Constant {
    pub fn expand(&self, options: &Options, is_live: bool) -> Result<TokenStream> {
        let (runtime, value) = (crate::runtime::path(), &self.value[..]);
        let mut expander = Expander::new(&runtime, options, Wrapper::Constant, is_live);
        for part in [&self.head, &self.ty, &self.value] {
            expander.compare(part);
        }
        let body = match expander.choice(value) {
            // Only the compiler knows whether the path names a `Choice`, so method resolution decides.
            Some(slot) => quote! {
                use #runtime::__private::{IsChoice as _, IsNoChoice as _};
                let value = #(#value)*;
                (&#runtime::__private::Probe::of(&value)).reader().read(#slot, value)
            },
            None => expander.expand(value)?,
        };
        valid::options(options, &expander.literals).map_err(|message| error_over(value, message))?;
        let (descriptions, count) = (&expander.shared_slots, expander.shared_slots.len());
        let slots = (count > 0).then(|| {
            quote!(static __TUNE_SLOTS: [#runtime::__private::Slot; #count] = [#(#runtime::__private::Slot::new(#descriptions)),*];)
        });
        let notice = expander.pass_outdated(&quote!(())).map(|notice| quote!(#notice;));
        if !self.is_kept {
            return Ok(self.tunable(&quote!(#slots #notice #body)));
        }
        let own_slots = if count > 0 { quote!(&__TUNE_SLOTS) } else { quote!(&[]) };
        let live = kept::Live { slots: quote!(#slots), body: quote!(#notice #body), own_slots };
        Ok(self.declare(&quote!(Kept), &kept::value(&self.ty, value, is_live.then_some(live))))
    }

    /// The constant with nothing live in it.
    pub fn plain(&self) -> TokenStream {
        self.tunable(&self.value.iter().cloned().collect())
    }

    fn tunable(&self, body: &TokenStream) -> TokenStream {
        let runtime = crate::runtime::path();
        self.declare(&quote!(Tunable), &quote!(#runtime::Tunable::new(|| { #body })))
    }

    fn declare(&self, wrapper: &TokenStream, value: &TokenStream) -> TokenStream {
        let (runtime, head, ty) = (crate::runtime::path(), &self.head, &self.ty);
        let value = (!self.value.is_empty()).then(|| quote!(= #value));
        quote!(#(#head)* #runtime::#wrapper<#(#ty)*> #value;)
    }
}
