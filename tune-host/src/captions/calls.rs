//! Calls, and the names of the parameters that their arguments go to.
//!
//! Types are not resolved. A call is known by its key: `Type::name/2`, `.method/2` or `name/2`, with its number
//! of arguments. Where declarations with one key differ, only the names that they agree on are used.

use std::collections::HashSet;
use std::ops::Range;

use tune_source::Document;
use tune_source::rust::{TokenKind, Tokens, is_keyword, item};

use super::nesting::Nesting;
use crate::store::Parameters;

/// How far a function's parameters, or an `impl`'s brace, can be from its keyword, in tokens.
const REACH: usize = 256;
/// The most tokens of a call's generic arguments.
const MAX_GENERICS: usize = 32;

/// What stands before the bracket of a call, a macro or a struct.
pub struct Callee<'a> {
    /// From the start of its path to its bracket.
    pub start: usize,
    /// The type in its path.
    pub owner: Option<&'a str>,
    pub name: &'a str,
    pub is_method: bool,
    pub is_macro: bool,
}

impl<'a> Callee<'a> {
    pub fn before(tokens: &Tokens<'a>, open: usize) -> Option<Self> {
        let is_macro = tokens.before(open) == "!";
        let at = turbofish_before(tokens, open).unwrap_or(open).checked_sub(1 + usize::from(is_macro))?;
        let name = tokens.text(at);
        let fits_bracket = match tokens.text(open) {
            "(" => true,
            "{" => is_macro || name.starts_with(char::is_uppercase),
            _ => is_macro,
        };
        if !fits_bracket || !tokens.is(at, TokenKind::Word) || is_keyword(name) {
            return None;
        }
        let parent = tokens.text(at.wrapping_sub(2));
        let owner = Some(parent).filter(|parent| tokens.before(at) == "::" && parent.starts_with(char::is_uppercase));
        Some(Self { start: tokens.path_start(at), owner, name, is_method: tokens.before(at) == ".", is_macro })
    }

    /// Its name, with its type if it has one.
    pub fn title(&self) -> String {
        self.owner.map_or_else(|| self.name.to_owned(), |owner| format!("{owner}::{}", self.name))
    }

    /// The names of its parameters. The first of `known` to know the call is believed.
    pub fn parameters<'b>(&self, arguments: usize, known: [&'b Parameters; 2]) -> Option<&'b Vec<String>> {
        let key = self.key(arguments);
        known.iter().find_map(|known| known.of(&key)).filter(|_| !self.is_macro)
    }

    pub fn key(&self, arguments: usize) -> String {
        format!("{}{}/{arguments}", if self.is_method { "." } else { "" }, self.title())
    }
}

/// The `::` of the `::<u8>` that ends before `end`.
fn turbofish_before(tokens: &Tokens<'_>, end: usize) -> Option<usize> {
    let last = end.checked_sub(1).filter(|&last| tokens.text(last) == ">")?;
    let is_start = |&at: &usize| tokens.text(at) == "::" && tokens.text(at + 1) == "<";
    (last.saturating_sub(MAX_GENERICS)..last)
        .rev()
        .filter(is_start)
        .find(|at| tokens.after_generics(at + 1, end) == end)
}

/// The keys of the calls that have several arguments, with a literal in one of them.
pub fn wanted_parameters(document: &Document) -> HashSet<String> {
    let mut keys = HashSet::new();
    let Ok(tokens) = Tokens::new(&document.text) else { return keys };
    let nesting = Nesting::new(&tokens, &document.sites);
    for site in document.sites.iter().filter(|site| super::is_captioned(site) && !site.is_in_shader()) {
        let mut piece = nesting.piece(nesting.tokens_of(site).start);
        while let Some(open) = piece.open.filter(|&open| tokens.text(open) != "{") {
            let callee = Callee::before(&tokens, open).filter(|callee| !callee.is_macro && piece.count > 1);
            keys.extend(callee.map(|callee| callee.key(piece.count)));
            piece = nesting.piece(open);
        }
    }
    keys
}

/// Whether a text may declare one of `keys`. This is much quicker than reading its declarations.
pub fn is_declared_in(keys: &HashSet<String>) -> impl Fn(&str) -> bool {
    let paths = keys.iter().filter_map(|key| Some(key.trim_start_matches('.').rsplit_once('/')?.0));
    let wanted: Vec<(&str, &str)> = paths.map(|path| path.split_once("::").unwrap_or(("", path))).collect();
    move |text| {
        let name_at = |(offset, keyword): (usize, &str)| text[offset + keyword.len()..].split(['(', '<']).next();
        let names: HashSet<&str> = text.match_indices("fn ").filter_map(name_at).collect();
        wanted.iter().any(|(owner, name)| names.contains(name) && text.contains(owner))
    }
}

/// The parameters of a file's functions, or of just its public ones.
pub fn declared_parameters(tokens: &Tokens<'_>, must_be_public: bool) -> Parameters {
    let mut declared = Parameters::default();
    // The `impl` blocks around a token: where each ends, and its type.
    let mut blocks: Vec<(usize, &str)> = Vec::new();
    for index in 0..tokens.all.len() {
        blocks.retain(|&(end, _)| index < end);
        let reach = index + 1..tokens.all.len().min(index + REACH);
        match tokens.text(index) {
            "impl" if matches!(tokens.before(index), "" | "}" | "]" | ";" | "{" | "unsafe") => {
                if let Some(brace) = tokens.find(reach, &["{"]) {
                    blocks.push((tokens.after(brace), item::implemented_type(tokens, index + 1..brace)));
                }
            }
            "fn" if tokens.is(index + 1, TokenKind::Word) => {
                let is_public = (1..=3).any(|back| tokens.text(index.wrapping_sub(back)) == "pub");
                let has_generics = tokens.text(index + 2) == "<";
                let open = if has_generics { tokens.after_generics(index + 2, reach.end) } else { index + 2 };
                if tokens.text(open) != "(" || (must_be_public && !is_public) {
                    continue;
                }
                let is_method = tokens.find(open + 1..tokens.after(open).min(open + 5), &["self"]).is_some();
                let names = parameter_names(tokens, tokens.inside(open));
                let owner = blocks.last().map(|&(_, owner)| owner).filter(|_| !is_method);
                let callee = Callee { start: index, owner, name: tokens.text(index + 1), is_method, is_macro: false };
                declared.add(callee.key(names.len()), names);
            }
            _ => {}
        }
    }
    declared
}

/// Each parameter but `self` has one colon outside any bracket. A pattern has no name.
fn parameter_names(tokens: &Tokens<'_>, list: Range<usize>) -> Vec<String> {
    let mut names = Vec::new();
    let mut from = list.start;
    while let Some(colon) = tokens.find(from..list.end, &[":"]) {
        let name = if tokens.is(colon - 1, TokenKind::Word) { tokens.before(colon) } else { "" };
        if name != "self" {
            names.push(name.trim_start_matches("r#").trim_start_matches('_').to_owned());
        }
        from = colon + 1;
    }
    names
}
