//! Finds where a constant or a literal may be borrowed.
//!
//! The compiler makes such a reference `'static`. One to a temporary would compile just as well once it
//! has become a raw pointer, and no search can tell where that happens, so every borrow counts.

use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Expr, ExprLit, ExprMethodCall, Lit, Pat};

use super::promotion::{builds_record, name_end};
use super::walk::Walk;
use crate::survey::outline::Access;

/// The methods of the prelude's traits that give out no reference to their receiver.
const KEEP_NO_REFERENCE: [&str; 6] = ["clone", "cmp", "into", "to_owned", "to_string", "try_into"];
/// Common methods that give out none on a number or a literal. On a constant of another type, any method may.
const OF_VALUES: &str = "abs and_then ceil clamp contains cos div_ceil expect floor len ln map max min mul_add pow powf \
    powi recip rem_euclid round signum sin sqrt tan to_degrees to_radians to_vec";
const OF_VALUES_PREFIXES: [&str; 8] =
    ["checked_", "into_", "is_", "overflowing_", "saturating_", "unwrap", "with_", "wrapping_"];

/// The methods of an iterator after which no reference to an element is left.
const COPY_ELEMENTS: [&str; 4] = ["cloned", "copied", "product", "sum"];

impl Walk<'_> {
    /// Notes what `expression` does to its operands, before those are visited.
    pub fn note_borrows(&mut self, expression: &Expr) {
        match expression {
            Expr::Reference(reference) if reference.mutability.is_none() => self.lend(&reference.expr),
            Expr::MethodCall(call) => {
                if COPY_ELEMENTS.iter().any(|name| call.method == name) {
                    self.copy_elements(&call.receiver);
                }
                self.receive(call);
            }
            Expr::ForLoop(each) if matches!(*each.pat, Pat::Reference(_)) && !binds_by_reference(&each.pat) => {
                self.copy_elements(&each.expr);
            }
            Expr::Match(choice) if choice.arms.iter().any(|arm| binds_by_reference(&arm.pat)) => {
                self.lend(&choice.expr);
            }
            Expr::Let(binding) if binds_by_reference(&binding.pat) => self.lend(&binding.expr),
            Expr::Field(_) | Expr::Index(_) => {
                if let Some(end) = name_end(whole_of(expression)) {
                    self.accesses.entry(end).or_insert(Access::Part);
                }
            }
            _ => {}
        }
    }

    /// Notes that `place` is borrowed.
    pub fn lend(&mut self, place: &Expr) {
        let whole = whole_of(place);
        let is_part = matches!(place, Expr::Field(_) | Expr::Index(_));
        match name_end(whole) {
            Some(end) => drop(self.accesses.insert(end, if is_part { Access::Within } else { Access::Borrow })),
            None => drop(self.promote(whole)),
        }
    }

    /// Notes a method of the workspace that has a trusted name, and yet may give out a reference.
    pub fn note_method(&mut self, signature: &syn::Signature) {
        let name = signature.ident.to_string();
        let output = &self.text[signature.output.span().byte_range()];
        if is_trusted(&name) && signature.receiver().is_some() && output.contains(['&', '*', '\'']) {
            self.outline.lending_methods.push(name);
        }
    }

    /// Notes that `iterator` is used only for copies of its elements, so that `[A, B].iter()` needs no constant.
    fn copy_elements(&mut self, iterator: &Expr) {
        let array = match iterator {
            Expr::MethodCall(call) if call.method == "iter" => &call.receiver,
            Expr::Reference(reference) => &reference.expr,
            _ => return,
        };
        if let Expr::Array(array) = &**array {
            self.copied_arrays.insert(array.bracket_token.span.open().byte_range().start);
        }
    }

    fn receive(&mut self, call: &ExprMethodCall) {
        let (method, whole) = (call.method.to_string(), whole_of(&call.receiver));
        if is_trusted(&method) {
            if let Some(end) = name_end(whole) {
                if !KEEP_NO_REFERENCE.contains(&method.as_str()) {
                    self.accesses.insert(end, Access::AsNumber);
                }
                self.outline.trusted_calls.insert(end, method);
            }
            return;
        }
        // No method of a `Duration` or a number gives out a reference.
        if matches!(whole, Expr::Call(call) if !builds_record(call)) {
            return;
        }
        let is_aggregate =
            matches!(whole, Expr::Array(_) | Expr::Repeat(_) | Expr::Tuple(_) | Expr::Struct(_) | Expr::Call(_));
        let is_text = matches!(whole, Expr::Lit(ExprLit { lit: Lit::Str(_) | Lit::ByteStr(_) | Lit::CStr(_), .. }));
        if let Some(end) = name_end(whole) {
            self.accesses.insert(end, Access::Within);
        } else if is_aggregate || (method.starts_with("as_") && !is_text) {
            self.promoted_receivers += usize::from(self.promote(whole));
        }
    }
}

/// What a chain of fields and indices starts with.
fn whole_of(expression: &Expr) -> &Expr {
    match expression {
        Expr::Field(field) => whole_of(&field.base),
        Expr::Index(index) => whole_of(&index.expr),
        Expr::Paren(inner) => whole_of(&inner.expr),
        _ => expression,
    }
}

fn is_trusted(method: &str) -> bool {
    KEEP_NO_REFERENCE.contains(&method)
        || OF_VALUES.split(' ').any(|name| name == method)
        || OF_VALUES_PREFIXES.iter().any(|prefix| method.starts_with(prefix))
}

pub fn binds_by_reference(pattern: &Pat) -> bool {
    struct Search(bool);
    impl Visit<'_> for Search {
        fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
            self.0 |= binding.by_ref.is_some() && binding.mutability.is_none();
            visit::visit_pat_ident(self, binding);
        }
    }
    let mut search = Search(false);
    search.visit_pat(pattern);
    search.0
}
