//! Turns a shader's tokens into those of the Rust that it resembles, and leaves out the numbers that are no values.
//!
//! `float glow = .5;` becomes `let glow = .5;`. Each token keeps its place in the text, but may have another length.

use std::ops::Range;

use super::lexer::DIRECTIVE_END;
use super::reach::numbers_behind;
use crate::Syntax;
use crate::rust::{Token, TokenKind, Tokens};

/// Names in a shader that mean something to the Rust scanner.
const RAW_NAMES: [&str; 17] = [
    "r#as", "r#async", "r#extern", "r#get", "r#impl", "r#in", "r#match", "r#mod", "r#move", "r#mut", "r#pub",
    "r#static", "r#trait", "r#type", "r#unsafe", "r#use", "r#yield",
];
/// What may stand before a name in GLSL without declaring it.
const NO_TYPES: [&str; 5] = ["return", "else", "do", "case", "precision"];
/// What marks a variable of GLSL that is filled or read from outside the shader.
const SHARED: [&str; 5] = ["uniform", "attribute", "varying", "in", "out"];
/// The most tokens that are searched for the end of a label or a declaration.
const REACH: usize = 256;

/// Fails only if brackets nest too deeply.
pub(super) fn as_rust(written: Tokens<'_>, syntax: Syntax) -> Result<Tokens<'_>, String> {
    let tokens = Tokens::paired(written.source, without_directives(&written.all))?;
    // Each branch of an `#ifdef` may open the same call.
    let is_whole =
        tokens.is_whole || Tokens::paired(written.source, first_branches(&written.all)).is_ok_and(|it| it.is_whole);
    let mut reader = Reader { is_dropped: vec![false; tokens.all.len()], tokens, interface: Vec::new() };
    let mut depth = 0;
    for index in 0..reader.tokens.all.len() {
        match reader.tokens.all[index].kind {
            TokenKind::Open => depth += 1,
            TokenKind::Close => depth -= 1,
            _ if reader.is_dropped[index] => {}
            TokenKind::Word | TokenKind::Inert if syntax == Syntax::Glsl => reader.glsl(index, depth == 0),
            TokenKind::Word | TokenKind::Inert => reader.wgsl(index),
            _ => {}
        }
    }
    let Reader { mut tokens, is_dropped, interface } = reader;
    for number in numbers_behind(&tokens, interface) {
        tokens.all[number].kind = TokenKind::Inert;
    }
    let kept = tokens.all.iter().zip(is_dropped).filter(|(_, is_dropped)| !is_dropped).map(|(token, _)| *token);
    Ok(Tokens { is_whole, ..Tokens::paired(tokens.source, kept.collect())? })
}

/// The tokens that are not between an `#else` and its `#endif`, and in no directive.
fn first_branches<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    // How many `#if`s are open, and how many were at the `#else` that is being passed over.
    let (mut depth, mut passed) = (0, None);
    let mut tokens = tokens.to_vec();
    tokens.retain(|token| {
        match token.text.strip_prefix('#').map(str::trim_start) {
            Some("if" | "ifdef" | "ifndef") => depth += 1,
            Some("else" | "elif") => passed = passed.or(Some(depth)),
            Some("endif") => (passed, depth) = (passed.filter(|&passed| passed < depth), depth - 1),
            _ => {}
        }
        passed.is_none()
    });
    without_directives(&tokens)
}

/// A `#define` with a number in it becomes a constant.
fn without_directives<'a>(mut rest: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut tokens = Vec::with_capacity(rest.len());
    while let [first, later @ ..] = rest {
        if first.kind != TokenKind::Inert || !first.text.starts_with('#') {
            tokens.push(*first);
            rest = later;
            continue;
        }
        let length = later.iter().position(|token| token.text == DIRECTIVE_END).unwrap_or(later.len());
        rest = later.get(length + 1..).unwrap_or_default();
        let [name, body @ ..] = &later[..length] else { continue };
        let has_parameters = body.first().is_some_and(|open| open.text == "(" && open.start == name.end());
        let parameters = body.iter().position(|token| token.text == ")").filter(|_| has_parameters);
        let body = &body[parameters.map_or(0, |close| close + 1)..];
        if first.text[1..].trim_start() == "define" && body.iter().any(|token| token.kind == TokenKind::Scalar) {
            let sign = |text, start| Token { kind: TokenKind::Punctuation, text, start, partner: 0 };
            tokens.extend([Token { kind: TokenKind::Word, text: "const", ..*first }, *name, sign("=", name.start)]);
            tokens.extend_from_slice(body);
            tokens.push(sign(";", body[body.len() - 1].end()));
        }
    }
    tokens
}

struct Reader<'a> {
    tokens: Tokens<'a>,
    is_dropped: Vec<bool>,
    /// The tokens that the program's own code must agree with, such as those of a binding.
    interface: Vec<usize>,
}

impl Reader<'_> {
    fn wgsl(&mut self, index: usize) {
        let word = self.tokens.text(index);
        if self.tokens.text(index + 1) == "<" && takes_types(word) {
            self.drop_interface(index + 1..self.tokens.after_generics(index + 1, self.tokens.all.len()));
        }
        match word {
            _ if word.starts_with('@') => self.drop_interface(index..self.after_arguments(index)),
            "var" => self.tokens.all[index].text = "let",
            "override" => self.tokens.all[index].text = "const",
            "continuing" => self.tokens.all[index].text = "else",
            "const_assert" => drop(self.fix_numbers(index, &[";"])),
            _ => self.either(index),
        }
    }

    fn glsl(&mut self, index: usize, is_global: bool) {
        let tokens = &self.tokens;
        let starts_statement = matches!(tokens.before(index), "" | ";" | "{" | "}")
            || (tokens.before(index) == "(" && tokens.before(index - 1) == "for");
        // The length in `float[3](…)`, or in the `} lights[3];` that ends a block of uniforms.
        let has_length = tokens.text(index + 1) == "["
            && (tokens.text(tokens.after(index + 1)) == "(" || (is_global && tokens.before(index) == "}"));
        if has_length {
            self.drop_lengths(index);
        }
        match self.tokens.text(index) {
            "do" => self.tokens.all[index].text = "loop",
            // That is a `#define`.
            "const" if self.tokens.text(index + 2) == "=" => {}
            word if starts_statement && !NO_TYPES.contains(&word) && self.declaration(index, is_global) => {}
            _ => self.either(index),
        }
    }

    /// What the two languages have in common.
    fn either(&mut self, index: usize) {
        match self.tokens.text(index) {
            "switch" => self.tokens.all[index].text = "if",
            "case" | "default" => {
                let end = self.fix_numbers(index, &[":", "{", ";"]);
                if self.tokens.text(end) == ":" {
                    self.tokens.all[end].text = ";";
                }
            }
            word => {
                if let Some(raw) = RAW_NAMES.iter().find(|raw| raw.len() == word.len() + 2 && raw.ends_with(word)) {
                    self.tokens.all[index].text = raw;
                }
            }
        }
    }

    /// Says whether GLSL declares something at `start`. Its qualifiers and its type then become one keyword.
    fn declaration(&mut self, start: usize, is_global: bool) -> bool {
        let (mut words, mut next) = (Vec::new(), start);
        while self.tokens.is(next, TokenKind::Word) {
            if self.tokens.text(next) == "layout" {
                self.drop_interface(next..self.after_arguments(next));
                next = self.after_arguments(next);
            } else {
                words.push(next);
                next = self.after_lengths(next);
            }
        }
        let [.., ty, name] = words[..] else { return false };
        let keyword = match self.tokens.text(next) {
            "(" if is_global => "fn",
            "{" => "struct",
            _ if words.iter().any(|&word| self.tokens.text(word) == "const") => "const",
            _ => "let",
        };
        if keyword == "struct" {
            self.share_lengths(start..self.after_lengths(self.tokens.after(next)));
        } else if words.iter().any(|&word| SHARED.contains(&self.tokens.text(word))) {
            let end = self.tokens.find(next..self.tokens.all.len().min(next + REACH), &[";"]);
            self.share_lengths(start..end.unwrap_or(next));
        }
        self.is_dropped[start..name].fill(true);
        self.drop_lengths(name);
        // It stands right before the name, but where the declaration starts, which is where a comment is looked for.
        self.tokens.all[name - 1].start = self.tokens.all[start].start;
        let keyword_at = if self.tokens.is(name - 1, TokenKind::Word) { name - 1 } else { ty };
        (self.tokens.all[keyword_at].text, self.is_dropped[keyword_at]) = (keyword, false);
        match keyword {
            "fn" => self.parameters(next),
            "struct" => {}
            _ => self.later_variables(next),
        }
        true
    }

    /// `inout vec2 uv` becomes `inout uv:`, by which a caption finds its name.
    fn parameters(&mut self, open: usize) {
        for parameter in self.tokens.arguments(self.tokens.inside(open)) {
            let all = &mut self.tokens.all[parameter.clone()];
            if let [.., ty, name] = all
                && ty.kind == TokenKind::Word
                && name.kind == TokenKind::Word
            {
                (ty.text, name.text, name.kind) = (name.text, ":", TokenKind::Punctuation);
            }
        }
    }

    /// Makes a statement of the `b` in `float a = 1.0, b = 2.0;`.
    fn later_variables(&mut self, mut index: usize) {
        for _ in 0..REACH {
            match self.tokens.text(index) {
                "" | ";" | ")" | "}" => break,
                "," if self.tokens.is(index + 1, TokenKind::Word) => {
                    self.tokens.all[index].text = ";";
                    self.drop_lengths(index + 1);
                }
                _ => {}
            }
            index = self.tokens.after(index);
        }
    }

    fn after_arguments(&self, name: usize) -> usize {
        if self.tokens.text(name + 1) == "(" { self.tokens.after(name + 1) } else { name + 1 }
    }

    fn after_lengths(&self, name: usize) -> usize {
        let mut next = name + 1;
        while self.tokens.text(next) == "[" {
            next = self.tokens.after(next);
        }
        next
    }

    fn drop_lengths(&mut self, name: usize) {
        let end = self.after_lengths(name);
        self.is_dropped[name + 1..end].fill(true);
    }

    /// Counts the lengths of the arrays in `range` to the interface.
    fn share_lengths(&mut self, range: Range<usize>) {
        for open in range.filter(|&index| self.tokens.text(index) == "[") {
            self.interface.extend(open..self.tokens.after(open));
        }
    }

    fn drop_interface(&mut self, range: Range<usize>) {
        self.interface.extend(range.clone());
        self.is_dropped[range].fill(true);
    }

    /// Keeps the numbers from `start` to one of `ends` from being values. Gives the index of that end.
    fn fix_numbers(&mut self, start: usize, ends: &[&str]) -> usize {
        let end = self.tokens.find(start..self.tokens.all.len().min(start + REACH), ends).unwrap_or(start);
        for token in self.tokens.all[start..end].iter_mut().filter(|token| token.kind == TokenKind::Scalar) {
            token.kind = TokenKind::Inert;
        }
        end
    }
}

/// Whether a `<` after this word of WGSL opens a list of types.
fn takes_types(word: &str) -> bool {
    matches!(word, "var" | "array" | "binding_array" | "ptr" | "atomic" | "bitcast" | "vec2" | "vec3" | "vec4")
        || matches!(word.as_bytes(), [b'm', b'a', b't', b'2'..=b'4', b'x', b'2'..=b'4'])
        || ["texture_1d", "texture_2d", "texture_3d", "texture_cube", "texture_multisampled", "texture_storage"]
            .iter()
            .any(|start| word.starts_with(start))
}
