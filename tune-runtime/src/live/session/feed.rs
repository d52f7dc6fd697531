//! The values as the HTTP API shows them, and what each open panel has yet to hear.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::{self, Thread};

use tune_host::project::{Entry, State};
use tune_source::json::Object;
use tune_source::{Format, Id};

use super::{Session, restored};
use crate::live::{files, outdated, plot, slot};

struct Row {
    order: (Arc<str>, u32, u32, Id),
    json: Arc<str>,
    /// Whether it was read since it changed, and during the capture.
    reading: (&'static str, bool),
}

#[derive(Default)]
pub struct Feed {
    rows: HashMap<Id, Row>,
    /// Rows are made only when somebody asks, so that a closed panel costs nothing.
    outdated: HashSet<Id>,
    /// The rows that a read would change.
    awaiting_read: HashSet<Id>,
    /// As much of [`outdated::files`] as the rows show.
    outdated_files: Vec<PathBuf>,
    marks_read: u32,
    status: Option<Arc<str>>,
    subscribers: HashMap<Subscription, Subscriber>,
    subscriptions: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Subscription(u64);

struct Subscriber {
    thread: Thread,
    unsent: HashSet<Id>,
    status: Arc<str>,
    points: Vec<plot::Point>,
}

/// What one panel has yet to hear.
#[derive(Default)]
pub struct Update {
    pub values: Vec<Arc<str>>,
    pub removed: Vec<Id>,
    pub status: Arc<str>,
    /// Whether any of the above is news.
    pub has_changes: bool,
    pub points: Vec<plot::Point>,
}

impl Feed {
    pub fn is_watched(&self) -> bool {
        !self.subscribers.is_empty()
    }

    pub fn values_changed(&mut self, ids: impl IntoIterator<Item = Id>) {
        self.outdated.extend(ids);
        self.status_changed();
    }

    pub fn status_changed(&mut self) {
        self.status = None;
        self.subscribers.values().for_each(|subscriber| subscriber.thread.unpark());
    }
}

impl Session {
    pub fn status_changed(&mut self) {
        self.feed.status_changed();
    }

    /// Every value, in the order of the files.
    pub fn rows(&mut self) -> Vec<Arc<str>> {
        self.update_rows();
        let rows = tune_source::sorted(self.feed.rows.values(), |left, right| left.order.cmp(&right.order));
        rows.into_iter().map(|row| row.json.clone()).collect()
    }

    /// One value as it is now.
    pub fn row(&self, mut entry: Entry) -> String {
        let (read, captured) = self.reading(entry.id);
        let binding = self.bindings.of(entry.id).first().map(|&index| &self.bindings.all[index]);
        if let Some(binding) = binding.filter(|_| entry.note.is_some() && entry.place.is_some()) {
            entry.value.clone_from(&binding.value);
        }
        let unbuilt = if binding.is_none() { self.why_not_built(&entry) } else { None };
        if let Some(refusal) = entry.place.as_ref().and_then(|place| place.file.refusal.as_ref()) {
            entry.note = Some(format!("{refusal}; the old values stay"));
        } else if entry.note.is_none() {
            entry.note = unbuilt.map(str::to_owned);
        }
        let indices = self.bindings.of(entry.id);
        let is_dormant = !indices.is_empty() && indices.iter().all(|&index| self.recency.is_dormant(index));
        let mut object = entry.to_json().text("read", read).flag("captured", captured).flag("dormant", is_dormant);
        if let Some(text) = self.text_of(&entry) {
            object = object.raw("text", text);
        }
        let is_bypassed = self.inspection.is_bypassed(entry.id) && entry.state != State::Source;
        let needs_rebuild = unbuilt.is_some() || (binding.is_none() && self.is_new(&entry));
        object.flag("bypassed", is_bypassed).flag("rebuild", needs_rebuild).end()
    }

    /// Why a site that the source has had all along is not live in this build.
    fn why_not_built(&self, entry: &Entry) -> Option<&'static str> {
        if self.feed.outdated_files.contains(&entry.place.as_ref()?.file.real) {
            Some("its file was saved while it was being compiled; build again to tune it")
        } else if restored::waits_for_auto(entry) {
            Some("its edit is not in force in this build, and waits for `cargo tune run --auto`")
        } else {
            None
        }
    }

    /// Marks the rows of the files that the program has found to be compiled from other text.
    pub(super) fn hear_of_outdated(&mut self) {
        for real in outdated::files().split_off(self.feed.outdated_files.len()) {
            let file = self.project.adopt(&real);
            self.feed.values_changed(file.iter().flat_map(|file| file.places()).map(|place| place.id()));
            self.feed.outdated_files.push(real);
        }
    }

    /// Starts a stream on this thread. Gives its snapshot.
    pub fn subscribe(&mut self) -> (Subscription, Update) {
        let snapshot = Update { values: self.rows(), status: self.status(), ..Update::default() };
        self.feed.subscriptions += 1;
        let subscription = Subscription(self.feed.subscriptions);
        let subscriber = Subscriber {
            thread: thread::current(),
            unsent: HashSet::new(),
            status: snapshot.status.clone(),
            points: Vec::new(),
        };
        self.feed.subscribers.insert(subscription, subscriber);
        plot::set_watched(true);
        (subscription, snapshot)
    }

    pub fn unsubscribe(&mut self, subscription: Subscription) {
        self.feed.subscribers.remove(&subscription);
        plot::set_watched(!self.feed.subscribers.is_empty());
    }

    pub fn update(&mut self, subscription: Subscription) -> Update {
        self.update_rows();
        let (points, status) = (plot::take(), self.status());
        self.feed.subscribers.values_mut().for_each(|subscriber| plot::enqueue(&mut subscriber.points, &points));
        let Some(subscriber) = self.feed.subscribers.get_mut(&subscription) else {
            return Update::default();
        };
        let has_changes = !subscriber.unsent.is_empty() || subscriber.status != status;
        subscriber.status = status.clone();
        let mut update =
            Update { status, has_changes, points: std::mem::take(&mut subscriber.points), ..Update::default() };
        for id in subscriber.unsent.drain() {
            match self.feed.rows.get(&id) {
                Some(row) => update.values.push(row.json.clone()),
                None => update.removed.push(id),
            }
        }
        update
    }

    fn update_rows(&mut self) {
        self.hear_of_outdated();
        self.feed.outdated.extend(self.take_rendered());
        let marks_read = slot::marks_read();
        if (std::mem::replace(&mut self.feed.marks_read, marks_read) != marks_read) | files::take_was_read() {
            let was_read = |id: &&Id| self.feed.rows.get(id).is_none_or(|row| row.reading != self.reading(**id));
            let read: Vec<Id> = self.feed.awaiting_read.iter().filter(was_read).copied().collect();
            self.feed.outdated.extend(read);
        }
        for id in std::mem::take(&mut self.feed.outdated) {
            let reading = self.reading(id);
            let row = self.project.entry(id).map(|entry| Row {
                order: (entry.target.file.clone(), entry.target.line, entry.target.column, id),
                json: self.row(entry).into(),
                reading,
            });
            if reading.0 == "stale" || (reading == ("current", false) && self.inspection.capturing_since.is_some()) {
                self.feed.awaiting_read.insert(id);
            } else {
                self.feed.awaiting_read.remove(&id);
            }
            if row.as_ref().map(|row| &row.json) != self.feed.rows.get(&id).map(|row| &row.json) {
                self.feed.subscribers.values_mut().for_each(|subscriber| subscriber.unsent.extend([id]));
            }
            match row {
                Some(row) => self.feed.rows.insert(id, row),
                None => self.feed.rows.remove(&id),
            };
        }
    }

    fn reading(&self, id: Id) -> (&'static str, bool) {
        let indices = self.bindings.of(id);
        // A value that waits for `frame()` has not reached its slot yet.
        let is_current = |&index: &usize| {
            let binding = &self.bindings.all[index];
            binding.arrival.slot.value() == binding.bits && binding.arrival.slot.is_current()
        };
        let read = match indices {
            [] => self.data_reading(id).unwrap_or("never"),
            _ if indices.iter().any(is_current) => "current",
            _ => "stale",
        };
        (read, indices.iter().any(|&index| self.is_captured(index)))
    }

    /// Whether a site was wrapped since the program started.
    fn is_new(&self, entry: &Entry) -> bool {
        let Some((place, at_start)) =
            entry.place.as_ref().filter(|_| entry.target.format == Format::Rust).zip(self.at_start.as_ref())
        else {
            return false;
        };
        let site = place.site();
        match at_start.binary_search_by(|file| file.name.cmp(&entry.target.file)).map(|index| &at_start[index].document)
        {
            Ok(old) if Arc::ptr_eq(old, &place.file.document) => false,
            Ok(old) => {
                old.locate_compiled(&site.anchor).is_none_or(|index| old.sites[index].is_wrapped() != site.is_wrapped())
            }
            Err(_) => true,
        }
    }

    fn status(&mut self) -> Arc<str> {
        if let Some(status) = &self.feed.status {
            return status.clone();
        }
        let program = std::env::current_exe().unwrap_or_default();
        let root = self.project.workspace().root().to_string_lossy();
        let [undo, redo] = self.project.steps();
        let status = Object::default()
            .text("program", &program.file_stem().unwrap_or_default().to_string_lossy().replace(" (deleted)", ""))
            .text("root", &root.trim_start_matches(r"\\?\").replace(std::path::MAIN_SEPARATOR, "/"))
            .nullable("undo", undo.as_deref())
            .nullable("redo", redo.as_deref())
            .texts("presets", self.project.presets().map(|(name, _)| name))
            .nullable("preset", self.project.current_preset())
            .raw("editing", self.editing.opened.as_deref().unwrap_or("null"))
            .raw("comparing", self.inspection.comparing_until.is_some())
            .raw("capturing", self.inspection.capturing_since.is_some())
            .texts("problems", self.problems().iter().chain(&self.file_problems()).map(String::as_str));
        self.feed.status.insert(status.end().into()).clone()
    }
}
