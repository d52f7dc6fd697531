//! `#[tunable] const NAME: T = value;` becomes `const NAME: Tunable<T> = Tunable::new(|| value);`

use proc_macro2::{Spacing, TokenStream, TokenTree};
use quote::quote;
use tune_source::{Options, Wrapper};

use crate::arguments::is_punct;
use crate::error::Error;
use crate::expand::Expander;
use crate::valid;

/// A constant's tokens, cut into its parts.
pub struct Constant<'a> {
    /// Its attributes, its visibility, `const`, its name and the colon.
    head: &'a [TokenTree],
    ty: &'a [TokenTree],
    /// Empty in a trait's declaration.
    value: &'a [TokenTree],
}

impl<'a> Constant<'a> {
    /// `keyword` is the index of `const`.
    pub fn parse(item: &'a [TokenTree], keyword: usize) -> Option<Self> {
        let (head, rest) = item.split_at_checked(keyword + 3).filter(|(head, _)| is_punct(head.last(), ':'))?;
        let rest = rest.split_last().filter(|(last, _)| is_punct(Some(last), ';'))?.1;
        let mut depth = 0;
        let equals = (0..rest.len()).find(|&index| {
            depth += i32::from(is_punct(rest.get(index), '<'));
            depth -= i32::from(is_punct(rest.get(index), '>') && !is_punct(rest.get(index.wrapping_sub(1)), '-'));
            depth == 0 && is_punct(rest.get(index), '=')
        });
        let (ty, value) = equals.map_or((rest, &[][..]), |equals| (&rest[..equals], &rest[equals + 1..]));
        Some(Self { head, ty, value })
    }

    pub fn expand(&self, options: &Options, is_live: bool) -> Result<TokenStream, Error> {
        let (runtime, value) = (crate::runtime::path(), self.value);
        let mut expander = Expander::new(&runtime, options, Wrapper::Constant, is_live);
        let body = match expander.choice(value) {
            // Only the compiler knows whether the path names a `Choice`, so method resolution decides.
            Some(slot) => quote! {
                use #runtime::__private::{IsChoice as _, IsNoChoice as _};
                let value = #(#value)*;
                (&#runtime::__private::Probe::of(&value)).reader().read(#slot, value)
            },
            None => expander.expand(value)?,
        };
        valid::options(options, &expander.literals).map_err(|message| Error::over(value, message))?;
        let (descriptions, count) = (&expander.shared_slots, expander.shared_slots.len());
        let slots = (count > 0).then(|| {
            quote!(static __TUNE_SLOTS: [#runtime::__private::Slot; #count] = [#(#runtime::__private::Slot::new(#descriptions)),*];)
        });
        Ok(self.with_body(&quote!(#slots #body)))
    }

    /// The constant with nothing live in it.
    pub fn plain(&self) -> TokenStream {
        self.with_body(&self.value.iter().cloned().collect())
    }

    fn with_body(&self, body: &TokenStream) -> TokenStream {
        let (runtime, head, ty) = (crate::runtime::path(), self.head, self.ty);
        let value = (!self.value.is_empty()).then(|| quote!(= #runtime::Tunable::new(|| { #body })));
        quote!(#(#head)* #runtime::Tunable<#(#ty)*> #value;)
    }
}

/// If the token at `index` is a `&` that borrows an expression free of other tunable constants,
/// the tokens of that expression.
pub fn borrowed(tokens: &[TokenTree], index: usize) -> Option<&[TokenTree]> {
    let starts_operand = match index.checked_sub(1).map(|before| &tokens[before]) {
        None => true,
        Some(TokenTree::Punct(before)) => !(before.as_char() == '&' && before.spacing() == Spacing::Joint),
        Some(_) => false,
    };
    let rest = tokens.get(index + 1..).filter(|_| starts_operand && is_punct(tokens.get(index), '&'))?;
    let in_path = |token: &TokenTree| {
        matches!(token, TokenTree::Ident(word) if word != "mut")
            || is_punct(Some(token), ':')
            || is_punct(Some(token), '-')
    };
    let last = rest
        .iter()
        .position(|token| !in_path(token))
        .filter(|&last| matches!(rest[last], TokenTree::Group(_) | TokenTree::Literal(_)))?;
    let is_continued = is_punct(rest.get(last + 1), '.') || matches!(rest.get(last + 1), Some(TokenTree::Group(_)));
    Some(&rest[..=last]).filter(|operand| !is_continued && !calls_get(operand))
}

fn calls_get(tokens: &[TokenTree]) -> bool {
    tokens.iter().enumerate().any(|(index, token)| match token {
        TokenTree::Ident(word) => word == "get" && is_punct(tokens.get(index.wrapping_sub(1)), '.'),
        TokenTree::Group(group) => calls_get(&group.stream().into_iter().collect::<Vec<_>>()),
        _ => false,
    })
}
