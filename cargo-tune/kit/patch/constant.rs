//! Writes a constant or a static that is computed once for each change.

use std::ops::Range;

use proc_macro::{Span, TokenStream, TokenTree};

use crate::tokens::{braced, is_punct, parenthesised, parsed, written};

pub struct Kept<'a> {
    pub ty: Vec<TokenTree>,
    pub is_static: bool,
    /// The initialiser as a constant expression, and with live reads.
    pub compiled: TokenStream,
    pub live: TokenStream,
    /// The table that has its literals, and their slots there.
    pub table: &'a str,
    pub slots: Range<usize>,
    /// The paths of the constants that it is made from.
    pub parts: Vec<Vec<TokenTree>>,
    pub span: Span,
}

impl Kept<'_> {
    /// `__tune::Kept<Type> = __tune::Kept::new(compiled, || live, || stamp, || &VERSIONS)`
    pub fn tokens(&self) -> Vec<TokenTree> {
        let mut arguments = self.reference();
        arguments.extend(parsed(", ||").chain(self.place(&self.live)));
        arguments.extend(parsed(", #[inline(always)] ||").chain(self.stamp()));
        arguments.extend(parsed(", || { static VERSIONS: __tune::Versions = __tune::Versions::new(); &VERSIONS }"));
        let mut tokens = written("__tune :: Kept <", self.span);
        tokens.extend(self.ty.iter().cloned());
        tokens.extend(written("> = __tune :: Kept :: new", self.span));
        tokens.push(parenthesised(arguments, self.span));
        tokens
    }

    /// A reference to the real constant. The compiler refuses it if the value has interior mutability.
    fn reference(&self) -> Vec<TokenTree> {
        if !self.is_static {
            let reference = written("&", self.span).into_iter().chain(self.place(&self.compiled));
            return parsed("const").chain([braced(reference.collect(), self.span)]).collect();
        }
        // Unlike a constant, a static shares its address with no other.
        let mut items = written("const __TUNE_VALUE :", self.span);
        items.extend([self.place_type(), written("=", self.span), self.place(&self.compiled)].concat());
        items.extend([written("; static __TUNE_OWN :", self.span), self.place_type()].concat());
        items.extend([written("= __TUNE_VALUE ; const _ : &", self.span), self.place_type()].concat());
        items.extend(written("= & __TUNE_VALUE ; & __TUNE_OWN", self.span));
        vec![braced(items.into_iter().collect(), self.span)]
    }

    fn place_type(&self) -> Vec<TokenTree> {
        [written("__tune :: Place :: <", self.span), self.ty.clone(), written(">", self.span)].concat()
    }

    fn place(&self, value: &TokenStream) -> Vec<TokenTree> {
        let field = written("value :", self.span).into_iter().chain(value.clone());
        [self.place_type(), vec![braced(field.collect(), self.span)]].concat()
    }

    /// `PART.__tune_stamp(__tune::stamp(&TABLE, first, count))`
    fn stamp(&self) -> Vec<TokenTree> {
        let own = match self.slots.len() {
            0 => "0".to_owned(),
            count => format!("__tune::stamp(&{}, {}, {count})", self.table, self.slots.start),
        };
        let mut stamp: Vec<TokenTree> = parsed(&own).collect();
        for part in &self.parts {
            let call = [part.clone(), written(". __tune_stamp", self.span)].concat();
            stamp = [call, vec![parenthesised(stamp, self.span)]].concat();
        }
        stamp
    }
}

/// The path that `tokens` end with.
pub fn last_path(tokens: &[TokenTree]) -> &[TokenTree] {
    let mut start = tokens.len() - 1;
    while let [.., TokenTree::Ident(_), first, second] = &tokens[..start]
        && is_punct(first, ':')
        && is_punct(second, ':')
    {
        start -= 3;
    }
    &tokens[start..]
}

/// Whether `tokens` end with `static NAME:`.
pub fn is_static(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [.., TokenTree::Ident(keyword), _, _] if keyword.to_string() == "static")
}
