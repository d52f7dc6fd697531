//! Finds a remembered site in the source as it is now.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use tune_agent::lock;
use tune_source::{Alignment, Digest, Document, Format, Found};

use crate::sources::{Place, SourceFile, Sources};
use crate::store::{Bridge, Crossing, Journal, Spot, Target, Text};

/// The remembered alignments are dropped when they cover more sites than this.
const MAX_REMEMBERED_SITES: usize = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Method {
    Compare,
    InTurn,
}

/// The alignments that were worked out, since all the edits of a file ask for the same one.
#[derive(Debug, Default)]
pub(super) struct Alignments {
    known: Mutex<HashMap<(Digest, Digest, Method), Arc<Alignment>>>,
    /// For each data file, a version that its edits were made in. Else each save would scan that again.
    origins: Mutex<HashMap<Arc<str>, Arc<Document>>>,
}

/// All that it takes to find a site: today's text, and the store's older ones.
pub(super) struct Locator<'a> {
    pub sources: &'a Sources,
    pub journal: &'a Journal,
    pub alignments: &'a Alignments,
}

impl Locator<'_> {
    /// Looks for a site in its own file, and in the others if its item has left.
    pub fn locate(&self, target: &Target) -> (Found, Option<Place>) {
        if let Some(known) = self.sources.workspace.pack().and_then(|pack| pack.locate(target)) {
            return known;
        }
        let own = self.sources.file(&target.file);
        let at_home = own.map_or((Found::Gone, None), |file| place_in(file, self.locate_in(target, file)));
        if matches!(at_home.0, Found::Certain(_)) || !self.has_left(target) {
            return at_home;
        }
        if !target.movable {
            return self.locate_in_renamed_file(target).unwrap_or(at_home);
        }
        let others = self.sources.files().filter(|file| file.name != target.file);
        let mut hits = others.map(|file| (file, file.document.locate_moved(&target.anchor)));
        let mut next_hit = || hits.find(|(_, found)| *found != Found::Gone);
        match (next_hit(), next_hit()) {
            (None, _) => at_home,
            (Some(_), Some(_)) => (Found::Ambiguous, None),
            (Some((file, found)), None) => {
                let by_text = target.spot.as_ref().and_then(|spot| self.trace(target, spot, file));
                place_in(file, by_text.filter(|found| *found != Found::Gone).unwrap_or(found))
            }
        }
    }

    /// Whether a site's item has left its file. While it is still there, or may be, what another file has is a copy.
    pub fn has_left(&self, target: &Target) -> bool {
        self.sources.file(&target.file).is_none_or(|file| {
            file.problem.is_none() && file.document.is_whole && !file.document.has_item(&target.anchor)
        })
    }

    /// An item that other files have too, such as `const SPEED`, is known by the whole text around it.
    fn locate_in_renamed_file(&self, target: &Target) -> Option<(Found, Option<Place>)> {
        let spot = target.spot.as_ref().filter(|_| target.renamable)?;
        let has_text = |file: &&Arc<SourceFile>| {
            file.document.format == target.format && file.document.digest() == spot.text.digest()
        };
        match self.sources.files().filter(has_text).collect::<Vec<_>>()[..] {
            [] => None,
            [file] => Some(place_in(file, Found::Certain(file.document.site_starting_at(spot.offset)?))),
            _ => Some((Found::Ambiguous, None)),
        }
    }

    fn locate_in(&self, target: &Target, file: &SourceFile) -> Found {
        let document = &file.document;
        if let Some(site) = document.locate_named(&target.anchor) {
            return Found::Certain(site);
        }
        let by_text = target.spot.as_ref().and_then(|spot| self.trace(target, spot, file));
        by_text.unwrap_or_else(|| document.locate(&target.anchor))
    }

    /// Follows a spot to the present text of `file`. Gives `None` if the old text is not to be had.
    fn trace(&self, target: &Target, spot: &Spot, file: &SourceFile) -> Option<Found> {
        let document = &file.document;
        if document.format != target.format {
            return None;
        }
        if spot.text.digest() == document.digest() {
            if document.format == Format::Data {
                lock(&self.alignments.origins).insert(file.name.clone(), document.clone());
            }
            return document.site_starting_at(spot.offset).map(Found::Certain);
        }
        let mut spot = spot.clone();
        if let Some(origin) =
            lock(&self.alignments.origins).get(&file.name).filter(|it| it.digest() == spot.text.digest())
        {
            spot.text = Text::Scanned(origin.clone());
        }
        for bridge in self.bridges_after(target, &spot) {
            if let Some(offset) = self.cross(bridge, &spot, document) {
                spot = Spot { text: bridge.to.clone(), offset, ..spot };
            }
        }
        if spot.text.digest() == document.digest() {
            return document.site_starting_at(spot.offset).map(Found::Certain);
        }
        let now = Text::Scanned(document.clone());
        Some(self.align(&spot.text, &now, Method::Compare, document)?.find(spot.offset))
    }

    /// The bridges that were made since a spot was, and could concern its site.
    fn bridges_after(&self, target: &Target, spot: &Spot) -> Vec<&Bridge> {
        let own: Vec<&Bridge> = self.journal.ledger.bridges.iter().filter(|it| it.file == target.file).collect();
        // A file's time can be coarser than a bridge's.
        let crossed = own.iter().rposition(|bridge| bridge.to == spot.text).map_or(0, |last| last + 1);
        let concerns = |bridge: &Bridge| match &bridge.crossing {
            Crossing::Write { items } => !target.format.is_code() || items.contains(&target.anchor.item()),
            Crossing::Accepted { .. } => true,
        };
        own[crossed..].iter().copied().filter(|bridge| bridge.time >= spot.time && concerns(bridge)).collect()
    }

    /// The offset of a spot's site at the far end of a bridge, if it certainly gets there.
    fn cross(&self, bridge: &Bridge, spot: &Spot, like: &Document) -> Option<usize> {
        let carry = |from: &Text, to: &Text, method, offset| {
            if from == to {
                return Some(offset);
            }
            let alignment = self.align(from, to, method, like)?;
            Some(alignment.new_start(alignment.find(offset).certain()?))
        };
        let near_end = carry(&spot.text, &bridge.from, Method::Compare, spot.offset)?;
        match bridge.crossing {
            Crossing::Write { .. } => carry(&bridge.from, &bridge.to, Method::InTurn, near_end),
            Crossing::Accepted { from, to } => (near_end == from).then_some(to),
        }
    }

    /// Aligns two versions of a file that are in memory.
    pub fn alignment(&self, old: &Arc<Document>, new: &Arc<Document>) -> Option<Arc<Alignment>> {
        self.align(&Text::Scanned(old.clone()), &Text::Scanned(new.clone()), Method::Compare, new)
    }

    /// Stored texts are scanned as `like` was.
    fn align(&self, old: &Text, new: &Text, method: Method, like: &Document) -> Option<Arc<Alignment>> {
        let key = (old.digest(), new.digest(), method);
        let mut known = lock(&self.alignments.known);
        if let Some(alignment) = known.get(&key) {
            return Some(alignment.clone());
        }
        let scan = |text: &Text| match text {
            Text::Scanned(document) => Some(document.clone()),
            Text::Stored(digest) => like.with_text(self.journal.texts.read(*digest)?).ok().map(Arc::new),
        };
        let (old, new) = (scan(old)?, scan(new)?);
        let alignment = Arc::new(match method {
            Method::Compare => Alignment::new(&old, &new),
            Method::InTurn => Alignment::in_turn(&old, &new),
        });
        if known.values().map(|alignment| alignment.old_sites()).sum::<usize>() > MAX_REMEMBERED_SITES {
            known.clear();
        }
        known.insert(key, alignment.clone());
        Some(alignment)
    }
}

pub(super) fn place_in(file: &Arc<SourceFile>, found: Found) -> (Found, Option<Place>) {
    match found {
        Found::Certain(index) | Found::Likely(index) => (found, Some(Place { file: file.clone(), index })),
        Found::Ambiguous | Found::Gone => (found, None),
    }
}
