//! Presets as files that go from one person to another, and several of them side by side.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use tune_source::Id;

use super::{Entry, Project};
use crate::Error;
use crate::presets::{self, Preset};

/// What some presets say.
#[derive(Debug)]
pub struct Comparison {
    /// The name and the note of each.
    pub presets: Vec<(String, Option<String>)>,
    /// The values that any of them sets, in the order of the files.
    pub rows: Vec<Compared>,
    /// The names and places of those that a foreign file may not set.
    pub refused: BTreeSet<String>,
}

/// What they say of one value.
#[derive(Debug)]
pub struct Compared {
    /// The value as it is listed. If it is not, it is as the first preset has it.
    pub entry: Entry,
    /// For each preset that sets it, the value, and whether that would be a conflict.
    pub values: Vec<Option<(String, bool)>>,
}

impl Project {
    /// The pending edits, as the text of a file to send. Also says how many there are.
    pub fn export(&mut self, note: &str) -> Result<(String, usize), Error> {
        let lock = self.begin()?;
        let mut preset = self.pending_preset(&lock)?;
        if preset.edits.is_empty() {
            return Err(Error::Refused("nothing has been changed, so there is nothing to export".to_owned()));
        }
        preset.note = Some(note.trim().to_owned()).filter(|note| !note.is_empty());
        Ok((preset.spell(), preset.edits.len()))
    }

    /// Keeps somebody's file as a preset, under a name like `file_name` that no other has. Gives that name.
    pub fn import_preset(&mut self, file_name: &str, text: &str) -> Result<String, Error> {
        let preset = Preset::foreign(file_name, text)?;
        let _lock = self.begin()?;
        self.presets.add(&presets::name_like(file_name), &preset)
    }

    /// Compares presets. Each is a name, with the text of its file unless it is in `tune-presets`.
    pub fn compare_presets(&mut self, wanted: &[(String, Option<String>)]) -> Result<Comparison, Error> {
        self.refresh_presets();
        let (mut presets, mut rows) = (Vec::new(), BTreeMap::<(Arc<str>, u32, u32, Id), Compared>::new());
        let mut refused = BTreeSet::new();
        for (column, (name, text)) in wanted.iter().enumerate() {
            let (name, preset) = match text {
                Some(text) => (presets::name_like(name), Preset::foreign(name, text)?),
                None => self.presets.load(name)?,
            };
            presets.push((name, preset.note.clone()));
            let (arrivals, left_out) = self.admit(preset);
            refused.extend(left_out);
            for arrival in arrivals {
                let entry = self.entry(arrival.id).unwrap_or_else(|| Entry::of(arrival.id, arrival.target));
                let order = (entry.target.file.clone(), entry.target.line, entry.target.column, arrival.id);
                let row = rows.entry(order).or_insert_with(|| Compared { entry, values: vec![None; wanted.len()] });
                row.values[column].get_or_insert((arrival.value, arrival.is_conflict));
            }
        }
        Ok(Comparison { presets, rows: rows.into_values().collect(), refused })
    }
}
