//! Decides which variables are computed again at each turn of a loop below them, and so follow their edits.

use std::collections::BTreeSet;

use tune_source::rust::{Tokens, arithmetic_loops};

use super::names::Names;
use crate::conversion::{Refused, Subject};
use crate::survey::Survey;

/// The loops of one file that compute variables again: the byte at which each one's body starts, and its variables.
///
/// `reads` are the bytes at which the file has a live value.
pub fn loops(
    survey: &Survey,
    file: usize,
    names: &Names<'_>,
    reads: &BTreeSet<usize>,
    refused: &Refused,
) -> Vec<(usize, Vec<usize>)> {
    let (outline, text) = (&survey.files[file].outline, &survey.files[file].document.text);
    if outline.loops.is_empty() {
        return Vec::new();
    }
    // Whether each can be computed again, and whether that would follow an edit.
    let (mut is_pure, mut follows) = (Vec::new(), Vec::new());
    for (index, variable) in outline.variables.iter().enumerate() {
        let has_read = reads.range(variable.value.clone()).next().is_some();
        is_pure.push(
            variable.inputs.iter().all(|&input| is_pure[input])
                && outline.constant_at(variable.start).is_none()
                && !refused.contains_key(&Subject::Variable(file, index))
                && names.has_no_effects(file, &variable.needs),
        );
        follows.push(is_pure[index] && (has_read || variable.inputs.iter().any(|&input| follows[input])));
    }
    // A loop that only does arithmetic shows nothing until it is over.
    let arithmetic = arithmetic_loops(&Tokens::new(text).expect("the survey has scanned it"));
    let others = outline.loops.iter().filter(|found| arithmetic.binary_search(&found.start).is_err());
    let chosen = others.map(|found| (found.body, found.variables.iter().copied().filter(|&it| follows[it]).collect()));
    chosen.filter(|(_, variables): &(usize, Vec<usize>)| !variables.is_empty()).collect()
}
