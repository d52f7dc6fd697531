//! The files of `.tune/` in which the panel marks values. They are kept with the project, since a
//! browser's storage belongs to one port.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tune_source::Id;

use super::{Lock, line};
use crate::project::Entry;
use crate::{Error, Workspace, files};

/// `.tune/pins.json`: the values that are pinned to the top of the panel.
pub const PINS: Marks<0> = Marks { name: "pins", details: [] };
/// `.tune/notations.json`: how colours are spelled, where the source does not settle it.
pub const NOTATIONS: Marks<3> = Marks { name: "notations", details: ["notation", "shape", "source"] };

const FORMAT: u64 = 1;
/// Nobody unmarks a value that has gone, so the oldest marks give way.
const MAX_MARKS: usize = 1000;
/// The names find a value again when a change to its statement has given it another id.
const PLACE: [&str; 4] = ["id", "file", "scope", "name"];

/// One file of marks. Each mark has a value's place, and `DETAILS` further texts.
pub struct Marks<const DETAILS: usize> {
    name: &'static str,
    details: [&'static str; DETAILS],
}

/// The text of each field.
type Mark = BTreeMap<&'static str, String>;

impl<const DETAILS: usize> Marks<DETAILS> {
    /// The marks as a JSON array, oldest first, as the HTTP API shows them.
    pub fn list(&self, workspace: &Workspace) -> String {
        line::to_json(&self.read(&self.path(workspace)).unwrap_or_default())
    }

    /// Drops the marks with these ids, and then marks `entries`.
    pub fn replace(
        &self,
        workspace: &Workspace,
        ids: &[Id],
        entries: &[Entry],
        details: [&str; DETAILS],
    ) -> Result<(), Error> {
        let _lock = Lock::take(&workspace.store_folder())?;
        let path = self.path(workspace);
        let mut marks = self.read(&path)?;
        marks.retain(|mark| mark["id"].parse().is_ok_and(|id| !ids.contains(&id)));
        for Entry { id, target, .. } in entries {
            let place = [&*id.to_string(), &target.file, &target.scope, &target.name].map(str::to_owned);
            let texts = place.into_iter().chain(details.map(str::to_owned));
            marks.push(self.fields().zip(texts).collect());
        }
        let kept = &marks[marks.len().saturating_sub(MAX_MARKS)..];
        let text = json!({ "format": FORMAT, self.name: kept }).to_string();
        files::write(&path, &text).map_err(Error::io("write", &path))
    }

    fn fields(&self) -> impl Iterator<Item = &'static str> {
        PLACE.into_iter().chain(self.details)
    }

    fn path(&self, workspace: &Workspace) -> PathBuf {
        workspace.store_folder().join(format!("{}.json", self.name))
    }

    /// A damaged file counts as empty.
    fn read(&self, path: &Path) -> Result<Vec<Mark>, Error> {
        let bytes = match std::fs::read(path) {
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Vec::new(),
            bytes => bytes.map_err(Error::io("read", path))?,
        };
        let stored: Value = line::parse(&bytes).unwrap_or_default();
        if stored["format"].as_u64().is_some_and(|format| format > FORMAT) {
            return Err(Error::Failed(format!("{} is from a newer version of tune", path.display())));
        }
        let if_whole =
            |mark: &Value| self.fields().map(|field| Some((field, mark[field].as_str()?.to_owned()))).collect();
        Ok(stored[self.name].as_array().into_iter().flatten().filter_map(if_whole).collect())
    }
}
