//! Has the program's types make values of a file's text.

use std::any::TypeId;
use std::sync::Arc;

use tune_agent::message::FileEdit;
use tune_agent::{Landing, trial};

use super::file::File;
use super::overlay::judge;
use crate::loading::{self, Input, LoadError, Rejection, Trace};

/// One load of a file, whatever its type.
pub trait Reader: Send + Sync {
    /// Readers of one type make the same notes.
    fn makes(&self) -> TypeId;

    /// Makes a value, and gives what puts it in force.
    fn prepare(self: Arc<Self>, input: &Input<'_>, trace: &mut Trace) -> Result<Landing, Rejection>;
}

impl File {
    pub(super) fn input<'a>(&self, text: &'a str) -> Input<'a> {
        Input::new(loading::syntax_of(&self.id.name), text)
    }

    pub(super) fn build(&self, readers: &[Arc<dyn Reader>], text: &str) -> Result<Vec<Landing>, LoadError> {
        let prepare =
            |input: &Input<'_>| readers.iter().map(|it| it.clone().prepare(input, &mut Trace::default())).collect();
        self.input(text).build(&self.id.name, prepare)
    }

    /// Builds from `text` with the edits that the readers accept, and tells the host of the others.
    pub(super) fn build_edited(
        &self,
        readers: &[Arc<dyn Reader>],
        text: &str,
        edits: &[FileEdit],
    ) -> Option<(Arc<str>, Vec<Landing>)> {
        let verdict = judge(text, edits, |text| self.build(readers, text));
        if !verdict.refused.is_empty() {
            verdict.refused.iter().for_each(|(edit, reason)| trial::note_refusal(&edit.id, reason));
            self.tell_host(|report| report.refused = verdict.refused);
        }
        verdict.accepted.map(|(text, landings)| (text.into(), landings))
    }
}
