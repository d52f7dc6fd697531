//! Keeps `Cargo.lock` in step with the manifests that are changed.

use std::path::Path;

use tune_host::project::FileChange;
use tune_source::patch::Patch;

use crate::workspace;

pub const LOCK_FILE: &str = "Cargo.lock";

pub fn lock_change(before: String, after: String) -> Option<FileChange> {
    let patch = (before != after).then_some(Patch { span: 0..before.len(), text: after })?;
    Some(FileChange { name: LOCK_FILE.into(), before, patches: vec![patch] })
}

/// Cargo would do this at its next build, so a failure loses nothing.
pub fn update_lock_file(root: &Path, changes: &[FileChange]) {
    if changes.iter().any(|change| change.name.ends_with(".toml")) && root.join(LOCK_FILE).exists() {
        let _ = workspace::cargo()
            .args(["update", "--workspace", "--offline"])
            .current_dir(tune_host::paths::plain(root))
            .output();
    }
}
