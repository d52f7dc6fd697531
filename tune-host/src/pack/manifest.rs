//! The file that holds a pack's values. See `docs/formats.md`.

use std::collections::{BTreeMap, HashSet};
use std::ops::{Not, Range};

use serde::{Deserialize, Serialize};
use tune_source::{Anchor, Digest, Id, Kind, Type};

use crate::api::Tier;
use crate::store::{Shown, spelled};

pub const FORMAT: u64 = 1;

#[derive(Default, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u64,
    pub program: String,
    /// When it was made, in microseconds.
    #[serde(default)]
    pub made: u64,
    pub shows_all: bool,
    pub sources: Vec<Source>,
    /// Many sites share one.
    pub menus: Vec<String>,
    pub earlier: Vec<Earlier>,
    pub data: BTreeMap<String, Data>,
    pub embedded: BTreeMap<String, String>,
    /// The files of shaders that were copied, whether or not a program has loaded them yet.
    #[serde(default)]
    pub shaders: Vec<String>,
    /// How the programmer reads the colours.
    pub notations: Vec<Shown>,
}

#[derive(Serialize, Deserialize)]
pub struct Source {
    pub file: String,
    #[serde(with = "spelled")]
    pub digest: Digest,
    pub time: u64,
    pub has_unique_text: bool,
    pub items: Vec<u64>,
    pub sites: Vec<Site>,
    #[serde(default)]
    pub shaders: Vec<Shader>,
}

/// A string that holds a shader. The program has its text too.
#[derive(Serialize, Deserialize)]
pub struct Shader {
    pub spelling: String,
    pub name: String,
    pub is_wgsl: bool,
    pub offset: usize,
    pub turn: u64,
    /// The indices of its packed sites.
    pub sites: Range<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct Site {
    pub name: String,
    pub scope: String,
    pub literal: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    #[serde(with = "spelled")]
    pub kind: Kind,
    #[serde(with = "spelled")]
    pub types: Vec<Type>,
    pub sort: Sort,
    /// Its line, its column and its offset.
    pub at: (u32, u32, usize),
    pub key: u64,
    #[serde(with = "spelled")]
    pub anchor: Anchor,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub stays: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub divisor: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caption: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bounds: Option<(Option<String>, Option<String>)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row: Option<Row>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doc: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tier: Option<Tier>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
}

/// What makes a site live.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sort {
    Wrapped,
    Text,
    Bare,
    Constant,
    Macro,
}

#[derive(Serialize, Deserialize)]
pub struct Row {
    pub first: usize,
    pub name: String,
    pub part: String,
    pub call: String,
}

#[derive(Serialize, Deserialize)]
pub struct Options {
    pub range: Option<String>,
    pub step: Option<String>,
    pub log: bool,
    pub color: bool,
    pub group: Option<String>,
    pub menu: Option<usize>,
}

/// A version of a file that an earlier pack was made from.
#[derive(Serialize, Deserialize)]
pub struct Earlier {
    pub file: String,
    #[serde(with = "spelled")]
    pub digest: Digest,
    /// Each has its old offset, the indices of its source and its site now, and whether that is certain.
    pub sites: Vec<(usize, usize, usize, bool)>,
}

#[derive(Serialize, Deserialize)]
pub struct Data {
    pub data: bool,
    pub catalog: bool,
    #[serde(with = "spelled")]
    pub shown: HashSet<Id>,
}
