//! `.tune/web-build.json`: the edits that `--auto` last compiled into a wasm module, which another process serves.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use tune_host::Workspace;
use tune_source::Id;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Record {
    format: u32,
    /// When the first build with these edits began.
    since: SystemTime,
    edits: HashMap<String, String>,
}

pub fn save(workspace: &Workspace, began: SystemTime, edits: &HashMap<Id, String>) -> Result<()> {
    let edits = edits.iter().map(|(id, value)| (id.to_string(), value.clone())).collect();
    // A build with the same edits may write no module, and the one before it must still count.
    if load(workspace).is_some_and(|record| record.edits == edits) {
        return Ok(());
    }
    let text = serde_json::to_string(&Record { format: FORMAT, since: began, edits })?;
    let path = path(workspace);
    fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))
}

/// The edits that are known to be in a module that was written at this time.
pub fn edits_at(workspace: &Workspace, written: SystemTime) -> HashMap<Id, String> {
    let Some(record) = load(workspace).filter(|record| record.since <= written) else { return HashMap::new() };
    record.edits.into_iter().filter_map(|(id, value)| Some((id.parse().ok()?, value))).collect()
}

fn load(workspace: &Workspace) -> Option<Record> {
    let record: Record = serde_json::from_slice(&fs::read(path(workspace)).ok()?).ok()?;
    (record.format == FORMAT).then_some(record)
}

fn path(workspace: &Workspace) -> PathBuf {
    workspace.store_folder().join("web-build.json")
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_record_of_format_1_counts_for_the_modules_written_since() {
        let folder = tempfile::tempdir().unwrap();
        let workspace = Workspace::new(folder.path()).unwrap();
        fs::create_dir(workspace.store_folder()).unwrap();
        let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/web-build-1/web-build.json");
        fs::copy(fixture, path(&workspace)).unwrap();

        let at = |seconds| SystemTime::UNIX_EPOCH + Duration::from_secs(seconds);
        let edits = HashMap::from([("3f9c0a1b77de".parse().unwrap(), "5".to_owned())]);
        assert_eq!(edits_at(&workspace, at(1_700_000_000)), HashMap::new());
        assert_eq!(edits_at(&workspace, at(1_700_000_001)), edits);
    }
}
