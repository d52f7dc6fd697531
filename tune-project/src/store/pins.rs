//! `.tune/pins.json`: the values that are pinned to the top of the panel. They are kept with the
//! project, since a browser's storage belongs to one port.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tune_source::Id;

use super::Lock;
use crate::project::Entry;
use crate::{Error, Workspace, files};

const FORMAT: u64 = 1;
/// Nobody unpins a value that has gone, so the oldest pins give way.
const MAX_PINS: usize = 1000;

/// The pins, as they are stored and as the HTTP API shows them.
pub fn list(workspace: &Workspace) -> Value {
    read(&path(workspace)).unwrap_or_default().into()
}

/// Drops the pins with these ids, and then pins `entries`.
pub fn replace(workspace: &Workspace, ids: &[Id], entries: &[Entry]) -> Result<(), Error> {
    let _lock = Lock::take(&workspace.store_folder())?;
    let path = path(workspace);
    let mut pins = read(&path)?;
    pins.retain(|pin| pin["id"].as_str().and_then(|id| id.parse().ok()).is_some_and(|id| !ids.contains(&id)));
    // The names find the value again when a change to its statement has given it another id.
    pins.extend(entries.iter().map(
        |entry| json!({ "id": entry.id.to_string(), "file": *entry.file, "scope": *entry.scope, "name": *entry.name }),
    ));
    let kept = &pins[pins.len().saturating_sub(MAX_PINS)..];
    files::write(&path, &json!({ "format": FORMAT, "pins": kept }).to_string()).map_err(Error::io("write", &path))
}

fn path(workspace: &Workspace) -> PathBuf {
    workspace.store_folder().join("pins.json")
}

/// A damaged file counts as empty.
fn read(path: &Path) -> Result<Vec<Value>, Error> {
    let bytes = match std::fs::read(path) {
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Vec::new(),
        bytes => bytes.map_err(Error::io("read", path))?,
    };
    let stored: Value = serde_json::from_slice(&bytes).unwrap_or_default();
    if stored["format"].as_u64().is_some_and(|format| format > FORMAT) {
        return Err(Error::Failed(format!("{} is from a newer version of tune", path.display())));
    }
    let is_whole = |pin: &&Value| ["id", "file", "scope", "name"].iter().all(|field| pin[field].is_string());
    Ok(stored["pins"].as_array().into_iter().flatten().filter(is_whole).cloned().collect())
}
