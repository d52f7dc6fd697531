//! The values that differ from the compiled ones, where a first read looks them up.

use super::Arena;
use super::list::{List, Listed, Pointer};

const BUCKETS: usize = 4096;

/// A value in plain form. It lives for ever, since a slot may point into it.
#[repr(C)]
pub struct Text {
    pub(crate) text: &'static str,
    /// The text as a 128-bit integer of either sign, if it is one.
    pub(crate) wide: i128,
}

#[repr(C)]
struct Entry {
    key: u64,
    text: Pointer<Text>,
    next: Pointer<Entry>,
}

impl Listed for Entry {
    fn next(&self) -> &Pointer<Self> {
        &self.next
    }
}

/// By the keys of their sites. Only the agent changes it.
#[repr(C)]
pub struct Edits([List<Entry>; BUCKETS]);

impl Edits {
    pub(crate) const fn new() -> Self {
        Self([const { List::new() }; BUCKETS])
    }

    pub(crate) fn get(&self, key: u64) -> Option<&'static Text> {
        self.bucket(key).find(|entry| entry.key == key)?.text.get()
    }

    /// `None` is the compiled value.
    pub(crate) fn set(&self, key: u64, text: Option<&'static Text>, arena: &Arena) {
        match self.bucket(key).find(|entry| entry.key == key) {
            Some(entry) => entry.text.set(text),
            None if text.is_none() => {}
            None => {
                let entry = arena.keep(Entry { key, text: Pointer::new(), next: Pointer::new() });
                entry.text.set(text);
                self.bucket(key).push(entry);
            }
        }
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = u64> {
        self.0.iter().flat_map(List::iter).map(|entry| entry.key)
    }

    fn bucket(&self, key: u64) -> &List<Entry> {
        &self.0[key as usize % BUCKETS]
    }
}
