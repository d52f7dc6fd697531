//! The numbers that stand for `{seed}`.

/// They fit an `i32`, with room for a program that counts on from them.
const LIMIT: u64 = 2_000_000_000;
/// The golden section of the limit, with which it has no factor in common.
const STRIDE: u64 = 1_236_067_977;

/// The seed at a place in the sequence that starts at `origin`.
///
/// Many programs play their games with `seed`, `seed + 1` and so on. Steps of the golden section keep any number of
/// seeds as far apart as they can be, so no two trials share a game by accident.
pub fn nth(origin: u32, index: usize) -> u32 {
    ((u64::from(origin) + index as u64 % LIMIT * STRIDE) % LIMIT) as u32
}

pub fn random_origin() -> u32 {
    fastrand::u32(..LIMIT as u32)
}

#[cfg(test)]
mod tests {
    #[test]
    fn ten_thousand_seeds_lie_far_apart() {
        let mut seeds: Vec<u32> = (0..10_000).map(|index| super::nth(1_999_999_999, index)).collect();
        seeds.sort_unstable();
        assert!(seeds.windows(2).all(|pair| pair[1] - pair[0] > 50_000));
        assert!(i32::try_from(seeds[9999] + 100_000_000).is_ok());
    }
}
