//! The sites that the program has read, and what the host has yet to hear about them.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use super::COMMON;
use super::sightings::{Look, Sightings};
use super::texts::Texts;
use super::uses::Uses;
use crate::link::message::{Activity, NewSite, Reading, Setting, Trace, Up};
use crate::read::protocol::{Cells, Word, Writer};
use crate::read::{Description, Slot, SlotType, bits_of};

impl Reading {
    /// What the host takes a new site's reading to be.
    pub const JUST_READ: Self =
        Self { is_current: true, is_waiting: false, is_dormant: false, activity: Activity::Earlier };
}

/// A compiled site that has been read, and so has a type.
pub struct Site {
    pub slot: &'static Slot,
    description: Description<'static>,
    ty: &'static SlotType,
    /// The epoch of its last change.
    pub changed_at: u32,
    /// The epoch of the trap that the last look has set. Batches set traps too, so a trap alone shows nothing.
    trapped_at: u32,
    sightings: Sightings,
    reported: Reading,
}

impl Site {
    /// The bits of a value, if it fits the site and is not the one that it has.
    fn new_bits(&self, setting: &Setting, texts: &mut Texts) -> Option<u64> {
        let text = setting.value.as_deref().map(|text| texts.get(text));
        let bits = bits_of(text, &self.description, self.ty, self.slot.compiled.load(SeqCst));
        bits.filter(|&bits| bits != self.slot.cells.value())
    }

    /// What sets a trap in it, and leaves its value.
    fn unchanged(&self) -> (&'static Word, &'static Cells, u64) {
        (&self.slot.word, &self.slot.cells, self.slot.cells.value())
    }
}

pub struct Sites {
    writer: Writer<'static>,
    pub all: Vec<Site>,
    uses: Uses,
    texts: Texts,
    /// One literal in a macro's body is compiled once for each use of the macro.
    by_key: HashMap<u64, Vec<usize>>,
    /// How many the host has heard of.
    announced: usize,
    /// Those whose reading may have changed, or may do so at their next read.
    unsettled: HashSet<usize>,
    pub look: Look,
    /// The count of traps met at the last look, if that found nothing that time alone would change.
    settled_at: Option<u32>,
    pub trace: Trace,
}

impl Sites {
    pub fn new() -> Self {
        Self {
            writer: Writer(&COMMON.clock),
            all: Vec::new(),
            uses: Uses::default(),
            texts: Texts::default(),
            by_key: HashMap::new(),
            announced: 0,
            unsettled: HashSet::new(),
            look: Look::default(),
            settled_at: None,
            trace: Trace::Off,
        }
    }

    /// Takes charge of the slots and uses that were read for the first time.
    pub fn adopt_new(&mut self) {
        COMMON.arena.reserve();
        let latest_first: Vec<&'static Slot> = COMMON.new_slots.take().iter().collect();
        for &slot in latest_first.iter().rev() {
            let Some((ty, description)) = slot.ty.get().zip(Description::parse(slot.description)) else { continue };
            crate::trial::note_slot(slot);
            let bits = slot.look_up(ty, slot.compiled.load(SeqCst), &COMMON);
            self.writer.adopt_slot(&slot.word, &slot.cells, bits);
            let changed_at = if slot.seen.load(SeqCst) == bits { 0 } else { COMMON.clock.epoch.load(SeqCst) + 1 };
            let (sightings, reported) = (Sightings::default(), Reading::JUST_READ);
            self.by_key.entry(description.key).or_default().push(self.all.len());
            self.all.push(Site { slot, description, ty, changed_at, trapped_at: 0, sightings, reported });
            self.settled_at = None;
        }
        for used in COMMON.new_uses.take().iter() {
            self.uses.adopt(used, &mut self.writer);
            self.settled_at = None;
        }
    }

    /// Has the readings of a key's sites looked at again.
    pub fn unsettle(&mut self, key: u64) {
        self.unsettled.extend(self.by_key.get(&key).into_iter().flatten());
    }

    /// Forgets what the last host sent for unread sites. Those that were read keep their values.
    pub fn forget_values(&mut self) {
        self.adopt_new();
        for key in COMMON.edits.keys().filter(|key| !self.by_key.contains_key(key)) {
            self.texts.set(key, None);
        }
    }

    /// Sets values in one batch. Gives the keys whose sites changed.
    pub fn change<'a>(&mut self, settings: impl Iterator<Item = &'a Setting> + Clone) -> Vec<u64> {
        self.adopt_new();
        for setting in settings.clone() {
            self.texts.set(setting.key, setting.value.as_deref());
        }
        // A first read may have come just too early for those.
        self.adopt_new();
        let epoch = COMMON.clock.epoch.load(SeqCst) + 1;
        let (mut keys, mut changes) = (Vec::new(), Vec::new());
        for setting in settings {
            for &number in self.by_key.get(&setting.key).into_iter().flatten() {
                let site = &mut self.all[number];
                let Some(bits) = site.new_bits(setting, &mut self.texts) else { continue };
                site.changed_at = epoch;
                self.uses.note_change(site.slot, epoch);
                changes.push((&site.slot.word, &site.slot.cells, bits));
                keys.push(setting.key);
                self.unsettled.insert(number);
            }
        }
        self.writer.change(changes, self.uses.words());
        // And so may the first run of a use.
        self.adopt_new();
        self.texts.free_spare();
        keys
    }

    /// Makes the next read of every site known, which costs that one read the cold path. Gives the epoch.
    pub fn trap_all(&mut self) -> u32 {
        self.adopt_new();
        self.writer.change(self.all.iter().map(Site::unchanged), self.uses.words())
    }

    /// The same, with no allocation, for a forked child. That never adopts a slot.
    #[cfg(all(unix, not(target_family = "wasm")))]
    pub fn trap_without_adopting(&mut self) {
        for slot in COMMON.new_slots.iter() {
            let Some(ty) = slot.ty.get() else { continue };
            self.writer.adopt_slot(&slot.word, &slot.cells, slot.look_up(ty, slot.compiled.load(SeqCst), &COMMON));
        }
        COMMON.new_uses.iter().for_each(|used| self.writer.adopt_use(&used.word));
        self.writer.change(self.all.iter().map(Site::unchanged), self.uses.words());
    }

    pub fn set_trace(&mut self, trace: Trace) {
        self.trace = trace;
        COMMON.is_exact.store(trace == Trace::Exact, SeqCst);
    }

    /// Finds the sites that were read since the last look, and sets new traps in them. Gives their numbers.
    pub fn take_look(&mut self, now: Duration) -> Vec<u32> {
        self.adopt_new();
        let traps_met = Some(COMMON.clock.traps_met.load(SeqCst));
        if self.settled_at == traps_met {
            self.look.advance(now, false);
            return Vec::new();
        }
        let was_read = |&number: &usize| self.all[number].slot.word.was_read_since(self.all[number].trapped_at);
        let read: Vec<usize> = (0..self.all.len()).filter(was_read).collect();
        let slots = read.iter().map(|&number| self.all[number].unchanged());
        let epoch = self.uses.look(|uses| self.writer.change(slots, uses));

        self.look.advance(now, !read.is_empty());
        let mut unvisited = read.iter().peekable();
        for (number, site) in self.all.iter_mut().enumerate() {
            let was_read = unvisited.next_if_eq(&&number).is_some();
            if was_read {
                site.trapped_at = epoch;
            }
            if site.slot.was_polled.swap(false, SeqCst) || was_read {
                site.sightings.note(&mut self.look);
            }
        }
        let changed = (0..self.all.len()).filter(|&it| self.reading(it, false) != self.all[it].reported);
        self.unsettled.extend(changed.collect::<Vec<_>>());
        let is_any_live = self.all.iter().any(|site| site.sightings.activity(&self.look) == Activity::Now);
        self.settled_at = traps_met.filter(|_| !is_any_live);
        read.into_iter().map(|number| number as u32).collect()
    }

    /// `is_staged` says that its next value waits for `frame()`.
    fn reading(&self, number: usize, is_staged: bool) -> Reading {
        let Site { slot, description, sightings, .. } = &self.all[number];
        let is_current = slot.seen.load(SeqCst) == slot.cells.value() && !is_staged;
        Reading {
            is_current,
            is_waiting: !is_current || self.uses.any_waits_for(slot),
            is_dormant: description.is_bare && sightings.is_dormant(&self.look),
            activity: sightings.activity(&self.look),
        }
    }

    /// Starts afresh with a host that has heard nothing.
    pub fn forget_host(&mut self) {
        self.announced = 0;
        self.set_trace(Trace::Off);
        self.all.iter_mut().for_each(|site| site.reported = Reading::JUST_READ);
    }

    /// What the host has yet to hear. The `staged` settings wait for `frame()`.
    pub fn news(&mut self, staged: &HashMap<u64, Setting>) -> Vec<Up> {
        self.adopt_new();
        let new_site = |Site { slot, ty, .. }: &Site| NewSite {
            description: slot.description.to_owned(),
            ty: ty.name.to_owned(),
            variants: ty.variants.iter().map(|&variant| variant.to_owned()).collect(),
            is_changed: slot.cells.value() != slot.compiled.load(SeqCst),
        };
        let sites: Vec<NewSite> = self.all[self.announced..].iter().map(new_site).collect();
        self.unsettled.extend(self.announced..self.all.len());
        self.announced = self.all.len();

        let mut readings = Vec::new();
        for number in std::mem::take(&mut self.unsettled) {
            let site = &self.all[number];
            let is_staged =
                staged.get(&site.description.key).is_some_and(|it| site.new_bits(it, &mut self.texts).is_some());
            let reading = self.reading(number, is_staged);
            if reading.is_waiting {
                self.unsettled.insert(number);
            }
            if std::mem::replace(&mut self.all[number].reported, reading) != reading {
                readings.push((number as u32, reading));
            }
        }
        let sites = (!sites.is_empty()).then_some(Up::Sites { sites });
        sites.into_iter().chain((!readings.is_empty()).then_some(Up::Readings { readings })).collect()
    }
}
