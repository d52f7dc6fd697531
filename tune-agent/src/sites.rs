//! The sites that the program has read, and what the host has yet to hear about them.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use crate::description::Description;
use crate::message::{NewSite, Reading, Rereads, Trace, Up};
use crate::repeats::Repeats;
use crate::slot::{Clock, Writer};
use crate::state::State;
use crate::trace::Tracer;
use crate::use_table::At;
use crate::{bits, exact};

pub static CLOCK: Clock = Clock { epoch: AtomicU32::new(1), marks_read: AtomicU32::new(0), tracks: AtomicU32::new(0) };

/// Only sweeps that find a read count, so the list holds still while a game is paused.
const DORMANT_AFTER_SWEEPS: u64 = 10;
/// Room for this many more sites is kept, so that a first read need not allocate.
const SPARE: usize = 256;

impl Reading {
    /// What the host takes a new site's reading to be.
    pub const JUST_READ: Self = Self { is_current: true, is_dormant: false, rereads: Rereads::None };
}

/// A compiled site that has been read, and so has a type.
#[derive(Clone, Copy)]
pub struct Site {
    pub slot: &'static State,
    pub description: Description,
    pub ty: &'static str,
    /// For a choice, the variants that it was compiled with.
    pub variants: &'static [&'static str],
    pub compiled_bits: u64,
    /// The constant that it is part of.
    pub constant: Option<At>,
}

impl Site {
    /// The bits of a value, if it fits the site. An untouched site keeps the compiler's own.
    pub fn bits(&self, value: Option<&str>) -> Option<u64> {
        match value {
            Some(value) if value != self.description.value => bits::parse(self.ty, value).or_else(|| {
                let variant = self.variants.iter().position(|&name| name == value)?;
                Some(variant as u64 + 1)
            }),
            _ => Some(self.compiled_bits),
        }
    }
}

struct Record {
    site: Site,
    reported: Reading,
    /// The last sweep that found it read.
    found_in: Option<u64>,
    /// The epoch of that sweep's mark. Others mark slots too, so a mark alone does not show that it is unread.
    swept_at: u32,
}

pub struct Sites {
    writer: Writer<'static>,
    records: Vec<Record>,
    pub repeats: Repeats,
    /// One literal in a macro's body is compiled once for each use of the macro.
    by_key: HashMap<u64, Vec<usize>>,
    /// How many of the records are in `by_key`, and how many the host has heard of.
    indexed: usize,
    announced: usize,
    /// The records whose reading may have changed.
    unsettled: HashSet<usize>,
    /// Those whose reading changes at their next read, and the count of marks read when they were last looked at.
    awaited: HashSet<usize>,
    awaited_at: u32,
    pub tracer: Tracer,
    sweeps: u64,
    /// The count of marks read at the last sweep.
    swept_at: u32,
}

impl Sites {
    pub fn new() -> Self {
        Self {
            writer: Writer(&CLOCK),
            records: Vec::with_capacity(SPARE),
            repeats: Repeats::new(),
            by_key: HashMap::new(),
            indexed: 0,
            announced: 0,
            unsettled: HashSet::new(),
            awaited: HashSet::new(),
            awaited_at: 0,
            tracer: Tracer::default(),
            sweeps: 0,
            swept_at: 0,
        }
    }

    /// Says whether it is the only one that the host has not heard of.
    pub fn register(&mut self, site: Site, bits: u64) -> bool {
        self.writer.register(site.slot, bits);
        self.records.push(Record { site, reported: Reading::JUST_READ, found_in: None, swept_at: 0 });
        self.records.len() == self.announced + 1
    }

    /// Gives a slot its compiled value for good.
    pub fn fix(&mut self, slot: &State, compiled_bits: u64) {
        self.writer.register(slot, compiled_bits);
    }

    fn numbers_of(&mut self, key: u64) -> Vec<usize> {
        for (number, record) in self.records.iter().enumerate().skip(self.indexed) {
            self.by_key.entry(record.site.description.key).or_default().push(number);
        }
        self.indexed = self.records.len();
        self.by_key.get(&key).cloned().unwrap_or_default()
    }

    /// Has the readings of a key's sites looked at again.
    pub fn unsettle(&mut self, key: u64) {
        let numbers = self.numbers_of(key);
        self.unsettled.extend(numbers);
    }

    /// Sets values in one batch. Gives the keys whose sites changed.
    pub fn change<'a>(&mut self, values: impl Iterator<Item = (u64, Option<&'a str>)>) -> Vec<u64> {
        let (mut keys, mut changes) = (Vec::new(), Vec::new());
        for (key, value) in values {
            for number in self.numbers_of(key) {
                let site = &self.records[number].site;
                if let Some(bits) = site.bits(value).filter(|&bits| bits != site.slot.value()) {
                    changes.push((site.slot, bits));
                    keys.push(key);
                    self.unsettled.insert(number);
                }
            }
        }
        if !changes.is_empty() {
            self.writer.change(changes);
        }
        keys
    }

    pub fn set_trace(&mut self, trace: Trace) {
        self.trace_new_sites();
        exact::set(trace.is_all);
        let sites = self.records.iter().map(|record| (record.site.description.key, record.site.slot));
        self.tracer.set(trace, sites, &mut self.writer);
    }

    pub fn take_reads(&mut self) -> Vec<u32> {
        self.trace_new_sites();
        self.tracer.take_read(&mut self.writer)
    }

    fn trace_new_sites(&mut self) {
        if self.tracer.trace.is_on {
            let slots = self.records[self.tracer.known..].iter().map(|record| record.site.slot);
            self.tracer.add(slots, &mut self.writer);
        }
    }

    /// Makes the next read of every site known, which costs that one read the cold path. Gives the epoch.
    pub fn mark_all(&mut self) -> u32 {
        self.writer.change(self.records.iter().map(|record| (record.site.slot, record.site.slot.value())))
    }

    /// Looks at which values are read again. Says whether that needs another look soon.
    pub fn look(&mut self, now: Duration) -> bool {
        for Record { site, .. } in &self.records[self.repeats.count()..] {
            self.repeats.add(site.slot, site.constant);
        }
        let (changed, is_unsettled) = self.repeats.look(now, &mut self.writer);
        self.unsettled.extend(changed);
        is_unsettled
    }

    pub fn has_news(&self) -> bool {
        !self.unsettled.is_empty()
    }

    fn is_dormant(&self, record: &Record) -> bool {
        record.found_in.is_some_and(|found| self.sweeps - found >= DORMANT_AFTER_SWEEPS)
    }

    /// Tells the bare literals that the program is using from those that it used once.
    ///
    /// A read leaves no trace unless its slot is marked, so this marks the slots that were read
    /// since the last sweep. That costs each of them one cold read.
    pub fn sweep(&mut self) {
        let marks_read = CLOCK.marks_read.load(SeqCst);
        if std::mem::replace(&mut self.swept_at, marks_read) == marks_read {
            return;
        }
        let was_read =
            |Record { site, swept_at, .. }: &Record| site.description.is_bare && site.slot.was_read_since(*swept_at);
        let read: Vec<usize> = (0..self.records.len()).filter(|&it| was_read(&self.records[it])).collect();
        if read.is_empty() {
            return;
        }
        let slots = read.iter().map(|&number| self.records[number].site.slot);
        let epoch = self.writer.change(slots.map(|slot| (slot, slot.value())));
        self.sweeps += 1;
        for number in read {
            self.records[number].found_in = Some(self.sweeps);
            self.records[number].swept_at = epoch;
        }
        for (number, record) in self.records.iter().enumerate() {
            if self.is_dormant(record) != record.reported.is_dormant {
                self.unsettled.insert(number);
            }
        }
    }

    /// Starts afresh with a host that has heard nothing.
    pub fn forget_host(&mut self) {
        self.announced = 0;
        self.tracer = Tracer::default();
        exact::set(false);
        for record in &mut self.records {
            record.reported = Reading::JUST_READ;
        }
    }

    /// What the host has yet to hear. `is_waiting` says whether a site's next value waits for `frame()`.
    pub fn news(&mut self, is_waiting: impl Fn(&Site) -> bool) -> Vec<Up> {
        let new_site = |Record { site, .. }: &Record| NewSite {
            description: site.slot.description.to_owned(),
            ty: site.ty.to_owned(),
            variants: site.variants.iter().map(|&variant| variant.to_owned()).collect(),
            is_changed: site.slot.value() != site.compiled_bits,
        };
        let sites: Vec<NewSite> = self.records[self.announced..].iter().map(new_site).collect();
        self.unsettled.extend(self.announced..self.records.len());
        self.announced = self.records.len();
        self.records.reserve(SPARE);

        let marks_read = CLOCK.marks_read.load(SeqCst);
        if std::mem::replace(&mut self.awaited_at, marks_read) != marks_read {
            self.unsettled.extend(self.awaited.drain());
        }
        let mut readings = Vec::new();
        for number in std::mem::take(&mut self.unsettled) {
            let record = &self.records[number];
            let is_waiting = is_waiting(&record.site);
            let reading = Reading {
                is_current: record.site.slot.is_current() && !is_waiting,
                is_dormant: self.is_dormant(record),
                rereads: self.repeats.rereads(number),
            };
            if is_waiting {
                self.unsettled.insert(number);
            } else if !reading.is_current {
                self.awaited.insert(number);
            }
            if std::mem::replace(&mut self.records[number].reported, reading) != reading {
                readings.push((number as u32, reading));
            }
        }
        let sites = (!sites.is_empty()).then_some(Up::Sites { sites });
        sites.into_iter().chain((!readings.is_empty()).then_some(Up::Readings { readings })).collect()
    }
}
