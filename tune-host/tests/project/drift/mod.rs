//! Tunes real source files, edits them at every depth, applies, and checks the result against where
//! each literal really went.
//!
//! `TUNE_CASES` sets the number of cases, `TUNE_CORPUS` names other folders to take the files from,
//! and `TUNE_SEED` replays one case in full. A seed means the same case only with the same files.

mod case;
mod corpus;
mod edits;
mod fairness;
mod half_typed;
mod report;
mod syntax;
mod typing;
mod version;

use fastrand::Rng;

use crate::generated::cases;

#[test]
fn edits_follow_their_literals_or_are_kept() {
    let samples = corpus::read();
    // Each number is as likely a focus as any other, so games outweigh plumbing.
    let places: Vec<_> = samples.iter().flat_map(|it| it.numbers.iter().map(move |&offset| (it, offset))).collect();
    println!("{} files with {} numbers", samples.len(), places.len());

    let replayed: Option<u64> = std::env::var("TUNE_SEED").ok().map(|seed| seed.parse().unwrap());
    let mut tally = report::Tally::default();
    for seed in replayed.map_or(0..cases(120), |seed| seed..seed + 1) {
        let mut random = Rng::with_seed(seed);
        let (sample, focus) = places[random.usize(..places.len())];
        let name = format!("seed {seed}, {}", sample.path.display());
        let result = std::panic::catch_unwind(|| case::run(sample, focus, seed.is_multiple_of(2), random));
        let Some(case) = result.unwrap_or_else(|_| panic!("in {name}")) else {
            println!("{name}: skipped, as syn cannot read it");
            continue;
        };
        if replayed.is_some() {
            println!("{name}");
            report::tell(&case);
        }
        tally.add(seed, &case);
    }
    println!("{tally}");
    assert!(tally.tuned > 0, "nothing was tuned");
    assert!(tally.wrong.is_empty() && tally.lost.is_empty(), "edits went astray; replay one with TUNE_SEED");
    assert!(replayed.is_some() || tally.surviving_rate() >= 97.0, "too few edits were placed");
}
