//! Which edits could keep the project from compiling.

use tune_source::{Kind, Position, Type};

use super::REJECTED;
use super::definitions::Definitions;
use super::sources::Sources;
use crate::Project;
use crate::project::{Entry, Replacement, State};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Risk {
    None,
    /// Only if code that runs at compile time decides something by it.
    IfDeciding,
    Real,
}

impl Risk {
    /// What can be told from an edit of Rust source alone.
    pub fn of(project: &Project, replacement: &Replacement) -> Self {
        let Some(Entry { target, state, .. }) = project.entry(replacement.id) else { return Self::Real };
        let was_rejected = matches!(state, State::Conflict(conflict) if conflict.reason.starts_with(REJECTED));
        let may_overflow = target.kind == Kind::Float
            && target.types != [Type::F64]
            && !replacement.value.parse::<f32>().is_ok_and(f32::is_finite);
        if target.kind == Kind::Int || may_overflow || was_rejected {
            return Self::Real;
        }
        match replacement.place.site().position {
            Position::Free | Position::Promoted | Position::Test => Self::None,
            // A char may be the end of a range in a pattern, and a bool the argument of a type.
            Position::Constant if !matches!(target.kind, Kind::Char | Kind::Bool) => Self::IfDeciding,
            _ => Self::Real,
        }
    }
}

/// For each edit, whether it needs a check.
pub fn settle(risks: &[Risk], replacements: &[Replacement], sources: &Sources) -> Vec<bool> {
    let definitions = if risks.contains(&Risk::IfDeciding) { sources.definitions() } else { Definitions::default() };
    let deciding = definitions.deciding();
    let is_risky = |(risk, replacement): (&Risk, &Replacement)| match risk {
        Risk::None => false,
        Risk::IfDeciding => deciding.iter().any(|region| sources.holds(region, replacement)),
        Risk::Real => true,
    };
    risks.iter().zip(replacements).map(is_risky).collect()
}
