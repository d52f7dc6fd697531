//! Gathers what the code around a literal says about it, from the inside out.

use std::ops::Range;

use tune_source::rust::item::{self, ItemKind};
use tune_source::rust::{TokenKind, Tokens, is_keyword};

use super::calls::Callee;
use super::nesting::{Nesting, Piece};
use super::operand;
use crate::store::Parameters;

/// How many kinds of detail there are.
pub const DETAILS: usize = 9;
/// Which of them is the comment above.
pub const COMMENT: usize = 6;
/// How many brackets outwards are looked at.
const DEPTH: usize = 12;
/// How far into a statement its `=` or `=>` is looked for, and how far back a block's `if`, in words and brackets.
const REACH: usize = 32;
/// How far a statement is searched for a string, in tokens.
const MAX_STATEMENT: usize = 96;
/// The most characters of a comment that a name quotes.
const MAX_COMMENT: usize = 32;
const ASSIGNMENTS: [&str; 9] = ["=", "+=", "-=", "*=", "/=", "%=", "^=", "&=", "|="];

pub struct Clues {
    /// The constant, variable, field or parameter that it goes into.
    pub purpose: Option<Purpose>,
    /// The call whose only argument it is, if it has no purpose.
    pub call: Option<String>,
    /// What it is combined with.
    pub operand: Option<String>,
    /// What could tell it from others of its name, the most telling first.
    pub details: [Option<String>; DETAILS],
    /// Whether it is the value of a constant or a field.
    pub is_declared: bool,
    /// Whether it is all of an index, as in `rows[0]`.
    pub is_index: bool,
}

pub struct Purpose {
    pub name: String,
    /// The code that gives it its value. If that is more than the literal, the name says only part.
    pub value: Range<usize>,
}

/// One thing that a literal stands in.
enum Clue {
    /// A constant, binding, field or assignment.
    Label { name: String, is_declared: bool, value: Range<usize> },
    /// `part` is the parameter, where there are several. `value` is the argument, if that has a name.
    Call { title: String, part: Option<String>, value: Option<Range<usize>> },
    /// An element of a tuple or an array.
    Element(usize),
    /// A struct's type, an arm's pattern, or the `if` that chooses a value.
    Case(String),
    /// The header of a block. It ends the statement that the earlier steps are in.
    Condition(Option<String>),
}

impl Clues {
    /// `subject` is a literal, or a whole colour or vector. The first of `parameters` to know a call is believed.
    pub fn gather(nesting: &Nesting<'_>, subject: Range<usize>, parameters: [&Parameters; 2]) -> Self {
        let tokens = nesting.tokens;
        let mut steps = climb(nesting, subject.start, parameters);
        let is_whole = !operand::is_operand(tokens, &subject);
        let is_index = tokens.before(subject.start) == "["
            && tokens.text(subject.end) == "]"
            && !tokens.starts_operand(subject.start - 1);

        let statement = steps.iter().take_while(|step| !matches!(step, Clue::Condition(_))).count();
        let label = steps[..statement].iter().position(|step| matches!(step, Clue::Label { .. }));
        let inner = &steps[..label.unwrap_or(statement)];
        let has_part = |step: &Clue| matches!(step, Clue::Call { part: Some(_), .. } | Clue::Element(_));
        let is_declared = is_whole
            && !inner.iter().any(has_part)
            && label.is_some_and(|label| matches!(steps[label], Clue::Label { is_declared: true, .. }));
        let part = inner.iter().position(has_part);
        let call = inner.iter().position(|step| matches!(step, Clue::Call { .. }));

        let value = match (part.map(|part| &steps[part]), label.map(|label| &steps[label])) {
            (Some(Clue::Call { value: Some(value), .. }), _) | (_, Some(Clue::Label { value, .. })) => value.clone(),
            _ => nesting.statement(subject.start).tokens.clone(),
        };
        let name = match (label, part, call) {
            (Some(label), Some(part), _) => {
                let name = steps.remove(label).text();
                let is_element = |step: &&Clue| matches!(step, Clue::Element(_));
                let end = part + steps[part..label].iter().take_while(is_element).count().max(1);
                Some(name + &steps[part..end].iter_mut().rev().map(Clue::take_part).collect::<String>())
            }
            (Some(label), None, _) => Some(steps.remove(label).text()),
            (None, Some(part), _) if matches!(steps[part], Clue::Call { .. }) => Some(steps.remove(part).text()),
            _ => None,
        };
        let purpose = name.map(|name| Purpose { name, value });
        let call =
            call.filter(|_| purpose.is_none() && is_whole && part.is_none()).map(|call| steps.remove(call).text());

        let (conditions, owners): (Vec<Clue>, Vec<Clue>) =
            steps.into_iter().partition(|step| matches!(step, Clue::Condition(_)));
        let (elements, owners): (Vec<Clue>, Vec<Clue>) =
            owners.into_iter().partition(|step| matches!(step, Clue::Element(_)));
        let texts = |steps: Vec<Clue>| steps.into_iter().map(Clue::text).filter(|text| !text.is_empty());
        let (mut conditions, mut owners, mut elements) = (texts(conditions), texts(owners), texts(elements));
        let statement = nesting.statement(subject.start);
        let details = [
            owners.next(),
            owners.next(),
            conditions.next(),
            owners.next(),
            conditions.next(),
            nearest_string(nesting, subject.start),
            comment_above(tokens, statement.tokens.start),
            elements.next(),
            elements.next(),
        ];
        Self { purpose, call, operand: operand::describe(nesting, &subject), details, is_declared, is_index }
    }
}

impl Clue {
    fn text(self) -> String {
        match self {
            Self::Call { title, part: Some(part), .. } => format!("{title} {part}"),
            Self::Label { name: text, .. } | Self::Call { title: text, .. } | Self::Case(text) => text,
            Self::Element(index) => format!("[{index}]"),
            Self::Condition(text) => text.unwrap_or_default(),
        }
    }

    /// Takes out the parameter or the index, as an ending for a name.
    fn take_part(&mut self) -> String {
        match self {
            Self::Call { part: Some(part), .. } if part.starts_with('#') => format!(" {}", self.take()),
            Self::Call { part, .. } => format!(" {}", part.take().unwrap_or_default()),
            _ => self.take(),
        }
    }

    fn take(&mut self) -> String {
        std::mem::replace(self, Self::Case(String::new())).text()
    }
}

/// The steps from a token out to its item.
fn climb(nesting: &Nesting<'_>, mut token: usize, parameters: [&Parameters; 2]) -> Vec<Clue> {
    let tokens = nesting.tokens;
    let mut steps = Vec::new();
    for _ in 0..DEPTH {
        let piece = nesting.piece(token);
        let start = tokens.after_attributes(piece.tokens.start);
        if let Some(item) = item::at(tokens, start).filter(|item| item.name < token) {
            if matches!(item.kind, ItemKind::Constant | ItemKind::Static) {
                let equals = tokens.find(item.name..token.min(item.name + 4 * REACH), &["="]).unwrap_or(item.name);
                let name = tokens.text(item.name).to_owned();
                steps.push(Clue::Label { name, is_declared: true, value: equals + 1..piece.tokens.end });
            }
            break;
        }
        steps.extend(of_piece(nesting, start..token));
        let Some(open) = piece.open else { break };
        steps.extend(of_bracket(nesting, piece, open, parameters));
        token = open;
    }
    steps
}

/// What the start of a piece says, up to the token in question.
fn of_piece(nesting: &Nesting<'_>, before: Range<usize>) -> Option<Clue> {
    let tokens = nesting.tokens;
    let (start, end) = (before.start, nesting.piece(before.end).tokens.end);
    if tokens.is(start, TokenKind::Word) && tokens.text(start + 1) == ":" && start + 1 < before.end {
        return Some(Clue::Label { name: nesting.quote(start..start + 1), is_declared: true, value: start + 2..end });
    }
    let is_binding = tokens.text(start) == "let";
    let mut index = start + usize::from(is_binding);
    let mut pattern_end = None;
    for _ in 0..REACH {
        let word = tokens.text(index);
        if index >= before.end || (is_keyword(word) && index == start) {
            break;
        } else if word == "=>" {
            return Some(Clue::Case(nesting.quote(start..index)));
        } else if word == ":" {
            pattern_end = pattern_end.or(Some(index));
        } else if ASSIGNMENTS.contains(&word) && (is_binding || tokens.before(index) != ">") {
            let name = if is_binding { start + 1..pattern_end.unwrap_or(index) } else { place(tokens, start..index) };
            // `_` and `self.0` say nothing.
            let is_name =
                |index: usize| tokens.is(index, TokenKind::Word) && !matches!(tokens.text(index), "_" | "self" | "mut");
            let name =
                Some(name).filter(|name| name.clone().take(REACH).any(is_name)).map(|name| nesting.quote(name))?;
            let name = if word == "=" { name } else { format!("{name} {word}") };
            return Some(Clue::Label { name, is_declared: false, value: index + 1..end });
        }
        index = tokens.after(index);
    }
    None
}

/// What is assigned to, without a closure's parameters or a `*` before it.
fn place(tokens: &Tokens<'_>, range: Range<usize>) -> Range<usize> {
    let mut start = range.start;
    while matches!(tokens.text(start), "|" | "*") {
        start = tokens.after_atom(start, range.end);
    }
    start..range.end
}

/// What the bracket around a piece says.
fn of_bracket(nesting: &Nesting<'_>, piece: &Piece, open: usize, parameters: [&Parameters; 2]) -> Option<Clue> {
    let tokens = nesting.tokens;
    let is_field = tokens.text(tokens.after_attributes(piece.tokens.start) + 1) == ":";
    match (tokens.text(open), Callee::before(tokens, open)) {
        ("{", Some(callee)) if is_field => Some(Clue::Case(callee.title())),
        ("{", _) => {
            // An arm, or the last expression of a block, is the value of whatever the block is given to.
            let ending = tokens.text(piece.tokens.end);
            let is_value = ending == "," || (piece.index + 1 == piece.count && ending != ";");
            let header = header(nesting, open);
            let statement = nesting.piece(open).tokens.start;
            if is_value && of_piece(nesting, statement..open).is_some() {
                return header.map(Clue::Case);
            }
            Some(Clue::Condition(header))
        }
        ("(", Some(callee)) if matches!(callee.name, "Some" | "Ok" | "Err") => None,
        ("(", Some(callee)) => {
            let names = callee.parameters(piece.count, parameters);
            let name = names.and_then(|names| names.get(piece.index)).filter(|name| !name.is_empty()).cloned();
            let value = name.is_some().then(|| piece.tokens.clone());
            let part = (piece.count > 1).then(|| name.unwrap_or_else(|| format!("#{}", piece.index + 1)));
            Some(Clue::Call { title: callee.title(), part, value })
        }
        _ => {
            // A tuple of components, as in `spawn((Speed(3.0), Ball))`, says less than each component does.
            let is_bundle = tokens.text(open) == "(" && tokens.before(open) == "(";
            if is_bundle && tokens.text(piece.tokens.start).starts_with(char::is_uppercase) {
                return Some(Clue::Condition(None));
            }
            (piece.count > 1).then_some(Clue::Element(piece.index))
        }
    }
}

/// The `if`, `else` or loop that a block belongs to.
fn header(nesting: &Nesting<'_>, brace: usize) -> Option<String> {
    let tokens = nesting.tokens;
    let first = nesting.piece(brace).tokens.start;
    let mut index = brace;
    for _ in 0..REACH {
        index = index.checked_sub(1).filter(|&index| index >= first)?;
        match tokens.text(index) {
            "if" | "else" | "while" => return Some(nesting.quote(index..brace)),
            "for" => return Some(nesting.quote(index..tokens.find(index..brace, &["in"])?)),
            "}" | "match" | "|" | "||" | "=>" if index + 1 == brace || tokens.text(index) != "||" => return None,
            ")" | "]" => index = tokens.all[index].partner,
            _ => {}
        }
    }
    None
}

/// A widget's label, or the text that is drawn.
fn nearest_string(nesting: &Nesting<'_>, token: usize) -> Option<String> {
    let mut piece = nesting.piece(token);
    for _ in 0..DEPTH {
        let first = piece.tokens.clone().take(MAX_STATEMENT).find(|&index| nesting.tokens.is(index, TokenKind::Text));
        if let Some(index) = first {
            return Some(nesting.quote(index..index + 1));
        }
        piece = nesting.piece(piece.open.filter(|_| !nesting.is_statement(piece))?);
    }
    None
}

/// The first line of the comment on the lines before a token.
fn comment_above(tokens: &Tokens<'_>, token: usize) -> Option<String> {
    let gap = tokens.source.get(tokens.all[token.checked_sub(1)?].end()..tokens.all[token].start)?;
    // The first line is the rest of the one before.
    let comment = gap.lines().skip(1).take(REACH).find_map(|line| line.trim().strip_prefix("//"))?;
    let words = comment.trim_start_matches(['/', ' ']).trim_end_matches('.');
    let mut quoted: String = words.chars().filter(|c| !c.is_control()).take(MAX_COMMENT).collect();
    if words.chars().count() > MAX_COMMENT {
        quoted.push('…');
    }
    Some(quoted).filter(|quoted| !quoted.is_empty())
}
