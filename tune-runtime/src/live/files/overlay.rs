//! Pending edits, laid over a file's text. The program reads what `apply` would write.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};

use tune_source::patch::{self, Patch};
use tune_source::{Document, Id};

use crate::live::lock;
use crate::loading::LoadError;

/// By the real path of the file, whether or not it has been loaded yet.
static OVERLAYS: LazyLock<Mutex<HashMap<PathBuf, Arc<Overlay>>>> = LazyLock::new(Mutex::default);

/// The edits in force in one version of a file.
pub struct Overlay {
    pub document: Arc<Document>,
    /// In the order of their sites.
    pub edits: Vec<Edit>,
}

#[derive(Clone)]
pub struct Edit {
    pub id: Id,
    pub value: String,
    pub patch: Patch,
}

/// What the program's types made of an overlay.
pub struct Verdict<T> {
    /// The text with the edits that they accept, and what they built from it.
    pub accepted: Option<(String, T)>,
    /// Each other edit's id and value, and the reason.
    pub refused: Vec<(Id, String, String)>,
}

pub fn set_overlays(change: impl FnOnce(&mut HashMap<PathBuf, Arc<Overlay>>)) {
    change(&mut lock(&OVERLAYS));
}

pub fn has_edits(real: &Path) -> bool {
    Overlay::of(real).is_some()
}

impl Overlay {
    pub fn of(real: &Path) -> Option<Arc<Self>> {
        lock(&OVERLAYS).get(real).cloned()
    }

    pub fn text_with<'a>(&self, edits: impl IntoIterator<Item = &'a Edit>) -> String {
        let mut patches: Vec<Patch> = edits.into_iter().map(|edit| edit.patch.clone()).collect();
        self.document.fit(&mut patches.iter_mut().collect::<Vec<_>>());
        patch::apply(&self.document.text, &patches).unwrap_or_else(|| self.document.text.clone())
    }

    /// Tries all the edits together, and halves whatever fails, so that a bad one costs few tries.
    pub fn judge<T>(&self, build: impl Fn(&str) -> Result<T, LoadError>) -> Verdict<T> {
        let mut verdict = Verdict { accepted: None, refused: Vec::new() };
        let (mut kept, mut untried) = (Vec::new(), vec![&self.edits[..]]);
        while let Some(edits) = untried.pop() {
            let text = self.text_with(kept.iter().copied().chain(edits));
            match (build(&text), edits) {
                (Ok(built), _) => {
                    verdict.accepted = Some((text, built));
                    kept.extend(edits);
                }
                (Err(_), []) => {}
                (Err(error), [edit]) => verdict.refused.push((edit.id, edit.value.clone(), error.reason)),
                (Err(_), _) => {
                    let (first, second) = edits.split_at(edits.len() / 2);
                    untried.extend([second, first]);
                }
            }
        }
        verdict
    }
}
