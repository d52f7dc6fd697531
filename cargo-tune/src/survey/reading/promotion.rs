//! Tells which borrowed expressions the compiler may make constants of.

use proc_macro2::{TokenStream, TokenTree};
use syn::{BinOp, Expr, Stmt, UnOp};
use tune_source::rust::Grammar;

use super::macros::takes_values;
use super::walk::{Walk, last_name, plain};

/// The standard library's functions whose calls it promotes, besides those of `PROMOTED_CONSTRUCTORS`.
const PROMOTED_FUNCTIONS: [&str; 6] = ["align_of", "max_value", "min_value", "null", "null_mut", "size_of"];
const PROMOTED_CONSTRUCTORS: [&str; 4] = ["Duration", "RangeInclusive", "RawWaker", "RawWakerVTable"];

impl Walk<'_> {
    /// Says whether the compiler may make a constant of `expression`, and if so notes its names and literals.
    pub fn promote(&mut self, expression: &Expr) -> bool {
        if let Expr::Array(array) = expression
            && self.copied_arrays.contains(&array.bracket_token.span.open().byte_range().start)
        {
            return false;
        }
        let mut ends = Vec::new();
        let is_promoted = self.is_promotable(expression, &mut ends);
        if is_promoted {
            self.outline.promoted.extend(ends);
        }
        is_promoted
    }

    /// Adds the end of each name and literal to `ends`.
    fn is_promotable(&self, expression: &Expr, ends: &mut Vec<usize>) -> bool {
        let operands: Vec<&Expr> = match expression {
            Expr::Lit(literal) => {
                ends.push(literal.lit.span().byte_range().end);
                return true;
            }
            // The name of a function is a constant too.
            Expr::Path(path) => {
                ends.extend(name_end(expression));
                let is_variable = |name| self.variables.contains(name) && !plain(name).starts_with(char::is_uppercase);
                return !path.path.get_ident().is_some_and(|name| name == "self" || is_variable(name));
            }
            Expr::Closure(_) => return true,
            Expr::Macro(call) => {
                let name = last_name(&call.mac.path);
                add_ends(call.mac.tokens.clone(), ends);
                return !takes_values(&name) || Grammar::of(&name) == Grammar::Literals;
            }
            Expr::Call(call) if builds_record(call) || is_promoted_function(&call.func) => call.args.iter().collect(),
            Expr::Array(array) => array.elems.iter().collect(),
            Expr::Tuple(tuple) => tuple.elems.iter().collect(),
            Expr::Struct(record) => {
                record.fields.iter().map(|field| &field.expr).chain(record.rest.as_deref()).collect()
            }
            Expr::Binary(binary) if !matches!(binary.op, BinOp::And(_) | BinOp::Or(_)) => {
                vec![&binary.left, &binary.right]
            }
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
        operands.into_iter().all(|operand| self.is_promotable(operand, ends))
    }
}

/// A call with a capital letter builds a tuple struct or a variant.
pub fn builds_record(call: &syn::ExprCall) -> bool {
    matches!(&*call.func, Expr::Path(name) if last_name(&name.path).starts_with(char::is_uppercase))
}

fn is_promoted_function(function: &Expr) -> bool {
    let Expr::Path(name) = function else { return false };
    let is_constructor = |segment: &syn::PathSegment| PROMOTED_CONSTRUCTORS.iter().any(|ty| segment.ident == ty);
    PROMOTED_FUNCTIONS.contains(&last_name(&name.path).as_str()) || name.path.segments.iter().any(is_constructor)
}

pub fn name_end(expression: &Expr) -> Option<usize> {
    let Expr::Path(path) = expression else { return None };
    Some(path.path.segments.last()?.ident.span().byte_range().end)
}

fn add_ends(tokens: TokenStream, ends: &mut Vec<usize>) {
    for token in tokens {
        match token {
            TokenTree::Group(group) => add_ends(group.stream(), ends),
            other => ends.push(other.span().byte_range().end),
        }
    }
}
