//! The literals that `--auto` must leave constant. Their edits are written into the mirror.

use std::collections::HashMap;

use tune_host::project::State;
use tune_host::{CompiledIn, Project};
use tune_source::Id;
use tune_source::patch::Patch;

use super::crates;
use crate::survey::Survey;

/// A pending edit, at a site of the survey.
pub struct Edit {
    pub file: usize,
    pub site: usize,
    pub id: Id,
    /// In plain form.
    pub value: String,
    pub patch: Patch,
}

/// What the crate with this root file tells a host. It changes only when the crate is compiled again anyway.
pub fn compiled_in(survey: &Survey, edits: &[Vec<&Edit>], root: usize) -> CompiledIn {
    let linked = crates::linked_by(survey, root);
    let mut compiled_in = CompiledIn::default();
    for (index, file) in survey.files.iter().enumerate() {
        if file.roots.iter().any(|root| linked.contains(root)) {
            let values = edits[index].iter().map(|edit| (edit.id.to_string(), edit.value.clone()));
            compiled_in.0.insert(file.name.clone(), values.collect());
        }
    }
    compiled_in
}

/// Every edit of Rust source that is in force, in the order of the text.
pub fn pending_edits(survey: &Survey) -> Vec<Edit> {
    let mut project = Project::unread(survey.workspace.clone());
    if project.has_nothing_to_restore() {
        return Vec::new();
    }
    project.refresh();
    let files: HashMap<&str, usize> = survey.files.iter().map(|file| file.name.as_str()).zip(0..).collect();
    let mut edits = Vec::new();
    for entry in project.pending().into_iter().filter(|entry| entry.state == State::Edited) {
        let Some((place, &file)) = entry.place.as_ref().zip(files.get(&*entry.target.file)) else { continue };
        let document = &survey.files[file].document;
        // If the file was saved a moment ago, the next restart builds again.
        if document.digest() == place.file.document.digest() {
            let mut patch = document.patch(place.site(), entry.target.kind, &entry.value);
            // The mirror keeps every line where it is.
            if patch.text.contains('\n') {
                patch.text = format!("{:?}", entry.value);
            }
            edits.push(Edit { file, site: place.index, id: entry.id, value: entry.value, patch });
        }
    }
    edits
}
