//! The blocks in a kept constant's value. Its parts are read before that value, and their names must mean the same there.

use proc_macro2::{Delimiter, Group, Ident, TokenStream};
use quote::quote;
use syn::parse::Parser;
use syn::{Block, ExprPath, Item, Stmt};

/// What the blocks around a place import and declare.
#[derive(Clone, Default)]
pub struct Scopes {
    /// For each block that has any, the outermost first.
    imports: Vec<TokenStream>,
    declared: Vec<Ident>,
}

impl Scopes {
    /// Those of a place inside `group`.
    pub fn enter(&self, group: &Group) -> Self {
        let (mut inner, mut imports) = (self.clone(), TokenStream::new());
        let statements = (group.delimiter() == Delimiter::Brace).then(|| Block::parse_within.parse2(group.stream()));
        for statement in statements.into_iter().flatten().flatten() {
            let Stmt::Item(item) = statement else { continue };
            match item {
                Item::Use(import) => imports.extend(quote!(#import)),
                Item::Const(item) => inner.declared.push(item.ident),
                Item::Static(item) => inner.declared.push(item.ident),
                Item::Mod(item) => inner.declared.push(item.ident),
                Item::Type(item) => inner.declared.push(item.ident),
                Item::Struct(item) => inner.declared.push(item.ident),
                Item::Enum(item) => inner.declared.push(item.ident),
                _ => {}
            }
        }
        inner.imports.extend((!imports.is_empty()).then_some(imports));
        inner
    }

    pub fn has_imports(&self) -> bool {
        !self.imports.is_empty()
    }

    /// A reference to what `path` means here, for use outside the blocks.
    pub fn borrow(&self, path: &TokenStream) -> TokenStream {
        let first = syn::parse2::<ExprPath>(path.clone()).ok().and_then(|path| path.path.segments.into_iter().next());
        if let Some(name) = first.map(|first| first.ident).filter(|name| self.declared.contains(name)) {
            let message = format!("a kept constant cannot follow `{name}`: declare it outside that constant's value");
            return syn::Error::new(name.span(), message).into_compile_error();
        }
        self.imports.iter().rfold(quote!(&#path), |inner, imports| quote!({ #imports #inner }))
    }
}
