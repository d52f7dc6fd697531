//! Puts the tokens of shaders where the scanner finds them: in place of a file's, or of a Rust string.

use super::outline::Mark;
use super::{Token, TokenKind, Tokens, walk};
use crate::shader::{self, Shader};
use crate::{Position, Syntax};

impl<'a> Tokens<'a> {
    /// Those of a shader's file.
    pub(crate) fn of_shader(source: &'a str, syntax: Syntax) -> Result<Self, String> {
        let shader = Shader::new(0..source.len(), syntax, None);
        let tokens = shader.rust_tokens(source)?;
        Ok(Self { shaders: vec![shader], ..tokens })
    }

    /// Those of Rust source, in which each string that holds a shader has become `{ mod NAME { … } }`.
    pub(crate) fn with_shaders(source: &'a str) -> Result<Self, String> {
        let plain = Self::new(source)?;
        let language = |token: &Token<'_>| match token.kind {
            TokenKind::Text => shader::language_of(token.text),
            _ => None,
        };
        if !plain.all.iter().any(|token| language(token).is_some()) {
            return Ok(plain);
        }
        // Whoever wraps a string asks for it as text, and a macro may do anything with one.
        let is_plain =
            |mark: &&Mark| mark.wrapping.is_none() && matches!(mark.position, Position::Free | Position::Constant);
        let (mut all, mut shaders, mut copied) = (Vec::new(), Vec::new(), 0);
        for mark in walk::outline(&plain).marks.iter().filter(is_plain) {
            let string = plain.all[mark.tokens.start];
            let Some(syntax) = language(&string) else { continue };
            let name = mark.label.clone().and_then(|label| label.rev().find(|&it| plain.is(it, TokenKind::Word)));
            let name = name.map_or("shader", |name| plain.text(name));
            let shader = Shader::new(string.start..string.end(), syntax, Some(name.into()));
            let Ok(own) = shader.rust_tokens(source) else { continue };

            let word = |text| Token { kind: TokenKind::Word, text, ..string };
            let open = Token { kind: TokenKind::Open, text: "{", ..string };
            let close = Token { kind: TokenKind::Close, text: "}", start: string.end() - 1, partner: 0 };
            all.extend_from_slice(&plain.all[copied..mark.tokens.start]);
            all.extend([open, word("mod"), word(name), open].into_iter().chain(own.all).chain([close, close]));
            shaders.push(shader);
            copied = mark.tokens.end;
        }
        all.extend_from_slice(&plain.all[copied..]);
        Ok(Self { is_whole: plain.is_whole, shaders, ..Self::paired(source, all)? })
    }

    /// Whether the token at `index` is a shader's.
    pub(super) fn is_in_shader(&self, index: usize) -> bool {
        !self.shaders.is_empty() && shader::holding(&self.shaders, self.all[index].start).is_some()
    }
}
