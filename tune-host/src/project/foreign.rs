//! Presets that somebody else has made. One can set the values that are listed or were packed, and nothing else.

use std::collections::HashMap;
use std::sync::Arc;

use tune_source::{Digest, Format, Found, Id};

use super::Project;
use crate::sources::Scrutiny;
use crate::store::{Edit, PackedTexts, Target};

/// A preset's value, and where it goes.
pub(super) struct Arrival {
    pub id: Id,
    pub target: Target,
    pub value: String,
    /// Whether the user must say what becomes of it.
    pub is_conflict: bool,
    /// Another value that the same preset has for it.
    pub rival: Option<String>,
}

/// The sites that were packed from each version of a file that has been asked for.
type PackedSites = HashMap<(Arc<str>, Digest), Vec<Target>>;

impl Project {
    /// Finds the places of the user's own values. A literal that has changed is no conflict, since presets outlast Apply.
    pub(super) fn admit_own(&mut self, edits: Vec<Edit>) -> Vec<Arrival> {
        edits.iter().for_each(|edit| self.sources.formats.expect(&edit.target));
        for edit in &edits {
            self.load_edited(&edit.target.file, Scrutiny::Stamp);
        }
        self.place_touched();
        let arrive = |edit: Edit| {
            let (id, target) = self.present(edit.target);
            let value = target.rules().check(&edit.value).unwrap_or(edit.value);
            Arrival { id, target, value, is_conflict: self.place(id).is_none(), rival: None }
        };
        edits.into_iter().map(arrive).collect()
    }

    /// Finds the places of somebody else's values. Also names those that they may not set.
    pub(super) fn admit_foreign(&mut self, edits: Vec<Edit>) -> (Vec<Arrival>, Vec<String>) {
        let kept = PackedTexts::load(&self.workspace().store_folder());
        let (mut named, mut refused) = (Vec::new(), Vec::new());
        for mut edit in edits {
            match self.read_file_of(&mut edit.target, &kept) {
                true => named.push(edit),
                false => refused.push(edit.target.describe()),
            }
        }
        self.place_touched();
        let (mut arrivals, mut packed) = (Vec::new(), PackedSites::new());
        for Edit { target, value, .. } in named {
            let (found, place) = self.locate(&target);
            let is_listed = place.as_ref().is_none_or(|it| self.knowledge.is_listed(it, it.id(), &self.sources));
            // The pack's game may have loaded a shader that none has here.
            let was_copied = target.format == Format::Shader && kept.has(&target.file);
            if !is_listed && !was_copied && !self.was_packed(&target, &kept, &mut packed) {
                refused.push(target.describe());
                continue;
            }
            let place = place.filter(|_| matches!(found, Found::Certain(_)));
            let now = place.as_ref().and_then(|place| self.target(place).ok());
            arrivals.push(match (now.and_then(|now| agreed(now, &target, &value)), place) {
                (Some((target, value)), Some(place)) => {
                    Arrival { id: place.id(), target, value, is_conflict: false, rival: None }
                }
                (_, place) => {
                    let id = place.map_or_else(|| self.present(target.clone()).0, |place| place.id());
                    Arrival { id, target, value, is_conflict: true, rival: None }
                }
            });
        }
        (one_for_each_value(arrivals), refused)
    }

    /// Reads the file that a foreign edit names, if it may name that. Says whether it may.
    fn read_file_of(&mut self, target: &mut Target, kept: &PackedTexts) -> bool {
        if let Some(spot) = &mut target.spot
            && let Some(version) = kept.version(&target.file, spot)
        {
            spot.time = version.time;
        }
        let (is_rust, was_packed) = (target.file.ends_with(".rs"), kept.has(&target.file));
        // A pack has a copy where the workspace has a link.
        if let Some(real) = self.workspace().path_of(&target.file).canonicalize().ok().filter(|_| !is_rust) {
            target.file = self.workspace().name_of(&real).into();
        }
        let may_name = match self.sources.file(&target.file) {
            Some(_) => self.sources.formats.of(&target.file) == target.format,
            None if is_rust => target.format == Format::Rust && !self.workspace().path_of(&target.file).exists(),
            None => target.format != Format::Rust && was_packed,
        };
        if may_name {
            self.sources.formats.expect(target);
            self.load_edited(&target.file, Scrutiny::Stamp);
        }
        may_name
    }

    /// A site stays open to its packs when a later build lists other values.
    fn was_packed(&self, target: &Target, kept: &PackedTexts, known: &mut PackedSites) -> bool {
        let Some((spot, version)) = target.spot.as_ref().and_then(|it| Some((it, kept.version(&target.file, it)?)))
        else {
            return false;
        };
        let find = || self.packed_targets(&target.file, version).unwrap_or_default();
        let sites = known.entry((target.file.clone(), version.digest)).or_insert_with(find);
        let index = sites.binary_search_by_key(&Some(spot.offset), |site| site.spot.as_ref().map(|it| it.offset));
        index.is_ok_and(|index| sites[index].anchor == target.anchor)
    }
}

/// A line that was copied and edited by hand still means the literal that it was copied from.
fn one_for_each_value(mut arrivals: Vec<Arrival>) -> Vec<Arrival> {
    // A value that the source has already would leave no edit to hold the conflict.
    arrivals.sort_by_key(|it| it.value == it.target.source);
    let (mut kept, mut indices) = (Vec::<Arrival>::new(), HashMap::new());
    for arrival in arrivals {
        let index = *indices.entry(arrival.id).or_insert(kept.len());
        match kept.get_mut(index) {
            None => kept.push(arrival),
            Some(first) if first.value == arrival.value => {}
            Some(first) => (first.is_conflict, first.rival) = (true, Some(arrival.value)),
        }
    }
    kept
}

/// The site as it is `now` and the value for it, unless its literal has changed since `then` or the value does not fit.
fn agreed(mut now: Target, then: &Target, value: &str) -> Option<(Target, String)> {
    if now.types.is_empty() && !then.types.is_empty() && now.admits(then) {
        (now.kind, now.types) = (then.kind, then.types.clone());
    }
    let is_unopposed = [&*then.source, value].iter().any(|known| now.rules().same(&now.source, known));
    let value = now.check(value).ok().filter(|_| is_unopposed && now.admits(then))?;
    Some((now, value))
}
