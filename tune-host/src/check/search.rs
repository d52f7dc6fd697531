//! Finds the edits that break the build, in few builds. It knows an edit only by its index.
//!
//! Each error is followed on its own, so one build serves many. An error with one suspect rejects
//! it. One with several puts half of them off, until the rest have compiled.

use std::collections::{BTreeMap, BTreeSet};

/// The most builds that one `apply` makes.
pub const MOST_BUILDS: usize = 40;

/// An error, and the edits that it is likely about.
#[derive(Clone, Debug, Default)]
pub struct Fault {
    pub reason: String,
    /// `file:line:column`, or nothing.
    pub place: String,
    /// Those in the code that it points at.
    pub inside: Vec<usize>,
    /// Those in the constants and variables that the code uses.
    pub behind: Vec<usize>,
}

impl Fault {
    pub fn describe(&self) -> String {
        if self.place.is_empty() { self.reason.clone() } else { format!("{} ({})", self.reason, self.place) }
    }
}

/// An edit that is neither kept nor rejected was not reached within [`MOST_BUILDS`].
#[derive(Debug, Default)]
pub struct Findings {
    /// These compiled together.
    pub kept: BTreeSet<usize>,
    pub rejected: BTreeMap<usize, Fault>,
}

/// `build` compiles with some edits, given in order, and gives the errors. `risky` tells, for each edit,
/// whether it is a likely cause. The inner error is one that the source has without any edit.
pub fn search<E>(
    risky: &[bool],
    mut build: impl FnMut(&[usize]) -> Result<Vec<Fault>, E>,
) -> Result<Result<Findings, Fault>, E> {
    let mut faults = build(&Vec::from_iter(0..risky.len()))?;
    if !faults.is_empty()
        && let Some(fault) = build(&[])?.into_iter().next()
    {
        return Ok(Err(fault));
    }
    let mut search = Search { risky, trying: (0..risky.len()).collect(), ..Search::default() };
    for builds in 2.. {
        search.learn(&faults);
        if search.trying.is_empty() || builds == MOST_BUILDS {
            break;
        }
        faults = build(&Vec::from_iter(search.findings.kept.union(&search.trying).copied()))?;
    }
    Ok(Ok(search.findings))
}

#[derive(Default)]
struct Search<'a> {
    risky: &'a [bool],
    findings: Findings,
    /// What the next build adds to the edits that are kept.
    trying: BTreeSet<usize>,
    /// What each failed build has put off. The last comes back first, since it holds a cause.
    put_off: Vec<Vec<usize>>,
    /// Edits that were rejected by a guess, and the errors that came again without them.
    pardoned: BTreeSet<(usize, String)>,
    /// Whether an edit was rejected since edits last came back.
    has_rejected: bool,
}

impl Search<'_> {
    fn learn(&mut self, faults: &[Fault]) {
        if faults.is_empty() {
            self.findings.kept.append(&mut self.trying);
        } else {
            self.pardon(faults);
            self.narrow(faults);
        }
        self.put_off.retain(|edits| !edits.is_empty());
        if self.trying.is_empty() {
            // Once a cause is found, all the rest may well compile.
            let first = if self.has_rejected { 0 } else { self.put_off.len().saturating_sub(1) };
            self.trying = self.put_off.drain(first..).flatten().collect();
            self.has_rejected = false;
        }
    }

    /// An edit whose place has an error even without it may not be the cause, and gets another try.
    fn pardon(&mut self, faults: &[Fault]) {
        self.findings.rejected.retain(|&edit, old| {
            let again = faults.iter().find(|new| new.place == old.place);
            let is_pardoned = again.is_some_and(|new| self.pardoned.insert((edit, new.describe())));
            if is_pardoned {
                self.put_off.insert(0, vec![edit]);
            }
            !is_pardoned
        });
    }

    /// Takes at least one edit out of `trying`.
    fn narrow(&mut self, faults: &[Fault]) {
        let mut groups: Vec<(Vec<usize>, &Fault)> = faults.iter().map(|fault| (self.suspects(fault), fault)).collect();
        groups.retain(|(suspects, _)| !suspects.is_empty());
        groups.sort_by_key(|(suspects, _)| suspects.len());
        if groups.is_empty() {
            groups.push((self.trying.iter().copied().collect(), &faults[0]));
        }
        let mut put_off = Vec::new();
        for (mut suspects, fault) in groups {
            if !suspects.iter().all(|edit| self.trying.contains(edit)) {
                // An earlier error has taken out what may be this one's cause too.
                continue;
            }
            if let [edit] = suspects[..] {
                self.findings.rejected.insert(edit, fault.clone());
                self.trying.remove(&edit);
                self.has_rejected = true;
                continue;
            }
            // The harmless edits stay, so that a single build can clear them all.
            suspects.sort_by_key(|&edit| self.risky[edit]);
            let harmless = suspects.partition_point(|&edit| !self.risky[edit]);
            let half = if (1..suspects.len()).contains(&harmless) { harmless } else { suspects.len() / 2 };
            for edit in suspects.split_off(half) {
                self.trying.remove(&edit);
                put_off.push(edit);
            }
        }
        self.put_off.push(put_off);
    }

    fn suspects(&self, fault: &Fault) -> Vec<usize> {
        let is_open = |&edit: &usize| self.trying.contains(&edit) && !self.pardoned.contains(&(edit, fault.describe()));
        let inside: Vec<usize> = fault.inside.iter().copied().filter(is_open).collect();
        if inside.is_empty() { fault.behind.iter().copied().filter(is_open).collect() } else { inside }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each rule is some edits that fail when all are present, and those that its error points at.
    fn run(count: usize, rules: &[(Vec<usize>, Vec<usize>)]) -> (Findings, usize) {
        let mut builds = 0;
        let faults_with = |edits: &[usize]| {
            let broken = rules.iter().filter(|(causes, _)| causes.iter().all(|cause| edits.contains(cause)));
            let fault = |(causes, suspects): &(_, Vec<usize>)| Fault {
                place: format!("{causes:?}"),
                inside: suspects.clone(),
                ..Fault::default()
            };
            broken.map(fault).collect::<Vec<_>>()
        };
        let build = |edits: &[usize]| {
            builds += 1;
            Ok::<_, ()>(faults_with(edits))
        };
        let findings = search(&vec![true; count], build).unwrap().unwrap();
        assert!(faults_with(&Vec::from_iter(findings.kept.clone())).is_empty(), "{rules:?}");
        assert!(builds <= MOST_BUILDS);
        (findings, builds)
    }

    #[test]
    fn errors_that_point_at_their_edits_take_three_builds() {
        let rules: Vec<_> = (0..100).map(|edit| (vec![edit * 2], vec![edit * 2])).collect();
        let (findings, builds) = run(200, &rules);
        assert_eq!((findings.kept.len(), findings.rejected.len(), builds), (100, 100, 3));
    }

    #[test]
    fn only_a_cause_is_rejected_wherever_the_error_points() {
        for seed in 0..2000 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut some = |count| Vec::from_iter((0..random.usize(count)).map(|_| random.usize(..60)));
            let causes = some(1..3);
            let suspects = Vec::from_iter(BTreeSet::from_iter(some(0..5)));
            let (findings, _) = run(60, &[(causes.clone(), suspects)]);
            assert_eq!((findings.kept.len(), findings.rejected.len()), (59, 1), "seed {seed}");
            assert!(findings.rejected.keys().all(|edit| causes.contains(edit)), "seed {seed}");
        }
    }

    #[test]
    fn a_search_that_runs_out_of_builds_keeps_only_what_compiled() {
        let rules: Vec<_> = (1..100).map(|edit| (vec![edit * 10], Vec::new())).collect();
        let (findings, builds) = run(1000, &rules);
        assert_eq!(builds, MOST_BUILDS);
        assert!(!findings.kept.is_empty() && findings.rejected.keys().all(|edit| edit % 10 == 0));
    }
}
