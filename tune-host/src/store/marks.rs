//! The files of `.tune/` in which the panel marks values. They are kept with the project, since a
//! browser's storage belongs to one port.

use std::path::{Path, PathBuf};

use tune_source::Id;
use tune_source::json::{Node, Object};

use super::{Lock, json};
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

/// The text of each field, starting with the id.
type Mark = Vec<String>;

impl<const DETAILS: usize> Marks<DETAILS> {
    /// The marks as a JSON array, oldest first, as the HTTP API shows them.
    pub fn list(&self, workspace: &Workspace) -> String {
        self.array(&self.read(&self.path(workspace)).unwrap_or_default())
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
        marks.retain(|mark| mark[0].parse().is_ok_and(|id| !ids.contains(&id)));
        for Entry { id, target, .. } in entries {
            let place = [&*id.to_string(), &target.file, &target.scope, &target.name].map(str::to_owned);
            marks.push(place.into_iter().chain(details.map(str::to_owned)).collect());
        }
        let kept = self.array(&marks[marks.len().saturating_sub(MAX_MARKS)..]);
        let text = Object::default().raw("format", FORMAT).raw(self.name, kept).end();
        files::write(&path, &text).map_err(Error::io("write", &path))
    }

    fn fields(&self) -> impl Iterator<Item = &'static str> {
        PLACE.into_iter().chain(self.details)
    }

    fn array(&self, marks: &[Mark]) -> String {
        let object =
            |mark: &Mark| self.fields().zip(mark).fold(Object::default(), |all, (key, text)| all.text(key, text)).end();
        format!("[{}]", marks.iter().map(object).collect::<Vec<_>>().join(","))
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
        let stored = json::parse(&bytes).unwrap_or(Node::NULL);
        if stored["format"].as_u64().is_some_and(|format| format > FORMAT) {
            return Err(Error::Failed(format!("{} is from a newer version of tune", path.display())));
        }
        let if_whole = |mark: &Node<'_>| self.fields().map(|field| mark[field].as_str().map(str::to_owned)).collect();
        Ok(stored[self.name].as_array().unwrap_or_default().iter().filter_map(if_whole).collect())
    }
}
