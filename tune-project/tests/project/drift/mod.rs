//! Tunes generated programs full of equal literals, edits them at random, applies, and checks the
//! result against where each site really went. `docs/identity.md` has the method and the figures.

mod edits;
mod program;

use std::collections::{HashMap, HashSet};
use std::fs;

use program::{File, Function, Generator, Statement};
use tune_project::project::{Entry, State};

use crate::generated::cases;
use crate::sandbox::Sandbox;

#[derive(Debug, Default)]
struct Tally {
    tuned: usize,
    /// Of those, the ones whose own statement and enclosing item were left alone.
    untouched: usize,
    untouched_placed: usize,
    touched_placed: usize,
    conflicts: usize,
    /// Replaced by a save that the running program saw, and still in the history.
    superseded: usize,
    /// Written to an exact copy of its statement, in a history that the text cannot show.
    interchangeable: usize,
    wrong: Vec<u64>,
    lost: Vec<u64>,
}

#[test]
fn edits_follow_their_sites_or_are_kept() {
    let mut tally = Tally::default();
    (0..cases(400)).for_each(|seed| run(seed, &mut tally));
    let share = tally.untouched_placed as f64 / tally.untouched as f64;
    println!("{tally:?}: {:.3}% of untouched sites placed", share * 100.0);
    assert_eq!((&tally.wrong, &tally.lost), (&vec![], &vec![]), "the seeds of wrong patches and of lost edits");
    assert!(share >= 0.99);
}

/// Each site gets a value that tells which it is.
fn tuned_value(site: usize) -> String {
    format!("{}.5", 1000 + site)
}

fn run(seed: u64, tally: &mut Tally) {
    let mut generator = Generator::new(seed);
    let before = generator.program();
    let sandbox = Sandbox::new(&[]);
    before.iter().for_each(|file| sandbox.write(&file.name, &file.print().text));
    let mut project = sandbox.open();
    let all: Vec<usize> = before.iter().flat_map(|file| file.print().sites).map(|(site, _)| site).collect();
    assert_eq!(project.entries().len(), all.len(), "sites found with seed {seed}");
    let chosen: Vec<_> = project.entries().into_iter().zip(all).filter(|_| generator.rng.bool()).collect();
    project.set(&chosen.iter().map(|(entry, site)| (entry.id, tuned_value(*site))).collect::<Vec<_>>(), None).unwrap();

    // In half the cases a running program sees each save.
    let is_running = seed.is_multiple_of(2);
    let mut after = before.clone();
    let mut touched = HashSet::new();
    let mut history = Vec::new();
    let mut superseded = 0;
    for _ in 0..generator.rng.usize(1..=5) {
        after.iter().for_each(|file| fs::remove_file(sandbox.path(&file.name)).unwrap());
        history.push(edits::edit(&mut after, &mut generator, &mut touched));
        after.iter().for_each(|file| sandbox.write(&file.name, &file.print().text));
        if is_running {
            project.reload(
                after.iter().map(|file| sandbox.path(&file.name)).collect::<Vec<_>>().iter().map(|path| &**path),
            );
            project.rescan();
            superseded += project.settle().unwrap().len();
        }
    }
    let applied = sandbox.apply();

    let written = written_sites(&sandbox, &after);
    let kept: HashSet<String> = applied.conflicts.iter().filter_map(tuned_in_conflict).collect();
    let (old, new) = (looks(&before), looks(&after));
    for (_, site) in chosen {
        let is_untouched = !touched.contains(&site);
        tally.tuned += 1;
        tally.untouched += usize::from(is_untouched);
        match written.get(&tuned_value(site)) {
            Some(&found) if found == site && is_untouched => tally.untouched_placed += 1,
            Some(&found) if found == site => tally.touched_placed += 1,
            Some(found) if is_exact_copy(&old[&site], &new[found], &after) => tally.interchangeable += 1,
            Some(found) => {
                println!("seed {seed}: site {site} went to {found} after {history:?}");
                tally.wrong.push(seed);
            }
            None if kept.contains(&tuned_value(site)) => tally.conflicts += 1,
            None if superseded > 0 && !is_untouched && is_in_history(&sandbox, site) => tally.superseded += 1,
            None => {
                println!("seed {seed}: site {site} was lost after {history:?}");
                tally.lost.push(seed);
            }
        }
    }
}

/// For each tuned value in the files, the site that it was written to. Nothing else may differ.
fn written_sites(sandbox: &Sandbox, files: &[File]) -> HashMap<String, usize> {
    let mut written = HashMap::new();
    for file in files {
        let (printed, text) = (file.print(), sandbox.read(&file.name));
        let (mut rest, mut copied) = (text.as_str(), 0);
        for (site, span) in printed.sites {
            rest = rest.strip_prefix(&printed.text[copied..span.start]).expect("only literals change");
            let (literal, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap());
            if literal != &printed.text[span.clone()] {
                assert_eq!(written.insert(literal.to_owned(), site), None, "one edit was written twice");
            }
            (rest, copied) = (after, span.end);
        }
        assert_eq!(rest, &printed.text[copied..]);
    }
    written
}

fn is_in_history(sandbox: &Sandbox, site: usize) -> bool {
    let mut project = sandbox.open();
    while project.steps()[0].is_some() {
        project.step_back().unwrap();
        let holds_it =
            |entry: &Entry| entry.value == tuned_value(site) || tuned_in_conflict(entry) == Some(tuned_value(site));
        if project.pending().iter().any(holds_it) {
            while project.steps()[1].is_some() {
                project.step_forward().unwrap();
            }
            return true;
        }
    }
    false
}

fn tuned_in_conflict(entry: &Entry) -> Option<String> {
    match &entry.state {
        State::Conflict(conflict) => Some(conflict.tuned.clone()),
        _ => None,
    }
}

/// What a reader sees of a site.
struct Look {
    function: (Option<&'static str>, String),
    /// Its statement, its place in that, and its value.
    statement: String,
}

/// Copying a line and deleting the original gives the same text as moving it, or doing nothing.
/// A copy in another function does not count while the site's own function is still there.
fn is_exact_copy(old: &Look, new: &Look, files: &[File]) -> bool {
    let exists =
        |file: &File| file.functions.iter().any(|function| (function.owner, function.name.clone()) == old.function);
    let home = files
        .iter()
        .filter(|file| file.functions.iter().any(|function| (function.owner, function.name.clone()) == new.function));
    old.statement == new.statement && (old.function == new.function || !home.into_iter().all(exists))
}

fn looks(files: &[File]) -> HashMap<usize, Look> {
    fn add(function: &Function, block: &[Statement], looks: &mut HashMap<usize, Look>) {
        for statement in block {
            for (slot, site) in statement.sites.iter().enumerate() {
                // The elements of an array can be rearranged, so only their values tell them apart.
                let slot = if statement.template.contains('[') { 0 } else { slot };
                let text = format!("{} {slot} {}", statement.template, site.value);
                looks.insert(site.number, Look { function: (function.owner, function.name.clone()), statement: text });
            }
            add(function, &statement.block, looks);
        }
    }
    let mut looks = HashMap::new();
    files.iter().flat_map(|file| &file.functions).for_each(|function| add(function, &function.body, &mut looks));
    looks
}
