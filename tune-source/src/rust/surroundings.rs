//! Hashes an outline into what surrounds each site.

use std::collections::HashMap;

use super::outline::{Mark, Outline, Role};
use super::{TokenKind, Tokens, label};
use crate::Position;
use crate::identity::{Hash, RangeHashes, Surroundings};

/// A body with fewer tokens than this, such as a lone literal, could be anybody's.
const TELLING_TOKENS: usize = 4;

/// What is inherited from a clause's parents.
#[derive(Clone, Copy, Default)]
struct Nest {
    shape: Hash,
    exact: Hash,
    lead: Hash,
}

/// Also gives the hashes of the file's tokens, with the values masked.
pub(super) fn of_marks(tokens: &Tokens<'_>, outline: &Outline) -> (Vec<Surroundings>, RangeHashes) {
    let (shape, exact) = token_hashes(tokens, outline);
    let (shapes, exacts) = (RangeHashes::new(&shape), RangeHashes::new(&exact));

    // A clause is hashed without its nested lists, and each of those with the tokens before it.
    let mut flat = Vec::with_capacity(outline.clauses.len());
    let mut nests: Vec<Nest> = Vec::with_capacity(outline.clauses.len());
    let mut headers: HashMap<usize, (Hash, Hash)> = HashMap::new();
    for clause in &outline.clauses {
        let (mut so_far, mut index) = ((Hash::default(), Hash::default()), clause.tokens.start);
        while index < clause.tokens.end {
            if shape[index].0 != 0 {
                so_far = (so_far.0.and(shape[index]), so_far.1.and(exact[index]));
            }
            if outline.roles[index] == Role::Nested {
                headers.insert(index, so_far);
                index = tokens.after(index);
            } else {
                index += 1;
            }
        }
        flat.push(so_far.0);
        nests.push(clause.parent.map_or_else(Nest::default, |(parent, open)| {
            let (outer, (shape, exact)) = (nests[parent], headers.get(&open).copied().unwrap_or_default());
            let lead = if clause.stands_alone { Hash::default() } else { outer.lead.and(shape) };
            Nest { shape: outer.shape.and(shape), exact: outer.exact.and(exact), lead }
        }));
    }

    let surroundings = outline.marks.iter().map(|mark| {
        let (scope, nest) = (&outline.scopes[mark.scope], nests[mark.clause]);
        let record_index = outline.clauses[mark.clause].record;
        let record = &outline.clauses[record_index];
        let [before, after] = record.neighbours.map(|other| other.map_or_else(Hash::default, |other| flat[other]));
        let name = mark.wrapping.and_then(|wrapping| outline.wrappings[wrapping].options.name.as_deref());
        let label = mark.label.clone().map(|label| label::text(tokens, label)).unwrap_or_default();
        Surroundings {
            scope: scope.hash,
            nest: nest.shape,
            clause: flat[mark.clause].number(mark.in_clause),
            lead: nest.lead,
            record: shapes.of(&record.tokens),
            exact: nest.exact.and(exacts.of(&record.tokens)),
            tokens: record.tokens.clone(),
            neighbours: [before, after]
                .map(|other| (other != flat[record_index]).then(|| other.number(mark.in_clause))),
            name: name.map(|name| Hash::of(name).number(mark.in_wrapping)),
            label: Hash::of(&label).number(mark.in_clause),
            item: scope.own,
            body: shapes.of(&scope.body).number(mark.in_scope),
            body_is_telling: shapes.count(&scope.body) >= TELLING_TOKENS,
            item_sites: scope.sites,
        }
    });
    (surroundings.collect(), shapes)
}

/// For each mark, a hash of its turn in its item, and of all in that item that a running program cannot change.
pub(super) fn turns(tokens: &Tokens<'_>, outline: &Outline, shapes: &RangeHashes) -> Vec<u64> {
    let mut bare_values = vec![Hash::default(); outline.scopes.len()];
    let mut has_strings = vec![false; outline.scopes.len()];
    for mark in &outline.marks {
        let is_name = tokens.is(mark.tokens.start, TokenKind::Word);
        if mark.wrapping.is_none() && !mark.position.is_structure() && !is_name {
            bare_values[mark.scope] = bare_values[mark.scope].and(Hash::of(tokens.source_of(mark.tokens.clone())));
        }
        has_strings[mark.scope] |= mark.position == Position::Constant && tokens.is(mark.tokens.start, TokenKind::Text);
    }
    let turn = |mark: &Mark| {
        let scope = &outline.scopes[mark.scope];
        // A constant's strings are part of its shape, although `--auto` makes them live.
        let shape = if has_strings[mark.scope] { Hash::default().number(scope.sites) } else { shapes.of(&scope.body) };
        // Beside a wrapper, a bare value may be all that tells two branches apart.
        let fixed = if mark.wrapping.is_some() { bare_values[mark.scope] } else { Hash::default() };
        scope.hash.and(shape).and(fixed).and(mark.conditions).number(mark.in_scope).0
    };
    outline.marks.iter().map(turn).collect()
}

/// Each token's hash with values masked, and with them. Zero means that it does not count.
fn token_hashes(tokens: &Tokens<'_>, outline: &Outline) -> (Vec<Hash>, Vec<Hash>) {
    let mask = Hash::of("value");
    let mut shape = Vec::with_capacity(tokens.all.len());
    let mut exact = Vec::with_capacity(tokens.all.len());
    for (token, role) in tokens.all.iter().zip(&outline.roles) {
        let hash = match role {
            Role::Ignored | Role::Separator => Hash::default(),
            _ if token.text.len() > 3 && token.text.contains('\r') => Hash::of(&token.text.replace("\r\n", "\n")),
            _ => Hash::of(token.text),
        };
        shape.push(if matches!(role, Role::Masked) { mask } else { hash });
        exact.push(hash);
    }
    for mark in outline.marks.iter().filter(|mark| mark.tokens.len() == 2 && !mark.position.is_structure()) {
        exact[mark.tokens.end - 1] = exact[mark.tokens.end - 1].number(1);
    }
    (shape, exact)
}
