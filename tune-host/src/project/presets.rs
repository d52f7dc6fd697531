//! Named sets of values, in `tune-presets/NAME.json`. They are meant to be committed.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::PathBuf;

use tune_source::json::{self, Node, Value};
use tune_source::{Digest, Found};

use super::editing::Draft;
use super::placing::{Placement, Standing};
use super::{Entry, Project, State};
use crate::Error;
use crate::files::{self, Stamp};
use crate::store::{Edit, Row, to_json};

const FORMAT: u64 = 1;
const MAX_BYTES: u64 = 64 * 1024 * 1024;

/// The presets as they were last read, by name.
pub(super) type Cache = BTreeMap<String, (Stamp, Result<Vec<Edit>, Error>)>;

impl Project {
    /// Where presets are kept.
    pub fn presets_folder(&self) -> PathBuf {
        self.workspace.root().join("tune-presets")
    }

    /// Looks for presets that are new, changed or gone.
    pub fn refresh_presets(&mut self) {
        let mut old = std::mem::take(&mut self.presets);
        for path in fs::read_dir(self.presets_folder()).into_iter().flatten().flatten().map(|entry| entry.path()) {
            let name =
                path.file_name().and_then(|name| name.to_str()?.strip_suffix(".json")).filter(|name| is_valid(name));
            if let Some((name, stamp)) = name.zip(Stamp::of(&path)) {
                let known = old.remove(name).filter(|(known, _)| *known == stamp);
                let read = || {
                    read(&path, stamp)
                        .map_err(|reason| Error::Refused(format!("cannot load tune-presets/{name}.json: {reason}")))
                };
                self.presets.insert(name.to_owned(), known.unwrap_or_else(|| (stamp, read())));
            }
        }
    }

    /// The name of each preset, with how many values it has or why it cannot be read.
    pub fn presets(&self) -> impl Iterator<Item = (&str, Result<usize, &Error>)> {
        self.presets_in_order().map(|(name, edits)| (name, edits.as_ref().map(Vec::len)))
    }

    fn presets_in_order(&self) -> impl Iterator<Item = (&str, &Result<Vec<Edit>, Error>)> {
        self.presets.iter().map(|(name, (_, edits))| (name.as_str(), edits))
    }

    /// The versions of files that presets were saved against.
    pub(super) fn preset_texts(&mut self) -> Vec<Digest> {
        self.refresh_presets();
        let edits = self.presets.values().flat_map(|(_, edits)| edits).flatten();
        edits.filter_map(|edit| Some(edit.target.spot.as_ref()?.text.digest())).collect()
    }

    /// The preset that loading would change nothing about.
    pub fn current_preset(&self) -> Option<&str> {
        let is_in_play = |placement: &&Placement| !matches!(placement.standing, Standing::Done | Standing::Aside);
        let pending = self.placements.by_key.values().filter(is_in_play).count();
        let is_current = |edits: &Vec<Edit>| {
            let entry = |edit: &Edit| match self.locate(&edit.target) {
                (Found::Certain(_), Some(place)) => {
                    self.entry(place.id()).filter(|entry| entry.target.rules().same(&entry.value, &edit.value))
                }
                _ => None,
            };
            let edited = |count, edit| Some(count + usize::from(entry(edit)?.state == State::Edited));
            edits.len() >= pending && edits.iter().try_fold(0, edited) == Some(pending)
        };
        self.presets_in_order().find(|(_, edits)| edits.as_ref().is_ok_and(is_current)).map(|(name, _)| name)
    }

    /// Saves the pending edits under a name. Gives how many there are.
    pub fn save_preset(&mut self, name: &str) -> Result<usize, Error> {
        let path = self.preset_path(name)?;
        let lock = self.begin()?;
        let edits = self.pending().into_iter().filter_map(|entry| {
            let (edit, placement) = self.pending_edit(entry.id).filter(|(_, it)| it.standing != Standing::Aside)?;
            let now = placement
                .place
                .as_ref()
                .filter(|_| placement.standing == Standing::Ready)
                .and_then(|place| self.target(place).ok());
            Some(Edit::new(now.unwrap_or_else(|| edit.target.clone()), placement.value(edit).to_owned()))
        });
        let mut edits: Vec<Edit> = edits.collect();
        let spots = edits.iter_mut().filter_map(|edit| edit.target.spot.as_mut());
        self.journal.texts.keep(&lock, spots.map(|spot| &mut spot.text))?;
        // One value a line keeps diffs and merges simple.
        let lines: Vec<String> = edits.iter().map(|edit| format!("\n    {}", to_json(&Row::of_edit(edit)))).collect();
        let text = format!("{{\n  \"format\": {FORMAT},\n  \"values\": [{}\n  ]\n}}\n", lines.join(","));
        fs::create_dir_all(self.presets_folder())
            .and_then(|()| files::write(&path, &text))
            .map_err(Error::io("write", &path))?;
        self.presets.remove(name);
        self.refresh_presets();
        Ok(lines.len())
    }

    /// Replaces the pending edits with a preset's, as one step of the history. Gives the values
    /// that could not be placed, which stay as conflicts.
    pub fn load_preset(&mut self, name: &str) -> Result<Vec<Entry>, Error> {
        self.presets.remove(name);
        let edits = self.preset(name)?.clone()?;
        let lock = self.begin()?;
        edits.iter().for_each(|edit| self.catalogs.expect(&edit.target));
        for edit in &edits {
            self.load_edited(&edit.target.file, super::sources::Look::Stamp);
        }
        self.place_touched();
        let mut draft = Draft::default();
        let mut set = HashSet::new();
        for edit in edits {
            let (id, target) = self.present(edit.target);
            let value = target.rules().check(&edit.value).unwrap_or(edit.value);
            if set.insert(id) {
                self.draft(&mut draft, id, target, value);
            }
        }
        let others: Vec<_> =
            self.placements.by_key.values().map(|placement| placement.id).filter(|id| !set.contains(id)).collect();
        for id in others {
            self.draft_reset(&mut draft, id);
        }
        self.commit_step(&lock, draft, None)?;
        Ok(self.pending().into_iter().filter(|entry| matches!(entry.state, State::Conflict(_))).collect())
    }

    /// Deletes a preset's file.
    pub fn delete_preset(&mut self, name: &str) -> Result<(), Error> {
        self.preset(name)?;
        let path = self.preset_path(name)?;
        fs::remove_file(&path).map_err(Error::io("delete", &path))?;
        self.refresh_presets();
        Ok(())
    }

    fn preset(&mut self, name: &str) -> Result<&Result<Vec<Edit>, Error>, Error> {
        self.preset_path(name)?;
        self.refresh_presets();
        self.presets.get(name).map(|(_, edits)| edits).ok_or_else(|| {
            let hint = tune_source::nearest(name, self.presets.keys().map(String::as_str));
            let hint = hint.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default();
            Error::Unknown(format!("no preset is named `{name}`{hint}"))
        })
    }

    fn preset_path(&self, name: &str) -> Result<PathBuf, Error> {
        if !is_valid(name) {
            return Err(Error::Refused(
                "a preset's name has up to 64 letters, digits, spaces, `-` and `_`, and must be a valid file name on Windows too".to_owned(),
            ));
        }
        Ok(self.presets_folder().join(format!("{name}.json")))
    }
}

/// A teammate on any system must be able to check the file out.
fn is_valid(name: &str) -> bool {
    let lower = name.to_lowercase();
    let is_port = lower.len() == 4 && matches!(lower.trim_end_matches(|c: char| c.is_ascii_digit()), "com" | "lpt");
    (1..=64).contains(&name.chars().count())
        && name.trim() == name
        && name.chars().all(|c| c.is_alphanumeric() || matches!(c, ' ' | '-' | '_'))
        && !(is_port || matches!(lower.as_str(), "con" | "prn" | "aux" | "nul"))
}

fn read(path: &std::path::Path, stamp: Stamp) -> Result<Vec<Edit>, String> {
    if stamp.length > MAX_BYTES {
        return Err("it is larger than 64 MiB".to_owned());
    }
    let text = fs::read_to_string(path).map_err(|cause| cause.to_string())?;
    let preset = json::parse(&text).map_err(|fault| fault.describe(&text))?;
    match preset["format"].as_u64() {
        Some(FORMAT) => {}
        Some(format) if format > FORMAT => return Err(format!("it is from a newer version of tune (format {format})")),
        _ => return Err(format!("it lacks `\"format\": {FORMAT}`")),
    }
    let values = preset["values"].as_array().ok_or("it lacks a list of `values`")?;
    values.iter().enumerate().map(|(index, node)| read_edit(&text, index, node)).collect()
}

fn read_edit(text: &str, index: usize, node: &Node<'_>) -> Result<Edit, String> {
    let mut fields = to_serde(node);
    // Somebody who edits the file by hand may well leave out the quotes.
    if matches!(node["value"].value, Value::Number(_) | Value::Bool(_)) {
        fields["value"] = text[node["value"].span.clone()].into();
    }
    let row: Row = serde_path_to_error::deserialize(fields).map_err(|error| {
        let field = error.path().iter().next().map(|field| format!(".{field}")).unwrap_or_default();
        format!("`values[{index}]{field}`: {}", error.inner())
    })?;
    row.into_edit().ok_or_else(|| format!("`values[{index}]`: missing field `value`"))
}

/// serde_json's own parser would refuse comments and trailing commas, and round a bare number.
fn to_serde(node: &Node<'_>) -> serde_json::Value {
    match &node.value {
        Value::Null => serde_json::Value::Null,
        Value::Bool(on) => (*on).into(),
        Value::Number(spelling) => spelling.parse().unwrap_or_default(),
        Value::String(text) => (**text).into(),
        Value::Array(items) => items.iter().map(to_serde).collect(),
        Value::Object(members) => members.iter().map(|member| (&*member.key, to_serde(&member.node))).collect(),
    }
}
