//! Takes samples, and sums them up.

use std::time::Instant;

pub fn seconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64()
}

/// The sample that a `share` of the samples are below: 0.5 gives the median.
pub fn quantile(samples: &[f64], share: f64) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * share).round() as usize]
}

/// The median of each figure that `round` gives. Rivals take turns in it, so that a busy moment slows them all.
pub fn medians<const N: usize>(rounds: usize, round: impl FnMut(usize) -> [f64; N]) -> [f64; N] {
    let samples: Vec<[f64; N]> = (0..rounds).map(round).collect();
    std::array::from_fn(|column| quantile(&samples.iter().map(|sample| sample[column]).collect::<Vec<_>>(), 0.5))
}
