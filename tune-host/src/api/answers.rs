//! What the calls answer.

use std::collections::BTreeSet;

use serde::Serialize;

use super::Written;
use crate::project;

/// A list of values, each a [`Value`](super::Value) or its text.
#[derive(Serialize)]
pub struct Values<T> {
    /// In the order of the files.
    pub values: Vec<T>,
}

#[derive(Serialize)]
pub struct Done {}

#[derive(Serialize)]
pub struct Failure<'a> {
    pub error: &'a str,
}

#[derive(Serialize)]
pub struct Diff<'a> {
    pub hunks: Vec<Hunk<'a>>,
}

#[derive(Serialize)]
pub struct Hunk<'a> {
    file: &'a str,
    line: u32,
    before: &'a str,
    after: &'a str,
    ids: Vec<String>,
}

impl<'a> Hunk<'a> {
    pub fn new(hunk: &'a project::Hunk) -> Self {
        let ids = hunk.ids.iter().map(ToString::to_string).collect();
        Self { file: &hunk.file, line: hunk.line, before: &hunk.before, after: &hunk.after, ids }
    }
}

#[derive(Serialize)]
pub struct Applied {
    pub applied: usize,
    pub files: BTreeSet<String>,
    pub conflicts: Vec<Written>,
    pub notes: Vec<String>,
    pub failures: Vec<String>,
}

#[derive(Serialize)]
pub struct Synced {
    pub loaded: BTreeSet<String>,
    pub answered: bool,
}

#[derive(Serialize)]
pub struct Restarted {
    pub built: bool,
    pub programs: Vec<String>,
}

#[derive(Serialize)]
pub struct PresetLoaded {
    pub conflicts: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub refused: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kept: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

#[derive(Serialize)]
pub struct Exported {
    pub text: String,
    pub values: usize,
}

#[derive(Serialize)]
pub struct Comparison {
    pub presets: Vec<ComparedPreset>,
    pub rows: Vec<ComparedRow>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub refused: BTreeSet<String>,
}

#[derive(Serialize)]
pub struct ComparedPreset {
    pub name: String,
    pub note: Option<String>,
}

#[derive(Serialize)]
pub struct ComparedRow {
    pub id: String,
    pub name: String,
    pub source: String,
    pub values: Vec<Option<String>>,
    pub conflicts: Vec<bool>,
}

#[derive(Serialize)]
pub struct PresetSaved {
    pub name: String,
}
