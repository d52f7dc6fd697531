//! Finds the site that has a key.
//!
//! A file has up to fourteen keys a site, and the scanner mostly runs unoptimised, in the compiler or in a
//! debug build. There a `HashMap` took most of a scan's time.

/// What a key leads to.
#[derive(Clone, Copy)]
pub(super) enum Holder {
    Nobody,
    Only(usize),
    Several,
}

const SEVERAL: u32 = u32::MAX;

/// Open addressing over keys that are hashes already. Zero is no key.
#[derive(Debug, Default)]
pub(super) struct Table {
    keys: Box<[u64]>,
    sites: Box<[u32]>,
}

impl Table {
    /// No more than `keys` may be entered, so that a search always ends.
    pub fn for_at_most(keys: usize) -> Self {
        let length = keys + keys / 4 + 1;
        Self { keys: vec![0; length].into(), sites: vec![0; length].into() }
    }

    /// [`Table::enter`] for each. Unoptimised, an iterator would cost as much as the rest.
    pub fn enter_all(&mut self, keys: &[u64], site: usize) {
        let mut rest = keys;
        while let [key, later @ ..] = rest {
            self.enter(*key, site);
            rest = later;
        }
    }

    /// Sets the keys that several sites have to zero.
    pub fn clear_shared(&self, keys: &mut [u64]) {
        let mut rest = keys;
        while let [key, later @ ..] = rest {
            if *key != 0 && self.sites[self.place_of(*key)] == SEVERAL {
                *key = 0;
            }
            rest = later;
        }
    }

    #[inline(always)]
    pub fn enter(&mut self, key: u64, site: usize) {
        if key != 0 {
            let place = self.place_of(key);
            self.sites[place] = if self.keys[place] == 0 { site as u32 } else { SEVERAL };
            self.keys[place] = key;
        }
    }

    pub fn keys(&self) -> impl Iterator<Item = u64> {
        self.keys.iter().copied().filter(|&key| key != 0)
    }

    pub fn holder(&self, key: u64) -> Holder {
        if key == 0 || self.keys.is_empty() {
            return Holder::Nobody;
        }
        let place = self.place_of(key);
        match self.sites[place] {
            _ if self.keys[place] == 0 => Holder::Nobody,
            SEVERAL => Holder::Several,
            site => Holder::Only(site as usize),
        }
    }

    #[inline(always)]
    fn place_of(&self, key: u64) -> usize {
        let keys = &*self.keys;
        let mut place = (key % keys.len() as u64) as usize;
        while keys[place] != 0 && keys[place] != key {
            place = (place + 1) % keys.len();
        }
        place
    }
}
