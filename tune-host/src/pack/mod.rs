//! A pack's values: all that its host knows of the Rust files, which it does not have.
//!
//! Data files are in the pack as they are, and are read as in a workspace.

#[cfg(feature = "commands")]
mod making;
#[cfg(feature = "commands")]
mod manifest;
#[cfg(feature = "commands")]
mod opening;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

#[cfg(feature = "commands")]
pub use making::{Contents, Packed, SourceTexts};
use tune_source::{Digest, Format, Found, Id};

use crate::api::Tier;
use crate::captions::Caption;
use crate::sources::{Place, SourceFile};
use crate::store::{Spot, Target};

#[derive(Debug)]
pub(crate) struct Pack {
    /// The name of its program.
    pub program: String,
    /// Whether a newer pack has been opened with the same store.
    pub is_superseded: bool,
    /// The Rust files, with nothing in them but the packed literals.
    pub sources: BTreeMap<Arc<str>, Arc<SourceFile>>,
    /// Their sites, by the keys that the program has for them.
    pub by_key: HashMap<u64, Place>,
    /// For each version of a file that this pack or an earlier one was made from, its sites by their offsets.
    successors: HashMap<(Arc<str>, Digest), HashMap<usize, Successor>>,
    pub data: BTreeMap<Arc<str>, PackedData>,
    /// Whether nothing was left out on purpose, so that any other file that the program loads is shown too.
    shows_all: bool,
    /// The names of files, by the names that `embed!` gives them.
    pub embedded: BTreeMap<String, String>,
    /// The files of shaders, among which an engine may load some.
    pub shaders: Vec<PathBuf>,
}

/// What was worked out from the text around a site.
#[derive(Debug)]
pub(crate) struct PackedSite {
    pub key: u64,
    /// Where it is in the text that the programmer's side has kept.
    pub spot: Spot,
    pub movable: bool,
    pub renamable: bool,
    pub caption: Option<Caption>,
    pub doc: Option<String>,
    pub tier: Option<Tier>,
}

/// A file that is in the pack as it is.
#[derive(Debug)]
pub(crate) struct PackedData {
    /// How programs have loaded it, where its name does not tell.
    pub format: Option<Format>,
    /// Unless the pack shows all, the values that it does.
    shown: HashSet<Id>,
}

#[derive(Debug)]
struct Successor {
    place: Place,
    is_certain: bool,
}

impl Pack {
    pub fn shows(&self, place: &Place, id: Id) -> bool {
        self.shows_all
            || place.packed().is_some()
            || self.data.get(&place.file.name).is_some_and(|data| data.shown.contains(&id))
    }

    /// Where a site is, if it was in this pack or in an earlier one that the programmer's side knew of.
    pub fn locate(&self, target: &Target) -> Option<(Found, Option<Place>)> {
        let spot = target.spot.as_ref()?;
        let sites = self.successors.get(&(target.file.clone(), spot.text.digest()))?;
        let Some(Successor { place, is_certain }) = sites.get(&spot.offset) else { return Some((Found::Gone, None)) };
        let may_be_there = place.file.name == target.file || target.movable || target.renamable;
        let found = if *is_certain && may_be_there { Found::Certain } else { Found::Likely };
        Some((found(place.index), Some(place.clone())))
    }
}
