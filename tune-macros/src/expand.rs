//! Turns the literals in some tokens into live reads.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::quote;
use syn::Error;
use tune_source::rust::Grammar;
use tune_source::{Literal, Options, Position, Rules, Site};

use crate::arguments::is_punct;
use crate::origin::Origin;

pub struct Expander<'a> {
    /// The path of the runtime.
    pub runtime: &'a TokenStream,
    pub options: &'a Options,
    /// The literals that were met, live or not.
    pub literals: Vec<Literal>,
}

impl Expander<'_> {
    /// `in_macro` is set inside the arguments of a macro whose grammar is unknown.
    pub fn expand(
        &mut self,
        tokens: impl IntoIterator<Item = TokenTree>,
        in_macro: bool,
    ) -> Result<Vec<TokenTree>, Error> {
        let mut output: Vec<TokenTree> = Vec::new();
        for token in tokens {
            match token {
                TokenTree::Group(group) => {
                    let name = match &output[..] {
                        [.., TokenTree::Ident(name), bang] if is_punct(Some(bang), '!') => Some(name.to_string()),
                        _ => None,
                    };
                    let is_unknown = name
                        .as_deref()
                        .is_some_and(|name| matches!(Grammar::of(name), Grammar::Unknown | Grammar::Logging));
                    let is_operator = name.is_some_and(|name| tune_source::rust::is_keyword(&name));
                    let inside = self.expand(group.stream(), in_macro || (is_unknown && !is_operator))?;
                    let mut expanded = Group::new(group.delimiter(), inside.into_iter().collect());
                    expanded.set_span(group.span());
                    output.push(expanded.into());
                }
                TokenTree::Literal(_) if !in_macro => self.literal(token, &mut output)?,
                TokenTree::Ident(ref word) if !in_macro && (word == "true" || word == "false") => {
                    self.literal(token, &mut output)?
                }
                other => output.push(other),
            }
        }
        Ok(output)
    }

    fn literal(&mut self, token: TokenTree, output: &mut Vec<TokenTree>) -> Result<(), Error> {
        let (span, text) = (token.span(), token.to_string());
        let origin = Origin::of(span.unwrap());
        let site = origin.as_ref().and_then(|origin| Some((origin, origin.site(span.unwrap(), &text)?)));
        let Some((origin, site, Ok(literal))) = site.map(|(origin, site)| (origin, site, &site.literal)) else {
            self.literals.extend(Literal::parse(&text));
            output.push(token);
            return Ok(());
        };
        self.literals.push(literal.clone());
        self.check(site, literal, span)?;
        let needs_sign = origin.document.spelling(site).starts_with('-') && !text.starts_with('-');
        if site.position == Position::Test && site.wrapper.is_none() || needs_sign && !is_punct(output.last(), '-') {
            output.push(token);
            return Ok(());
        }
        let sign = if needs_sign { output.pop() } else { None };
        let description = origin.describe(site, &literal.value);
        let runtime = self.runtime;
        // A cast gives a bare literal its type, but does not reach into a call.
        let ty = site.declared.filter(|_| literal.suffix.is_none()).map(|ty| {
            let ty = Ident::new(ty.name(), Span::call_site());
            quote!(::<::core::primitive::#ty>)
        });
        let read = quote! {
            #runtime::__private::use_tunable_for_constants #ty(
                { static SLOT: #runtime::__private::Slot = #runtime::__private::Slot::new(#description); &SLOT },
                #sign #token
            )
        };
        output.push(Group::new(Delimiter::None, read).into());
        Ok(())
    }

    fn check(&self, site: &Site, literal: &Literal, span: Span) -> Result<(), Error> {
        if matches!(site.position, Position::Constant | Position::CompileTime) && site.wrapper.is_some() {
            return Err(Error::new(
                span,
                "`tune!` cannot be evaluated at compile time; write `#[tunable] const NAME: Type = value;` and read it with `NAME.get()`",
            ));
        }
        if self.options.range.is_some() && literal.kind.is_number() {
            let rules = Rules { kind: literal.kind, types: &[], range: self.options.range.as_ref() };
            rules
                .check(&literal.value)
                .map_err(|reason| Error::new(span, format!("{reason}; change the value or widen the range")))?;
        }
        Ok(())
    }
}
