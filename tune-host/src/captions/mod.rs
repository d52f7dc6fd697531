//! Names the literals that nobody wrapped one by one, so that a person can tell them apart.
//!
//! A caption is only shown. It has no part in a site's id, so it can improve from release to release.

mod calls;
mod clues;
mod compounds;
mod contrast;
mod nesting;
mod operand;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use tune_source::rust::Tokens;
use tune_source::{Document, Kind, Position, Row, Site, Wrapper};

pub use calls::{declared_parameters, is_declared_in, wanted_parameters};
use clues::Clues;
use compounds::Compound;
use nesting::Nesting;

use crate::store::Parameters;

/// How a literal is shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Caption {
    /// Its name, or that of its row.
    pub name: Arc<str>,
    /// What it is combined with, if its name does not say.
    pub operand: Option<String>,
    /// Its place in a colour or a vector.
    pub row: Option<Row>,
    /// Whether it is an index, or a zero or a one that nothing names.
    pub is_minor: bool,
    /// The least and the greatest value that make sense, where that is known.
    pub bounds: (Option<&'static str>, Option<&'static str>),
}

/// One line of the panel: a literal, or those of a colour or a vector.
struct Line {
    /// The index of its first site.
    first: usize,
    /// The tokens of the literal, or of the whole colour or vector.
    subject: Range<usize>,
    compound: Option<Compound>,
    clues: Clues,
    is_minor: bool,
}

/// Whether a site gets a caption. One that was wrapped by hand has the name that its author expects.
pub(crate) fn is_captioned(site: &Site) -> bool {
    let is_text = site.literal.as_ref().is_ok_and(|literal| matches!(literal.kind, Kind::String | Kind::Char));
    matches!(site.wrapper, None | Some(Wrapper::Function))
        && site.position != Position::Test
        && !site.position.is_structure()
        && (!is_text || site.position == Position::Constant)
}

/// The caption of each of a Rust file's sites. `parameters` are those of functions in other files.
pub fn captions(document: &Document, parameters: &Parameters) -> Vec<Option<Caption>> {
    let mut captions = vec![None; document.sites.len()];
    let Ok(tokens) = Tokens::new(&document.text) else { return captions };
    let nesting = Nesting::new(&tokens);
    let own = declared_parameters(&tokens, false);

    let mut lines: Vec<Line> = Vec::new();
    let mut index = 0;
    while let Some(site) = document.sites.get(index) {
        if !is_captioned(site) {
            index += 1;
            continue;
        }
        let literal = nesting.tokens_of(site);
        let compound = Compound::starting_at(&nesting, &document.sites[index..]);
        let subject = compound.as_ref().map_or(literal, |compound| compound.tokens.clone());
        let clues = Clues::gather(&nesting, subject.clone(), [&own, parameters]);
        let sites = &document.sites[index..index + compound.as_ref().map_or(1, |compound| compound.parts.len())];
        let is_plain = sites.iter().all(is_zero_or_one) && !compound.as_ref().is_some_and(|it| it.is_colour);
        let is_minor = clues.is_index || (is_plain && !clues.is_declared);
        lines.push(Line { first: index, subject, compound, clues, is_minor });
        index += sites.len();
    }

    let names = distinct_names(&nesting, &lines, &document.sites);
    for (Line { first, compound, is_minor, clues, .. }, name) in lines.into_iter().zip(names) {
        let name = Arc::<str>::from(name);
        let [operand, ..] = clues.details;
        let operand = operand.filter(|operand| !name.contains(operand));
        let Some(Compound { call, parts, .. }) = compound else {
            captions[first] = Some(Caption { name, operand, row: None, is_minor, bounds: (None, None) });
            continue;
        };
        for (caption, part) in captions[first..].iter_mut().zip(parts) {
            let row = Row { first, name: name.clone(), part: part.name, call: call.clone() };
            *caption = Some(Caption {
                name: name.clone(),
                operand: operand.clone(),
                row: Some(row),
                is_minor,
                bounds: part.bounds,
            });
        }
    }
    captions
}

fn is_zero_or_one(site: &Site) -> bool {
    let number = site.literal.as_ref().ok().and_then(|literal| literal.value.parse::<f64>().ok());
    number.is_some_and(|number| [0.0, 1.0].contains(&number.abs()))
}

/// Gives each line its shortest name, and adds details while they tell it from others of its function.
fn distinct_names(nesting: &Nesting<'_>, lines: &[Line], sites: &[Site]) -> Vec<String> {
    let name = |line: &Line| match (&line.clues.name, &line.compound) {
        (Some(name), _) => name.clone(),
        (None, Some(compound)) if !compound.call.is_empty() => compound.call.to_string(),
        (None, _) => sites[line.first].name.to_string(),
    };
    let mut names: Vec<String> = lines.iter().map(name).collect();
    let namesakes = |names: &[String]| {
        let mut groups: HashMap<_, Vec<usize>> = HashMap::new();
        for (index, line) in lines.iter().enumerate() {
            groups.entry((&sites[line.first].scope, line.is_minor, &names[index])).or_default().push(index);
        }
        groups.into_values().filter(|group| group.len() > 1).collect::<Vec<_>>()
    };

    for group in namesakes(&names) {
        add_details(&mut names, group, clues::DETAILS, |index, kind| lines[index].clues.details[kind].as_deref());
    }
    for group in namesakes(&names) {
        let gather = |&index: &usize| (index, contrast::gather(nesting, &lines[index].subject));
        let contrasts: HashMap<usize, _> = group.iter().map(gather).collect();
        add_details(&mut names, group, contrast::CONTRASTS, |index, kind| contrasts[&index][kind].as_deref());
    }
    // Where the code is the same word for word, only the order is left.
    for group in namesakes(&names) {
        for (turn, &index) in group.iter().enumerate() {
            names[index] += &format!(" ({} of {})", turn + 1, group.len());
        }
    }
    names
}

/// Goes through the kinds of detail, and adds one to the names of a group wherever it divides that group.
fn add_details<'a>(
    names: &mut [String],
    namesakes: Vec<usize>,
    kinds: usize,
    detail: impl Fn(usize, usize) -> Option<&'a str>,
) {
    let mut groups = vec![namesakes];
    for kind in 0..kinds {
        for group in std::mem::take(&mut groups) {
            let mut parts: HashMap<Option<&str>, Vec<usize>> = HashMap::new();
            for index in group {
                parts.entry(detail(index, kind)).or_default().push(index);
            }
            let divides = parts.len() > 1;
            for (detail, part) in parts {
                if let Some(detail) = detail.filter(|_| divides) {
                    part.iter().for_each(|&index| names[index] += &format!(" · {detail}"));
                }
                if part.len() > 1 {
                    groups.push(part);
                }
            }
        }
    }
}
