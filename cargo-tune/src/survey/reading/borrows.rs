//! Finds where a constant or a literal may be borrowed.
//!
//! The compiler makes such a reference `'static`. One to a temporary would compile just as well once it
//! has become a raw pointer, and no search can tell where that happens, so every borrow counts.

use syn::visit::{self, Visit};
use syn::{BinOp, Expr, ExprLit, ExprMethodCall, Lit, Pat, Stmt, UnOp};

use super::walk::{Walk, is_upper_case, last_name};
use crate::survey::outline::Access;

/// Common methods that give out no reference to their receiver. Any other may.
const KEEP_NO_REFERENCE: &str = "abs and_then ceil clamp clone cmp contains cos div_ceil expect floor into len ln map \
    max min mul_add pow powf powi recip rem_euclid round signum sin sqrt tan to_degrees to_owned to_radians to_string \
    to_vec try_into";
const KEEP_NO_REFERENCE_PREFIXES: [&str; 8] =
    ["checked_", "into_", "is_", "overflowing_", "saturating_", "unwrap", "with_", "wrapping_"];

impl Walk<'_> {
    /// Notes what `expression` does to its operands, before those are visited.
    pub fn note_borrows(&mut self, expression: &Expr) {
        match expression {
            Expr::Reference(reference) if reference.mutability.is_none() => self.lend(&reference.expr),
            Expr::MethodCall(call) => self.receive(call),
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

    fn receive(&mut self, call: &ExprMethodCall) {
        let (method, whole) = (call.method.to_string(), whole_of(&call.receiver));
        if KEEP_NO_REFERENCE.split(' ').any(|name| name == method)
            || KEEP_NO_REFERENCE_PREFIXES.iter().any(|prefix| method.starts_with(prefix))
        {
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

    /// Says whether the compiler may make a constant of `expression`, and if so notes its names and literals.
    fn promote(&mut self, expression: &Expr) -> bool {
        let mut ends = Vec::new();
        let is_promoted = is_promotable(expression, &mut ends);
        if is_promoted {
            self.outline.promoted.extend(ends);
        }
        is_promoted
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

fn name_end(expression: &Expr) -> Option<usize> {
    let Expr::Path(path) = expression else { return None };
    Some(path.path.segments.last()?.ident.span().byte_range().end)
}

/// Adds the end of each name and literal to `ends`.
fn is_promotable(expression: &Expr, ends: &mut Vec<usize>) -> bool {
    let is_capitalised = |path: &syn::Path| last_name(path).starts_with(char::is_uppercase);
    let operands: Vec<&Expr> = match expression {
        Expr::Lit(literal) => {
            ends.push(literal.lit.span().byte_range().end);
            return true;
        }
        Expr::Path(path) => {
            ends.extend(name_end(expression));
            return is_capitalised(&path.path);
        }
        Expr::Call(call) => match &*call.func {
            Expr::Path(name) if is_capitalised(&name.path) && !is_upper_case(&last_name(&name.path)) => {
                call.args.iter().collect()
            }
            _ => return false,
        },
        Expr::Array(array) => array.elems.iter().collect(),
        Expr::Tuple(tuple) => tuple.elems.iter().collect(),
        Expr::Struct(record) => record.fields.iter().map(|field| &field.expr).chain(record.rest.as_deref()).collect(),
        Expr::Binary(binary) if !matches!(binary.op, BinOp::And(_) | BinOp::Or(_)) => vec![&binary.left, &binary.right],
        Expr::Unary(unary) if !matches!(unary.op, UnOp::Deref(_)) => vec![&unary.expr],
        Expr::Range(range) => range.start.as_deref().into_iter().chain(range.end.as_deref()).collect(),
        Expr::Index(index) => vec![&index.expr, &index.index],
        Expr::Field(field) => vec![&field.base],
        Expr::Repeat(array) => vec![&array.expr],
        Expr::Cast(cast) => vec![&cast.expr],
        Expr::Block(block) => match block.block.stmts.last() {
            Some(Stmt::Expr(last, None)) => vec![last],
            _ => return false,
        },
        Expr::Paren(inner) => vec![&inner.expr],
        Expr::Reference(reference) => vec![&reference.expr],
        _ => return false,
    };
    operands.into_iter().all(|operand| is_promotable(operand, ends))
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
