//! Decides which live constants are computed once for each change, and which uses read them in place.

use std::collections::{BTreeSet, HashMap};

use super::{Refused, Subject};
use crate::survey::{Access, ConstantId, Survey, Use};

/// Which uses get the kept value itself. The compiler objects where they move it or change it, and those get a copy.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Places {
    /// Also those that take a field or an element, or call a method that seems to borrow nothing.
    WhereverPossible,
    /// For source that people read, where `.get()` is plainer.
    WhereNeeded,
}

#[derive(Default)]
pub struct Keeping {
    pub constants: BTreeSet<ConstantId>,
    /// The survey's uses that stand for the kept value itself, and not for a copy.
    pub places: BTreeSet<usize>,
}

impl Keeping {
    /// `uses` are those of the live `constants`.
    pub fn new(
        survey: &Survey,
        constants: &BTreeSet<ConstantId>,
        uses: &[usize],
        refused: &Refused,
        places: Places,
    ) -> Self {
        let mut keeping = Self::default();
        let is_costly = |&id: &ConstantId| survey.constant(id).is_computed || survey.constant(id).is_static;
        let mut waiting: Vec<ConstantId> = constants.iter().copied().filter(is_costly).collect();
        // For each constant, those that must be kept if it is.
        let mut followers: HashMap<ConstantId, Vec<ConstantId>> = HashMap::new();
        for &index in uses {
            let used = &survey.uses[index];
            let is_offered = places == Places::WhereverPossible
                && matches!(survey.mention(used).access, Access::Part | Access::AsNumber);
            if (is_offered || needs_place(survey, used)) && !refused.contains_key(&Subject::Place(index)) {
                keeping.places.insert(index);
                waiting.extend(&used.constants);
            }
            if let Some(user) = survey.user(used).filter(|user| constants.contains(user)) {
                followers.entry(user).or_default().extend(&used.constants);
            }
        }
        // The survey knows a type only by its name, so it may take one's constant for another's.
        let mut namesakes: HashMap<String, Vec<ConstantId>> = HashMap::new();
        for &id in constants.iter().filter(|&&id| survey.constant(id).owner.is_some()) {
            namesakes.entry(survey.constant(id).full_name()).or_default().push(id);
        }
        while let Some(id) = waiting.pop() {
            if keeping.constants.insert(id) {
                waiting.extend(followers.get(&id).into_iter().flatten());
                waiting.extend(namesakes.remove(&survey.constant(id).full_name()).unwrap_or_default());
            }
        }
        keeping
    }
}

/// Whether a copy of the value would not do for this use.
pub fn needs_place(survey: &Survey, used: &Use) -> bool {
    let mention = survey.mention(used);
    let mut constants = used.constants.iter().map(|&id| (id, survey.constant(id)));
    !mention.is_capture
        && constants.any(|(id, constant)| match mention.access {
            _ if constant.is_static => true,
            Access::Borrow => true,
            // What a reference points at is `'static` already.
            Access::Within => !constant.is_reference,
            Access::AsNumber => !constant.is_reference && survey.primitive_type(id).is_none(),
            Access::Part => constant.is_computed && !constant.is_reference,
            Access::Value => false,
        })
}
