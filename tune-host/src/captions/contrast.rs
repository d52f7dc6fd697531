//! Looks further afield for what tells apart literals whose own clues are all the same.

use std::ops::Range;

use tune_source::rust::{TokenKind, Tokens};

use super::nesting::{Nesting, Piece};
use super::operand;

/// How many brackets outwards neighbours are looked for, and how many in each.
const DEPTH: usize = 3;
const NEIGHBOURS: usize = 8;
/// How far a statement is searched, in tokens.
const REACH: usize = 96;
/// The most characters of a comment that a name quotes.
const MAX_COMMENT: usize = 32;

/// How many kinds of contrast there are.
pub const CONTRASTS: usize = 5 + DEPTH * NEIGHBOURS;

/// One of each kind, the most telling first.
pub fn gather(nesting: &Nesting<'_>, subject: &Range<usize>) -> Vec<Option<String>> {
    let pieces = pieces_around(nesting, subject.start);
    let statement = pieces[pieces.len() - 1];
    let mut contrasts = vec![
        comparison(nesting, &pieces, subject.start),
        operand::describe_widely(nesting, subject),
        first_string(nesting, statement),
        comment_above(nesting.tokens, statement.tokens.start),
        next_clause(nesting, pieces[0], subject.end),
    ];
    for piece in pieces[..pieces.len() - 1].iter().take(DEPTH) {
        contrasts.extend(neighbours(nesting, piece));
    }
    contrasts.resize(CONTRASTS, None);
    contrasts
}

/// The arguments, elements and fields that hold a token, from the inside out, and last its statement.
fn pieces_around<'a>(nesting: &'a Nesting<'_>, token: usize) -> Vec<&'a Piece> {
    let tokens = nesting.tokens;
    let mut piece = nesting.piece(token);
    let mut pieces = vec![piece];
    while let Some(open) = piece.open {
        let is_field = tokens.text(piece.tokens.start + 1) == ":";
        if tokens.text(open) == "{" && !is_field {
            break;
        }
        piece = nesting.piece(open);
        pieces.push(piece);
    }
    pieces
}

/// The other side of the comparison that a token is in, as `ball_x >=` or `> screen_width()`.
fn comparison(nesting: &Nesting<'_>, pieces: &[&Piece], mut token: usize) -> Option<String> {
    let tokens = nesting.tokens;
    for piece in pieces {
        let clause = clause_around(tokens, piece, token);
        if let Some(operator) = tokens.find(clause.clone(), &["<", ">", "<=", "==", "!="]) {
            let after = operator + 1 + usize::from(tokens.text(operator + 1) == "=");
            let side = if operator < token { clause.start..after } else { operator..clause.end };
            return Some(nesting.quote(side));
        }
        token = piece.open?;
    }
    None
}

/// The part of a piece around a token that has no `&&` or `||`.
fn clause_around(tokens: &Tokens<'_>, piece: &Piece, token: usize) -> Range<usize> {
    const BORDERS: [&str; 7] = ["&&", "||", "if", "while", "|", "=>", "{"];
    if piece.tokens.len() > REACH && token - piece.tokens.start > REACH {
        return token..token;
    }
    let mut start = piece.tokens.start;
    while let Some(border) = tokens.find(start..token, &BORDERS) {
        start = tokens.after(border);
    }
    let reach = piece.tokens.end.min(token + REACH);
    start..tokens.find(token..reach, &BORDERS).unwrap_or(reach)
}

/// What else a condition asks, as `&& !bullet.collided`.
fn next_clause(nesting: &Nesting<'_>, piece: &Piece, from: usize) -> Option<String> {
    let tokens = nesting.tokens;
    let reach = piece.tokens.end.min(from + REACH);
    let end = tokens.find(from..reach, &["{"]).unwrap_or(reach);
    Some(nesting.quote(tokens.find(from..end, &["&&", "||"])?..end))
}

/// A widget's label, or the text that is drawn.
fn first_string(nesting: &Nesting<'_>, statement: &Piece) -> Option<String> {
    let index = statement.tokens.clone().take(REACH).find(|&index| nesting.tokens.is(index, TokenKind::Text))?;
    Some(nesting.quote(index..index + 1))
}

/// The first line of the comment on the lines before a token.
fn comment_above(tokens: &Tokens<'_>, token: usize) -> Option<String> {
    let gap = tokens.source.get(tokens.all[token.checked_sub(1)?].end()..tokens.all[token].start)?;
    // The first line is the rest of the one before.
    let comment = gap.lines().skip(1).find_map(|line| line.trim().strip_prefix("//"))?;
    let words = comment.trim_start_matches(['/', ' ']).trim_end_matches('.');
    let mut quoted: String = words.chars().filter(|c| !c.is_control()).take(MAX_COMMENT).collect();
    if words.chars().count() > MAX_COMMENT {
        quoted.push('…');
    }
    Some(quoted).filter(|quoted| !quoted.is_empty())
}

/// The first arguments, elements or fields of the bracket that a piece is in. Its own place is empty.
fn neighbours(nesting: &Nesting<'_>, own: &Piece) -> Vec<Option<String>> {
    let mut quotes = Vec::new();
    let inside = own.open.map_or(0..0, |open| nesting.tokens.inside(open));
    let mut next = inside.start;
    while next < inside.end && quotes.len() < NEIGHBOURS {
        let other = nesting.piece(next);
        let is_neighbour = other.open == own.open && other.index != own.index;
        quotes.push(is_neighbour.then(|| nesting.quote(other.tokens.clone())));
        next = other.tokens.end.max(next) + 1;
    }
    quotes.resize(NEIGHBOURS, None);
    quotes
}
