//! What each open panel has yet to hear.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;
use std::thread::{self, Thread};
use std::time::Instant;

use tune_source::{HashedMap, Id};

use super::rows::Rows;
use crate::api::Written;
use crate::project::Entry;

/// How far back a panel draws its plots.
const PLOTTED_SECONDS: f64 = 10.0;
/// Past this many points the oldest go sooner.
const MAX_POINTS: usize = 32_768;

struct Row {
    order: (Arc<str>, u32, u32, Id),
    json: Written,
}

pub struct Feed {
    rows: HashedMap<Row, Id>,
    /// Rows are made only when somebody asks, so that a closed panel costs nothing.
    outdated: HashSet<Id>,
    status: Option<Written>,
    subscribers: HashMap<Subscription, Subscriber>,
    subscriptions: u64,
    started: Instant,
    /// What the plots show, so that a panel that opens later has it too.
    points: VecDeque<Point>,
    /// When the last of them came.
    plotted: f64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Subscription(u64);

struct Subscriber {
    thread: Thread,
    unsent: HashSet<Id>,
    status: Written,
    /// How many of the latest points it lacks.
    unsent_points: usize,
    reads: HashSet<Id>,
}

/// A sample of a plot, or without a name the mark of an edit.
#[derive(Clone)]
pub struct Point {
    pub name: Option<String>,
    /// In seconds since the host started.
    pub time: f64,
    pub height: f64,
}

/// What one panel has yet to hear.
pub struct Update {
    pub values: Vec<Written>,
    pub removed: Vec<Id>,
    pub status: Written,
    /// Whether any of the above is news.
    pub has_changes: bool,
    pub points: Vec<Point>,
    /// The watched values that were read.
    pub reads: HashSet<Id>,
    /// When the last point came, on the clock of the points.
    pub now: f64,
}

impl Update {
    fn empty(status: Written, now: f64) -> Self {
        Self {
            values: Vec::new(),
            removed: Vec::new(),
            status,
            has_changes: false,
            points: Vec::new(),
            reads: HashSet::new(),
            now,
        }
    }
}

impl Feed {
    pub(super) fn new() -> Self {
        Self {
            rows: HashedMap::default(),
            outdated: HashSet::new(),
            status: None,
            subscribers: HashMap::new(),
            subscriptions: 0,
            started: Instant::now(),
            points: VecDeque::new(),
            plotted: 0.0,
        }
    }

    pub fn is_watched(&self) -> bool {
        !self.subscribers.is_empty()
    }

    /// For changes that the status may show too.
    pub(super) fn values_changed(&mut self, ids: impl IntoIterator<Item = Id>) {
        self.status = None;
        self.rows_changed(ids);
    }

    pub(super) fn rows_changed(&mut self, ids: impl IntoIterator<Item = Id>) {
        self.outdated.extend(ids);
        self.subscribers.values().for_each(|subscriber| subscriber.thread.unpark());
    }

    pub(super) fn all_changed(&mut self) {
        self.values_changed(self.rows.keys().copied().collect::<Vec<_>>());
    }

    /// For a panel that may now see more of these rows, or less.
    #[cfg(feature = "commands")]
    pub fn send_again(&mut self, ids: Vec<Id>) {
        ids.into_iter().for_each(|id| self.note_unsent(id));
        self.status_changed();
    }

    pub fn status_changed(&mut self) {
        self.values_changed([]);
    }

    fn now(&self) -> f64 {
        self.started.elapsed().as_micros() as f64 / 1e6
    }

    /// Each sample is a name, its age and its height.
    pub(super) fn plot(&mut self, samples: Vec<(String, (f64, f64))>) {
        let now = self.now();
        let timed = samples.into_iter().filter(|(_, (age, _))| age.is_finite());
        self.add_points(timed.map(|(name, (age, height))| Point { name: Some(name), time: now - age, height }), now);
        while self.points.front().is_some_and(|point| point.time < now - PLOTTED_SECONDS) {
            self.points.pop_front();
        }
    }

    pub(super) fn mark_edit(&mut self) {
        // A program without plots gets no marks.
        if !self.points.is_empty() {
            let now = self.now();
            self.add_points([Point { name: None, time: now, height: 0.0 }], now);
        }
    }

    pub(super) fn add_reads(&mut self, ids: &[Id]) {
        for subscriber in self.subscribers.values_mut().filter(|_| !ids.is_empty()) {
            subscriber.reads.extend(ids);
            subscriber.thread.unpark();
        }
    }

    fn add_points(&mut self, points: impl IntoIterator<Item = Point>, now: f64) {
        let before = self.points.len();
        self.points.extend(points);
        for subscriber in self.subscribers.values_mut() {
            subscriber.unsent_points += self.points.len() - before;
            subscriber.thread.unpark();
        }
        self.points.drain(..self.points.len().saturating_sub(MAX_POINTS));
        self.plotted = now;
    }

    /// Every value, in the order of the files.
    pub(super) fn all(&mut self, rows: &Rows<'_>) -> Vec<Written> {
        self.remake_outdated(rows);
        let mut all: Vec<&Row> = self.rows.values().collect();
        all.sort_unstable_by_key(|&row| &row.order);
        all.into_iter().map(|row| row.json.clone()).collect()
    }

    /// Some values, in the order of the files. They are kept for the panels and the next listing.
    pub(super) fn some(&mut self, ids: impl IntoIterator<Item = Id>, rows: &Rows<'_>) -> Vec<Written> {
        let mut written = Vec::new();
        for entry in rows.project.entries_of(ids) {
            self.outdated.remove(&entry.id);
            written.push(self.remake(entry, rows));
        }
        written
    }

    pub(super) fn subscribe(&mut self, rows: &Rows<'_>) -> (Subscription, Update) {
        let snapshot = Update { values: self.all(rows), ..Update::empty(self.status(rows), self.plotted) };
        self.subscriptions += 1;
        let subscription = Subscription(self.subscriptions);
        let (thread, status) = (thread::current(), snapshot.status.clone());
        // The points so far follow the snapshot at once.
        let unsent_points = self.points.len();
        thread.unpark();
        self.subscribers.insert(
            subscription,
            Subscriber { thread, unsent: HashSet::new(), status, unsent_points, reads: HashSet::new() },
        );
        (subscription, snapshot)
    }

    pub(super) fn unsubscribe(&mut self, subscription: Subscription) {
        self.subscribers.remove(&subscription);
    }

    pub(super) fn update(&mut self, subscription: Subscription, rows: &Rows<'_>) -> Update {
        self.remake_outdated(rows);
        let mut update = Update::empty(self.status(rows), self.plotted);
        let Some(subscriber) = self.subscribers.get_mut(&subscription) else {
            return update;
        };
        update.has_changes = !subscriber.unsent.is_empty() || subscriber.status != update.status;
        let first_unsent = self.points.len().saturating_sub(std::mem::take(&mut subscriber.unsent_points));
        update.points = self.points.range(first_unsent..).cloned().collect();
        update.reads = std::mem::take(&mut subscriber.reads);
        subscriber.status = update.status.clone();
        for id in subscriber.unsent.drain() {
            match self.rows.get(&id) {
                Some(row) => update.values.push(row.json.clone()),
                None => update.removed.push(id),
            }
        }
        update
    }

    fn status(&mut self, rows: &Rows<'_>) -> Written {
        self.status.get_or_insert_with(|| Written::new(&rows.status())).clone()
    }

    fn remake_outdated(&mut self, rows: &Rows<'_>) {
        for id in std::mem::take(&mut self.outdated) {
            if let Some(entry) = rows.project.entry(id) {
                self.remake(entry, rows);
            } else if self.rows.remove(&id).is_some() {
                self.note_unsent(id);
            }
        }
    }

    fn remake(&mut self, entry: Entry, rows: &Rows<'_>) -> Written {
        let id = entry.id;
        let order = (entry.target.file.clone(), entry.target.line, entry.target.column, id);
        let json = rows.row(entry);
        let old = self.rows.insert(id, Row { order, json: json.clone() });
        if old.is_none_or(|old| old.json != json) {
            self.note_unsent(id);
        }
        json
    }

    fn note_unsent(&mut self, id: Id) {
        for subscriber in self.subscribers.values_mut() {
            subscriber.unsent.insert(id);
        }
    }
}
