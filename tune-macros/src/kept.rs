//! `#[tunable(kept)]`, whose initialiser is compiled twice: as a real constant, and with live values.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{format_ident, quote};

use crate::arguments::is_punct;

/// Takes `kept` out of an attribute's options, and says whether it was there.
pub fn take_option(options: TokenStream) -> (TokenStream, bool) {
    let tokens: Vec<TokenTree> = options.into_iter().collect();
    let (mut others, mut is_kept) = (TokenStream::new(), false);
    for option in tokens.split_inclusive(|token| is_punct(Some(token), ',')) {
        let is_bare = option.len() == 1 || is_punct(option.get(1), ',');
        if is_bare && matches!(&option[0], TokenTree::Ident(name) if name == "kept") {
            is_kept = true;
        } else {
            others.extend(option.iter().cloned());
        }
    }
    (others, is_kept)
}

/// What only a live build has.
pub struct Live {
    /// The static that holds the slots, if there are any, and a slice of them.
    pub slots: TokenStream,
    pub own_slots: TokenStream,
    /// The initialiser with live reads.
    pub body: TokenStream,
}

/// An expression for a `Kept<ty>`.
pub fn value(ty: &[TokenTree], value: &[TokenTree], live: Option<Live>) -> TokenStream {
    let runtime = crate::runtime::path();
    let place = quote!(#runtime::Place::<#(#ty)*>);
    let mut parts = Vec::new();
    let compiled = with_compiled_parts(value, &mut parts);
    let compiled = quote!(const { &#place { value: #compiled } });
    let Some(Live { slots, own_slots, body }) = live else { return quote!(#runtime::Kept::new(#compiled)) };
    let own_stamp = quote!(#runtime::__private::stamp(#own_slots));
    let stamp = parts.iter().fold(own_stamp, |stamp, part| quote!(#part.__stamp(#stamp)));
    quote!({
        #slots
        let _: [(); #runtime::Kept::<#(#ty)*>::__check_size()] = [];
        static __TUNE_VERSIONS: #runtime::__private::Versions = #runtime::__private::Versions::new();
        #runtime::Kept::new(#compiled, || #place { value: { #body } }, || #stamp, || &__TUNE_VERSIONS)
    })
}

/// Makes each `NAME.get()` and `NAME.kept()` a constant expression, and adds its path to `parts`.
fn with_compiled_parts(tokens: &[TokenTree], parts: &mut Vec<TokenStream>) -> TokenStream {
    let mut output = TokenStream::new();
    for (index, token) in tokens.iter().enumerate() {
        let token = match token {
            TokenTree::Group(group) => {
                let inside: Vec<TokenTree> = group.stream().into_iter().collect();
                let mut changed = Group::new(group.delimiter(), with_compiled_parts(&inside, parts));
                changed.set_span(group.span());
                changed.into()
            }
            TokenTree::Ident(method) if is_read(&tokens[..index], method, tokens.get(index + 1)) => {
                parts.extend(last_path(&tokens[..index - 1]));
                format_ident!("__{}_compiled", method, span = method.span()).into()
            }
            _ => token.clone(),
        };
        output.extend([token]);
    }
    output
}

fn is_read(before: &[TokenTree], method: &Ident, after: Option<&TokenTree>) -> bool {
    let [.., TokenTree::Ident(name), dot] = before else { return false };
    (method == "get" || method == "kept")
        && is_punct(Some(dot), '.')
        && !name.to_string().contains(char::is_lowercase)
        && matches!(after, Some(TokenTree::Group(arguments)) if arguments.stream().is_empty())
}

/// The path that `tokens` end with, such as `Grid::<u8>::SIZE`.
fn last_path(tokens: &[TokenTree]) -> Option<TokenStream> {
    const MOST_TOKENS: usize = 32;
    let starts = tokens.len().saturating_sub(MOST_TOKENS)..tokens.len();
    let mut endings = starts.map(|start| TokenStream::from_iter(tokens[start..].iter().cloned()));
    endings.find(|ending| syn::parse2::<syn::ExprPath>(ending.clone()).is_ok())
}
