//! Records the code that Bevy's plugin may be told of. Whether a name is Bevy's is found out later.

use std::collections::HashSet;
use std::ops::Range;

use proc_macro2::Ident;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, ImplItem, Member, Type};

use super::declarations::conditional;
use super::walk::{Walk, last_name};
use crate::survey::outline::{BevyCode, BevyKind, RecordField, TypeItem};

impl Walk<'_> {
    pub fn note_bevy_code(&mut self, expression: &Expr) {
        if self.context.need.is_some() || self.context.in_macro_rules {
            return;
        }
        let (code, kind) = match expression {
            Expr::Call(call) => match &*call.func {
                Expr::Path(path) if makes_app(&path.path) => (expression, BevyKind::App),
                Expr::Path(path) if last_name(&path.path).starts_with(char::is_uppercase) => {
                    let fields = call.args.iter().enumerate().map(|(index, it)| self.field(index.to_string(), it));
                    (
                        expression,
                        BevyKind::Record { path: path.span().byte_range(), fields: fields.collect(), base: None },
                    )
                }
                _ => return,
            },
            Expr::Struct(record) => {
                let plain = record.fields.iter().filter(|field| field.attrs.is_empty());
                let fields = plain.map(|field| self.field(spell(&field.member), &field.expr)).collect();
                let base = record.rest.as_ref().map(|base| base.span().byte_range());
                (expression, BevyKind::Record { path: record.path.span().byte_range(), fields, base })
            }
            Expr::MethodCall(call) if call.method == "insert_resource" && call.args.len() == 1 => {
                let mut needs = Needs { variables: &self.variables, has_any: false };
                needs.visit_expr(&call.args[0]);
                if needs.has_any {
                    return;
                }
                (&call.args[0], BevyKind::Resource)
            }
            _ => return,
        };
        let (span, macro_calls) = (code.span().byte_range(), self.context.macro_calls.clone());
        self.outline.bevy_code.push(BevyCode { span, macro_calls, kind });
    }

    fn field(&self, name: String, value: &Expr) -> RecordField {
        RecordField { name, value: value.span().byte_range(), needs: self.needs_of_constant(value) }
    }

    /// `span` is that of an item that stands directly in a module.
    pub fn note_type(&mut self, item: &syn::Item, span: Range<usize>) {
        let mut words = TypeWords::default();
        let (name, attributes, generics, fields) = match item {
            syn::Item::Struct(item) => {
                let plain = item.fields.members().zip(&item.fields).filter(|(_, field)| !has_cfg(&field.attrs));
                (&item.ident, &item.attrs, &item.generics, plain.map(|(member, _)| spell(&member)).collect())
            }
            syn::Item::Enum(item) => (&item.ident, &item.attrs, &item.generics, Vec::new()),
            syn::Item::Type(item) => (&item.ident, &item.attrs, &item.generics, Vec::new()),
            syn::Item::Impl(item) => return self.note_default(item),
            _ => return,
        };
        words.visit_item(item);
        let derives = attributes.iter().flat_map(|it| conditional(&it.meta)).filter(|it| it.path().is_ident("derive"));
        let lists = derives.map(|derive| &self.text[derive.span().byte_range()]);
        let derived: Vec<&str> = lists.flat_map(|list| list.split(|it: char| !it.is_alphanumeric())).collect();
        if derived.contains(&"Resource") && generics.params.is_empty() {
            self.resources.insert(name.clone());
        }
        self.outline.types.push(TypeItem {
            name: name.to_string(),
            span,
            is_component: ["Component", "Resource", "States", "SubStates"].iter().any(|name| derived.contains(name)),
            can_be_declared: generics.params.is_empty() && !matches!(item, syn::Item::Type(_)),
            fields,
            made_of: words.0,
        });
    }

    /// `init_resource` makes a resource with its `Default`.
    fn note_default(&mut self, item: &syn::ItemImpl) {
        let (Some((implemented, _)), Type::Path(ty), [ImplItem::Fn(function)]) =
            (&item.trait_, &*item.self_ty, &*item.items)
        else {
            return;
        };
        if implemented.is_ident("Default") && ty.path.get_ident().is_some_and(|name| self.resources.contains(name)) {
            self.note_body(&function.block, BevyKind::Resource);
        }
    }

    pub fn note_locals(&mut self, signature: &syn::Signature, body: &syn::Block) {
        let mut types = TypeWords::default();
        signature.inputs.iter().for_each(|input| types.visit_fn_arg(input));
        if types.0.iter().any(|name| name == "Local") {
            self.note_body(body, BevyKind::Local);
        }
    }

    fn note_body(&mut self, body: &syn::Block, kind: BevyKind) {
        let (Some(first), Some(last)) = (body.stmts.first(), body.stmts.last()) else { return };
        let span = first.span().byte_range().start..last.span().byte_range().end;
        self.outline.bevy_code.push(BevyCode { span, macro_calls: Vec::new(), kind });
    }
}

fn makes_app(path: &syn::Path) -> bool {
    let mut names = path.segments.iter().rev().map(|segment| &segment.ident);
    names.next().is_some_and(|it| it == "new" || it == "default") && names.next().is_some_and(|it| it == "App")
}

fn spell(member: &Member) -> String {
    match member {
        Member::Named(name) => name.to_string(),
        Member::Unnamed(number) => number.index.to_string(),
    }
}

fn has_cfg(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| attribute.path().is_ident("cfg"))
}

/// Finds what keeps an expression from being the body of a closure that captures nothing.
struct Needs<'a> {
    variables: &'a HashSet<Ident>,
    has_any: bool,
}

impl Visit<'_> for Needs<'_> {
    fn visit_expr(&mut self, expression: &Expr) {
        self.has_any |= match expression {
            Expr::Path(path) => path.path.get_ident().is_some_and(|it| it == "self" || self.variables.contains(it)),
            Expr::Macro(_) | Expr::Try(_) | Expr::Await(_) | Expr::Return(_) | Expr::Break(_) | Expr::Continue(_) => {
                true
            }
            _ => false,
        };
        visit::visit_expr(self, expression);
    }
}

/// The names of the types in an item.
#[derive(Default)]
struct TypeWords(Vec<String>);

impl Visit<'_> for TypeWords {
    fn visit_type_path(&mut self, ty: &syn::TypePath) {
        self.0.push(last_name(&ty.path));
        visit::visit_type_path(self, ty);
    }
}
