//! Shaders in WGSL, WESL and GLSL, in files of their own or in Rust strings.
//!
//! The `lexer` cuts one into tokens, and `grammar` turns those into the Rust that they resemble. From there on
//! the Rust scanner does the work, so a shader's numbers are named, followed and aligned as Rust's are.

mod grammar;
mod lexer;
mod loops;
pub(crate) mod numbers;
mod reach;

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

pub use loops::loop_numbers;

use crate::identity::Hash;
use crate::patch::{self, Patch};
use crate::rust::Tokens;
use crate::{Document, Literal, Site, Syntax, compiled};

/// One shader of a document.
#[derive(Clone, Debug)]
pub struct Shader {
    /// The whole file, or a Rust string with its quotes.
    pub span: Range<usize>,
    /// Its language.
    pub syntax: Syntax,
    /// The constant, variable or field that holds its string. A file has none.
    pub name: Option<Arc<str>>,
    /// The indices of its sites.
    pub sites: Range<usize>,
    /// The same in two versions of a file if only its layout and the values of its numbers differ.
    pub turn: u64,
}

impl Shader {
    pub(crate) fn new(span: Range<usize>, syntax: Syntax, name: Option<Arc<str>>) -> Self {
        Self { span, syntax, name, sites: 0..0, turn: 0 }
    }

    /// What a host and a program both call it. A program that knows this key can take today's text.
    pub fn build_key(&self, root: &Path, file: &Path) -> u64 {
        compiled::key_in(Some(root), file, self.turn)
    }

    /// Whether the two differ at most in their layout and the values of their numbers.
    pub fn has_code_of(&self, other: &Self) -> bool {
        self.turn == other.turn
    }

    /// The text that a program gets, with these patches of `document` in it.
    pub fn text(&self, document: &Document, patches: impl IntoIterator<Item = Patch>) -> Option<String> {
        let start = self.span.start;
        let own = patches.into_iter().filter(|patch| self.span.contains(&patch.span.start));
        let shifted = own.map(|patch| Patch { span: patch.span.start - start..patch.span.end - start, ..patch });
        let spelling = patch::apply(&document.text[self.span.clone()], &Vec::from_iter(shifted))?;
        if self.name.is_some() { Some(Literal::parse(&spelling).ok()?.value) } else { Some(spelling) }
    }

    /// Its tokens as they are written, with no bracket paired. `source` is its document's text.
    pub fn written_tokens<'a>(&self, source: &'a str) -> Tokens<'a> {
        let all = lexer::lex(source, self.code(source), self.syntax, self.has_escapes(source));
        Tokens { source, all, is_whole: false, shaders: Vec::new() }
    }

    /// Its tokens as the Rust scanner is to take them.
    pub(crate) fn rust_tokens<'a>(&self, source: &'a str) -> Result<Tokens<'a>, String> {
        grammar::as_rust(self.written_tokens(source), self.syntax)
    }

    /// Its bytes without any quotes.
    pub fn code(&self, source: &str) -> Range<usize> {
        let spelling = &source[self.span.clone()];
        let quotes = self.name.as_ref().and_then(|_| spelling.find('"').zip(spelling.rfind('"')));
        quotes.map_or(self.span.clone(), |(open, close)| self.span.start + open + 1..self.span.start + close)
    }

    fn has_escapes(&self, source: &str) -> bool {
        self.name.is_some() && source[self.span.start..].starts_with('"')
    }
}

/// The language of a Rust string, given with its quotes, if it holds a whole shader.
pub(crate) fn language_of(spelling: &str) -> Option<Syntax> {
    // Most strings are short, and the scanner mostly runs unoptimised.
    if spelling.len() < 24 || !spelling.contains('{') {
        return None;
    }
    let has = |word: &str| spelling.contains(word);
    let syntax = if has("fn ") && (has("@fragment") || has("@vertex") || has("@compute")) {
        Syntax::Wgsl
    } else if has("void mainImage") || (has("void main") && (has("#version") || has("gl_") || has("vec4"))) {
        Syntax::Glsl
    } else {
        return None;
    };
    Literal::parse(spelling).is_ok().then_some(syntax)
}

/// Gives each shader its sites, and what it is known by.
pub(crate) fn complete(shaders: &mut [Shader], sites: &[Site], text: &str) {
    let mut twins: HashMap<u64, Vec<usize>> = HashMap::new();
    for (index, shader) in shaders.iter_mut().enumerate() {
        let first_from = |offset: usize| sites.partition_point(|site| site.span.start < offset);
        shader.sites = first_from(shader.span.start)..first_from(shader.span.end);
        let own = &sites[shader.sites.clone()];
        let starts = std::iter::once(shader.span.start).chain(own.iter().map(|site| site.span.end));
        let ends = own.iter().map(|site| site.span.start).chain([shader.span.end]);
        let mut shape = Hash::of(shader.name.as_deref().unwrap_or_default());
        for (start, end) in starts.zip(ends) {
            shape = text[start..end].split_ascii_whitespace().map(Hash::of).fold(shape.number(0), Hash::and);
        }
        // A number of another type, or one that is half typed, cannot stand in for the one that a program has.
        for site in own {
            let kind = site.literal.as_ref().map_or(0, |literal| 1 + literal.kind as usize);
            shape = shape.number(kind).and(Hash::of(numbers::suffix(&text[site.span.clone()])));
        }
        twins.entry(shape.0).or_default().push(index);
    }
    for (shape, twins) in twins {
        for (turn, &index) in twins.iter().enumerate() {
            shaders[index].turn = Hash(shape).number(twins.len()).number(turn).0;
        }
    }
}

/// The one of `shaders`, which are in order, that holds a byte.
pub(crate) fn holding(shaders: &[Shader], offset: usize) -> Option<&Shader> {
    let next = shaders.partition_point(|shader| shader.span.end <= offset);
    shaders.get(next).filter(|shader| shader.span.start <= offset)
}
