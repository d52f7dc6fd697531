//! Judges a `macro_rules!`: whether it treats a literal among its arguments as it would any other expression.

use std::collections::HashMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use tune_source::rust::{TokenKind, Tokens};

/// What all the macros of one name do with their arguments.
#[derive(Default, Deserialize, Serialize)]
pub struct Treatment {
    /// Whether one may mean something else once a literal is a call.
    pub tells_literals: bool,
    /// The macros that they pass their arguments to.
    pub passes_to: Vec<String>,
}

pub type Treatments = HashMap<String, Treatment>;

/// Adds the `macro_rules!` of one file. Of a dependency's, only those that it exports matter.
pub fn read(text: &str, is_dependency: bool, treatments: &mut Treatments) {
    if !text.contains(if is_dependency { "macro_export" } else { "macro_rules" }) {
        return;
    }
    let Ok(tokens) = Tokens::new(text) else { return };
    for index in 0..tokens.all.len() {
        let is_definition = tokens.text(index) == "macro_rules" && tokens.is(index + 3, TokenKind::Open);
        if is_definition && (!is_dependency || is_exported(&tokens, index)) {
            let treatment = treatments.entry(tokens.text(index + 2).to_owned()).or_default();
            add_rules(&tokens, tokens.inside(index + 3), treatment);
        }
    }
}

fn is_exported(tokens: &Tokens<'_>, keyword: usize) -> bool {
    let mut start = keyword;
    while tokens.before(start) == "]" {
        start = tokens.all[start - 1].partner.saturating_sub(1);
    }
    (start..keyword).any(|index| tokens.text(index) == "macro_export")
}

fn add_rules(tokens: &Tokens<'_>, rules: Range<usize>, treatment: &mut Treatment) {
    let mut groups = Vec::new();
    let mut index = rules.start;
    while let Some(open) = tokens.find(index..rules.end, &["(", "[", "{"]) {
        groups.push(tokens.inside(open));
        index = tokens.after(open);
    }
    let has_choice = groups.len() > 2;
    for rule in groups.chunks_exact(2) {
        treatment.tells_literals |= rule[0].clone().any(|index| matches_literals(tokens, index, has_choice));
        let trees = rule[0].clone().filter(|&index| tokens.before(index) == ":" && tokens.text(index) == "tt");
        let trees: Vec<&str> = trees.map(|index| tokens.before(index - 1)).collect();
        for index in rule[1].clone() {
            // A call is several tokens where a literal is one.
            let is_tree = is_variable(tokens, index) && trees.contains(&tokens.text(index + 1));
            treatment.tells_literals |= is_tree && !is_only_repeated(tokens, index);
            treatment.tells_literals |= may_borrow(tokens, index);
            let is_call = tokens.text(index) == "!" && !tokens.starts_operand(index);
            if is_call && holds_variable(tokens, index + 1) {
                treatment.passes_to.push(tokens.before(index).to_owned());
            }
        }
    }
}

/// Whether this token of a rule's pattern takes a literal and not a call.
fn matches_literals(tokens: &Tokens<'_>, index: usize, has_choice: bool) -> bool {
    match (tokens.before(index), tokens.text(index)) {
        (":", "literal") => true,
        // With one rule, what no longer matches is an error, which the compiler reports.
        (":", "tt" | "pat" | "pat_param") | (_, "true" | "false" | "-") => has_choice,
        _ => tokens.is(index, TokenKind::Scalar),
    }
}

/// Whether this token of a rule's body may take a reference to an argument, which would be `'static`.
fn may_borrow(tokens: &Tokens<'_>, index: usize) -> bool {
    if tokens.text(index) == "&" {
        let fields = after_path(tokens, index + 1);
        let is_record = tokens.before(fields).starts_with(char::is_uppercase) && holds_variable(tokens, fields);
        return is_record || is_variable(tokens, index + 1) || holds_variable(tokens, index + 1);
    }
    tokens.before(index) == "." && tokens.text(index).starts_with("as_")
}

fn after_path(tokens: &Tokens<'_>, mut index: usize) -> usize {
    while tokens.is(index, TokenKind::Word) || matches!(tokens.text(index), "$" | "::") {
        index += 1;
    }
    index
}

/// Whether the variable at this `$` stands as in `$($name)*`, which gives the tokens back as they came.
fn is_only_repeated(tokens: &Tokens<'_>, sign: usize) -> bool {
    let is_alone = tokens.before(sign) == "(" && tokens.text(sign + 2) == ")";
    is_alone && tokens.before(sign - 1) == "$" && matches!(tokens.text(sign + 3), "*" | "+")
}

fn is_variable(tokens: &Tokens<'_>, index: usize) -> bool {
    tokens.text(index) == "$" && tokens.text(index + 1) != "crate"
}

fn holds_variable(tokens: &Tokens<'_>, open: usize) -> bool {
    tokens.is(open, TokenKind::Open) && tokens.inside(open).any(|index| is_variable(tokens, index))
}
