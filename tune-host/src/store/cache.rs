//! The files of `.tune/` that only remember what a program or a build found out about each source
//! file. They can be made again, so one that cannot be read counts as empty.

use std::collections::HashMap;
use std::path::Path;

use tune_source::json::{Node, Object};

use super::{Lock, json};
use crate::{Error, files};

const FORMAT: u64 = 1;

pub(super) fn load<T>(path: &Path, read: fn(&Node<'_>) -> T) -> HashMap<String, T> {
    let bytes = std::fs::read(path).unwrap_or_default();
    let json = json::parse(&bytes).filter(|json| json["format"].as_u64() == Some(FORMAT)).unwrap_or(Node::NULL);
    let files = json["files"].as_object().unwrap_or_default();
    files.iter().map(|file| (file.key.to_string(), read(&file.node))).collect()
}

/// `write` gives JSON text.
pub(super) fn save<T>(_: &Lock, path: &Path, files: &HashMap<String, T>, write: fn(&T) -> String) -> Result<(), Error> {
    let files = files.iter().fold(Object::default(), |object, (file, value)| object.raw(file, write(value)));
    let text = Object::default().raw("format", FORMAT).raw("files", files.end()).end();
    files::write(path, &text).map_err(Error::io("write", path))
}
