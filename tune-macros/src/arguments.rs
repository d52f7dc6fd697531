//! Splits a macro's arguments, and reads its options.

use proc_macro2::{Delimiter, TokenTree};
use tune_source::Options;

use crate::error::Error;

pub fn is_punct(token: Option<&TokenTree>, character: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == character)
}

/// Splits at commas, except those between a closure's bars or in `::<A, B>`.
pub fn split(tokens: impl IntoIterator<Item = TokenTree>) -> Vec<Vec<TokenTree>> {
    let mut arguments = Vec::new();
    let mut current: Vec<TokenTree> = Vec::new();
    let (mut angles, mut in_bars) = (0_usize, false);
    for token in tokens {
        if let TokenTree::Punct(punct) = &token {
            let starts_operand =
                current.last().is_none_or(|last| matches!(last, TokenTree::Ident(word) if word == "move"));
            match punct.as_char() {
                '<' if angles > 0 || starts_operand || is_punct(current.last(), ':') => angles += 1,
                '>' if !is_punct(current.last(), '-') => angles = angles.saturating_sub(1),
                '|' if in_bars || starts_operand => in_bars = !in_bars,
                ',' if angles == 0 && !in_bars => {
                    arguments.push(std::mem::take(&mut current));
                    continue;
                }
                _ => {}
            }
        }
        current.push(token);
    }
    arguments.extend(Some(current).filter(|last| !last.is_empty()));
    arguments
}

pub fn options(arguments: &[Vec<TokenTree>]) -> Result<Options, Error> {
    let mut options = Options::default();
    for argument in arguments {
        let refuse = |message: &str| Error::over(argument, message);
        let (key, value) = match &argument[..] {
            [TokenTree::Ident(key)] => (key, None),
            [TokenTree::Ident(key), equals, value @ ..] if is_punct(Some(equals), '=') => {
                (key, Some(text(value.iter().cloned())))
            }
            _ => {
                return Err(refuse(
                    "expected an option, such as `range = 0.0..=1.0`; to tune several values, write `tune!((1.0, 2.0))`",
                ));
            }
        };
        options.add(&key.to_string(), value.as_deref()).map_err(|message| refuse(&message))?;
    }
    Ok(options)
}

/// The text of tokens, also of those that came through another macro's `$value`.
fn text(tokens: impl IntoIterator<Item = TokenTree>) -> String {
    let word = |token: TokenTree| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => text(group.stream()),
        TokenTree::Punct(punct) => punct.to_string(),
        other => format!("{other} "),
    };
    tokens.into_iter().map(word).collect::<String>().trim_end().to_owned()
}
