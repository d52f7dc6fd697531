//! Named sets of values, in `tune-presets/NAME.json`. They are meant to be committed.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use tune_source::json::{self, Node, Value};

use crate::Error;
use crate::files::{self, Stamp};
use crate::store::{Edit, Row, to_json};

const FORMAT: u64 = 1;
const MAX_BYTES: u64 = 64 * 1024 * 1024;

/// A preset's values, or why it cannot be read.
type Preset = Result<Vec<Edit>, Error>;

/// The folder of presets, as it was last read.
#[derive(Debug)]
pub(crate) struct Presets {
    pub folder: PathBuf,
    by_name: BTreeMap<String, (Stamp, Preset)>,
}

impl Presets {
    /// Reads nothing yet.
    pub fn new(workspace_root: &Path) -> Self {
        Self { folder: workspace_root.join("tune-presets"), by_name: BTreeMap::new() }
    }

    /// Looks for presets that are new, changed or gone.
    pub fn refresh(&mut self) {
        let mut old = std::mem::take(&mut self.by_name);
        for path in fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
            let name = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".json"));
            let Some((name, stamp)) = name.filter(|name| is_valid(name)).zip(Stamp::of(&path)) else { continue };
            let preset = match old.remove(name) {
                Some((known, preset)) if known == stamp => preset,
                _ => read(&path, stamp)
                    .map_err(|reason| Error::Refused(format!("cannot load tune-presets/{name}.json: {reason}"))),
            };
            self.by_name.insert(name.to_owned(), (stamp, preset));
        }
    }

    /// In the order of their names.
    pub fn all(&self) -> impl Iterator<Item = (&str, &Preset)> {
        self.by_name.iter().map(|(name, (_, preset))| (name.as_str(), preset))
    }

    /// Reads the preset with this [stored name](Self::stored_name), whatever its stamp says.
    pub fn load(&mut self, name: &str) -> Preset {
        self.by_name.remove(name);
        self.find(name)?.clone()
    }

    /// The name under which a preset is stored, or would be. Windows and macOS take `Heavy` and `heavy`
    /// for one file, so they are one preset everywhere.
    pub fn stored_name(&mut self, name: &str) -> Result<String, Error> {
        self.path_of(name)?;
        self.refresh();
        if self.by_name.contains_key(name) {
            return Ok(name.to_owned());
        }
        let namesake = self.by_name.keys().find(|other| other.to_lowercase() == name.to_lowercase());
        Ok(namesake.map_or(name, String::as_str).to_owned())
    }

    /// `name` is a [stored name](Self::stored_name).
    pub fn save(&mut self, name: &str, edits: &[Edit]) -> Result<(), Error> {
        let path = self.path_of(name)?;
        let has_content = self.by_name.get(name).is_some_and(|(_, old)| !old.as_ref().is_ok_and(Vec::is_empty));
        if edits.is_empty() && has_content {
            return Err(Error::Refused(format!(
                "there are no pending edits, so saving would empty the preset `{name}`; it is left as it is"
            )));
        }
        // One value a line keeps diffs and merges simple.
        let lines: Vec<String> = edits.iter().map(|edit| format!("\n    {}", to_json(&Row::of_edit(edit)))).collect();
        let text = format!("{{\n  \"format\": {FORMAT},\n  \"values\": [{}\n  ]\n}}\n", lines.join(","));
        fs::create_dir_all(&self.folder)
            .and_then(|()| files::write(&path, &text))
            .map_err(Error::io("write", &path))?;
        self.by_name.remove(name);
        self.refresh();
        Ok(())
    }

    pub fn delete(&mut self, name: &str) -> Result<(), Error> {
        let name = self.stored_name(name)?;
        self.find(&name)?;
        let path = self.path_of(&name)?;
        fs::remove_file(&path).map_err(Error::io("delete", &path))?;
        self.refresh();
        Ok(())
    }

    fn find(&mut self, name: &str) -> Result<&Preset, Error> {
        self.refresh();
        self.by_name.get(name).map(|(_, edits)| edits).ok_or_else(|| {
            let hint = tune_source::nearest(name, self.by_name.keys().map(String::as_str));
            let hint = hint.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default();
            Error::Unknown(format!("no preset is named `{name}`{hint}"))
        })
    }

    /// Fails if a preset cannot have this name.
    fn path_of(&self, name: &str) -> Result<PathBuf, Error> {
        if !is_valid(name) {
            return Err(Error::Refused(
                "a preset's name has up to 64 letters, digits, spaces, `-` and `_`, and must be a valid file name on Windows too".to_owned(),
            ));
        }
        Ok(self.folder.join(format!("{name}.json")))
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

fn read(path: &Path, stamp: Stamp) -> Result<Vec<Edit>, String> {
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
        Value::Bool(on) => (*on).into(),
        Value::Number(spelling) => spelling.parse().unwrap_or_default(),
        Value::String(text) => (**text).into(),
        Value::Array(items) => items.iter().map(to_serde).collect(),
        Value::Object(members) => members.iter().map(|member| (&*member.key, to_serde(&member.node))).collect(),
        _ => serde_json::Value::Null,
    }
}
