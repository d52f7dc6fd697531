//! Parses the options of `tune!` and `#[tunable]`, and keeps the tokens of what syn has parsed.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::parse::ParseStream;
use syn::{Error, Result, Token};
use tune_source::Options;

pub fn is_punct(token: Option<&TokenTree>, character: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == character)
}

/// An error that underlines all of `tokens`.
pub fn error_over(tokens: &[TokenTree], message: &str) -> Error {
    Error::new_spanned(tokens.iter().cloned().collect::<TokenStream>(), message)
}

/// Gives the tokens that `parse` takes, as they were written: syn may print its tree otherwise.
pub fn tokens_of<T>(
    input: ParseStream<'_>,
    parse: impl FnOnce(ParseStream<'_>) -> Result<T>,
) -> Result<Vec<TokenTree>> {
    let mut cursor = input.cursor();
    parse(input)?;
    let mut tokens = Vec::new();
    while cursor < input.cursor()
        && let Some((token, next)) = cursor.token_tree()
    {
        tokens.push(token);
        cursor = next;
    }
    Ok(tokens)
}

/// `key, key = value, …`. [`Options::add`] judges each value, as it does for the scanner.
pub fn options(input: ParseStream<'_>) -> Result<Options> {
    let mut options = Options::default();
    for option in input.parse_terminated(option, Token![,])? {
        let (key, value) = match &option[..] {
            [TokenTree::Ident(key)] => (key, None),
            [TokenTree::Ident(key), equals, value @ ..] if is_punct(Some(equals), '=') => {
                (key, Some(text(value.iter().cloned())))
            }
            _ => {
                let message = "expected an option, such as `range = 0.0..=1.0`; to tune several values, write `tune!((1.0, 2.0))`";
                return Err(error_over(&option, message));
            }
        };
        options.add(&key.to_string(), value.as_deref()).map_err(|message| error_over(&option, &message))?;
    }
    Ok(options)
}

/// No valid option holds a comma.
fn option(input: ParseStream<'_>) -> Result<Vec<TokenTree>> {
    let mut tokens = Vec::new();
    while !input.is_empty() && !input.peek(Token![,]) {
        tokens.push(input.parse()?);
    }
    Ok(tokens)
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
