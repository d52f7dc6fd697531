//! Finds a file's *helpers*: the plain functions that only compute, so that a kernel can take their values too.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::callees::function_at;
use super::calls::QuietCalls;
use super::obstacles::Obstacles;
use crate::rust::{TokenKind, Tokens};

const HARMLESS_ATTRIBUTES: &[&str] = &["allow", "doc", "inline", "must_use"];

/// A function that stands directly in the file or in an `impl Name`, with no generics. No other there has its name.
#[derive(Debug)]
pub struct Helper {
    /// Its name.
    pub name: String,
    /// The type whose method it is.
    pub owner: Option<String>,
    /// The bytes from its first statement to its last.
    pub body: Range<usize>,
    pub(super) tokens: Range<usize>,
}

/// A call of a helper. Only one on a receiver other than `self` can be mistaken, and then a renamed call fails to compile.
#[derive(Debug)]
pub struct Call {
    /// Where its name starts.
    pub offset: usize,
    /// The helper's index.
    pub helper: usize,
}

pub fn find(tokens: &Tokens<'_>, obstacles: &Obstacles, quiet: &QuietCalls) -> (Vec<Helper>, Vec<Call>) {
    let mut helpers = Vec::new();
    collect(tokens, 0..tokens.all.len(), None, &mut helpers);
    let (mut declared, mut mentioned) = (HashMap::new(), HashSet::new());
    for index in (0..tokens.all.len()).filter(|&index| tokens.is(index, TokenKind::Word)) {
        if tokens.before(index) == "fn" {
            *declared.entry(tokens.text(index)).or_insert(0) += 1;
        } else if tokens.text(index + 1) != "(" && tokens.before(index) != "." {
            // It may be a variable or an import, which would hide a function.
            mentioned.insert(tokens.text(index));
        }
    }
    let may_be_hidden = has_local_glob(tokens);
    helpers.retain(|helper| {
        declared[&*helper.name] == 1
            && (helper.owner.is_some() || !(may_be_hidden || mentioned.contains(&*helper.name)))
            && obstacles.is_clear(&helper.tokens)
            && !tokens.source_of(helper.tokens.clone()).contains("{self")
    });
    let calls = calls(tokens, &helpers, quiet);
    (helpers, calls)
}

/// Whether a function imports all of some module, whose functions then hide those of the file.
fn has_local_glob(tokens: &Tokens<'_>) -> bool {
    let mut function_end = 0;
    (0..tokens.all.len()).any(|index| {
        if let Some((_, body)) = function_at(tokens, index) {
            function_end = function_end.max(tokens.after(body));
        }
        let is_glob = tokens.text(index) == "*" && matches!(tokens.text(index + 1), ";" | "," | "}");
        // An enum has no functions to import.
        let is_of_enum = || tokens.before(index) == "::" && tokens.text(index - 2).starts_with(char::is_uppercase);
        is_glob && index < function_end && !is_of_enum()
    })
}

fn collect(tokens: &Tokens<'_>, range: Range<usize>, owner: Option<&str>, helpers: &mut Vec<Helper>) {
    let (mut index, mut is_plain) = (range.start, true);
    while index < range.end {
        match tokens.text(index) {
            "#" => is_plain &= tokens.text(index + 1) == "!" || HARMLESS_ATTRIBUTES.contains(&tokens.text(index + 2)),
            "async" | "const" | "extern" | "unsafe" => is_plain = false,
            ";" | "{" => is_plain = true,
            "impl" if is_plain && owner.is_none() && tokens.text(index + 2) == "{" => {
                collect(tokens, tokens.inside(index + 2), Some(tokens.text(index + 1)), helpers);
            }
            "fn" if is_plain => helpers.extend(helper_at(tokens, index, owner)),
            _ => {}
        }
        index = tokens.after(index);
    }
}

fn helper_at(tokens: &Tokens<'_>, index: usize, owner: Option<&str>) -> Option<Helper> {
    let (name, brace) = function_at(tokens, index)?;
    let is_special = |index| matches!(tokens.text(index), "#" | "impl" | "where");
    let inside = tokens.inside(brace);
    if tokens.text(index + 2) != "(" || (index..brace).any(is_special) || inside.is_empty() {
        return None;
    }
    let body = tokens.all[inside.start].start..tokens.all[inside.end - 1].end();
    Some(Helper { name: name.to_owned(), owner: owner.map(str::to_owned), body, tokens: inside })
}

fn calls(tokens: &Tokens<'_>, helpers: &[Helper], quiet: &QuietCalls) -> Vec<Call> {
    let by_name: HashMap<&str, usize> = helpers.iter().enumerate().map(|(index, it)| (&*it.name, index)).collect();
    // The type of the `impl` around the token, and that block's end.
    let (mut calls, mut own_type, mut index) = (Vec::new(), ("", 0), 0);
    while index < tokens.all.len() {
        let word = tokens.text(index);
        if word == "mod" && tokens.text(index + 2) == "{" {
            index = tokens.after(index + 2);
            continue;
        }
        if word == "impl" && matches!(tokens.before(index), "" | ";" | "{" | "}" | "]") {
            let block = tokens.find(index..tokens.all.len(), &["{"]).unwrap_or(index);
            let is_named = matches!(tokens.text(block.wrapping_sub(2)), "impl" | "for");
            own_type = (if is_named { tokens.before(block) } else { "" }, tokens.after(block));
        }
        if let Some(&helper) = by_name.get(word).filter(|_| tokens.text(index + 1) == "(") {
            let is_own = |owner: &str| index < own_type.1 && own_type.0 == owner;
            let is_call = match (tokens.text(index.wrapping_sub(2)), tokens.before(index), &helpers[helper].owner) {
                (_, before, None) => !matches!(before, "." | "::" | "fn"),
                ("self", ".", Some(owner)) | ("Self", "::", Some(owner)) if is_own(owner) => true,
                (ty, "::", Some(owner)) => ty == owner && tokens.text(index.wrapping_sub(3)) != "::",
                (_, before, Some(_)) => before == "." && quiet.is_unique(word),
            };
            calls.extend(is_call.then_some(Call { offset: tokens.all[index].start, helper }));
        }
        index += 1;
    }
    calls
}
