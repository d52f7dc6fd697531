//! Where a file's text is read: on the disk, or for an embedded file in what a host has supplied.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;

use tune_agent::message::Supply;
use tune_agent::{FileName, lock};
use tune_source::Digest;

use crate::data_file::Embedded;
use crate::loading::{self, LoadError};

/// By their names, whether or not they have been loaded yet.
static SUPPLIED: Mutex<BTreeMap<String, Supply>> = Mutex::new(BTreeMap::new());

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Disk,
    Embedded(Embedded),
}

pub fn keep_supply(supply: Supply) {
    lock(&SUPPLIED).insert(supply.name.clone(), supply);
}

pub fn supplied_digest(name: &str) -> Option<String> {
    lock(&SUPPLIED).get(name).map(|supply| Digest::of(&supply.text).to_string())
}

impl Source {
    pub fn embedded(self) -> Option<Embedded> {
        if let Self::Embedded(embedded) = self { Some(embedded) } else { None }
    }

    pub fn read(self, file: &FileName) -> Result<String, LoadError> {
        let Self::Embedded(Embedded { name, text }) = self else { return loading::read(&file.name, &file.path) };
        Ok(lock(&SUPPLIED).get(name).map_or(text, |supply| &supply.text).to_owned())
    }

    /// Takes in what Apply wrote to an embedded file, which its host may be yet to supply.
    pub fn note_written(self, text: &str) {
        if let Some(file) = self.embedded()
            && let Some(supply) = lock(&SUPPLIED).get_mut(file.name)
        {
            text.clone_into(&mut supply.text);
        }
    }

    /// Its size and its time. An embedded file is read again only when it is supplied, so those never change.
    pub fn stamp(self, path: &Path) -> Option<(u64, SystemTime)> {
        if self != Self::Disk {
            return Some((1, SystemTime::UNIX_EPOCH));
        }
        let metadata = path.metadata().ok()?;
        Some((metadata.len(), metadata.modified().ok()?))
    }

    /// What the host calls it. It is empty for an embedded file that no host has supplied.
    ///
    /// An editor may remove a file while it saves it. The file then keeps its `known` name, and so its edits.
    pub fn real(self, path: &Path, known: &Path) -> PathBuf {
        match self {
            Self::Disk => path.canonicalize().unwrap_or_else(|_| if known == "" { path } else { known }.to_owned()),
            Self::Embedded(file) => lock(&SUPPLIED).get(file.name).map(|it| it.real.clone()).unwrap_or_default().into(),
        }
    }
}
