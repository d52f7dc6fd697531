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

use self::case::Plot;
use crate::generated::cases;

#[test]
fn edits_follow_their_literals_or_are_kept() {
    let rate = play(Plot::Anything, cases(120)).map(|tally| tally.surviving_rate());
    assert!(rate.is_none_or(|rate| rate >= 97.0), "too few edits were placed");
}

#[test]
fn edits_stay_when_an_argument_beside_them_is_replaced() {
    let rate = play(Plot::Neighbour, cases(60)).map(|tally| tally.changed_rate());
    // The rest have look-alikes beside them.
    assert!(rate.is_none_or(|rate| rate >= 70.0), "too few edits were placed");
}

#[test]
fn the_edits_of_a_deleted_item_do_not_go_to_its_renamed_twin() {
    play(Plot::Twin, cases(60));
}

/// Fails if an edit goes astray. Gives `None` for a replay, whose one case makes no rate.
fn play(plot: Plot, count: u64) -> Option<report::Tally> {
    let samples = corpus::read();
    // Each number is as likely a focus as any other, so games outweigh plumbing.
    let places: Vec<_> = samples.iter().flat_map(|it| it.numbers.iter().map(move |&offset| (it, offset))).collect();
    println!("{} files with {} numbers", samples.len(), places.len());

    let replayed: Option<u64> = std::env::var("TUNE_SEED").ok().map(|seed| seed.parse().unwrap());
    let mut tally = report::Tally::default();
    for seed in replayed.map_or(0..count, |seed| seed..seed + 1) {
        let mut random = Rng::with_seed(seed);
        let (sample, focus) = places[random.usize(..places.len())];
        let name = format!("seed {seed}, {}", sample.path.display());
        let result = std::panic::catch_unwind(|| case::run(sample, focus, plot, seed.is_multiple_of(2), random));
        let Some(case) = result.unwrap_or_else(|_| panic!("in {name}")) else {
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
    replayed.is_none().then_some(tally)
}
