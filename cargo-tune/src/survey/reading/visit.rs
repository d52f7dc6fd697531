//! Follows the syntax tree, and knows where only a true constant can stand.

use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Expr, GenericArgument, Meta, Pat, Safety, Type, Visibility};

use super::borrows::binds_by_reference;
use super::declarations::{Declaration, conditional};
use super::promotion::builds_record;
use super::walk::{Context, Walk, last_name, plain};
use crate::survey::outline::{IN_STATIC, Import, MAX_ELEMENTS};

const IN_TYPE: Option<&str> = Some("in a type");
const AS_LENGTH: Option<&str> = Some("as an array's length");
const IN_UNSAFE: Option<&str> = Some("in unsafe code");

/// syn has a type for each kind of constant, and all name these parts alike.
macro_rules! declaration {
    ($item:ident, $keyword:ident, $visibility:expr, $value:expr, is_associated: $is_associated:expr) => {
        Declaration {
            attributes: &$item.attrs,
            visibility: $visibility,
            keyword: $item.$keyword.span,
            name: &$item.ident,
            ty: &$item.ty,
            value: $value,
            is_mutable: false,
            semicolon: $item.semi_token.span,
            is_associated: $is_associated,
        }
    };
}

impl Visit<'_> for Walk<'_> {
    fn visit_item(&mut self, item: &syn::Item) {
        let mut context = Context { need: None, ..self.context.clone() };
        match item {
            syn::Item::Impl(item) => {
                (context.owner, context.is_for_trait) = (type_name(&item.self_ty), item.trait_.is_some());
                let drops = |member: &syn::ImplItem| matches!(member, syn::ImplItem::Fn(it) if it.sig.ident == "drop");
                if context.is_for_trait && item.items.iter().any(drops) {
                    self.outline.dropped_types.extend(context.owner.clone());
                }
            }
            syn::Item::Type(item) => {
                self.outline.type_aliases.extend(type_name(&item.ty).map(|target| (plain(&item.ident), target)));
            }
            syn::Item::Trait(item) => (context.owner, context.is_for_trait) = (Some(plain(&item.ident)), true),
            _ => {}
        }
        self.within(context, |walk| visit::visit_item(walk, item));
    }

    fn visit_item_const(&mut self, item: &syn::ItemConst) {
        self.constant(declaration!(item, const_token, &item.vis, Some(&item.expr), is_associated: false));
    }

    fn visit_item_static(&mut self, item: &syn::ItemStatic) {
        let declaration = declaration!(item, static_token, &item.vis, Some(&item.expr), is_associated: false);
        self.constant(Declaration {
            is_mutable: matches!(item.mutability, syn::StaticMutability::Mut(_)),
            ..declaration
        });
    }

    fn visit_foreign_item_static(&mut self, item: &syn::ForeignItemStatic) {
        self.constant(declaration!(item, static_token, &item.vis, None, is_associated: false));
    }

    fn visit_impl_item_const(&mut self, item: &syn::ImplItemConst) {
        self.constant(declaration!(item, const_token, &item.vis, Some(&item.expr), is_associated: true));
    }

    fn visit_trait_item_const(&mut self, item: &syn::TraitItemConst) {
        let value = item.default.as_ref().map(|(_, value)| value);
        self.constant(declaration!(item, const_token, &Visibility::Inherited, value, is_associated: true));
    }

    fn visit_item_fn(&mut self, item: &syn::ItemFn) {
        self.note_function(item);
        self.note_locals(&item.sig, &item.block);
        self.function(&item.sig, |walk| visit::visit_item_fn(walk, item));
    }

    fn visit_impl_item_fn(&mut self, item: &syn::ImplItemFn) {
        self.note_function(item);
        self.note_locals(&item.sig, &item.block);
        self.function(&item.sig, |walk| visit::visit_impl_item_fn(walk, item));
    }

    fn visit_trait_item_fn(&mut self, item: &syn::TraitItemFn) {
        self.function(&item.sig, |walk| visit::visit_trait_item_fn(walk, item));
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        let braces = item.content.as_ref().map(|(braces, _)| braces.span.join());
        let items = item.content.iter().flat_map(|(_, items)| items);
        self.module(&item.attrs, &item.vis, &item.ident, braces, |walk| items.for_each(|item| walk.visit_item(item)));
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        let first = item.leading_colon.map_or_else(|| item.tree.span(), |colons| colons.span());
        self.import(&item.tree, Vec::new(), first.byte_range().start, matches!(item.vis, Visibility::Public(_)));
    }

    fn visit_item_extern_crate(&mut self, item: &syn::ItemExternCrate) {
        self.outline.scopes[self.context.scope].imports.push(Import {
            path: vec![plain(&item.ident)],
            name: plain(item.rename.as_ref().map_or(&item.ident, |(_, name)| name)),
            is_public: matches!(item.vis, Visibility::Public(_)),
            span: item.ident.span().byte_range(),
        });
    }

    fn visit_item_macro(&mut self, item: &syn::ItemMacro) {
        match &item.ident {
            Some(name) => self.macro_rules(name, &item.mac.tokens),
            None => self.visit_macro(&item.mac),
        }
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.macro_call(call);
    }

    fn visit_attribute(&mut self, attribute: &syn::Attribute) {
        for meta in conditional(&attribute.meta) {
            match meta {
                // As in `doc = include_str!(…)`.
                Meta::NameValue(syn::MetaNameValue { value: Expr::Macro(value), .. }) => self.visit_macro(&value.mac),
                Meta::List(list) if !list.path.is_ident("repr") => self.attribute_numbers(list.tokens),
                _ => {}
            }
        }
    }

    fn visit_block(&mut self, block: &syn::Block) {
        self.variables_above_loops(block);
        self.scope(block.brace_token.span.join(), false, |walk| visit::visit_block(walk, block));
    }

    fn visit_type(&mut self, ty: &Type) {
        self.references += usize::from(matches!(ty, Type::Reference(_)));
        self.needing(IN_TYPE, |walk| visit::visit_type(walk, ty));
    }

    fn visit_type_array(&mut self, array: &syn::TypeArray) {
        self.visit_type(&array.elem);
        self.needing(AS_LENGTH, |walk| walk.visit_expr(&array.len));
    }

    fn visit_generic_param(&mut self, parameter: &syn::GenericParam) {
        self.needing(IN_TYPE, |walk| visit::visit_generic_param(walk, parameter));
    }

    fn visit_variant(&mut self, variant: &syn::Variant) {
        self.needing(IN_TYPE, |walk| visit::visit_variant(walk, variant));
    }

    fn visit_generic_argument(&mut self, argument: &GenericArgument) {
        self.needing(IN_TYPE, |walk| {
            // The `N` of `Grid<N>` looks like a type.
            if let GenericArgument::Type(Type::Path(ty)) = argument {
                walk.path(&ty.path, ty.qself.is_some());
            }
            visit::visit_generic_argument(walk, argument);
        });
    }

    fn visit_pat(&mut self, pattern: &Pat) {
        if let Pat::Guard(guarded) = pattern {
            return visit::visit_pat_guard(self, guarded);
        }
        self.needing(Some("in a pattern"), |walk| {
            if let Pat::Ident(binding) = pattern {
                walk.path(&binding.ident.clone().into(), false);
                walk.variables.insert(binding.ident.clone());
            }
            visit::visit_pat(walk, pattern);
        });
    }

    fn visit_expr(&mut self, expression: &Expr) {
        self.note_borrows(expression);
        self.note_bevy_code(expression);
        self.computations += usize::from(is_computation(expression));
        if let Expr::Closure(closure) = expression {
            self.note_function(closure);
        }
        let mut need = self.context.need;
        match expression {
            Expr::Const(_) => need = Some("in a `const` block"),
            Expr::Unsafe(_) => need = IN_UNSAFE,
            // An edit moves a kept value.
            Expr::Call(call) if compares_addresses(call) => need = Some("for its address"),
            // The closure of a `LazyLock` runs at run time.
            Expr::Closure(closure) if need == Some(IN_STATIC) && closure.inputs.is_empty() => need = None,
            Expr::Call(call) => self.note_integer_call(call),
            Expr::MethodCall(call) if call.method == "expect" || call.method == "expect_err" => {
                self.outline.messages.push(call.paren_token.span.join().byte_range());
            }
            Expr::Reference(borrow) if matches!(*borrow.expr, Expr::Array(_)) && borrow.mutability.is_none() => {
                self.borrowed_arrays.push(borrow.and_token.span.byte_range().start);
            }
            Expr::Reference(_) => self.references += 1,
            Expr::Lit(_) | Expr::Path(_) => self.macro_value(expression),
            Expr::Array(array) if size(expression) > MAX_ELEMENTS => {
                self.outline.long_arrays.push(array.bracket_token.span.join().byte_range());
            }
            _ => {}
        }
        self.needing(need, |walk| visit::visit_expr(walk, expression));
    }

    fn visit_local(&mut self, local: &syn::Local) {
        if let Some(value) = local.init.as_ref().filter(|_| binds_by_reference(&local.pat)) {
            self.lend(&value.expr);
        }
        visit::visit_local(self, local);
    }

    fn visit_expr_repeat(&mut self, array: &syn::ExprRepeat) {
        self.visit_expr(&array.expr);
        self.needing(AS_LENGTH, |walk| walk.visit_expr(&array.len));
    }

    fn visit_expr_path(&mut self, path: &syn::ExprPath) {
        self.path(&path.path, path.qself.is_some());
        visit::visit_expr_path(self, path);
    }

    fn visit_lit_str(&mut self, literal: &syn::LitStr) {
        self.captures(literal.span());
    }
}

impl Walk<'_> {
    fn note_function(&mut self, function: &impl Spanned) {
        if let Some(functions) = &mut self.functions {
            functions.push(function.span().byte_range());
        }
    }

    fn note_integer_call(&mut self, call: &syn::ExprCall) {
        let (Expr::Path(function), Some(argument), 1) = (&*call.func, call.args.first(), call.args.len()) else {
            return;
        };
        let unsigned = if let Expr::Unary(syn::ExprUnary { op: syn::UnOp::Neg(_), expr, .. }) = argument {
            expr
        } else {
            argument
        };
        let Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(number), .. }) = unsigned else { return };
        let is_plain = function.qself.is_none() && function.path.segments.iter().all(|it| it.arguments.is_none());
        if is_plain && number.suffix().is_empty() && number.base10_parse::<i32>().is_ok() {
            self.outline.integer_calls.insert(number.span().byte_range().end, function.span().byte_range());
        }
    }

    fn function(&mut self, signature: &syn::Signature, walk: impl FnOnce(&mut Self)) {
        self.note_method(signature);
        self.note_number_method(signature);
        let outer = std::mem::take(&mut self.variables);
        self.needing(need_of(signature), walk);
        self.variables = outer;
    }
}

/// Whether it calls `ptr::eq` or `ptr::addr_eq`.
fn compares_addresses(call: &syn::ExprCall) -> bool {
    let Expr::Path(name) = &*call.func else { return false };
    let is_of_ptr = name.path.segments.iter().any(|segment| segment.ident == "ptr");
    is_of_ptr && matches!(last_name(&name.path).as_str(), "eq" | "addr_eq")
}

fn need_of(function: &syn::Signature) -> Option<&'static str> {
    match function.safety {
        _ if function.constness.is_some() => Some("in a `const fn`"),
        Safety::Unsafe(_) => IN_UNSAFE,
        _ => None,
    }
}

fn type_name(ty: &Type) -> Option<String> {
    match ty {
        Type::Path(ty) => Some(last_name(&ty.path)),
        Type::Reference(reference) => type_name(&reference.elem),
        Type::TraitObject(object) => object.bounds.iter().find_map(|bound| match bound {
            syn::TypeParamBound::Trait(bound) => Some(last_name(&bound.path)),
            _ => None,
        }),
        _ => Some("impl".to_owned()),
    }
}

/// Whether it may take any time, or give something else at run time.
fn is_computation(expression: &Expr) -> bool {
    match expression {
        Expr::Call(call) => !builds_record(call),
        Expr::Repeat(array) => !is_short(&array.len),
        // The compiler's NaN has another sign than the processor's.
        Expr::Binary(binary) => matches!(binary.op, syn::BinOp::Div(_)) && is_zero(&binary.right),
        Expr::MethodCall(_) | Expr::While(_) | Expr::Loop(_) => true,
        _ => false,
    }
}

fn is_zero(expression: &Expr) -> bool {
    matches!(expression, Expr::Lit(syn::ExprLit { lit: syn::Lit::Float(it), .. }) if it.base10_parse().ok() == Some(0.0))
}

fn is_short(length: &Expr) -> bool {
    let Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(number), .. }) = length else { return false };
    number.base10_parse().is_ok_and(|number: usize| number <= MAX_ELEMENTS)
}

/// How many values an array holds, with those in its rows and records.
fn size(expression: &Expr) -> usize {
    match expression {
        Expr::Array(array) => array.elems.iter().map(size).sum(),
        Expr::Tuple(tuple) => tuple.elems.iter().map(size).sum(),
        Expr::Call(call) => call.args.iter().map(size).sum(),
        Expr::Struct(record) => record.fields.iter().map(|field| size(&field.expr)).sum(),
        _ => 1,
    }
}
