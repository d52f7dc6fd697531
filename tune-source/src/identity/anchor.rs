//! What is recorded about a site, and its text form.

use std::fmt;
use std::str::FromStr;

use super::Hash;

/// The ways to recognise a site. Sites with the same `Place` are *twins*.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Key {
    /// Its item and its `name` option.
    Name,
    /// Its item, the blocks around it, and its statement with the values masked.
    Place,
    /// Its item and its statement, in any block.
    Statement,
    /// `Place`, and the rest of the struct or array element that holds it.
    Record,
    /// `Record` with the values.
    Exact,
    /// `Place`, and the statements before and after it.
    Between,
    /// `Place`, everything from its first twin to its last, and its turn among them.
    Run,
    /// `Place`, its turn among its twins, and the statement before it.
    Leader,
    /// The same with the statement after it.
    Follower,
    /// Its item's name and whole body, in any module or file.
    Moved,
    /// Its item's whole body, under any name.
    Renamed,
    /// Its item and its label. This and the next two only suggest a site.
    Label,
    /// The gap between its neighbours.
    Gap,
    /// Its statement, in any item.
    Loose,
}

pub(super) const KEYS: usize = Key::Loose as usize + 1;

/// How many twins on each side have their values recorded.
pub(super) const REACH: usize = 4;

/// What a site is recognised by.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Anchor {
    /// The enclosing items.
    pub(super) scope: u64,
    /// Zero where another site of the file had the same key.
    pub(super) keys: [u64; KEYS],
    /// Digests of the values of its nearest twins, with its own in the middle.
    pub(super) nearby: [u16; 2 * REACH + 1],
}

impl Anchor {
    /// The id of the site with this anchor in `file`. It does not depend on any value.
    pub fn id(&self, file: &str) -> Id {
        Id(Hash::of(file).and(Hash(self.id_key())).short())
    }

    /// Whether two sites of one file have the same id.
    pub fn has_id_of(&self, other: &Self) -> bool {
        self.id_key() == other.id_key()
    }

    fn id_key(&self) -> u64 {
        match (self.keys[Key::Place as usize], self.keys[Key::Record as usize], self.keys[Key::Run as usize]) {
            (0, 0, 0) => self.scope,
            (0, 0, key) | (0, key, _) | (key, _, _) => key,
        }
    }

    /// Whether [`Document::locate_named`](crate::Document::locate_named) has something to go by.
    pub fn is_named(&self) -> bool {
        self.key(Key::Name).is_some()
    }

    /// Stands for the items around the site.
    pub fn item(&self) -> u64 {
        self.scope
    }

    /// What [`Document::locate_moved`](crate::Document::locate_moved) goes by.
    pub fn moved_key(&self) -> Option<u64> {
        self.key(Key::Moved)
    }

    pub(super) fn key(&self, key: Key) -> Option<u64> {
        Some(self.keys[key as usize]).filter(|&hash| hash != 0)
    }
}

/// Hex numbers joined by dots, with nothing for a zero.
impl fmt::Display for Anchor {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:x}", self.scope)?;
        for number in self.keys.into_iter().chain(self.nearby.map(u64::from)) {
            formatter.write_str(".")?;
            if number != 0 {
                write!(formatter, "{number:x}")?;
            }
        }
        Ok(())
    }
}

impl FromStr for Anchor {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let mut parts = text.split('.');
        let mut next = || match parts.next().ok_or(())? {
            "" => Ok(0),
            digits => u64::from_str_radix(digits, 16).map_err(drop),
        };
        let mut anchor = Self { scope: next()?, ..Self::default() };
        for key in &mut anchor.keys {
            *key = next()?;
        }
        for digest in &mut anchor.nearby {
            *digest = next()?.try_into().map_err(drop)?;
        }
        if parts.next().is_none() { Ok(anchor) } else { Err(()) }
    }
}

/// Names a value in the HTTP API and on the command line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, std::hash::Hash)]
pub struct Id(u64);

impl Id {
    /// Another id made from this one, for when this one is taken.
    #[must_use]
    pub fn next(self) -> Self {
        Self(Hash(self.0).number(1).short())
    }
}

impl fmt::Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:012x}", self.0)
    }
}

impl FromStr for Id {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        u64::from_str_radix(text, 16).ok().filter(|_| text.len() == 12).map(Self).ok_or(())
    }
}
