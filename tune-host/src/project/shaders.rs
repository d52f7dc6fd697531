//! Shaders with their edits in them, and the edits that would make one invalid.

use std::collections::HashSet;
use std::sync::Arc;

use tune_source::Id;
use tune_source::patch::Patch;
use tune_source::shader::Shader;

use super::{Entry, Place, Plan, Project, REJECTED, Replacement, Selection, SourceFile};
use crate::{Error, shader_compiler};

/// What [`Project::flag`] takes: an edit's id, its value, and the reason.
pub(crate) type Rejection = (Id, String, String);

impl Place {
    /// The shader that it is in.
    pub fn shader(&self) -> Option<&Shader> {
        self.file.document.shader_of(self.site())
    }
}

impl Entry {
    /// Whether it is a shader's number.
    pub fn is_in_shader(&self) -> bool {
        self.place.as_ref().is_some_and(|place| place.site().is_in_shader())
    }

    /// Whether it is in a shader that no compiler of this process can judge.
    pub(crate) fn is_in_unjudged_shader(&self) -> bool {
        let place = self.place.as_ref();
        place.is_some_and(|it| it.shader().is_some_and(|shader| !shader_compiler::can_judge(&it.file.document, shader)))
    }

    /// Whether it is in a shader, and has an edit that a compiler has rejected.
    pub(crate) fn has_rejected_shader_edit(&self) -> bool {
        self.is_in_shader() && self.state.conflict().is_some_and(|conflict| conflict.is_rejected())
    }
}

impl Project {
    /// A shader's text with those of the `values` that are in it, and whether there are any.
    pub fn shader_text<'a>(
        &self,
        file: &SourceFile,
        shader: &Shader,
        values: impl Iterator<Item = (&'a Id, &'a String)>,
    ) -> Option<(String, bool)> {
        let document = &file.document;
        let patch = |(&id, value): (&Id, &String)| {
            let place = self.place(id).filter(|it| it.file.name == file.name && shader.sites.contains(&it.index))?;
            Some(document.patch(place.site(), place.site().literal.as_ref().ok()?.kind, value))
        };
        let patches: Vec<Patch> = values.filter_map(patch).collect();
        let is_edited = !patches.is_empty();
        Some((shader.text(document, patches)?, is_edited))
    }

    /// Makes conflicts of the edits that leave a shader invalid, in the files that hold any of these values.
    pub fn judge_shaders(&mut self, ids: impl IntoIterator<Item = Id>) -> Result<(), Error> {
        let in_shader = |id: Id| self.place(id).filter(|place| place.site().is_in_shader());
        let files: HashSet<&Arc<str>> = ids.into_iter().filter_map(in_shader).map(|place| &place.file.name).collect();
        if files.is_empty() {
            return Ok(());
        }
        let is_concerned = |&id: &Id| in_shader(id).is_some_and(|place| files.contains(&place.file.name));
        let ids = Some(self.placements.ids().filter(is_concerned).collect());
        let rejections = self.plan(&Selection { ids, force: false, with_unticked: true }).take_out_invalid_shaders();
        if rejections.is_empty() { Ok(()) } else { self.flag(&rejections) }
    }
}

impl Plan {
    /// Takes out the edits that would leave a shader invalid.
    pub(crate) fn take_out_invalid_shaders(&mut self) -> Vec<Rejection> {
        let start = |edit: &Replacement| edit.place.shader().map(|shader| shader.span.start);
        let by_shader =
            self.replacements.chunk_by(|left, right| left.shares_file(right) && start(left) == start(right));
        let rejections: Vec<Rejection> = by_shader.flat_map(rejections).collect();
        let rejected: HashSet<Id> = rejections.iter().map(|(id, ..)| *id).collect();
        self.replacements.retain(|edit| !rejected.contains(&edit.id));
        rejections
    }
}

/// Of the edits of one shader, blames each with which it stops compiling, taking them in the order in which they were made.
fn rejections(edits: &[Replacement]) -> Vec<Rejection> {
    let document = &edits[0].place.file.document;
    let Some(shader) = edits[0].place.shader().filter(|shader| shader_compiler::can_judge(document, shader)) else {
        return Vec::new();
    };
    let fault = |edits: &[&Replacement]| {
        let text = shader.text(document, edits.iter().map(|edit| edit.patch.clone()))?;
        shader_compiler::fault(document, shader, &text)
    };
    let mut edits = Vec::from_iter(edits);
    edits.sort_by_key(|edit| edit.key);
    let (mut rejections, mut good) = (Vec::new(), 0);
    while let Some(mut reason) = fault(&edits).filter(|_| good < edits.len()) {
        // The first `good` of them compile, and the first `bad` do not. Mostly the latest is to blame.
        let mut bad = edits.len();
        let mut middle = bad - 1;
        while good < middle {
            match fault(&edits[..middle]) {
                Some(earlier) => (bad, reason) = (middle, earlier),
                None => good = middle,
            }
            middle = good.midpoint(bad);
        }
        let edit = edits.remove(good);
        rejections.push((edit.id, edit.value.clone(), format!("{REJECTED}{reason}")));
    }
    rejections
}
