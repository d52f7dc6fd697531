//! `#[tunable] const NAME: T = value;` becomes `const NAME: Tunable<T> = Tunable::new(|| value);`

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Result, Token, Type, Visibility};
use tune_source::{Options, Wrapper};

use crate::arguments::{error_over, tokens_of};
use crate::expand::{Expander, Mode};
use crate::{kept, names, valid};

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
        let mut live = kept::Live { reads: Vec::new(), value: TokenStream::new() };
        let mut compiled = quote!(#(#value)*);
        let choice = expander.choice(value);
        if let Some((slot, Some(offer))) = &choice {
            let words = offer.menu.spell();
            live.reads
                .push(quote!(let __tune_bits = #runtime::__private::name(#slot, #runtime::__private::menu!(#words));));
            live.reads.extend(self.is_kept.then(|| quote!(__tune_pass.add(__tune_bits);)));
            live.value = names::choose(&runtime, offer, &quote!(__tune_bits), value);
        } else if let Some((slot, None)) = choice {
            // Only the compiler knows whether the path names a `Choice`, so method resolution decides.
            let pass = (!self.is_kept).then(|| quote!(let __tune_pass = &#runtime::__private::Pass::new();));
            live.reads.push(quote! {
                use #runtime::__private::{IsChoice as _, IsNoChoice as _};
                #pass
                let value = #(#value)*;
                let value = (&#runtime::__private::Probe::of(&value)).reader().read(__tune_pass, #slot, value);
                let value = ::core::mem::ManuallyDrop::new(value);
            });
            live.value = quote!(::core::mem::ManuallyDrop::into_inner(value));
        } else {
            (live.value, live.reads) =
                expander.expand_as(if self.is_kept { Mode::Recipe } else { Mode::Code }, value)?;
        }
        valid::options(options, &expander.literals).map_err(|message| error_over(value, message))?;
        if self.is_kept && is_live {
            compiled = expander.expand_as(Mode::Compiled, value)?.0;
        }
        live.reads.extend(expander.pass_outdated(&quote!(())).map(|notice| quote!(#notice;)));
        let (descriptions, count) = (&expander.shared_slots, expander.shared_slots.len());
        let slots = is_live.then(|| {
            quote!(static __TUNE_SLOTS: [#runtime::__private::Slot; #count] = [#(#runtime::__private::Slot::new(#descriptions)),*];)
        });
        let home = is_live.then(|| quote!(&__TUNE_SLOTS, 0, #count));
        if self.is_kept {
            let kept = kept::value(&self.ty, compiled, home.map(|home| (live, home)));
            return Ok(self.declare(&quote!(Kept), &quote!({ #slots #kept })));
        }
        let kept::Live { reads, value } = live;
        Ok(self.tunable(&slots, &quote!(#(#reads)* #value), home))
    }

    /// The constant with nothing live in it.
    pub fn plain(&self, is_live: bool) -> TokenStream {
        self.tunable(&None, &self.value.iter().cloned().collect(), is_live.then(|| quote!(&[], 0, 0)))
    }

    /// `home` has the arguments of `Home::new`, in a live build.
    fn tunable(&self, slots: &Option<TokenStream>, body: &TokenStream, home: Option<TokenStream>) -> TokenStream {
        let runtime = crate::runtime::path();
        let home = home.map(
            |home| quote!({ static HOME: #runtime::__private::Home = #runtime::__private::Home::new(#home); &HOME }),
        );
        self.declare(&quote!(Tunable), &quote!({ #slots #runtime::Tunable::new(|| { #body }, #home) }))
    }

    fn declare(&self, wrapper: &TokenStream, value: &TokenStream) -> TokenStream {
        let (runtime, head, ty) = (crate::runtime::path(), &self.head, &self.ty);
        let value = (!self.value.is_empty()).then(|| quote!(= #value));
        quote!(#(#head)* #runtime::#wrapper<#(#ty)*> #value;)
    }
}
