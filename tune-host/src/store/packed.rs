//! `.tune/packed.json`: the versions of files that packs were made from. Their texts are in `texts/`.

use std::collections::HashMap;
use std::path::{Component, Path};

use serde::{Deserialize, Serialize};
use tune_source::Digest;

use super::{Spot, cache, spelled};

const NAME: &str = "packed.json";

/// Those of each file, oldest first. A file or a folder that was only copied has none.
#[derive(Debug, Default)]
pub(crate) struct PackedTexts(pub HashMap<String, Vec<PackedText>>);

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct PackedText {
    #[serde(with = "spelled")]
    pub digest: Digest,
    /// When it was written, which a copy does not tell.
    pub time: u64,
    /// The offsets of the Rust sites that were packed, in order.
    pub sites: Vec<usize>,
}

impl PackedTexts {
    pub fn load(folder: &Path) -> Self {
        Self(cache::load(&folder.join(NAME), |versions| versions))
    }

    #[cfg(feature = "commands")]
    pub fn save(&self, lock: &super::Lock, folder: &Path) -> Result<(), crate::Error> {
        cache::save(lock, &folder.join(NAME), &self.0, |versions| versions)
    }

    pub fn digests(&self) -> impl Iterator<Item = Digest> {
        self.0.values().flatten().map(|version| version.digest)
    }

    pub fn version(&self, file: &str, spot: &Spot) -> Option<&PackedText> {
        self.0.get(file)?.iter().find(|version| version.digest == spot.text.digest())
    }

    /// Whether a file was in a pack, alone or with its folder.
    pub fn has(&self, file: &str) -> bool {
        let path = Path::new(file);
        path.components().all(|part| matches!(part, Component::Normal(_)))
            && path.ancestors().filter_map(Path::to_str).any(|name| self.0.contains_key(name))
    }
}
