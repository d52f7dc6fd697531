//! The name of one version of a file.

use std::fmt;
use std::str::FromStr;

use super::Hash;

/// A hash of a file's whole text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, std::hash::Hash)]
pub struct Digest(u64);

impl Digest {
    /// The digest of a text.
    pub fn of(text: &str) -> Self {
        Self(Hash::of(text).number(text.len()).0)
    }

    /// A Rust comment that ends a changed copy of the text, and says which text that was.
    pub fn stamp(self) -> String {
        format!("\n// Made from {self}\n")
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

impl FromStr for Digest {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        u64::from_str_radix(text, 16).ok().filter(|_| text.len() == 16).map(Self).ok_or(())
    }
}
