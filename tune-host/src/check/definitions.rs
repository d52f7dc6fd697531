//! A rough map of which constants use which, made from names alone.
//!
//! It only tells which edits an error is likely about, and so which to try without first.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use tune_source::rust::{Token, TokenKind, Tokens};

/// Some bytes of one of the files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    pub file: usize,
    pub bytes: Range<usize>,
}

impl Region {
    /// Its end counts, since the compiler's place for a new literal shrinks to the start of the old one.
    pub fn holds(&self, offset: usize) -> bool {
        (self.bytes.start..=self.bytes.end).contains(&offset)
    }
}

/// A constant, static, `const fn`, type or `let`, or some nameless code that runs at compile time.
struct Definition<'a> {
    region: Region,
    words: HashSet<&'a str>,
    is_local: bool,
}

#[derive(Default)]
pub struct Definitions<'a> {
    all: Vec<Definition<'a>>,
    by_name: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Definitions<'a> {
    pub fn new(texts: impl Iterator<Item = &'a str>) -> Self {
        let mut definitions = Self::default();
        for (file, text) in texts.enumerate() {
            let tokens = Tokens::new(text).map(|tokens| tokens.all).unwrap_or_default();
            for index in 0..tokens.len() {
                definitions.read(file, &tokens, index);
            }
        }
        definitions
    }

    fn read(&mut self, file: usize, tokens: &[Token<'a>], index: usize) {
        let word = |index: usize| tokens.get(index).map_or("", |token| token.text);
        let (name, last) = match word(index) {
            "const" if word(index + 1) == "{" => ("", tokens[index + 1].partner),
            "const" if word(index + 1) == "fn" => (word(index + 2), end(tokens, index, true)),
            "const" if word(index + 1) == "unsafe" => (word(index + 3), end(tokens, index, true)),
            "enum" => (word(index + 1), end(tokens, index, true)),
            // A const parameter, or the type of a pointer.
            "const" if matches!(word(index.wrapping_sub(1)), "<" | "," | "*") => return,
            "static" | "let" if word(index + 1) == "mut" => (word(index + 2), end(tokens, index, false)),
            "const" | "static" | "type" | "let" => (word(index + 1), end(tokens, index, false)),
            // A const argument.
            "{" if word(index.wrapping_sub(1)) == "<" => ("", tokens[index].partner),
            // The length of an array.
            ";" if word(end(tokens, index + 1, false)) == "]" => ("", end(tokens, index + 1, false)),
            name if name.starts_with("const_assert") => ("", end(tokens, index, false)),
            _ => return,
        };
        let Some(inside @ [first, .., last]) = tokens.get(index..=last) else { return };
        let words = inside.iter().filter(|token| token.kind == TokenKind::Word).map(|token| token.text).collect();
        self.by_name.entry(name).or_default().push(self.all.len());
        let region = Region { file, bytes: first.start..last.end() };
        self.all.push(Definition { region, words, is_local: first.text == "let" });
    }

    /// The definitions that `code`, which stands `at` some place, gets its values from.
    pub fn behind(&self, code: &str, at: &Region) -> Vec<&Region> {
        let words =
            code.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty());
        let mut waiting: Vec<usize> = words.flat_map(|word| self.named(word, Some(at))).collect();
        let mut reached = HashSet::new();
        while let Some(index) = waiting.pop() {
            let Definition { region, words, is_local } = &self.all[index];
            if reached.insert(index) {
                let at = is_local.then_some(region);
                waiting.extend(words.iter().flat_map(|word| self.named(word, at)));
            }
        }
        reached.into_iter().map(|index| &self.all[index].region).collect()
    }

    /// Every item of this name, and the last `let` of it before `at`.
    fn named(&self, name: &str, at: Option<&Region>) -> Vec<usize> {
        let all = self.by_name.get(name).map_or(&[][..], Vec::as_slice).iter().copied();
        let is_before =
            |region: &Region| at.is_some_and(|at| at.file == region.file && region.bytes.end <= at.bytes.start);
        let local = all.clone().rfind(|&index| self.all[index].is_local && is_before(&self.all[index].region));
        all.filter(|&index| !self.all[index].is_local).chain(local).collect()
    }
}

/// The index of the token that ends what starts at `index`: a `;`, a closing bracket, or the end of its body.
pub fn end(tokens: &[Token<'_>], mut index: usize, has_body: bool) -> usize {
    while let Some(token) = tokens.get(index) {
        if token.text == ";" || token.kind == TokenKind::Close {
            break;
        }
        if has_body && token.text == "{" {
            return token.partner;
        }
        index = token.partner.max(index) + 1;
    }
    index
}
