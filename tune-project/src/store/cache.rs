//! The files of `.tune/` that only remember what a program or a build found out about each source
//! file. They can be made again, so one that cannot be read counts as empty.

use std::collections::HashMap;
use std::path::Path;

use serde_json::Value;

use super::{Lock, Object};
use crate::{Error, files};

const FORMAT: u64 = 1;

pub(super) fn load<T>(path: &Path, read: fn(&Value) -> T) -> HashMap<String, T> {
    let json: Value = serde_json::from_slice(&std::fs::read(path).unwrap_or_default()).unwrap_or_default();
    let files = json["files"].as_object().filter(|_| json["format"] == FORMAT).into_iter().flatten();
    files.map(|(file, json)| (file.clone(), read(json))).collect()
}

/// `write` gives JSON text.
pub(super) fn save<T>(_: &Lock, path: &Path, files: &HashMap<String, T>, write: fn(&T) -> String) -> Result<(), Error> {
    let entries: Vec<String> =
        files.iter().map(|(file, value)| format!("{}:{}", Value::from(&**file), write(value))).collect();
    let text = Object::default().raw("format", FORMAT).raw("files", format_args!("{{{}}}", entries.join(","))).end();
    files::write(path, &text).map_err(Error::io("write", path))
}
