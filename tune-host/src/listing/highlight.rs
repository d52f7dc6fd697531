//! Gives the scanner's tokens the classes that the code view colours them by.

use std::ops::Range;

use serde::Serialize;
use tune_source::rust::{TokenKind, Tokens};

const KEYWORDS: [&str; 38] = [
    "as", "async", "await", "break", "const", "continue", "crate", "dyn", "else", "enum", "extern", "fn", "for", "if",
    "impl", "in", "let", "loop", "match", "mod", "move", "mut", "null", "pub", "ref", "return", "self", "static",
    "struct", "super", "trait", "type", "union", "unsafe", "use", "where", "while", "yield",
];
/// Those of WGSL and of GLSL.
const SHADER_KEYWORDS: &str = "alias attribute break case const const_assert continue continuing default discard do else \
    enable flat fn for highp if import inout layout let loop lowp mediump out override precision return struct switch \
    uniform var varying while";
/// How the names of their types start. A digit or a capital may follow.
const SHADER_TYPES: &str = "array atomic bool bvec double dvec float int ivec mat ptr sampler uint uvec vec void";

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Class {
    Attribute,
    Call,
    Comment,
    Constant,
    Keyword,
    Literal,
    String,
    Type,
}

/// The stretches of bytes that have a class, in order. `bytes` are those that the tokens were cut from.
pub fn classify(tokens: &Tokens<'_>, bytes: Range<usize>, is_shader: bool) -> Vec<(usize, usize, Class)> {
    let mut classified = Vec::new();
    let mut done = bytes.start;
    let mut attribute_end = 0;
    for (index, token) in tokens.all.iter().enumerate() {
        // The scanner makes up closing brackets for half-typed code, and those are not in the text.
        if token.kind == TokenKind::Close && !tokens.source[token.start..].starts_with(token.text) {
            continue;
        }
        classified.extend(comment_between(tokens.source, done, token.start));
        done = token.end();
        let bracket = index + 1 + usize::from(tokens.text(index + 1) == "!");
        if token.text == "#" && tokens.text(bracket) == "[" {
            attribute_end = attribute_end.max(tokens.after(bracket));
        }
        let class = match token.kind {
            _ if index < attribute_end => Some(Class::Attribute),
            TokenKind::Word | TokenKind::Inert if is_shader => class_in_shader(tokens, index),
            _ => class_of(tokens, index),
        };
        classified.extend(class.map(|class| (token.start, token.end(), class)));
    }
    classified.extend(comment_between(tokens.source, done, bytes.end));
    classified
}

/// The lexer drops comments, so they are what is left between two tokens.
fn comment_between(text: &str, start: usize, end: usize) -> Option<(usize, usize, Class)> {
    let gap = text.get(start..end)?;
    Some((start + gap.find('/')?, start + gap.trim_end().len(), Class::Comment))
}

fn class_of(tokens: &Tokens<'_>, index: usize) -> Option<Class> {
    let text = tokens.text(index);
    match tokens.all[index].kind {
        TokenKind::Word => class_of_word(tokens, index),
        TokenKind::Lifetime => Some(Class::Keyword),
        TokenKind::Scalar => Some(Class::Literal),
        // A key of JSON is a name, like a field.
        TokenKind::Text if tokens.text(index + 1) == ":" => None,
        TokenKind::Text => Some(Class::String),
        TokenKind::Inert if text.starts_with(['b', 'c']) => Some(Class::String),
        TokenKind::Inert | TokenKind::Punctuation | TokenKind::Open | TokenKind::Close => None,
    }
}

fn class_in_shader(tokens: &Tokens<'_>, index: usize) -> Option<Class> {
    let word = tokens.text(index);
    let is_type = |start| {
        word.strip_prefix(start).is_some_and(|rest: &str| !rest.starts_with(|it: char| it.is_lowercase() || it == '_'))
    };
    if word.starts_with(['@', '#']) {
        Some(Class::Attribute)
    } else if SHADER_KEYWORDS.split(' ').any(|keyword| keyword == word) {
        Some(Class::Keyword)
    } else if SHADER_TYPES.split(' ').any(is_type) || word.starts_with("texture_") {
        Some(Class::Type)
    } else {
        class_of_word(tokens, index).filter(|class| !matches!(class, Class::Keyword))
    }
}

fn class_of_word(tokens: &Tokens<'_>, index: usize) -> Option<Class> {
    let word = tokens.text(index);
    let next = tokens.text(index + 1);
    let is_macro = next == "!" && tokens.is(index + 2, TokenKind::Open);
    let is_capitalised = word.starts_with(char::is_uppercase);
    if KEYWORDS.contains(&word) {
        Some(Class::Keyword)
    } else if is_capitalised && word.len() > 1 && !word.contains(char::is_lowercase) {
        Some(Class::Constant)
    } else if is_capitalised || (tune_source::Type::from_name(word).is_some() && next != "(") || word == "str" {
        Some(Class::Type)
    } else if next == "(" || is_macro || tokens.before(index) == "fn" {
        Some(Class::Call)
    } else {
        None
    }
}
