//! Records a file's items, modules, imports and constants.

use proc_macro2::{Delimiter, Ident, Span, TokenTree};
use syn::buffer::Cursor;
use syn::parse::ParseStream;
use syn::parse::discouraged::Speculative;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::{Attribute, Expr, ExprLit, Lit, Meta, Token, Type, UseTree, Visibility, token};

use super::walk::{Walk, is_upper_case, last_name, plain};
use crate::survey::outline::{Constant, IN_STATIC, Import, Item, Module};

/// The parts that every kind of `const` and `static` has.
pub struct Declaration<'a> {
    pub attributes: &'a [Attribute],
    pub visibility: &'a Visibility,
    pub keyword: Span,
    pub name: &'a Ident,
    pub ty: &'a Type,
    pub value: Option<&'a Expr>,
    pub is_mutable: bool,
    pub semicolon: Span,
    pub is_associated: bool,
}

impl Walk<'_> {
    /// Reads a module item by item, so that one which syn cannot parse hides no other. Its code starts at `after`.
    pub fn module_items(&mut self, input: ParseStream<'_>, mut after: usize) -> syn::Result<()> {
        let start = input.cursor();
        input.call(Attribute::parse_inner)?.iter().for_each(|attribute| self.visit_attribute(attribute));
        after = self.code(start, input.cursor()).last().map_or(after, |last| last.span().byte_range().end);
        while !input.is_empty() {
            let (start, ahead) = (input.cursor(), input.fork());
            if let Ok(end) = self.inline_module(&ahead) {
                input.advance_to(&ahead);
                after = end;
                continue;
            }
            let ahead = input.fork();
            let item = ahead.parse::<syn::Item>().ok();
            if let Some(item) = &item {
                input.advance_to(&ahead);
                self.visit_item(item);
            } else {
                self.outline.is_faulty = true;
                self.bare_tokens(input, |token| ends_item(token).is_some())?;
            }
            let code = self.code(start, input.cursor());
            let Some((first, last)) = code.first().zip(code.last()) else { continue };
            let span = first.span().byte_range().start..last.span().byte_range().end;
            let header_end = match &item {
                Some(
                    syn::Item::Const(syn::ItemConst { ident, .. }) | syn::Item::Static(syn::ItemStatic { ident, .. }),
                ) => Some(ident.span().byte_range().end),
                _ => (ends_item(last) == Some('{')).then(|| last.span().byte_range().start + 1),
            };
            let is_macro_rules = matches!(&item, Some(syn::Item::Macro(call)) if call.ident.is_some());
            if code.len() > 1 && ends_item(last).is_some() && !matches!(item, Some(syn::Item::Mod(_))) {
                self.outline.items.push(Item { span: span.clone(), after, header_end, is_macro_rules });
            }
            after = span.end;
            item.iter().for_each(|item| self.note_type(item, span.clone()));
        }
        Ok(())
    }

    /// Gives the module's end.
    fn inline_module(&mut self, input: ParseStream<'_>) -> syn::Result<usize> {
        let (attributes, visibility) = (input.call(Attribute::parse_outer)?, input.parse()?);
        input.parse::<Token![mod]>()?;
        let name = input.parse()?;
        let content;
        let braces = syn::braced!(content in input).span.join();
        self.module(&attributes, &visibility, &name, Some(braces), |walk| {
            // What is left unread makes the whole file faulty.
            let _ = walk.module_items(&content, braces.byte_range().start + 1);
        });
        Ok(braces.byte_range().end)
    }

    /// The tokens between two places, less those that stand for doc comments.
    fn code(&self, mut cursor: Cursor<'_>, end: Cursor<'_>) -> Vec<TokenTree> {
        let mut tokens = Vec::new();
        while let Some((token, next)) = cursor.token_tree().filter(|_| cursor < end) {
            let text = &self.text[token.span().byte_range()];
            if !text.starts_with("//") && !text.starts_with("/*") {
                tokens.push(token);
            }
            cursor = next;
        }
        tokens
    }

    pub fn module(
        &mut self,
        attributes: &[Attribute],
        visibility: &Visibility,
        name: &Ident,
        braces: Option<Span>,
        walk: impl FnOnce(&mut Self),
    ) {
        attributes.iter().for_each(|attribute| self.visit_attribute(attribute));
        let metas: Vec<Meta> = attributes.iter().flat_map(|attribute| conditional(&attribute.meta)).collect();
        let is_test = |meta: &Meta| meta.path().is_ident("cfg") && conditions(meta).iter().any(needs_test);
        let path = |meta: &Meta| match &meta.require_name_value().ok()?.value {
            Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) if meta.path().is_ident("path") => Some(text.value()),
            _ => None,
        };
        let module = Module {
            name: plain(name),
            is_public: matches!(visibility, Visibility::Public(_)),
            is_test: metas.iter().any(is_test),
            scope: braces.map(|_| self.outline.scopes.len()),
            paths: metas.iter().filter_map(path).collect(),
        };
        self.outline.scopes[self.context.scope].modules.push(module);
        if let Some(braces) = braces {
            self.scope(braces, true, walk);
        }
    }

    /// Flattens a `use` tree, whose branch starts at the byte `start`.
    pub fn import(&mut self, tree: &UseTree, mut path: Vec<String>, start: usize, is_public: bool) {
        let (original, rename) = match tree {
            UseTree::Path(step) => {
                path.push(plain(&step.ident));
                return self.import(&step.tree, path, start, is_public);
            }
            UseTree::Group(group) => {
                for branch in &group.items {
                    self.import(branch, path.clone(), branch.span().byte_range().start, is_public);
                }
                return;
            }
            UseTree::Name(leaf) => (Some(&leaf.ident), None),
            UseTree::Rename(leaf) => (Some(&leaf.ident), Some(plain(&leaf.rename))),
            UseTree::Glob(_) => (None, Some("*".to_owned())),
        };
        path.extend(original.filter(|name| *name != "self" || path.is_empty()).map(plain));
        let name = rename.or(path.last().cloned()).unwrap_or_default();
        let span = start..tree.span().byte_range().end;
        self.outline.scopes[self.context.scope].imports.push(Import { path, name, is_public, span });
    }

    /// Why a `static` cannot be treated as a constant. The compiler finds the interior mutability that this misses.
    fn static_obstacle(&self, declaration: &Declaration<'_>) -> Option<&'static str> {
        let ty = &self.text[declaration.ty.span().byte_range()];
        let is_shared = ["Atomic", "Cell<", "Lazy", "Lock<", "Mutex<", "Once"].iter().any(|word| ty.contains(word));
        let is_plain = |attribute: &Attribute| {
            ["allow", "cfg", "doc", "expect", "skip"].contains(&last_name(attribute.path()).as_str())
        };
        if declaration.is_mutable || is_shared {
            Some("it is a `static` that the program can change")
        } else if declaration.value.is_none() || !declaration.attributes.iter().all(is_plain) {
            Some("it is a `static` that other code may reach by its symbol")
        } else if self.context.in_macro_rules {
            Some("it is declared inside a macro")
        } else {
            (!is_upper_case(&declaration.name.to_string())).then_some("its name is not in upper case")
        }
    }

    pub fn constant(&mut self, declaration: Declaration<'_>) {
        let Declaration { attributes, visibility, keyword, ty, value, is_associated, .. } = declaration;
        let (name, end) = (declaration.name.to_string(), declaration.semicolon.byte_range().end);
        let is_static = &self.text[keyword.byte_range()] == "static";
        let in_macro = !self.context.macro_calls.is_empty();
        let (need, obstacle) = match () {
            // `thread_local!` runs its initialisers at run time.
            () if is_static && in_macro => (None, Some("it is declared inside a macro")),
            () if is_static => (Some(IN_STATIC), self.static_obstacle(&declaration)),
            () if name == "_" => (Some("in a compile-time check"), Some("it has no name")),
            () if in_macro || self.context.in_macro_rules => (None, Some("it is declared inside a macro")),
            () if is_associated && self.context.is_for_trait => (None, Some("its type is fixed by a trait")),
            () if !is_upper_case(&name) => (None, Some("its name is not in upper case")),
            () => (None, None),
        };
        let first = if matches!(visibility, Visibility::Inherited) { keyword } else { visibility.span() };
        let index = self.outline.constants.len();
        let metas = attributes.iter().flat_map(|attribute| conditional(&attribute.meta));
        self.attributes.push(metas.map(|meta| last_name(meta.path())).collect());
        self.outline.constants.push(Constant {
            name,
            owner: self.context.owner.clone().filter(|_| is_associated),
            span: first.byte_range().start..end,
            ty: ty.span().byte_range(),
            value: value.map_or(end..end, |value| value.span().byte_range()),
            scope: self.context.scope,
            is_public: matches!(visibility, Visibility::Public(_)),
            is_tunable: false,
            is_reference: matches!(ty, Type::Reference(_)),
            is_computed: false,
            functions: Vec::new(),
            borrowed_arrays: Vec::new(),
            borrows: false,
            is_static,
            obstacle,
        });
        attributes.iter().for_each(|attribute| self.visit_attribute(attribute));
        self.visit_type(ty);
        let (references, computations, receivers) = (self.references, self.computations, self.promoted_receivers);
        let first_array = self.borrowed_arrays.len();
        let outer_functions = self.functions.replace(Vec::new());
        self.needing(need, |walk| value.into_iter().for_each(|value| walk.visit_expr(value)));
        let constant = &mut self.outline.constants[index];
        constant.functions = std::mem::replace(&mut self.functions, outer_functions).unwrap_or_default();
        let arrays = self.borrowed_arrays.split_off(first_array);
        constant.borrowed_arrays = arrays.into_iter().filter(|&offset| !constant.is_in_function(offset)).collect();
        constant.borrows = self.references > references;
        constant.is_computed = self.computations > computations;
        if self.promoted_receivers > receivers {
            constant.obstacle.get_or_insert("its value calls a method that may keep a `'static` reference");
        }
    }
}

/// An attribute, or those that it applies if it is a `cfg_attr`.
pub fn conditional(meta: &Meta) -> Vec<Meta> {
    match meta {
        Meta::List(list) if list.path.is_ident("cfg_attr") => {
            let parts = list.parse_args_with(Punctuated::<Meta, token::Comma>::parse_terminated).unwrap_or_default();
            parts.iter().skip(1).flat_map(conditional).collect()
        }
        _ => vec![meta.clone()],
    }
}

/// What stands in the parentheses of `cfg` or `all`.
fn conditions(meta: &Meta) -> Vec<Meta> {
    let parts =
        meta.require_list().and_then(|list| list.parse_args_with(Punctuated::<Meta, token::Comma>::parse_terminated));
    parts.unwrap_or_default().into_iter().collect()
}

/// Whether a condition holds only in tests.
fn needs_test(condition: &Meta) -> bool {
    let path = condition.path();
    path.is_ident("test") || (path.is_ident("all") && conditions(condition).iter().any(needs_test))
}

/// `;` or `{`, if the token is one.
fn ends_item(token: &TokenTree) -> Option<char> {
    match token {
        TokenTree::Punct(punct) if punct.as_char() == ';' => Some(';'),
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => Some('{'),
        _ => None,
    }
}
