//! Decides which changes the compiler's errors are about.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use crate::compiler::Rejection;
use crate::survey::{ConstantId, Survey};

/// The errors for moving out of a reference or an array, and for borrowing mutably through a reference.
const NEEDS_OWN_VALUE: [&str; 3] = ["E0507", "E0508", "E0596"];

/// Something that is changed, and that can be left as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Subject {
    Constant(ConstantId),
    /// One of the survey's uses, which turned out to mean something else.
    Use(usize),
    /// A use that reads the kept value in place, and turned out to move it or to change it.
    Place(usize),
    /// A file, and one of its sites.
    Literal(usize, usize),
    /// The same, for an integer whose call turned out to take no float.
    Fraction(usize, usize),
    /// A file, and one of its variables that a loop computes again.
    Variable(usize, usize),
    /// A file, and the byte at which it calls Bevy's plugin.
    Hook(usize, usize),
    /// A file, and the byte at which it has or includes a shader.
    Shader(usize, usize),
}

/// A change, at its place in the original text.
pub struct Suspect {
    pub file: usize,
    pub span: Range<usize>,
    pub subject: Subject,
}

/// How far from an error to look. A wider look is taken only if no error has a nearer cause.
#[derive(Clone, Copy)]
pub enum Reach {
    Span,
    Name,
    /// Any name in the generated file that the error is in.
    Generated,
    Note,
    Line,
    Block,
}

impl Reach {
    pub const NEAR: &[&[Self]] = &[&[Self::Span, Self::Name]];
    pub const ALL: &[&[Self]] =
        &[&[Self::Span, Self::Name], &[Self::Generated], &[Self::Note], &[Self::Line], &[Self::Block]];
}

/// What to leave alone from now on, and for which error. `getters` are the methods that uses call.
pub fn blame<'a>(
    survey: &Survey,
    suspects: &[Suspect],
    errors: &'a [Rejection],
    getters: &[&str],
    looks: &[&[Reach]],
) -> BTreeMap<Subject, &'a Rejection> {
    let mut blamed = BTreeMap::new();
    for reaches in looks {
        for error in errors {
            let found =
                reaches.iter().map(|&reach| near(survey, suspects, error, reach)).find(|found| !found.is_empty());
            let mut found = found.unwrap_or_default();
            // The values in it may yet be live without it.
            let is_hook = |suspect: &&Suspect| matches!(suspect.subject, Subject::Hook(..));
            if found.iter().any(is_hook) {
                found.retain(is_hook);
            }
            let lacks = |getter: &&str| error.message.contains(&format!("named `{getter}`"));
            let is_mistaken = error.code == "E0599" && getters.iter().any(lacks);
            // No reference that is `'static` comes of a move or a mutable borrow, so a copy will do there.
            let first =
                found.iter().filter(|it| matches!(it.subject, Subject::Place(_))).min_by_key(|it| it.span.start);
            if let Some(place) = first.filter(|_| NEEDS_OWN_VALUE.contains(&error.code.as_str())) {
                blamed.insert(place.subject, error);
                continue;
            }
            for suspect in &found {
                match suspect.subject {
                    Subject::Place(index) if is_mistaken && found.len() == 1 => {
                        blamed.insert(Subject::Use(index), error);
                    }
                    Subject::Use(index) | Subject::Place(index) if !is_mistaken || found.len() > 1 => {
                        blamed.extend(survey.uses[index].constants.iter().map(|&id| (Subject::Constant(id), error)));
                    }
                    subject => drop(blamed.insert(subject, error)),
                }
            }
        }
        if !blamed.is_empty() {
            break;
        }
    }
    blamed
}

fn near<'a>(survey: &Survey, suspects: &'a [Suspect], error: &Rejection, reach: Reach) -> Vec<&'a Suspect> {
    let mut spans = Vec::new();
    for (file, span) in if matches!(reach, Reach::Note) { &error.notes } else { &error.spans } {
        let source = &survey.files[*file];
        let line = |offset| source.document.line_span(source.document.line_of(offset));
        match reach {
            Reach::Span | Reach::Note => spans.push((*file, span.clone())),
            Reach::Name | Reach::Generated => {}
            Reach::Line => spans.push((*file, line(span.start).start..line(span.end).end)),
            Reach::Block => {
                let blocks = source.outline.scopes.iter().filter(|scope| scope.span.contains(&span.start));
                spans.extend(blocks.map(|scope| (*file, scope.span.clone())));
            }
        }
    }
    if matches!(reach, Reach::Name | Reach::Generated) {
        // A use that the survey did not see, as in generated code or through a type alias.
        let code = match (reach, &error.unknown_file) {
            (Reach::Name, _) => error.quoted.clone(),
            (_, Some(path)) => std::fs::read_to_string(path).unwrap_or_default(),
            (_, None) => String::new(),
        };
        let words: HashSet<&str> =
            code.split(|character: char| !character.is_alphanumeric() && character != '_').collect();
        let is_named = |suspect: &&Suspect| match suspect.subject {
            Subject::Constant(id) => words.contains(survey.constant(id).name.as_str()),
            _ => false,
        };
        return suspects.iter().filter(is_named).collect();
    }
    spans.sort_by_key(|(_, span)| span.len());
    let touching = |(file, span): &(usize, Range<usize>)| {
        let touches = |it: &&Suspect| it.file == *file && it.span.start <= span.end && span.start <= it.span.end;
        let mut found: Vec<&Suspect> = suspects.iter().filter(touches).collect();
        // An error at a use is not about the constant whose value holds it.
        if let Some(&exact) = found.iter().find(|it| it.span.end == span.start && span.is_empty()) {
            found = vec![exact];
        }
        found
    };
    spans.iter().map(touching).find(|found| !found.is_empty()).unwrap_or_default()
}
