//! Finds where a file mentions each name, and which of its `use` items serve it there.

use std::collections::HashMap;
use std::ops::Range;

use crate::Renaming;
use crate::rust::{Import, TokenKind, Tokens};

/// The words with which a path starts at one of the crate's modules.
const MODULES: [&str; 3] = ["super", "self", "crate"];

/// One `use` item.
pub(crate) struct Use<'a> {
    /// With its attributes and its semicolon.
    pub tokens: Range<usize>,
    pub tree: Range<usize>,
    /// The block or the module that it is in.
    pub scope: Range<usize>,
    imports: Vec<Import<'a>>,
}

/// A token at which a name is looked up.
struct Mention {
    at: usize,
    /// Whether that is done in a module that the path names, as in `super::RED`.
    is_in_module: bool,
}

/// Those of one file, once some renamings are made.
#[derive(Default)]
pub(crate) struct Mentions<'a> {
    pub uses: Vec<Use<'a>>,
    /// The insides of the modules that see nothing of what is around them, in the order of their starts.
    closed: Vec<Range<usize>>,
    by_name: HashMap<&'a str, Vec<Mention>>,
}

impl<'a> Mentions<'a> {
    pub fn new(tokens: &Tokens<'a>, renamings: &[Renaming<'a>]) -> Self {
        let mut mentions = Self::default();
        mentions.closed.push(0..tokens.all.len());
        mentions.find_uses(tokens, 0..tokens.all.len());
        let opens = |import: &Import<'_>| import.name == "*" && import.path.iter().all(|part| MODULES.contains(part));
        for item in mentions.uses.iter().filter(|item| item.imports.iter().any(opens)) {
            mentions.closed.retain(|module| *module != item.scope);
        }
        mentions.find_names(tokens, renamings);
        mentions
    }

    /// The innermost import of a name that is seen at a token, and the item that has it.
    pub fn import_of(&self, name: &str, at: usize) -> Option<(&Import<'a>, &Use<'a>)> {
        self.innermost(at, |import| import.name == name)
    }

    /// The same for a glob, by the last name of its path.
    pub fn glob_of(&self, module: &str, at: usize) -> Option<(&Import<'a>, &Use<'a>)> {
        self.innermost(at, |import| import.name == "*" && import.path.last() == Some(&module))
    }

    /// Whether some code would get a name from an item that brings it.
    pub fn needs(&self, name: &str, item: &Use<'_>) -> bool {
        let is_hidden = |at| self.import_of(name, at).is_some_and(|(_, other)| other.scope.start > item.scope.start);
        let mut mentions = self.by_name.get(name).into_iter().flatten();
        mentions.any(|&Mention { at, is_in_module }| match is_in_module {
            true => item.scope.contains(&at),
            false => !item.tokens.contains(&at) && self.sees(at, item) && !is_hidden(at),
        })
    }

    /// The names that may come from a module around the file.
    pub fn names_from_above(&self) -> impl Iterator<Item = &'a str> {
        let looks_out = |name: &str, mention: &Mention| {
            mention.is_in_module
                || (self.closed_around(mention.at).is_none() && self.import_of(name, mention.at).is_none())
        };
        self.by_name.iter().filter(move |(name, all)| all.iter().any(|it| looks_out(name, it))).map(|(&name, _)| name)
    }

    fn innermost(&self, at: usize, fits: impl Fn(&Import<'_>) -> bool) -> Option<(&Import<'a>, &Use<'a>)> {
        let seen = self.uses.iter().filter(|item| self.sees(at, item));
        let found = seen.filter_map(|item| Some((item.imports.iter().find(|import| fits(import))?, item)));
        found.min_by_key(|(_, item)| item.scope.len())
    }

    fn sees(&self, at: usize, item: &Use<'_>) -> bool {
        item.scope.contains(&at) && self.closed_around(at).is_none_or(|module| module.start <= item.scope.start)
    }

    fn closed_around(&self, at: usize) -> Option<&Range<usize>> {
        self.closed.iter().rfind(|module| module.contains(&at))
    }

    fn find_uses(&mut self, tokens: &Tokens<'a>, scope: Range<usize>) {
        let (mut start, mut index) = (scope.start, scope.start);
        while index < scope.end {
            let mut next = tokens.after(index);
            if tokens.text(index) == "use" && tokens.text(next) != "<" {
                let semicolon = tokens.find(index..scope.end, &[";"]).unwrap_or(scope.end - 1);
                let (tree, imports) = (next..semicolon, tokens.imports(next..semicolon));
                self.uses.push(Use { tokens: start..semicolon + 1, tree, scope: scope.clone(), imports });
                next = semicolon + 1;
            } else if tokens.is(index, TokenKind::Open) {
                self.closed.extend((tokens.before(index.saturating_sub(1)) == "mod").then(|| tokens.inside(index)));
                self.find_uses(tokens, tokens.inside(index));
            }
            let ends_inner_attribute = tokens.text(index) == "[" && tokens.before(index) == "!";
            if matches!(tokens.before(next), ";" | "}") || ends_inner_attribute {
                start = next;
            }
            index = next;
        }
    }

    fn find_names(&mut self, tokens: &Tokens<'a>, renamings: &[Renaming<'a>]) {
        let mut add = |name, at, is_in_module| self.by_name.entry(name).or_default().push(Mention { at, is_in_module });
        let mut is_in_use = vec![false; tokens.all.len()];
        for item in &self.uses {
            is_in_use[item.tokens.clone()].fill(true);
            for import in &item.imports {
                if let Some(first) = import.path.iter().position(|part| !MODULES.contains(part)) {
                    add(import.path[first], import.last, first > 0);
                }
            }
        }
        let replaced: HashMap<usize, &str> =
            renamings.iter().map(|it| (it.patch.span.start, &*it.patch.text)).collect();
        let first_word = |text: &'a str| text.split(|it: char| !it.is_alphanumeric() && it != '_').next();
        for (index, token) in tokens.all.iter().enumerate().filter(|&(index, _)| !is_in_use[index]) {
            let is_member = tokens.before(index) == "::";
            let is_in_module = is_member && MODULES.contains(&tokens.before(index - 1));
            let text = replaced.get(&token.start).copied().unwrap_or(token.text);
            let names: Vec<&str> = match token.kind {
                TokenKind::Word if is_in_module || !is_member => Vec::from_iter(first_word(text)),
                // A format string can name a constant.
                TokenKind::Text => text.split('{').skip(1).filter_map(first_word).collect(),
                _ => continue,
            };
            names.into_iter().for_each(|name| add(name, index, is_in_module));
        }
    }
}
