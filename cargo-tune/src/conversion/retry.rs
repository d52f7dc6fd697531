//! Builds changed source, and gives up the changes that the compiler rejects until it is content.

use std::collections::HashMap;

use anyhow::Result;
use tune_host::compiling::Verdict;

use super::blame::{Reach, Subject, Suspect, blame};
use crate::compiler::Rejection;
use crate::shell::{Shell, count};
use crate::survey::Survey;

/// What stays as it is, and why.
pub type Refused = HashMap<Subject, String>;

/// How `wrap` or `--auto` changes the source and builds it.
pub trait Rewriter {
    /// The changes of one attempt.
    type Plan;
    /// The methods that uses of a converted constant call.
    const GETTERS: &[&str];

    /// Builds with every change that is not `refused`.
    fn attempt(&mut self, refused: &Refused) -> Result<Attempt<Self::Plan>>;

    fn compiles_unchanged(&mut self) -> Result<bool>;

    /// Hears of each change that is given up.
    fn give_up(&mut self, _subject: Subject, _error: &Rejection) {}
}

pub struct Attempt<Plan> {
    pub plan: Plan,
    pub verdict: Verdict,
    pub suspects: Vec<Suspect>,
    pub errors: Vec<Rejection>,
}

pub enum Ending<Plan> {
    Built(Plan, Verdict),
    /// The source does not compile even without the changes.
    Broken,
    /// No one change is to blame for these errors.
    Unexplained(String),
}

pub fn settle<R: Rewriter>(
    rewriter: &mut R,
    survey: &Survey,
    mut refused: Refused,
    shell: &Shell,
) -> Result<Ending<R::Plan>> {
    let mut compiles_unchanged = false;
    loop {
        let Attempt { plan, verdict, suspects, errors } = rewriter.attempt(&refused)?;
        if verdict.is_success {
            return Ok(Ending::Built(plan, verdict));
        }
        // An error right at a change is taken to be ours. If it is not, it will come again.
        let mut blamed = blame(survey, &suspects, &errors, R::GETTERS, Reach::NEAR);
        if blamed.is_empty() {
            compiles_unchanged = compiles_unchanged || rewriter.compiles_unchanged()?;
            if !compiles_unchanged {
                return Ok(Ending::Broken);
            }
            blamed = blame(survey, &suspects, &errors, R::GETTERS, Reach::ALL);
        }
        if blamed.is_empty() {
            return Ok(Ending::Unexplained(verdict.explanation()));
        }
        shell.status("Retrying", format_args!("without {} that the compiler rejected", count(blamed.len(), "value")));
        for (subject, error) in blamed {
            rewriter.give_up(subject, error);
            refused.insert(subject, error.reason(survey));
        }
    }
}
