//! The values that differ from the compiled ones, where a first read looks them up.

use core::sync::atomic::Ordering::SeqCst;
use core::sync::atomic::{AtomicBool, AtomicUsize};

use super::Arena;
use super::list::{List, Listed, Pointer};

const BUCKETS: usize = 4096;

/// A value in plain form.
#[repr(C)]
pub struct Text {
    pub(crate) text: &'static str,
    /// The text as a 128-bit integer of either sign, if it is one.
    pub(crate) wide: i128,
    /// Set when a slot's bits are made to point to it. It then lives for ever.
    pub(crate) is_held: AtomicBool,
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
pub struct Edits {
    buckets: [List<Entry>; BUCKETS],
    readers: AtomicUsize,
}

impl Edits {
    pub(crate) const fn new() -> Self {
        Self { buckets: [const { List::new() }; BUCKETS], readers: AtomicUsize::new(0) }
    }

    /// Has `pack` make bits of a key's value. Unless that holds the text, it may be freed afterwards.
    pub(crate) fn with(&self, key: u64, pack: impl FnOnce(Option<&'static Text>) -> u64) -> u64 {
        self.readers.fetch_add(1, SeqCst);
        let bits = pack(self.entry(key).and_then(|entry| entry.text.get()));
        self.readers.fetch_sub(1, SeqCst);
        bits
    }

    pub(crate) fn has_readers(&self) -> bool {
        self.readers.load(SeqCst) > 0
    }

    /// `None` is the compiled value. Gives the old one.
    pub(crate) fn replace(&self, key: u64, text: Option<&'static Text>, arena: &Arena) -> Option<&'static Text> {
        if text.is_some() && self.entry(key).is_none() {
            self.bucket(key).push(arena.keep(Entry { key, text: Pointer::new(), next: Pointer::new() }));
        }
        let entry = self.entry(key)?;
        let old = entry.text.get();
        entry.text.set(text);
        old
    }

    fn entry(&self, key: u64) -> Option<&'static Entry> {
        self.bucket(key).find(|entry| entry.key == key)
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = u64> {
        self.buckets.iter().flat_map(List::iter).map(|entry| entry.key)
    }

    fn bucket(&self, key: u64) -> &List<Entry> {
        &self.buckets[key as usize % BUCKETS]
    }
}
