//! A site in one version of its file, and what is known about how versions follow each other.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use tune_source::{Digest, Document};

/// One version of a file.
#[derive(Clone, Debug)]
pub enum Text {
    /// It is in `.tune/texts`.
    Stored(Digest),
    /// It is in memory, and is stored with the first record that names it.
    Scanned(Arc<Document>),
}

impl Text {
    /// Its name.
    pub fn digest(&self) -> Digest {
        match self {
            Self::Stored(digest) => *digest,
            Self::Scanned(document) => document.digest(),
        }
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.digest() == other.digest()
    }
}

impl Eq for Text {}

/// A site in one version of its file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spot {
    /// That version.
    pub text: Text,
    /// The byte at which the site starts.
    pub offset: usize,
    /// When the version was written, in microseconds since 1970.
    pub time: u64,
}

/// The digest, the offset and the time, joined by dots.
impl fmt::Display for Spot {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}.{}", self.text.digest(), self.offset, self.time)
    }
}

impl FromStr for Spot {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let [digest, offset, time] = text.split('.').collect::<Vec<_>>()[..] else { return Err(()) };
        let (offset, time) = (offset.parse().map_err(drop)?, time.parse().map_err(drop)?);
        Ok(Self { text: Text::Stored(digest.parse()?), offset, time })
    }
}

/// A step between two versions of a file that is known, so that nobody has to work it out from the texts.
#[derive(Clone, Debug)]
pub(crate) struct Bridge {
    pub file: Arc<str>,
    /// When it was made, in microseconds since 1970.
    pub time: u64,
    pub from: Text,
    pub to: Text,
    pub crossing: Crossing,
}

#[derive(Clone, Debug)]
pub(crate) enum Crossing {
    /// Tune replaced literals in these items, so every site keeps its turn.
    Write { items: Vec<u64> },
    /// The user said that the site at one offset is now at the other.
    Accepted { from: usize, to: usize },
}

/// Microseconds, which JSON readers of every kind hold exactly.
pub(crate) fn micros(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |time| time.as_micros() as u64)
}
