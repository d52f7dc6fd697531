//! Pending edits, laid over a file's text. The program reads what `apply` would write.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use tune_agent::lock;
use tune_agent::message::{FileEdit, Overlay};
use tune_source::patch::{self, Patch};

use crate::loading::LoadError;

/// By the real path of the file, whether or not it has been loaded yet.
static OVERLAYS: Mutex<BTreeMap<PathBuf, Arc<Overlay>>> = Mutex::new(BTreeMap::new());

/// What the program's types made of an overlay.
pub struct Verdict<T> {
    /// The text with the edits that they accept, and what they built from it.
    pub accepted: Option<(String, T)>,
    /// Each other edit, and the reason.
    pub refused: Vec<(FileEdit, String)>,
}

pub fn set_overlays(overlays: Vec<Overlay>, is_whole: bool) {
    let mut all = lock(&OVERLAYS);
    if is_whole {
        all.clear();
    }
    for overlay in overlays {
        let real = PathBuf::from(&overlay.path);
        if overlay.edits.is_empty() {
            all.remove(&real);
        } else {
            all.insert(real, Arc::new(overlay));
        }
    }
}

pub fn overlay_of(real: &Path) -> Option<Arc<Overlay>> {
    lock(&OVERLAYS).get(real).cloned()
}

pub fn edited<'a>(text: &str, edits: impl IntoIterator<Item = &'a FileEdit>) -> String {
    let patch = |edit: &FileEdit| Patch { span: edit.start as usize..edit.end as usize, text: edit.spelling.clone() };
    let patches: Vec<Patch> = edits.into_iter().map(patch).collect();
    patch::apply(text, &patches).unwrap_or_else(|| text.to_owned())
}

/// Tries all the edits together, and halves whatever fails, so that a bad one costs few tries.
pub fn judge<T>(text: &str, edits: &[FileEdit], build: impl Fn(&str) -> Result<T, LoadError>) -> Verdict<T> {
    let mut verdict = Verdict { accepted: None, refused: Vec::new() };
    let (mut kept, mut untried) = (Vec::new(), vec![edits]);
    while let Some(edits) = untried.pop() {
        let text = edited(text, kept.iter().copied().chain(edits));
        match (build(&text), edits) {
            (Ok(built), _) => {
                verdict.accepted = Some((text, built));
                kept.extend(edits);
            }
            (Err(_), []) => {}
            (Err(error), [edit]) => verdict.refused.push((edit.clone(), error.reason)),
            (Err(_), _) => {
                let (first, second) = edits.split_at(edits.len() / 2);
                untried.extend([second, first]);
            }
        }
    }
    verdict
}
