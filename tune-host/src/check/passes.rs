//! The cargo commands of one build: what was last run, and then whatever else the edits can break.
//!
//! One command for all would turn on other features of the dependencies, which would then be built again. And a
//! server need not compile for the target of its client.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::layout::{Layout, Target};
use crate::Error;
use crate::compiling::Verdict;
use crate::store::CargoCommand;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pass {
    LastRun,
    /// Another program, as it was last run. This is its index in `earlier`.
    Earlier(usize),
    /// The other programs of the last run's packages, with its options.
    Siblings,
    /// The other packages, with their default features, for the usual target.
    Others,
}

pub struct Passes {
    left: Vec<Pass>,
    /// The subcommand and options of the last run.
    last: Vec<String>,
    /// The root file of each program that was run before, and its words.
    earlier: Vec<(PathBuf, Vec<String>)>,
    /// The options that the other packages share with it.
    common: Vec<String>,
    all: Vec<Target>,
    affected: BTreeSet<Target>,
    /// The pass that failed last, and its words.
    failed: Option<(Pass, Vec<String>)>,
}

impl Passes {
    pub fn new(last: Option<CargoCommand>, common: Vec<String>, layout: &Layout, edited: &[&Path]) -> Self {
        let left = if last.is_some() { vec![Pass::LastRun, Pass::Siblings, Pass::Others] } else { vec![Pass::Others] };
        let all = layout.packages.iter().flat_map(|package| package.targets.clone()).collect();
        let affected = layout.affected(edited).into_iter().filter(|target| !target.needs_features).collect();
        Self {
            left,
            last: last.map(words_of).unwrap_or_default(),
            earlier: Vec::new(),
            common,
            all,
            affected,
            failed: None,
        }
    }

    /// Adds the command that last ran the program whose root file is `root`.
    pub fn add_earlier(&mut self, root: PathBuf, command: CargoCommand) {
        let position = usize::from(self.left[0] == Pass::LastRun);
        self.left.insert(position, Pass::Earlier(self.earlier.len()));
        self.earlier.push((root, words_of(command)));
    }

    /// Has `cargo` run the words of each pass that is needed, until one fails.
    ///
    /// It is also told whose words they are: 0 for the last run, and then the earlier ones as they were added.
    pub fn run(&mut self, mut cargo: impl FnMut(usize, &[String]) -> Result<Verdict, Error>) -> Result<Verdict, Error> {
        let mut of_last_run = HashSet::new();
        let mut built = HashSet::new();
        let mut latest = None;
        for &pass in &self.left {
            let Some(words) = self.words(pass, &built, &of_last_run) else { continue };
            let verdict = cargo(if let Pass::Earlier(index) = pass { index + 1 } else { 0 }, &words)?;
            if !verdict.is_success {
                self.failed = Some((pass, words));
                return Ok(verdict);
            }
            built.extend(verdict.roots.iter().cloned());
            if pass == Pass::LastRun {
                of_last_run.clone_from(&built);
            }
            latest = Some(verdict);
        }
        latest.ok_or_else(|| Error::Failed("no build is known that has the edited files".to_owned()))
    }

    /// Leaves out the pass that failed last, and names its command. Gives nothing if no other would be left.
    pub fn give_up(&mut self) -> Option<String> {
        let (failed, words) = self.failed.take()?;
        self.left.retain(|&pass| pass != failed && (pass, failed) != (Pass::Siblings, Pass::LastRun));
        (!self.left.is_empty()).then(|| format!("cargo {}", words.join(" ")))
    }

    /// `built` has the roots of what the earlier passes have built, and `of_last_run` those of the first.
    fn words(&self, pass: Pass, built: &HashSet<PathBuf>, of_last_run: &HashSet<PathBuf>) -> Option<Vec<String>> {
        let missing = self.affected.iter().filter(|target| !built.contains(&target.root));
        let has_built_sibling =
            |target: &&Target| self.all.iter().any(|it| it.package == target.package && of_last_run.contains(&it.root));
        let mut more = BTreeSet::new();
        let mut words = match pass {
            Pass::LastRun => return Some(self.last.clone()),
            Pass::Earlier(index) => {
                let (root, words) = &self.earlier[index];
                return (!built.contains(root)).then(|| words.clone());
            }
            Pass::Siblings => {
                more.extend(missing.filter(has_built_sibling).map(|target| target.option().to_owned()));
                more.retain(|option| !self.last.contains(option));
                self.last.clone()
            }
            Pass::Others => {
                for target in missing {
                    more.extend([format!("--package={}", target.package), target.option().to_owned()]);
                }
                [&["build".to_owned()], &self.common[..]].concat()
            }
        };
        if more.is_empty() {
            return None;
        }
        words.extend(more);
        Some(words)
    }
}

fn words_of(command: CargoCommand) -> Vec<String> {
    [vec![if command.is_test { "test" } else { "build" }.to_owned()], command.options].concat()
}
