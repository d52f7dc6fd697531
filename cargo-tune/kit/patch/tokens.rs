//! Makes and recognises tokens.

use proc_macro::{Delimiter, Group, Ident, Punct, Spacing, Span, TokenStream, TokenTree};

pub fn is_punct(token: &TokenTree, character: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == character)
}

pub fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(name) if name.to_string() == word)
}

/// Names and operators, split by spaces. Parsing them would add a source file to the compiler each time.
pub fn written(words: &str, span: Span) -> Vec<TokenTree> {
    let mut tokens = Vec::new();
    for word in words.split_whitespace() {
        if word.starts_with(|first: char| first == '_' || first.is_alphabetic()) {
            let raw = word.strip_prefix("r#").map(|name| Ident::new_raw(name, span));
            tokens.push(raw.unwrap_or_else(|| Ident::new(word, span)).into());
            continue;
        }
        let spacing = |index| if index + 1 < word.len() { Spacing::Joint } else { Spacing::Alone };
        tokens.extend(word.char_indices().map(|(index, character)| at(Punct::new(character, spacing(index)), span)));
    }
    tokens
}

pub fn parenthesised(tokens: impl IntoIterator<Item = TokenTree>, span: Span) -> TokenTree {
    at(Group::new(Delimiter::Parenthesis, tokens.into_iter().collect()), span)
}

pub fn at(token: impl Into<TokenTree>, span: Span) -> TokenTree {
    let mut token = token.into();
    token.set_span(span);
    token
}

pub fn bracketed(tokens: impl IntoIterator<Item = TokenTree>, span: Span) -> TokenTree {
    at(Group::new(Delimiter::Bracket, tokens.into_iter().collect()), span)
}

pub fn braced(tokens: impl IntoIterator<Item = TokenTree>, span: Span) -> TokenTree {
    at(Group::new(Delimiter::Brace, tokens.into_iter().collect()), span)
}

/// Gives `span` to the tokens, and to all inside them.
pub fn spanned(tokens: impl Iterator<Item = TokenTree>, span: Span) -> impl Iterator<Item = TokenTree> {
    tokens.map(move |token| match token {
        TokenTree::Group(group) => {
            at(Group::new(group.delimiter(), spanned(group.stream().into_iter(), span).collect()), span)
        }
        token => at(token, span),
    })
}

/// Tokens that have no place in the user's file.
pub fn parsed(code: &str) -> impl Iterator<Item = TokenTree> + use<> {
    code.parse::<TokenStream>().into_iter().flatten()
}

/// Whether these tokens end in `name!` or `macro_rules! name`.
pub fn is_macro_call(before: &[TokenTree]) -> bool {
    match before {
        [.., TokenTree::Ident(_), bang] if is_punct(bang, '!') => true,
        [.., TokenTree::Ident(keyword), _, _] => keyword.to_string() == "macro_rules",
        _ => false,
    }
}
