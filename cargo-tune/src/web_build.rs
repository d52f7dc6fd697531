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
