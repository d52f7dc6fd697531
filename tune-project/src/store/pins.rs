//! `.tune/pins.json`: the values that are pinned to the top of the panel. They are kept with the
//! project, since a browser's storage belongs to one port.

use std::path::{Path, PathBuf};

use tune_source::Id;
use tune_source::json::{Node, Object};

use super::{Lock, json};
use crate::project::Entry;
use crate::{Error, Workspace, files};

const FORMAT: u64 = 1;
/// Nobody unpins a value that has gone, so the oldest pins give way.
const MAX_PINS: usize = 1000;
const FIELDS: [&str; 4] = ["id", "file", "scope", "name"];

/// The text of each field. The names find the value again when a change to its statement has given it another id.
type Pin = [String; 4];

/// The pins as a JSON array, as the HTTP API shows them.
pub fn list(workspace: &Workspace) -> String {
    array(&read(&path(workspace)).unwrap_or_default())
}

/// Drops the pins with these ids, and then pins `entries`.
pub fn replace(workspace: &Workspace, ids: &[Id], entries: &[Entry]) -> Result<(), Error> {
    let _lock = Lock::take(&workspace.store_folder())?;
    let path = path(workspace);
    let mut pins = read(&path)?;
    pins.retain(|[id, ..]| id.parse().is_ok_and(|id| !ids.contains(&id)));
    pins.extend(
        entries
            .iter()
            .map(|it| [&*it.id.to_string(), &it.target.file, &it.target.scope, &it.target.name].map(str::to_owned)),
    );
    let kept = array(&pins[pins.len().saturating_sub(MAX_PINS)..]);
    let text = Object::default().raw("format", FORMAT).raw("pins", kept).end();
    files::write(&path, &text).map_err(Error::io("write", &path))
}

fn array(pins: &[Pin]) -> String {
    let object =
        |pin: &Pin| FIELDS.iter().zip(pin).fold(Object::default(), |all, (key, text)| all.text(key, text)).end();
    format!("[{}]", pins.iter().map(object).collect::<Vec<_>>().join(","))
}

fn path(workspace: &Workspace) -> PathBuf {
    workspace.store_folder().join("pins.json")
}

/// A damaged file counts as empty.
fn read(path: &Path) -> Result<Vec<Pin>, Error> {
    let bytes = match std::fs::read(path) {
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Vec::new(),
        bytes => bytes.map_err(Error::io("read", path))?,
    };
    let stored = json::parse(&bytes).unwrap_or(Node::NULL);
    if stored["format"].as_u64().is_some_and(|format| format > FORMAT) {
        return Err(Error::Failed(format!("{} is from a newer version of tune", path.display())));
    }
    let is_whole = |pin: &&Node<'_>| FIELDS.iter().all(|field| pin[field].as_str().is_some());
    let pins = stored["pins"].as_array().unwrap_or_default().iter().filter(is_whole);
    Ok(pins.map(|pin| FIELDS.map(|field| pin[field].as_str().unwrap_or_default().to_owned())).collect())
}
