//! Named sets of values, in `tune-presets/NAME.json`. They are meant to be committed.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use tune_source::json::{self, Node, Value};

use crate::Error;
use crate::files::{self, Stamp};
use crate::store::{Edit, Row, to_json};

const FORMAT: u64 = 1;
const MAX_BYTES: u64 = 64 * 1024 * 1024;

#[derive(Clone, Debug)]
pub(crate) struct Preset {
    /// Set if somebody else has made it, as in a pack. It is then foreign input.
    pub from: Option<String>,
    /// What its maker has to say.
    pub note: Option<String>,
    pub edits: Vec<Edit>,
}

/// A preset, or why it cannot be read.
type Reading = Result<Preset, Error>;

/// The folder of presets, as it was last read.
#[derive(Debug)]
pub(crate) struct Presets {
    pub folder: PathBuf,
    by_name: BTreeMap<String, (Stamp, Reading)>,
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
                _ => read_text(&path)
                    .and_then(|text| Preset::parse(&text))
                    .map_err(|reason| Error::Refused(format!("cannot load tune-presets/{name}.json: {reason}"))),
            };
            self.by_name.insert(name.to_owned(), (stamp, preset));
        }
    }

    /// In the order of their names.
    pub fn all(&self) -> impl Iterator<Item = (&str, &Reading)> {
        self.by_name.iter().map(|(name, (_, preset))| (name.as_str(), preset))
    }

    /// Reads a preset, whatever its stamp says. Also gives its [stored name](Self::stored_name).
    pub fn load(&mut self, name: &str) -> Result<(String, Preset), Error> {
        let name = self.stored_name(name)?;
        self.by_name.remove(&name);
        let preset = self.find(&name)?.clone()?;
        Ok((name, preset))
    }

    /// Saves a preset under this name, with a number after it if another has it. Gives the name.
    pub fn add(&mut self, name: &str, preset: &Preset) -> Result<String, Error> {
        let mut number = 1;
        loop {
            let name = self.stored_name(&if number == 1 { name.to_owned() } else { format!("{name} {number}") })?;
            match self.by_name.get(&name) {
                Some((_, Ok(old))) if old.spell() == preset.spell() => return Ok(name),
                Some(_) => number += 1,
                None => return self.save(&name, preset).map(|()| name),
            }
        }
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
    pub fn save(&mut self, name: &str, preset: &Preset) -> Result<(), Error> {
        let path = self.path_of(name)?;
        let has_content =
            self.by_name.get(name).is_some_and(|(_, old)| !old.as_ref().is_ok_and(|old| old.edits.is_empty()));
        if preset.edits.is_empty() && has_content {
            return Err(Error::Refused(format!(
                "there are no pending edits, so saving would empty the preset `{name}`; it is left as it is"
            )));
        }
        fs::create_dir_all(&self.folder)
            .and_then(|()| files::write(&path, &preset.spell()))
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

    fn find(&mut self, name: &str) -> Result<&Reading, Error> {
        self.refresh();
        self.by_name.get(name).map(|(_, preset)| preset).ok_or_else(|| {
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

/// The name of a preset that comes from a file of this name. There is room for a number after it.
pub(crate) fn name_like(file_name: &str) -> String {
    let stem = file_name.rsplit(['/', '\\']).next().unwrap_or_default();
    let stem = stem.rsplit_once('.').map_or(stem, |(stem, _)| stem);
    let words = stem.split(|it: char| !it.is_alphanumeric() && !matches!(it, '-' | '_')).filter(|it| !it.is_empty());
    let name: String = words.collect::<Vec<_>>().join(" ").chars().take(48).collect();
    Some(name.trim_end()).filter(|name| is_valid(name)).unwrap_or("imported").to_owned()
}

/// The text of a preset's file.
pub fn read_text(path: &Path) -> Result<String, String> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|cause| cause.to_string())? as u64 > MAX_BYTES {
        return Err("it is larger than 64 MiB".to_owned());
    }
    String::from_utf8(bytes).map_err(|_| "it is not UTF-8; save it with that encoding".to_owned())
}

impl Preset {
    /// Reads a file that somebody has sent, whatever that says of its origin.
    pub fn foreign(file_name: &str, text: &str) -> Result<Self, Error> {
        let mut preset =
            Self::parse(text).map_err(|reason| Error::Refused(format!("cannot load {file_name}: {reason}")))?;
        preset.from.get_or_insert_with(|| "a file".to_owned());
        Ok(preset)
    }

    fn parse(text: &str) -> Result<Self, String> {
        let preset = json::parse(text).map_err(|fault| fault.describe(text))?;
        match preset["format"].as_u64() {
            Some(FORMAT) => {}
            Some(format) if format > FORMAT => {
                return Err(format!("it is from a newer version of tune (format {format})"));
            }
            _ => return Err(format!("it lacks `\"format\": {FORMAT}`")),
        }
        let values = preset["values"].as_array().ok_or("it lacks a list of `values`")?;
        let edits = values.iter().enumerate().map(|(index, node)| read_edit(text, index, node));
        let string = |key: &str| to_serde(&preset[key]).as_str().map(str::to_owned);
        Ok(Self { from: string("from"), note: string("note"), edits: edits.collect::<Result<_, _>>()? })
    }

    /// One value a line keeps diffs and merges simple.
    pub fn spell(&self) -> String {
        let field = |name: &str, text: &Option<String>| {
            text.as_ref().map(|text| format!("  \"{name}\": {},\n", to_json(text))).unwrap_or_default()
        };
        let head = field("from", &self.from) + &field("note", &self.note);
        let lines: Vec<String> = self.edits.iter().map(|it| format!("\n    {}", to_json(&Row::of_edit(it)))).collect();
        format!("{{\n  \"format\": {FORMAT},\n{head}  \"values\": [{}\n  ]\n}}\n", lines.join(","))
    }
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
