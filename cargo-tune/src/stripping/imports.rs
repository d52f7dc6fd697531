//! Removes the imports and derives that only the wrappers needed.

use std::collections::BTreeSet;
use std::ops::Range;

use tune_source::patch::Patch;
use tune_source::rust::Tokens;

use super::removal::{removal, with_space_after};
use crate::survey::{Import, Outline};

pub struct File<'a> {
    pub tokens: &'a Tokens<'a>,
    pub outline: &'a Outline,
    /// The names that the runtime has in this workspace.
    pub runtimes: &'a [String],
}

impl File<'_> {
    /// `attributes` says that no `#[tunable]` stays in the file, and `choices` that no wrapper stays anywhere.
    pub fn remove_unneeded(&self, attributes: bool, choices: bool, patches: &mut Vec<Patch>) {
        let imports = || self.outline.scopes.iter().flat_map(|scope| &scope.imports);
        let is_unneeded = |import: &&Import| match import.path.last().map(String::as_str) {
            // It may have come through one of the project's own modules, but so may a module named `tune`.
            Some("tune") => self.is_ours(import) || self.is_only_followed_by(import, &["!"]),
            Some("tunable") => attributes && (self.is_ours(import) || self.is_only_followed_by(import, &["]", "("])),
            Some("Choice") => choices && self.is_ours(import) && self.is_only_followed_by(import, &[",", ")"]),
            _ => import.name == "*" && self.is_ours(import) && attributes && !self.names_other_items(choices),
        };
        let first_token = |import: &Import| self.tokens.all.partition_point(|token| token.start < import.span.start);
        let mut removed: BTreeSet<usize> = imports().filter(is_unneeded).map(first_token).collect();
        let tokens = self.tokens;
        for index in 0..tokens.all.len() {
            if tokens.text(index) == "use" && tokens.text(index + 1) != "<" && !removed.is_empty() {
                self.prune_item(index, &removed, patches);
            } else if choices && tokens.text(index) == "derive" && tokens.text(index + 1) == "(" {
                let is_imported = |name| imports().any(|it| self.is_ours(it) && (it.name == name || it.name == "*"));
                let is_choice = |derive: &Range<usize>| {
                    let is_qualified = self.runtimes.iter().any(|name| name == tokens.text(derive.end.wrapping_sub(3)));
                    tokens.before(derive.end) == "Choice"
                        && (is_qualified || (derive.len() == 1 && is_imported("Choice")))
                };
                removed.extend(
                    tokens.arguments(tokens.inside(index + 1)).into_iter().filter(is_choice).map(|it| it.start),
                );
                if self.prune_list(index + 1, &removed, patches) && tokens.before(index) == "[" {
                    patches.push(removal(with_space_after(tokens, index - 2..tokens.after(index - 1))));
                }
            }
        }
    }

    fn is_ours(&self, import: &Import) -> bool {
        import.path.first().is_some_and(|root| self.runtimes.contains(root))
    }

    /// Whether the file uses the imported name, and only ever before one of these tokens.
    fn is_only_followed_by(&self, import: &Import, texts: &[&str]) -> bool {
        let tokens = self.tokens;
        let is_use =
            |&index: &usize| tokens.text(index) == import.name && !import.span.contains(&tokens.all[index].start);
        let mut uses = (0..tokens.all.len()).filter(is_use).peekable();
        let is_call = |index| import.name != "Choice" && tokens.text(index + 1) == "(" && tokens.before(index) != "[";
        uses.peek().is_some() && uses.all(|index| texts.contains(&tokens.text(index + 1)) && !is_call(index))
    }

    /// Whether a glob import of the runtime may still be needed. `choices` says that the derives go.
    fn names_other_items(&self, choices: bool) -> bool {
        const ITEMS: &str = "address edit_text frame on_message origin_of plot start sync table text watch_file \
                             Catalog Changes Data LoadError Origin Sample TokenValue Tokens Tunable";
        let items = || ITEMS.split(' ').chain((!choices).then_some("Choice"));
        self.tokens.all.iter().any(|token| items().any(|item| item == token.text))
    }

    fn prune_item(&self, keyword: usize, removed: &BTreeSet<usize>, patches: &mut Vec<Patch>) {
        let tokens = self.tokens;
        let Some(end) = tokens.find(keyword..tokens.all.len(), &[";"]) else { return };
        if !self.prune_tree(keyword + 1..end, removed, patches) {
            return;
        }
        // Its visibility and attributes go with it.
        let mut first = keyword;
        while matches!(tokens.before(first), "pub" | ")" | "]" | "#") {
            let previous = tokens.all[first - 1].partner;
            if tokens.before(previous) == "!" {
                break;
            }
            first = previous;
        }
        patches.push(removal(whole_lines(tokens.source, tokens.all[first].start..tokens.all[end].end())));
    }

    /// Says whether the whole tree goes, in which case nothing was patched.
    fn prune_tree(&self, tree: Range<usize>, removed: &BTreeSet<usize>, patches: &mut Vec<Patch>) -> bool {
        match self.tokens.find(tree.clone(), &["{"]) {
            Some(open) => self.prune_list(open, removed, patches),
            None => removed.contains(&tree.start),
        }
    }

    fn prune_list(&self, open: usize, removed: &BTreeSet<usize>, patches: &mut Vec<Patch>) -> bool {
        let (tokens, all) = (self.tokens, &self.tokens.all);
        let branches = tokens.arguments(tokens.inside(open));
        let goes: Vec<bool> = branches.iter().map(|branch| self.prune_tree(branch.clone(), removed, patches)).collect();
        let Some(last_kept) = goes.iter().rposition(|goes| !goes) else { return !branches.is_empty() };
        let kept = &branches[last_kept];
        let is_alone = goes.len() > 1 && goes.iter().filter(|goes| !**goes).count() == 1;
        if is_alone && tokens.text(open) == "{" && tokens.text(kept.start) != "self" {
            // rustfmt writes no braces around one name.
            patches.push(removal(all[open].start..all[kept.start].start));
            patches.push(removal(all[kept.end - 1].end()..all[all[open].partner].end()));
            return false;
        }
        for index in (0..last_kept).filter(|&index| goes[index]) {
            patches.push(removal(with_space_after(tokens, branches[index].start..branches[index].end + 1)));
        }
        if let Some(last) = branches[last_kept + 1..].last() {
            patches.push(removal(all[kept.end - 1].end()..all[last.end - 1].end()));
        }
        false
    }
}

/// Widens a span to its lines if it has them to itself, and then to a blank line that would be left over.
fn whole_lines(text: &str, span: Range<usize>) -> Range<usize> {
    fn after_line_end(text: &str) -> Option<&str> {
        let text = text.trim_start_matches([' ', '\t']);
        text.strip_prefix("\r\n").or(text.strip_prefix('\n'))
    }
    let above = text[..span.start].trim_end_matches([' ', '\t']);
    let is_first = above.trim_start_matches('\u{feff}').is_empty();
    let Some(below) = after_line_end(&text[span.end..]).filter(|_| is_first || above.ends_with('\n')) else {
        return span.start..text.len() - text[span.end..].trim_start_matches(' ').len();
    };
    let starts_paragraph = is_first || ["\n\n", "\n\r\n", "{\n", "{\r\n"].iter().any(|end| above.ends_with(end));
    let below = after_line_end(below).filter(|_| starts_paragraph).unwrap_or(below);
    above.len()..text.len() - below.len()
}
