//! Values as they are laid over a data file's text.

use tune_agent::message::FileEdit;
use tune_source::Id;
use tune_source::patch::Patch;

use super::{Project, SourceFile};

impl Project {
    /// The edits that give `file` those of the `values` that are in it, in the order of its text.
    pub fn file_edits<'a>(
        &self,
        file: &SourceFile,
        values: impl Iterator<Item = (&'a Id, &'a String)>,
    ) -> Vec<FileEdit> {
        let patch = |(&id, value): (&Id, &String)| {
            let place = self.place(id).filter(|place| place.file.name == file.name)?;
            let patch = file.document.patch(place.site(), self.entry(id)?.target.kind, value);
            Some((place.index, id, value.clone(), patch))
        };
        let mut patches: Vec<_> = values.filter_map(patch).collect();
        patches.sort_by_key(|&(index, ..)| index);
        file.document.fit(patches.iter_mut().map(|(index, .., patch)| (*index, patch)));
        let edit = |(_, id, value, Patch { span, text }): (usize, Id, String, Patch)| FileEdit {
            id: id.to_string(),
            value,
            start: span.start as u32,
            end: span.end as u32,
            spelling: text,
        };
        patches.into_iter().map(edit).collect()
    }
}
