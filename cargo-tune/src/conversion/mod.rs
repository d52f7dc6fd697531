//! Decides which constants become live: each in all its uses, or in none.

mod blame;
mod doc_tests;
mod keeping;
mod retry;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

pub use blame::{Subject, Suspect};
use keeping::Keeping;
pub use keeping::Places;
pub use retry::{Attempt, Ending, Refused, Rewriter, settle};
use tune_source::{Position, Site};

use crate::survey::{ConstantId, IN_STATIC, Survey, Use};

/// Every read of a live constant looks at all its literals.
const MAX_LITERALS: usize = 32;

#[derive(Default)]
pub struct Conversion {
    pub constants: BTreeSet<ConstantId>,
    /// The survey's uses of those constants.
    pub uses: Vec<usize>,
    pub kept: Keeping,
    /// The constants that were asked for and stay as they are, with the reasons.
    pub left: BTreeMap<ConstantId, String>,
}

impl Conversion {
    /// Converts the constants that are chosen, and those that must follow them.
    pub fn new(survey: &Survey, is_chosen: &dyn Fn(ConstantId) -> bool, refused: &Refused, places: Places) -> Self {
        let is_real = |&index: &usize| !refused.contains_key(&Subject::Use(index));
        let mut uses: Vec<usize> = (0..survey.uses.len()).filter(is_real).collect();
        let mut uses_of: HashMap<ConstantId, Vec<&Use>> = HashMap::new();
        let mut uses_in: HashMap<ConstantId, Vec<&Use>> = HashMap::new();
        for used in uses.iter().map(|&index| &survey.uses[index]) {
            used.constants.iter().for_each(|&id| uses_of.entry(id).or_default().push(used));
            survey.user(used).into_iter().for_each(|id| uses_in.entry(id).or_default().push(used));
        }
        let (uses_of, uses_in) =
            (|id| uses_of.get(&id).into_iter().flatten(), |id| uses_in.get(&id).into_iter().flatten());

        let documented = doc_tests::names(survey);
        let dropped_types: HashSet<&str> =
            survey.files.iter().flat_map(|file| &file.outline.dropped_types).map(String::as_str).collect();
        let has_destructor = |id: ConstantId| survey.type_words(id).any(|word| dropped_types.contains(word));
        let mut left = BTreeMap::new();
        for id in survey.constants() {
            // A static that becomes live can follow a constant.
            let need =
                |used: &Use| survey.mention(used).need.filter(|&need| need != IN_STATIC || survey.user(used).is_none());
            let needed = uses_of(id).find_map(|used| Some(use_reason(survey, used, need(used)?)));
            // Each such use drops a copy, which one kept value cannot imitate.
            let dropped = uses_of(id).find(|used| has_destructor(id) && keeping::needs_place(survey, used));
            let dropped = dropped.map(|used| use_reason(survey, used, "by reference, and has a destructor"));
            // Its parts are read before its value, where such a name is unknown or means something else.
            let local = uses_in(id).find(|used| used.is_local);
            let local = local.map(|used| format!("its value declares or imports `{}`", survey.mention(used).path[0]));
            let reason = own_obstacle(survey, id, &documented).or(needed).or(dropped).or(local);
            left.extend(reason.or_else(|| refused.get(&Subject::Constant(id)).cloned()).map(|reason| (id, reason)));
        }
        let mut waiting: Vec<ConstantId> = left.keys().copied().collect();
        while let Some(id) = waiting.pop() {
            let constant = survey.constant(id);
            let parts = uses_in(id).filter(|_| !constant.is_tunable).filter_map(|used| {
                let how = match constant.is_static {
                    true => survey.mention(used).need?.to_owned(),
                    false => format!("by `{}`, which stays constant", constant.full_name()),
                };
                Some((used, use_reason(survey, used, &how)))
            });
            let namesakes = uses_of(id).filter(|used| used.constants.len() > 1).map(|used| {
                (used, use_reason(survey, used, "under a name that may also mean one that stays constant"))
            });
            for (used, reason) in parts.chain(namesakes) {
                for &other in &used.constants {
                    left.entry(other).or_insert_with(|| {
                        waiting.push(other);
                        reason.clone()
                    });
                }
            }
        }

        let is_wanted = |&id: &ConstantId| {
            let is_plain = !survey.constant(id).is_tunable && survey.constant(id).name != "_";
            is_chosen(id) && survey.files[id.file].is_in_program && is_plain
        };
        let mut constants = BTreeSet::new();
        let mut waiting: Vec<ConstantId> = survey.constants().filter(is_wanted).collect();
        while let Some(id) = waiting.pop() {
            if !left.contains_key(&id) && constants.insert(id) {
                waiting.extend(uses_of(id).flat_map(|used| used.constants.iter().copied().chain(survey.user(used))));
            }
        }
        left.retain(|id, _| is_wanted(id));
        uses.retain(|&index| constants.contains(&survey.uses[index].constants[0]));
        let kept = Keeping::new(survey, &constants, &uses, refused, places);
        Self { constants, uses, kept, left }
    }

    /// The places that this changes.
    pub fn suspects(&self, survey: &Survey) -> Vec<Suspect> {
        let constants = self.constants.iter().map(|&id| Suspect {
            file: id.file,
            span: survey.constant(id).span.clone(),
            subject: Subject::Constant(id),
        });
        let uses = self.uses.iter().map(|&index| {
            let used = &survey.uses[index];
            let subject = if self.kept.places.contains(&index) { Subject::Place(index) } else { Subject::Use(index) };
            Suspect { file: used.file, span: survey.mention(used).span.clone(), subject }
        });
        constants.chain(uses).collect()
    }
}

/// The sites in a constant's value that only its conversion can make live.
pub fn sites(survey: &Survey, id: ConstantId) -> impl Iterator<Item = (usize, &Site)> {
    let (value, sites) = (&survey.constant(id).value, &survey.files[id.file].document.sites);
    let first = sites.partition_point(|site| site.span.start < value.start);
    let inside = (first..).zip(&sites[first..]).take_while(|(_, site)| site.span.start < value.end);
    inside.filter(|(_, site)| site.position == Position::Constant)
}

pub fn literals(survey: &Survey, id: ConstantId) -> impl Iterator<Item = (usize, &Site)> {
    sites(survey, id).filter(|(_, site)| !site.is_name())
}

fn own_obstacle(survey: &Survey, id: ConstantId, documented: &HashSet<String>) -> Option<String> {
    let constant = survey.constant(id);
    match constant.obstacle {
        Some(obstacle) => Some(obstacle.to_owned()),
        None if constant.is_tunable => Some("it is tunable already".to_owned()),
        None if constant.is_public && documented.contains(&constant.name) => Some("a doc test names it".to_owned()),
        None => {
            literals(survey, id).nth(MAX_LITERALS).map(|_| format!("it is a table of over {MAX_LITERALS} literals"))
        }
    }
}

fn use_reason(survey: &Survey, used: &Use, how: &str) -> String {
    format!("it is used {how} ({})", survey.location(used.file, survey.mention(used).span.start))
}
