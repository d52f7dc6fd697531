//! One line of the panel, and the details that tell it from its namesakes.

use std::collections::HashMap;

use tune_source::{Document, Kind, Position, Site};

use super::clues::{self, Clues};
use super::compounds::Compound;
use super::nesting::{Literals, Nesting};
use super::stretch::Stretch;
use crate::store::Parameters;

const SEPARATOR: &str = " · ";

/// A literal, or those of a colour or a vector.
pub struct Line {
    /// The index of its first site.
    pub first: usize,
    pub compound: Option<Compound>,
    pub clues: Clues,
    pub is_minor: bool,
    /// Its code, unless its purpose says all.
    code: Option<Stretch>,
    /// Its name is these three together.
    head: String,
    details: Vec<String>,
    turn: Option<String>,
    /// Its head, before any code took that one's place.
    first_head: String,
}

impl Line {
    /// The line that starts at the site `first`.
    pub fn new(nesting: &Nesting<'_>, document: &Document, first: usize, parameters: [&Parameters; 2]) -> Self {
        let (sites, site) = (&document.sites, &document.sites[first]);
        let language = document.shader_of(site).map(|shader| shader.syntax);
        let compound = Compound::starting_at(nesting, &sites[first..], parameters, language);
        let mut subject = compound.as_ref().map_or_else(|| nesting.tokens_of(site), |compound| compound.tokens.clone());
        let is_converted = (subject.end..subject.end + 4).map(|it| nesting.tokens.text(it)).eq([".", "into", "(", ")"]);
        if site.is_name() && is_converted {
            subject.end += 4;
        }
        let mut clues = Clues::gather(nesting, subject.clone(), parameters);
        let own = &sites[first..first + compound.as_ref().map_or(1, |compound| compound.parts.len())];
        let is_plain = own.iter().all(is_zero_or_one) && !compound.as_ref().is_some_and(|it| it.is_colour);
        let is_minor = clues.is_index || (is_plain && !clues.is_declared);

        // A pattern does not go into the variable that its `match` sets.
        if site.position == Position::Pattern {
            (clues.purpose, clues.call, clues.operand) = (None, None, None);
        }
        let marked = match &compound {
            Some(compound) => {
                let close = subject.end - 1;
                let open = nesting.tokens.all[close].partner;
                format!("{}{}…{}", compound.title, nesting.tokens.text(open), nesting.tokens.text(close))
            }
            None => nesting.spell(subject.clone(), Literals::Shown),
        };
        let bounds = clues.purpose.as_ref().map_or(0..nesting.tokens.all.len(), |purpose| purpose.value.clone());
        // A name's control shows it already, so its call says enough.
        let code =
            Stretch::around(nesting, &subject, &marked, &bounds).filter(|_| !site.is_name() || clues.call.is_none());
        let constructor = compound.as_ref().map(|compound| compound.title.clone()).filter(|call| !call.is_empty());
        let head = match &clues.purpose {
            Some(_) if site.position == Position::Length => Some(site.name.to_string()),
            Some(purpose) => Some(purpose.name.clone()),
            None => clues.call.clone().or(constructor).or_else(|| clues.operand.clone()),
        };
        // Only the last expression of a block has neither a purpose nor any code around it. The scanner names it.
        let head = head.or_else(|| Some(code.as_ref()?.name.clone())).unwrap_or_else(|| site.name.to_string());
        Self { first, compound, clues, is_minor, code, first_head: head.clone(), head, details: Vec::new(), turn: None }
    }

    /// What `set` takes.
    pub fn name(&self) -> String {
        let mut name = self.head.clone();
        for detail in &self.details {
            name += SEPARATOR;
            name += detail;
        }
        self.turn.iter().fold(name, |name, turn| format!("{name} {turn}"))
    }

    /// Its head, with only those details that are its operand or the name of something.
    fn bare_name(&self) -> String {
        let is_name = |detail: &&String| {
            let is_path = detail.chars().all(|it| it.is_alphanumeric() || matches!(it, '_' | ':'));
            is_path && self.clues.details[clues::COMMENT].as_ref() != Some(detail)
        };
        let details = self.details.iter().filter(|it| is_name(it) || self.clues.operand.as_ref() == Some(it));
        details.fold(self.first_head.clone(), |name, detail| name + SEPARATOR + detail)
    }

    /// Its purpose, its code, and the details that the code does not have.
    pub fn shown(&self) -> Option<String> {
        let code = self.code.as_ref()?;
        let purpose = self.clues.purpose.is_some().then_some(&self.head);
        let is_news = |detail: &&String| {
            ![&code.name, &code.shown].iter().any(|code| code.contains(*detail))
                && self.clues.operand.as_ref() != Some(detail)
        };
        let details = self.details.iter().filter(is_news);
        let parts = purpose.into_iter().chain([&code.shown]).chain(details).chain(&self.turn);
        Some(parts.map(String::as_str).collect::<Vec<_>>().join(SEPARATOR))
    }

    fn add_code(&mut self, name: String) {
        if self.clues.purpose.is_none() {
            self.head = name;
        } else {
            self.details.retain(|detail| !name.contains(detail.as_str()));
            self.details.push(name);
        }
    }
}

fn is_zero_or_one(site: &Site) -> bool {
    let number = site.literal.as_ref().ok().and_then(|literal| literal.value.parse::<f64>().ok());
    number.is_some_and(|number| [0.0, 1.0].contains(&number.abs()))
}

/// Adds details to the lines of a function that have one name, as long as they tell some apart.
pub fn tell_apart(lines: &mut [Line], sites: &[Site]) {
    let add_detail = |line: &mut Line, detail| line.details.push(detail);
    let mut groups = namesakes(lines, sites, Line::name);
    groups = divide(lines, groups, |line| line.clues.operand.clone().filter(|it| *it != line.head), add_detail);
    for kind in 0..clues::DETAILS {
        groups = divide(lines, groups, |line| line.clues.details[kind].clone(), add_detail);
    }
    divide(lines, groups, |line| Some(line.code.as_ref()?.name.clone()), Line::add_code);

    // Where the code is the same word for word, only the order is left.
    for (index, turn) in turns(namesakes(lines, sites, Line::name)) {
        lines[index].turn = Some(turn);
    }
}

/// The name of each line for somebody who is not to read the source.
pub fn public_names(lines: &[Line], sites: &[Site]) -> Vec<String> {
    let mut names: Vec<String> = lines.iter().map(Line::bare_name).collect();
    for (index, turn) in turns(namesakes(lines, sites, Line::bare_name)) {
        names[index] += &format!(" {turn}");
    }
    names
}

/// Each line of the groups, with its place in its own.
fn turns(groups: Vec<Vec<usize>>) -> impl Iterator<Item = (usize, String)> {
    groups.into_iter().flat_map(|group| {
        let size = group.len();
        group.into_iter().zip(1..).map(move |(index, turn)| (index, format!("({turn} of {size})")))
    })
}

fn namesakes(lines: &[Line], sites: &[Site], name_of: fn(&Line) -> String) -> Vec<Vec<usize>> {
    let mut groups: HashMap<_, Vec<usize>> = HashMap::new();
    for (index, line) in lines.iter().enumerate() {
        // A string or a name has another control than a number, and must not change that one's name.
        let site = &sites[line.first];
        let is_text =
            site.position != Position::Constant && site.literal.as_ref().is_ok_and(|it| it.kind == Kind::String);
        groups.entry((&site.scope, line.is_minor, is_text, site.is_name(), name_of(line))).or_default().push(index);
    }
    groups.into_values().filter(|group| group.len() > 1).collect()
}

/// Adds one kind of detail to each group that it divides. Gives the groups that remain.
fn divide(
    lines: &mut [Line],
    groups: Vec<Vec<usize>>,
    detail_of: impl Fn(&Line) -> Option<String>,
    add: impl Fn(&mut Line, String),
) -> Vec<Vec<usize>> {
    let mut remaining = Vec::new();
    for group in groups {
        let mut parts: HashMap<Option<String>, Vec<usize>> = HashMap::new();
        for index in group {
            parts.entry(detail_of(&lines[index])).or_default().push(index);
        }
        let divides = parts.len() > 1;
        for (detail, part) in parts {
            if let Some(detail) = detail.filter(|_| divides) {
                part.iter().for_each(|&index| add(&mut lines[index], detail.clone()));
            }
            if part.len() > 1 {
                remaining.push(part);
            }
        }
    }
    remaining
}
