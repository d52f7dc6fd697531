//! The state of a walk through one file, and the mentions that it records.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use proc_macro2::{Ident, Span};
use regex::Regex;
use syn::ext::IdentExt;

use crate::survey::outline::{Access, BEHIND_REFERENCE, Mention, Outline, Scope};

/// What is known of the code around a node.
#[derive(Clone, Default)]
pub struct Context {
    pub scope: usize,
    /// The type of the `impl` around it, or the trait.
    pub owner: Option<String>,
    pub is_for_trait: bool,
    /// The macros whose arguments hold it, the innermost last.
    pub macro_calls: Vec<String>,
    pub in_macro_rules: bool,
    /// Where this is, if only a true constant can stand here. The compiler has the last word, but knowing the
    /// common cases spares it a round, gives plainer reasons, and covers code that this platform's `cfg` leaves out.
    pub need: Option<&'static str>,
}

pub struct Walk<'a> {
    pub text: &'a str,
    pub outline: Outline,
    pub context: Context,
    /// By the end of each name that is not simply used as a value.
    pub accesses: HashMap<usize, Access>,
    /// The variables that the current function has bound so far, and the constants that its patterns name.
    pub variables: HashSet<Ident>,
    /// The types so far that derive Bevy's `Resource`.
    pub resources: HashSet<Ident>,
    /// The starts of the borrowed arrays of which only copies are taken.
    pub copied_arrays: HashSet<usize>,
    /// How many calls and loops were passed.
    pub computations: usize,
    /// How many methods were passed that may borrow a constant expression.
    pub promoted_receivers: usize,
    /// In a constant, the closures and functions that were passed.
    pub functions: Option<Vec<Range<usize>>>,
    /// How many `&` were passed.
    pub references: usize,
    /// The places of those that stand before an array. They are not counted.
    pub borrowed_arrays: Vec<usize>,
    /// The names of each constant's attributes.
    pub attributes: Vec<Vec<String>>,
}

impl<'a> Walk<'a> {
    pub fn new(text: &'a str) -> Self {
        let file = Scope { span: 0..text.len(), is_module: true, ..Scope::default() };
        let outline = Outline { scopes: vec![file], ..Outline::default() };
        let (context, accesses, computations, promoted_receivers, references, attributes) = Default::default();
        let (variables, copied_arrays, functions, borrowed_arrays) = Default::default();
        Self {
            text,
            outline,
            context,
            accesses,
            variables,
            resources: HashSet::new(),
            copied_arrays,
            functions,
            computations,
            promoted_receivers,
            references,
            borrowed_arrays,
            attributes,
        }
    }

    /// Marks the tunable constants, now that it is known under which names the attribute is imported.
    pub fn finish(mut self) -> Outline {
        let imports = self.outline.scopes.iter().flat_map(|scope| &scope.imports);
        let renamed = imports.filter(|import| import.path.last().is_some_and(|name| name == "tunable"));
        let names: Vec<&str> = renamed.map(|import| import.name.as_str()).chain(["tunable"]).collect();
        for (constant, attributes) in self.outline.constants.iter_mut().zip(&self.attributes) {
            constant.is_tunable = attributes.iter().any(|name| names.contains(&name.as_str()));
        }
        // A call is met before those in its receiver, which stand before it.
        self.outline.messages.sort_by_key(|span| span.start);
        self.outline.messages.dedup_by(|inner, outer| inner.end <= outer.end);
        self.outline
    }

    pub fn within(&mut self, context: Context, walk: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.context, context);
        walk(self);
        self.context = outer;
    }

    pub fn needing(&mut self, need: Option<&'static str>, walk: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.context.need, need);
        walk(self);
        self.context.need = outer;
    }

    pub fn scope(&mut self, braces: Span, is_module: bool, walk: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.context.scope, self.outline.scopes.len());
        self.outline.scopes.push(Scope {
            span: braces.byte_range(),
            parent: Some(outer),
            is_module,
            ..Scope::default()
        });
        walk(self);
        self.context.scope = outer;
    }

    /// Records a path if it may name a constant. `is_qualified` says that it starts with `<T>`.
    pub fn path(&mut self, path: &syn::Path, is_qualified: bool) {
        static GETTER: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"^\s*\.\s*(get\s*\(\s*\)|kept\s*\(\s*\)\s*\.\s*value\b)").expect("the pattern is valid")
        });
        let Some(last) = path.segments.last().filter(|last| is_upper_case(&last.ident.to_string())) else { return };
        let spell = |segment: &syn::PathSegment| match &self.context.owner {
            Some(owner) if segment.ident == "Self" => owner.clone(),
            _ => plain(&segment.ident),
        };
        let words =
            if is_qualified { vec!["<".into(), spell(last)] } else { path.segments.iter().map(spell).collect() };
        let span = last.ident.span().byte_range();
        let getter = GETTER.find(&self.text[span.end..]).map(|found| span.end..span.end + found.end());
        let need = self.context.need.or(self.outline.promoted.contains(&span.end).then_some(BEHIND_REFERENCE));
        let access = self.accesses.get(&span.end).copied().unwrap_or_default();
        self.outline.mentions.push(Mention { getter, need, access, ..self.mention(words, span) });
    }

    /// Records each `{NAME}` of a literal that may be a format string.
    pub fn captures(&mut self, literal: Span) {
        static CAPTURE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"\{\{|\{([A-Z_][A-Z0-9_]*) *[:}]|([A-Z_][A-Z0-9_]*)\$").expect("the pattern is valid")
        });
        let bytes = literal.byte_range();
        let text = &self.text[bytes.clone()];
        if self.context.macro_calls.is_empty() || !text.contains('{') {
            return;
        }
        for found in CAPTURE.captures_iter(text) {
            let Some(name) = found.get(1).or(found.get(2)) else { continue };
            let mention =
                self.mention(vec![name.as_str().into()], bytes.start + name.start()..bytes.start + name.end());
            let need = found.get(2).map(|_| "as the width or precision in a format string").or(self.context.need);
            self.outline.mentions.push(Mention { is_capture: true, need, ..mention });
        }
    }

    fn mention(&self, path: Vec<String>, span: Range<usize>) -> Mention {
        let Context { scope, in_macro_rules: is_in_macro, .. } = self.context;
        Mention {
            path,
            span,
            scope,
            is_in_macro,
            macro_call: self.context.macro_calls.last().cloned(),
            ..Mention::default()
        }
    }
}

/// Whether a name is spelled as constants are.
pub fn is_upper_case(name: &str) -> bool {
    !name.contains(char::is_lowercase) && name.contains(char::is_uppercase)
}

/// A name without its `r#`.
pub fn plain(name: &Ident) -> String {
    name.unraw().to_string()
}

pub fn last_name(path: &syn::Path) -> String {
    path.segments.last().map(|segment| plain(&segment.ident)).unwrap_or_default()
}
