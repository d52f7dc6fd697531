//! Pairs brackets. Where they do not balance, indentation says what the author meant.

use super::{Token, TokenKind};

/// The scanner recurses once for each level.
const MAX_DEPTH: usize = 256;

/// Sets every bracket's partner, adding and dropping brackets if it must. Says whether it did not.
pub(super) fn pair<'a>(text: &'a str, mut tokens: Vec<Token<'a>>) -> Result<(Vec<Token<'a>>, bool), String> {
    if link(&mut tokens)? {
        return Ok((tokens, true));
    }
    let mut tokens = repair(text, &tokens);
    link(&mut tokens)?;
    Ok((tokens, false))
}

fn closer(open: &str) -> &'static str {
    match open {
        "(" => ")",
        "[" => "]",
        _ => "}",
    }
}

fn link(tokens: &mut [Token<'_>]) -> Result<bool, String> {
    let mut open = Vec::new();
    for index in 0..tokens.len() {
        tokens[index].partner = index;
        match tokens[index].kind {
            TokenKind::Open if open.len() == MAX_DEPTH => {
                return Err(format!("its brackets nest deeper than {MAX_DEPTH} levels"));
            }
            TokenKind::Open => open.push(index),
            TokenKind::Close => match open.pop() {
                Some(partner) if closer(tokens[partner].text) == tokens[index].text => {
                    (tokens[index].partner, tokens[partner].partner) = (partner, index);
                }
                _ => return Ok(false),
            },
            _ => {}
        }
    }
    Ok(open.is_empty())
}

/// A bracket that is still open.
struct Unclosed {
    closer: &'static str,
    /// The indentation of its line, and where that line's first token starts.
    indent: usize,
    line: usize,
}

fn repair<'a>(text: &'a str, tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut repaired: Vec<Token<'a>> = Vec::with_capacity(tokens.len() + 8);
    let mut open: Vec<Unclosed> = Vec::new();
    let (mut indent, mut line, mut previous_end) = (0, 0, 0);
    let added = |text, start| Token { kind: TokenKind::Close, text, start, partner: 0 };
    for token in tokens {
        let gap = text.get(previous_end..token.start).unwrap_or_default();
        let starts_line = gap.contains('\n');
        if let Some((_, margin)) = gap.rsplit_once('\n') {
            (indent, line) = (margin.len(), token.start);
            let outdents =
                |last: &mut Unclosed| last.indent > indent || (last.indent == indent && last.closer != token.text);
            while let Some(last) = open.pop_if(outdents) {
                repaired.push(added(last.closer, previous_end));
            }
        }
        if token.text == ";" {
            while let Some(last) = open.pop_if(|last| last.closer == ")") {
                repaired.push(added(last.closer, previous_end));
            }
        }
        previous_end = token.end();
        match token.kind {
            TokenKind::Open => open.push(Unclosed { closer: closer(token.text), indent, line }),
            TokenKind::Close => {
                // A brace closes what is left open on its own line, as in `fn f() { g( }`.
                let same_line = open.iter().rev().take_while(|last| last.line == line);
                if token.text == "}" && same_line.take(MAX_DEPTH).any(|last| last.closer == "}") {
                    while let Some(last) = open.pop_if(|last| last.closer != "}") {
                        repaired.push(added(last.closer, token.start));
                    }
                }
                let fits = |last: &mut Unclosed| {
                    let lines_up = if starts_line { last.indent == indent } else { last.line == line };
                    last.closer == token.text && (lines_up || token.text != "}")
                };
                if open.pop_if(fits).is_none() {
                    continue;
                }
            }
            _ => {}
        }
        repaired.push(*token);
    }
    repaired.extend(open.iter().rev().map(|last| added(last.closer, previous_end)));
    repaired
}
