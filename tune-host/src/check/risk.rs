//! Which edits could keep the project from compiling. That is all but those for which it is ruled out here.
//!
//! Of code that runs only when the program does, the compiler knows no more than its lints on overflow, division
//! and indexing work out. They follow a value through one function and no further. They never look into a string,
//! and a float matters to them only once it is cast, or chooses a branch.

use std::collections::HashMap;
use std::ops::Range;

use tune_source::manifest::Manifest;
use tune_source::rust::{TokenKind, Tokens};
use tune_source::{Kind, Position, Type};

use super::REJECTED;
use super::definitions::end;
use crate::project::{Entry, Replacement, State};
use crate::{Project, Workspace};

const BRANCHES: [&str; 6] = ["if", "else", "match", "while", "&&", "||"];
/// Any other macro or attribute could do anything with a literal. One that is missing here costs only a check.
const PLAIN_MACROS: [&str; 10] =
    ["eprint", "eprintln", "format", "plot", "print", "println", "tune", "vec", "write", "writeln"];
const PLAIN_ATTRIBUTES: [&str; 8] = ["allow", "cfg", "doc", "expect", "inline", "must_use", "test", "tunable"];

/// A function that no unknown attribute rewrites.
struct Function {
    bytes: Range<usize>,
    /// Whether it has a cast, a branch, or a macro that may hide one.
    can_decide: bool,
}

/// For each edit of Rust source, whether it needs a check.
pub fn of_each(project: &Project, replacements: &[&Replacement]) -> Vec<bool> {
    let mut by_file = HashMap::new();
    let is_harmless = |replacement: &&Replacement| {
        let file = &replacement.place.file;
        let functions = by_file.entry(file.name.clone()).or_insert_with(|| functions_in(&file.document.text));
        project.entry(replacement.id).is_some_and(|entry| is_harmless(&entry, replacement, functions))
    };
    let risky: Vec<bool> = replacements.iter().map(is_harmless).map(|is_harmless| !is_harmless).collect();
    if risky.contains(&false) && runs_code_in_build(project.workspace()) { vec![true; risky.len()] } else { risky }
}

fn is_harmless(Entry { target, state, .. }: &Entry, replacement: &Replacement, functions: &[Function]) -> bool {
    let site = replacement.place.site();
    let was_rejected = matches!(state, State::Conflict(conflict) if conflict.reason.starts_with(REJECTED));
    if was_rejected || !matches!(site.position, Position::Free | Position::Promoted | Position::Test) {
        return false;
    }
    let next = functions.partition_point(|function| function.bytes.end <= site.span.start);
    let Some(function) = functions.get(next).filter(|function| function.bytes.contains(&site.span.start)) else {
        return false;
    };
    match target.kind {
        Kind::String => true,
        Kind::Float => {
            let fits = target.types == [Type::F64] || replacement.value.parse::<f32>().is_ok_and(f32::is_finite);
            // There are lints on minus signs, and a project may deny them.
            let keeps_sign = replacement.value.starts_with('-') == target.literal.starts_with('-');
            fits && keeps_sign && !function.can_decide
        }
        _ => false,
    }
}

/// A build script or a procedural macro can take in any of the user's files, and then runs its functions in the build.
fn runs_code_in_build(workspace: &Workspace) -> bool {
    let tree = workspace.walk();
    tree.packages.iter().filter_map(|folder| Manifest::read(folder)).any(|manifest| manifest.runs_in_build)
}

/// The outermost ones, in order.
fn functions_in(text: &str) -> Vec<Function> {
    let Ok(tokens) = Tokens::new(text) else { return Vec::new() };
    let mut functions = Vec::new();
    let mut index = 0;
    while index < tokens.all.len() {
        if is_unknown_attribute(&tokens, index) {
            index = end(&tokens.all, index, true);
        } else if tokens.text(index) == "fn" && tokens.is(index + 1, TokenKind::Word) {
            let last = end(&tokens.all, index, true).min(tokens.all.len() - 1);
            let can_decide = (index..last).any(|inner| can_decide(&tokens, inner));
            functions.push(Function { bytes: tokens.all[index].start..tokens.all[last].end(), can_decide });
            index = last;
        }
        index += 1;
    }
    functions
}

fn can_decide(tokens: &Tokens<'_>, index: usize) -> bool {
    match tokens.text(index) {
        "as" => !matches!(tokens.text(index + 1), "f32" | "f64"),
        "!" => !tokens.starts_operand(index) && !PLAIN_MACROS.contains(&tokens.before(index)),
        // The argument of a const parameter.
        "{" => matches!(tokens.before(index), "<" | ","),
        word => BRANCHES.contains(&word) || is_unknown_attribute(tokens, index),
    }
}

fn is_unknown_attribute(tokens: &Tokens<'_>, index: usize) -> bool {
    if tokens.text(index) != "#" || tokens.text(index + 1) != "[" {
        return false;
    }
    let name = if tokens.text(index + 2) == "tune_runtime" { index + 4 } else { index + 2 };
    !PLAIN_ATTRIBUTES.contains(&tokens.text(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_function_decides_by_a_cast_a_branch_or_what_may_hide_one() {
        let decisions = |text: &str| functions_in(text).iter().map(|function| function.can_decide).collect::<Vec<_>>();
        for body in [
            "w / a as i32",
            "if a > b {}",
            "let 1.0 = a else {};",
            "a > b && c()",
            "g::<{ h(1.0) }>()",
            "half!(a)",
            "#[odd] a",
        ] {
            assert_eq!(decisions(&format!("fn f() {{ {body} }} fn g() {{}}")), [true, false], "{body}");
        }
        for body in ["draw(a * 2.0, !on)", "n as f32", "println!(\"if {a}\")", "tune_runtime::tune!(1.0)"] {
            assert_eq!(decisions(&format!("#[inline] #[tune_runtime::tunable] fn f() {{ {body} }}")), [false]);
        }
        assert_eq!(decisions("#[shader] impl A { fn f() {} } #[derive(Clone)] struct B; fn g() {}"), [false]);
        assert!(decisions("static F: fn() -> i32 = || { 2.0 } as i32;").is_empty());
    }
}
