//! Finds the variables above a loop that never change, and can be computed again at each of its turns.

use std::collections::HashSet;

use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Expr, Pat, Stmt, UnOp};

use super::macros::takes_values;
use super::walk::{Walk, last_name};
use crate::survey::outline::{Loop, Needs, Variable};

/// The methods of numbers that are computed again. Any other method might do anything.
const PURE_METHODS: &str =
    "abs ceil clamp cos floor max min pow powf powi recip round sin sqrt tan to_degrees to_radians";

impl Walk<'_> {
    /// Records each loop among a block's statements, with the variables of that block which it could follow.
    pub fn variables_above_loops(&mut self, block: &syn::Block) {
        let is_plain_code = self.context.need.is_none() && self.context.macro_calls.is_empty();
        if !is_plain_code || self.context.in_macro_rules || !block.stmts.iter().any(|it| body_of(it).is_some()) {
            return;
        }
        // The variables that are in scope, each with its index in the outline.
        let mut steady: Vec<(Ident, usize)> = Vec::new();
        let mut bound = Bindings::default();
        for statement in &block.stmts {
            match (statement, body_of(statement)) {
                (Stmt::Local(local), _) => {
                    let variable = self.variable(local, &steady, &bound);
                    bound.visit_pat(&local.pat);
                    self.forget(&mut steady, &Words::of(|words| words.visit_pat(&local.pat)));
                    if let Some((name, variable)) = variable.filter(|(_, it)| are_all_in(&it.inputs, &steady)) {
                        steady.push((name, self.outline.variables.len()));
                        self.outline.variables.push(variable);
                    }
                }
                // It may declare a variable of any name that it is given.
                (Stmt::Macro(call), _) if !takes_values(&last_name(&call.mac.path)) => {
                    self.forget(&mut steady, &Words::of(|words| words.visit_macro(&call.mac)));
                }
                (Stmt::Expr(whole, _), Some(body)) => self.note_loop(whole, body, steady.clone()),
                _ => {}
            }
        }
    }

    /// A method of the program's own may do anything, whatever its name.
    pub fn note_number_method(&mut self, signature: &syn::Signature) {
        if signature.receiver().is_some() {
            self.outline.number_methods.extend(pure_method(&signature.ident));
        }
    }

    fn note_loop(&mut self, whole: &Expr, body: &syn::Block, mut steady: Vec<(Ident, usize)>) {
        // What a loop counts to must be the same in its body.
        let header = Words::of(|words| match whole {
            Expr::While(it) => words.visit_expr(&it.cond),
            Expr::ForLoop(it) => {
                words.visit_pat(&it.pat);
                words.visit_expr(&it.expr);
            }
            _ => {}
        });
        self.forget(&mut steady, &header);
        let used = Words::of(|words| words.visit_block(body));
        let mut needed: HashSet<usize> = HashSet::new();
        for (name, index) in steady.iter().rev() {
            if used.0.contains(&name.to_string()) || needed.contains(index) {
                needed.insert(*index);
                needed.extend(&self.outline.variables[*index].inputs);
            }
        }
        let variables: Vec<usize> = steady.iter().map(|&(_, index)| index).filter(|it| needed.contains(it)).collect();
        if !variables.is_empty() {
            let (start, body) = (whole.span().byte_range().start, body.brace_token.span.open().byte_range().start);
            self.outline.loops.push(Loop { start, body, variables });
        }
    }

    /// Takes out the variables with these names, and those that are computed from them.
    fn forget(&self, steady: &mut Vec<(Ident, usize)>, names: &Words) {
        let mut gone = HashSet::new();
        steady.retain(|(name, index)| {
            let follows = self.outline.variables[*index].inputs.iter().any(|input| gone.contains(input));
            !((follows || names.0.contains(&name.to_string())) && gone.insert(*index))
        });
    }

    /// `bound` are the variables that its block has declared before it.
    fn variable(&self, local: &syn::Local, steady: &[(Ident, usize)], bound: &Bindings) -> Option<(Ident, Variable)> {
        let pattern = if let Pat::Type(typed) = &local.pat { &*typed.pat } else { &local.pat };
        let (Pat::Ident(binding), Some(init)) = (pattern, &local.init) else { return None };
        let (start, value) = (local.let_token.span.byte_range().start, init.expr.span().byte_range());
        let is_plain = binding.mutability.is_none() && binding.by_ref.is_none() && binding.subpat.is_none();
        let has_one_equals = self.text[start..value.start].matches('=').count() == 1;
        let (inputs, needs) = Default::default();
        let mut recipe = Recipe { steady, variables: [&self.variables, &bound.0], inputs, needs };
        if !(is_plain && has_one_equals && local.attrs.is_empty() && init.diverge.is_none() && recipe.add(&init.expr)) {
            return None;
        }
        let (name, Recipe { inputs, needs, .. }) = (binding.ident.span().byte_range(), recipe);
        Some((binding.ident.clone(), Variable { start, name, value, inputs, needs }))
    }

    /// `None` unless an expression is made only of literals, constants and calls.
    pub fn needs_of_constant(&self, expression: &Expr) -> Option<Needs> {
        let (inputs, needs) = Default::default();
        let mut recipe = Recipe { steady: &[], variables: [&self.variables; 2], inputs, needs };
        recipe.add(expression).then_some(recipe.needs)
    }
}

fn pure_method(name: &Ident) -> Option<&'static str> {
    PURE_METHODS.split(' ').find(|known| name == known)
}

fn are_all_in(inputs: &[usize], steady: &[(Ident, usize)]) -> bool {
    inputs.iter().all(|input| steady.iter().any(|(_, index)| index == input))
}

fn body_of(statement: &Stmt) -> Option<&syn::Block> {
    match statement {
        Stmt::Expr(Expr::Loop(it), _) => Some(&it.body),
        Stmt::Expr(Expr::While(it), _) => Some(&it.body),
        Stmt::Expr(Expr::ForLoop(it), _) => Some(&it.body),
        _ => None,
    }
}

/// What a value is computed from.
struct Recipe<'a> {
    steady: &'a [(Ident, usize)],
    /// All of the function's, steady or not. One may be spelled as a constant is, or hide a function.
    variables: [&'a HashSet<Ident>; 2],
    inputs: Vec<usize>,
    needs: Needs,
}

impl Recipe<'_> {
    fn is_variable(&self, expression: &Expr) -> bool {
        let Expr::Path(path) = expression else { return false };
        path.path.get_ident().is_some_and(|name| self.variables.iter().any(|names| names.contains(name)))
    }

    /// Says whether an expression is made only of literals, constants, steady variables and calls.
    fn add(&mut self, expression: &Expr) -> bool {
        match expression {
            Expr::Lit(_) => true,
            Expr::Paren(syn::ExprParen { expr, .. })
            | Expr::Cast(syn::ExprCast { expr, .. })
            | Expr::Field(syn::ExprField { base: expr, .. }) => self.add(expr),
            Expr::Unary(unary) => !matches!(unary.op, UnOp::Deref(_)) && self.add(&unary.expr),
            Expr::Binary(binary) => self.add(&binary.left) && self.add(&binary.right),
            Expr::Tuple(syn::ExprTuple { elems, .. }) | Expr::Array(syn::ExprArray { elems, .. }) => {
                elems.iter().all(|element| self.add(element))
            }
            Expr::Struct(record) => record.rest.is_none() && record.fields.iter().all(|field| self.add(&field.expr)),
            Expr::MethodCall(call) => {
                let Some(method) = pure_method(&call.method) else { return false };
                self.needs.methods.push(method);
                self.add(&call.receiver) && call.args.iter().all(|argument| self.add(argument))
            }
            Expr::Call(call) if !self.is_variable(&call.func) => {
                self.needs.calls.push(call.func.span().byte_range());
                call.args.iter().all(|argument| self.add(argument))
            }
            Expr::Path(path) => {
                let variable = self.steady.iter().find(|(name, _)| path.path.is_ident(name));
                self.inputs.extend(variable.map(|&(_, index)| index));
                let is_constant =
                    last_name(&path.path).starts_with(char::is_uppercase) && !self.is_variable(expression);
                variable.is_some() || is_constant
            }
            _ => false,
        }
    }
}

/// The names that some patterns bind.
#[derive(Default)]
struct Bindings(HashSet<Ident>);

impl Visit<'_> for Bindings {
    fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
        self.0.insert(binding.ident.clone());
        visit::visit_pat_ident(self, binding);
    }
}

/// All the names in some code, also in its macros and their format strings.
#[derive(Default)]
struct Words(HashSet<String>);

impl Words {
    fn of(visit: impl FnOnce(&mut Self)) -> Self {
        let mut words = Self::default();
        visit(&mut words);
        words
    }

    fn add_tokens(&mut self, tokens: TokenStream) {
        for token in tokens {
            match token {
                TokenTree::Group(group) => self.add_tokens(group.stream()),
                TokenTree::Ident(name) => self.visit_ident(&name),
                TokenTree::Literal(literal) => {
                    let text = literal.to_string();
                    self.0.extend(text.split(|it: char| !it.is_alphanumeric() && it != '_').map(str::to_owned));
                }
                TokenTree::Punct(_) => {}
            }
        }
    }
}

impl Visit<'_> for Words {
    fn visit_ident(&mut self, name: &Ident) {
        self.0.insert(name.to_string());
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        visit::visit_macro(self, call);
        self.add_tokens(call.tokens.clone());
    }
}
