//! Turns the literals in some tokens into live reads. The scanner decides which are values.

use std::collections::HashMap;
use std::rc::Rc;

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::quote;
use syn::{Error, Expr};
use tune_source::names::Offer;
use tune_source::rust::{Grammar, is_constant_name, is_keyword};
use tune_source::{Kind, Literal, Options, Position, Site, Wrapper};

use crate::arguments::is_punct;
use crate::origin::Origin;
use crate::{compiler, functions, names, valid};

/// What stands for a live literal.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// A read.
    Code,
    /// Itself, in the value of a kept constant.
    Compiled,
    /// A variable that is read before that value.
    Recipe,
    /// A read that `__tune_pass` takes account of, behind a `&` in a constant.
    Borrowed,
    /// A value that is declared before its loop.
    Hoisted,
}

pub struct Expander<'a> {
    /// The path of the runtime.
    runtime: &'a TokenStream,
    options: &'a Options,
    wrapper: Wrapper,
    is_live: bool,
    /// The literals that were met, live or not.
    pub literals: Vec<Literal>,
    /// The descriptions of a constant's sites, whose slots are in one array, `__TUNE_SLOTS`.
    pub shared_slots: Vec<String>,
    slot_numbers: HashMap<String, usize>,
    /// A file of these tokens that was saved since rustc read it.
    outdated: Option<Rc<Origin>>,
    /// How many literals were made live.
    reads: usize,
    mode: Mode,
    /// What declares the values of the constant or the loop that is being written.
    declarations: Vec<TokenStream>,
}

impl<'a> Expander<'a> {
    pub fn new(runtime: &'a TokenStream, options: &'a Options, wrapper: Wrapper, is_live: bool) -> Self {
        Self {
            runtime,
            options,
            wrapper,
            is_live,
            literals: Vec::new(),
            shared_slots: Vec::new(),
            slot_numbers: HashMap::new(),
            outdated: None,
            reads: 0,
            mode: Mode::Code,
            declarations: Vec::new(),
        }
    }

    /// Checks all of a call's tokens against their files, before any of them is tied to a site.
    pub fn compare(&mut self, tokens: &[TokenTree]) {
        for token in tokens {
            match token {
                // The span of another macro's `$value` need not be any stretch of text.
                TokenTree::Group(group) if group.delimiter() == Delimiter::None => {}
                _ => drop(self.origin(token.span())),
            }
        }
    }

    /// If one of those files is outdated, an expression that gives `value` and tells the program so.
    pub fn pass_outdated(&self, value: &TokenStream) -> Option<TokenStream> {
        Some(self.outdated.as_ref()?.pass_outdated(self.runtime, value))
    }

    fn origin(&mut self, span: Span) -> Option<Rc<Origin>> {
        let origin = self.is_live.then(|| Origin::of(span.unwrap()))??;
        if origin.is_outdated() {
            self.outdated = Some(origin.clone());
        }
        Some(origin)
    }

    pub fn expand(&mut self, tokens: &[TokenTree]) -> Result<TokenStream, Error> {
        let mut output: Vec<TokenTree> = Vec::new();
        let mut index = 0;
        while let Some(token) = tokens.get(index) {
            if let Some(length) = self.loop_length(&tokens[index..]) {
                output.extend(self.hoist(&tokens[index..index + length])?);
                index += length;
                continue;
            }
            if let Some(length) = functions::length_at(tokens, index).filter(|_| self.mode != Mode::Code) {
                output.extend(self.expand_as(Mode::Code, &tokens[index..index + length])?.0);
                index += length;
                continue;
            }
            let is_constant = self.wrapper == Wrapper::Constant && self.mode != Mode::Compiled;
            let borrowed = is_constant.then(|| crate::borrow::borrowed(tokens, index)).flatten();
            match (token, borrowed) {
                (_, Some(operand)) => {
                    output.push(self.borrow(operand)?);
                    index += operand.len();
                }
                (TokenTree::Group(_), _) if is_unknown_macro(&output) => output.push(token.clone()),
                (TokenTree::Group(group), _) => output.push(self.group(group)?),
                (TokenTree::Literal(_), _) => self.literal(token, &mut output)?,
                (TokenTree::Ident(word), _) if word == "true" || word == "false" => self.literal(token, &mut output)?,
                _ => output.push(token.clone()),
            }
            index += 1;
        }
        Ok(output.into_iter().collect())
    }

    /// Gives the code, and the declarations that it needs.
    pub fn expand_as(&mut self, mode: Mode, tokens: &[TokenTree]) -> Result<(TokenStream, Vec<TokenStream>), Error> {
        let outer = (std::mem::replace(&mut self.mode, mode), std::mem::take(&mut self.declarations));
        let code = self.expand(tokens)?;
        self.mode = outer.0;
        Ok((code, std::mem::replace(&mut self.declarations, outer.1)))
    }

    /// If `value` is just a path such as `Mode::Easy` or `RED`, its slot and how to read that.
    pub fn choice(&mut self, value: &[TokenTree]) -> Option<(TokenStream, Option<Rc<Offer>>)> {
        let (Some(first), Some(TokenTree::Ident(last))) = (value.first(), value.last()) else { return None };
        let (name, is_bare) = (last.to_string(), value.len() == 1);
        let is_path = value.iter().all(|token| matches!(token, TokenTree::Ident(_)) || is_punct(Some(token), ':'));
        let ends_path = if is_bare { is_constant_name(&name) } else { is_punct(value.iter().nth_back(1), ':') };
        let literal = Literal::parse(&name).ok().filter(|it| is_path && ends_path && it.kind == Kind::Choice)?;
        let origin = self.origin(last.span());
        let site = origin.as_ref().and_then(|origin| origin.site(first.span().unwrap(), &name));
        let offer = origin.as_ref().zip(site).and_then(|(origin, site)| names::offer(origin, site));
        // Any other constant is tuned where it is declared.
        if is_bare && offer.is_none() && (site.is_some() || self.wrapper == Wrapper::Constant) {
            return None;
        }
        self.literals.push(literal);
        Some((self.slot(origin.as_ref()?, site?, &name), offer))
    }

    /// The slot of a string literal that is a template.
    pub fn template(&mut self, token: &TokenTree) -> Option<TokenStream> {
        let origin = self.origin(token.span())?;
        let site =
            origin.site(token.span().unwrap(), &token.to_string()).filter(|site| site.position != Position::Test)?;
        Some(self.slot(&origin, site, &site.literal.as_ref().ok()?.value))
    }

    /// How many of `tokens` make up a loop that only does arithmetic, if they start with one.
    fn loop_length(&self, tokens: &[TokenTree]) -> Option<usize> {
        if self.wrapper != Wrapper::Function || !compiler::is_optimising() {
            return None;
        }
        let first = tokens[0].span().unwrap();
        Origin::of(first).filter(|origin| origin.has_loop_at(first))?;
        let is_body = |token: &TokenTree| matches!(token, TokenTree::Group(it) if it.delimiter() == Delimiter::Brace);
        Some(tokens.iter().position(is_body)? + 1)
    }

    fn hoist(&mut self, code: &[TokenTree]) -> Result<TokenStream, Error> {
        let position = |word| code.iter().position(|token| matches!(token, TokenTree::Ident(it) if it == word));
        let (keyword, middle) = position("for").zip(position("in")).expect("the scanner found this loop");
        let (label, pattern, last) = (&code[..keyword], &code[keyword + 1..middle], code.len() - 1);
        let (runtime, items) = (self.runtime, self.expand(&code[middle + 1..last])?);
        let (body, values) = self.expand_as(Mode::Hoisted, &code[last..])?;
        Ok(quote!({ #runtime::__private::hoist!([#(#values)*] [#(#label)*] [#(#pattern)*] [#items] #body); }))
    }

    fn group(&mut self, group: &Group) -> Result<TokenTree, Error> {
        let inside: Vec<TokenTree> = group.stream().into_iter().collect();
        // rustc forgets the invisible brackets around another macro's `$value` once it has been
        // through a procedural macro, so `$value * 2.0` would change its meaning.
        let needs_parentheses = group.delimiter() == Delimiter::None && is_operation(group.stream());
        let mut expanded = Group::new(
            if needs_parentheses { Delimiter::Parenthesis } else { group.delimiter() },
            self.expand(&inside)?,
        );
        if !needs_parentheses {
            expanded.set_span(group.span());
        }
        Ok(expanded.into())
    }

    /// A constant's `&[…]` is `'static`, so each version of it is kept. The `const` block stays in
    /// a live build too, so that both builds accept the same code.
    fn borrow(&mut self, operand: &[TokenTree]) -> Result<TokenTree, Error> {
        let (runtime, reads) = (self.runtime, self.reads);
        let (live, pass) = match self.mode {
            Mode::Code => (
                self.expand_as(Mode::Borrowed, operand)?.0,
                quote!(let __tune_pass = &#runtime::__private::Pass::new();),
            ),
            _ => (self.expand(operand)?, quote!()),
        };
        let compiled = quote!(const { &#(#operand)* });
        let reference = if self.reads == reads {
            compiled
        } else {
            quote! {
                if false { #compiled } else {
                    // SAFETY: the `const` block proves that the value has no interior mutability.
                    static KEPT: #runtime::__private::Versions = unsafe { #runtime::__private::Versions::new() };
                    #pass
                    KEPT.keep(#live, __tune_pass)
                }
            }
        };
        Ok(Group::new(Delimiter::Parenthesis, reference).into())
    }

    fn literal(&mut self, token: &TokenTree, output: &mut Vec<TokenTree>) -> Result<(), Error> {
        let (span, text) = (token.span(), token.to_string());
        let origin = self.origin(span);
        let site = origin.as_ref().and_then(|origin| Some((origin, origin.site(span.unwrap(), &text)?)));
        let Some((origin, site, Ok(literal))) = site.map(|(origin, site)| (origin, site, &site.literal)) else {
            self.literals.extend(Literal::parse(&text));
            output.push(token.clone());
            return Ok(());
        };
        self.literals.push(literal.clone());
        let needs_sign = origin.document.spelling(site).starts_with('-') && !text.starts_with('-');
        if !self.takes(site, span)? || (needs_sign && !is_punct(output.last(), '-')) {
            output.push(token.clone());
            return Ok(());
        }
        valid::literal(self.options, literal, span)?;
        let sign = if needs_sign { output.pop() } else { None };
        let (runtime, slot) = (self.runtime, self.slot(origin, site, &literal.value));
        // A cast gives a bare literal its type, but does not reach into a call.
        let ty = site.declared.filter(|_| literal.suffix.is_none()).map(|ty| {
            let ty = Ident::new(ty.name(), Span::call_site());
            quote!(::<::core::primitive::#ty>)
        });
        let literal = quote!(#sign #token);
        self.reads += 1;
        let variable = Ident::new(&format!("__tune_value{}", self.reads), Span::call_site());
        let read = quote!(#runtime::__private::use_tunable_for_constants #ty);
        let part = quote!(#runtime::__private::part #ty(__tune_pass, #slot, #literal));
        let read = match self.mode {
            Mode::Code => quote!(#read(#slot, #literal)),
            Mode::Compiled => {
                output.extend(literal);
                return Ok(());
            }
            Mode::Borrowed => part,
            Mode::Recipe => {
                self.declarations.push(quote!(let #variable = #part;));
                quote!(#variable)
            }
            Mode::Hoisted => {
                self.declarations.push(quote!(#variable = #literal => |compiled| #read(#slot, compiled);));
                quote!(#variable.get())
            }
        };
        output.push(Group::new(Delimiter::None, read).into());
        Ok(())
    }

    /// Whether a site is this wrapper's to make live.
    fn takes(&self, site: &Site, span: Span) -> Result<bool, Error> {
        Ok(match (self.wrapper, site.position) {
            (Wrapper::Macro, Position::Constant | Position::CompileTime) if site.wrapper.is_some() => {
                return Err(Error::new(
                    span,
                    "`tune!` cannot be evaluated at compile time; write `#[tunable] const NAME: Type = value;` and read it with `NAME.get()`",
                ));
            }
            (_, Position::Pattern | Position::Length | Position::Template) => false,
            (Wrapper::Macro, Position::Test) => site.wrapper.is_some(),
            (Wrapper::Macro, _) | (Wrapper::Constant, Position::Macro) => true,
            (wrapper, _) => site.is_wrapped() && site.wrapper == Some(wrapper),
        })
    }

    /// An expression for the `&'static Slot` of a site.
    fn slot(&mut self, origin: &Origin, site: &Site, value: &str) -> TokenStream {
        let (runtime, description) = (self.runtime, origin.describe(site, value));
        let start = origin.needs_early_start.then(|| quote!(#runtime::__private::start_before_main!(#description);));
        if self.wrapper == Wrapper::Constant {
            // A kept constant's value is expanded twice.
            let index = *self.slot_numbers.entry(description.clone()).or_insert_with(|| {
                self.shared_slots.push(description);
                self.shared_slots.len() - 1
            });
            return quote!({ #start &__TUNE_SLOTS[#index] });
        }
        quote!({ #start static SLOT: #runtime::__private::Slot = #runtime::__private::Slot::new(#description); &SLOT })
    }
}

/// Whether `before` ends with the name and `!` of a macro that may need its literals as they are.
fn is_unknown_macro(before: &[TokenTree]) -> bool {
    let [.., TokenTree::Ident(name), bang] = before else { return false };
    let name = name.to_string();
    is_punct(Some(bang), '!') && !is_keyword(&name) && matches!(Grammar::of(&name), Grammar::Unknown | Grammar::Logging)
}

/// Whether tokens are an expression that a stronger operator could split.
fn is_operation(tokens: TokenStream) -> bool {
    matches!(
        syn::parse2(tokens),
        Ok(Expr::Assign(_)
            | Expr::Binary(_)
            | Expr::Cast(_)
            | Expr::Closure(_)
            | Expr::Range(_)
            | Expr::Reference(_)
            | Expr::Unary(_))
    )
}
