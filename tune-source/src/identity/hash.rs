//! The hash behind anchors and ids. Stored edits hold its results, so it must never change.

/// A hash under construction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Hash(pub u64);

impl Hash {
    /// FNV-1a, then mixed.
    pub fn of(text: &str) -> Self {
        let bytes = text.as_bytes();
        let mut state = 0xcbf2_9ce4_8422_2325_u64;
        // The scanner runs unoptimised inside the compiler, where iterators cost several times this.
        let mut index = 0;
        while index < bytes.len() {
            state = (state ^ bytes[index] as u64).wrapping_mul(0x0100_0000_01b3);
            index += 1;
        }
        Self(state).number(0)
    }

    /// Adds another hash. The order matters.
    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        let mixed = (self.0 ^ (self.0 >> 31)).wrapping_mul(0xbf58_476d_1ce4_e5b9).wrapping_add(other.0);
        let mixed = (mixed ^ (mixed >> 29)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self((mixed ^ (mixed >> 32)).wrapping_add(0x9e37_79b9_7f4a_7c15))
    }

    #[inline(always)]
    pub fn number(self, number: usize) -> Self {
        self.and(Self(number as u64))
    }

    /// The 48 bits that are kept. Never zero, which stands for "no key".
    #[inline(always)]
    pub fn short(self) -> u64 {
        (self.0 >> 16) | ((self.0 >> 16 == 0) as u64)
    }
}

/// Gives the hash of any range of a sequence in constant time, skipping items that hash to zero.
pub(crate) struct RangeHashes {
    /// For each prefix: its polynomial hash, and how many items count.
    prefixes: Vec<(u64, usize)>,
    powers: Vec<u64>,
}

impl RangeHashes {
    const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

    pub fn new(items: &[Hash]) -> Self {
        let mut prefixes = Vec::with_capacity(items.len() + 1);
        let mut powers = vec![1_u64];
        let (mut sum, mut count) = (0_u64, 0);
        prefixes.push((sum, count));
        for item in items {
            if item.0 != 0 {
                sum = sum.wrapping_mul(Self::BASE).wrapping_add(item.0);
                powers.push(powers[count].wrapping_mul(Self::BASE));
                count += 1;
            }
            prefixes.push((sum, count));
        }
        Self { prefixes, powers }
    }

    pub fn of(&self, range: &std::ops::Range<usize>) -> Hash {
        let count = self.count(range);
        Hash(self.prefixes[range.end].0.wrapping_sub(self.prefixes[range.start].0.wrapping_mul(self.powers[count])))
            .number(count)
    }

    pub fn count(&self, range: &std::ops::Range<usize>) -> usize {
        self.prefixes[range.end].1 - self.prefixes[range.start].1
    }
}

/// Lets a map use keys that are hashes already.
#[derive(Clone, Copy, Debug, Default)]
pub struct Prehashed(u64);

impl std::hash::Hasher for Prehashed {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |state, &byte| state.rotate_left(8) ^ u64::from(byte));
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }

    fn finish(&self) -> u64 {
        // The map reads the top bits, which a short key leaves empty.
        self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}

/// A map whose keys are hashes already.
pub type HashedMap<Value, Key = u64> = std::collections::HashMap<Key, Value, std::hash::BuildHasherDefault<Prehashed>>;
