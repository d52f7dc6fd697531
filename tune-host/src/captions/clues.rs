//! Gathers what the code around a literal says about it, from the inside out.

use std::ops::Range;

use tune_source::rust::item::{self, ItemKind};
use tune_source::rust::{TokenKind, Tokens, is_keyword};

use super::calls::Callee;
use super::nesting::{Nesting, Piece};
use super::operand;
use crate::store::Parameters;

/// How many kinds of detail there are.
pub const DETAILS: usize = 6;
/// How many brackets outwards are looked at.
const DEPTH: usize = 12;
/// How far into a statement its `=` or `=>` is looked for, and how far back a block's `if`, in words and brackets.
const REACH: usize = 32;
const ASSIGNMENTS: [&str; 9] = ["=", "+=", "-=", "*=", "/=", "%=", "^=", "&=", "|="];

pub struct Clues {
    /// Its shortest name.
    pub name: Option<String>,
    /// What could tell it from others of that name, the most telling first. The first is its operand.
    pub details: [Option<String>; DETAILS],
    /// Whether it is the value of a constant or a field.
    pub is_declared: bool,
    /// Whether it is all of an index, as in `rows[0]`.
    pub is_index: bool,
}

/// One thing that a literal stands in.
enum Clue {
    /// A constant, binding, field or assignment.
    Label { name: String, is_declared: bool },
    /// `part` is the parameter, where there are several.
    Call { title: String, part: Option<String> },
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
        let mut operand = operand::describe(nesting, &subject);
        let is_whole = operand.is_none();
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

        let name = match (label, part, call) {
            (Some(label), Some(part), _) => {
                let name = steps.remove(label).text();
                let is_element = |step: &&Clue| matches!(step, Clue::Element(_));
                let end = part + steps[part..label].iter().take_while(is_element).count().max(1);
                Some(name + &steps[part..end].iter_mut().rev().map(Clue::take_part).collect::<String>())
            }
            (Some(label), None, _) => Some(steps.remove(label).text()),
            (None, Some(part), _) if matches!(steps[part], Clue::Call { .. }) => Some(steps.remove(part).text()),
            (None, _, Some(call)) if is_whole => {
                let index = part.filter(|&part| part < call).map(|part| steps[part].take_part());
                Some(steps.remove(call).text() + &index.unwrap_or_default())
            }
            _ if is_index => {
                let open = subject.start - 1;
                Some(nesting.quote(operand::start_before(tokens, open)..subject.end + 1))
            }
            // A colour or a vector is better known by its constructor.
            _ if is_whole && tokens.is(subject.end - 1, TokenKind::Close) => None,
            _ if is_whole => steps.iter().position(Clue::is_case).map(|first| steps.remove(first).text()),
            _ => operand.take(),
        };

        let (conditions, owners): (Vec<Clue>, Vec<Clue>) =
            steps.into_iter().partition(|step| matches!(step, Clue::Condition(_)));
        let texts = |steps: Vec<Clue>| steps.into_iter().map(Clue::text).filter(|text| !text.is_empty());
        let (mut conditions, mut owners) = (texts(conditions), texts(owners));
        let details = [operand, owners.next(), owners.next(), conditions.next(), owners.next(), conditions.next()];
        Self { name: name.filter(|name| !name.is_empty()), details, is_declared, is_index }
    }
}

impl Clue {
    fn text(self) -> String {
        match self {
            Self::Call { title, part: Some(part) } => format!("{title} {part}"),
            Self::Label { name: text, .. } | Self::Call { title: text, .. } | Self::Case(text) => text,
            Self::Element(index) => format!("[{index}]"),
            Self::Condition(text) => text.unwrap_or_default(),
        }
    }

    fn is_case(&self) -> bool {
        matches!(self, Self::Case(_) | Self::Condition(Some(_)))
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
                steps.push(Clue::Label { name: tokens.text(item.name).to_owned(), is_declared: true });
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
    let start = before.start;
    if tokens.is(start, TokenKind::Word) && tokens.text(start + 1) == ":" && start + 1 < before.end {
        return Some(Clue::Label { name: nesting.quote(start..start + 1), is_declared: true });
    }
    if tokens.text(start) == "for" {
        let pattern = start..tokens.find(start..before.end.min(start + REACH), &["in"])?;
        let is_in_header = tokens.text(before.end) != "{";
        return is_in_header.then(|| Clue::Label { name: nesting.quote(pattern), is_declared: false });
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
            let name = nesting.quote(name);
            let name = if word == "=" { name } else { format!("{name} {word}") };
            return Some(Clue::Label { name, is_declared: false }).filter(|_| tokens.text(start + 1) != "_");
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
            let key = callee.key(piece.count);
            let names = parameters.iter().find_map(|known| known.of(&key)).filter(|_| !callee.is_macro);
            let name = names.and_then(|names| names.get(piece.index)).filter(|name| !name.is_empty()).cloned();
            let part = (piece.count > 1).then(|| name.unwrap_or_else(|| format!("#{}", piece.index + 1)));
            Some(Clue::Call { title: callee.title(), part })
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
