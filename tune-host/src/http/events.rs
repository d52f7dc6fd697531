//! `GET /api/events`: a snapshot, then changes, as server-sent events.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::reply::Reply;
use super::wire::Wire;
use crate::api::events::{Change, Plot, Series, Snapshot};
use crate::api::{Written, to_json};
use crate::hub::Hub;
use crate::session::{Point, Subscription, Update};
use crate::store::marks::{NOTATIONS, PINS};

const MAX_STREAMS: usize = 64;
const MAX_SERIES: usize = 64;
/// Changes are sent at most this often, and those in between are merged.
const PACE: Duration = Duration::from_millis(30);
/// A write is the only way to learn that the other end has gone.
const HEARTBEAT: Duration = Duration::from_secs(5);

static OPEN: AtomicUsize = AtomicUsize::new(0);
static PIN_CHANGES: AtomicUsize = AtomicUsize::new(0);
static NOTATION_CHANGES: AtomicUsize = AtomicUsize::new(0);

/// Has every stream send the pins again.
pub fn announce_pins(hub: &Hub) {
    PIN_CHANGES.fetch_add(1, SeqCst);
    hub.with_session(|session| session.feed.status_changed());
}

/// Has every stream send the colours' notations again.
pub fn announce_notations(hub: &Hub) {
    NOTATION_CHANGES.fetch_add(1, SeqCst);
    hub.with_session(|session| session.feed.status_changed());
}

/// One of the limited number of open streams.
pub struct Stream(());

impl Stream {
    pub fn open() -> Result<Self, Reply> {
        let (others, stream) = (OPEN.fetch_add(1, SeqCst), Self(()));
        if others < MAX_STREAMS {
            Ok(stream)
        } else {
            Err(Reply::error(503, format!("{MAX_STREAMS} event streams are open already")))
        }
    }

    pub fn run(self, hub: &Hub, client: &mut Wire<'_>) {
        let (subscription, snapshot) = hub.with_session(|session| session.subscribe());
        let _ = follow(hub, subscription, &snapshot, client);
        hub.with_session(|session| session.unsubscribe(subscription));
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        OPEN.fetch_sub(1, SeqCst);
    }
}

fn follow(hub: &Hub, subscription: Subscription, snapshot: &Update, client: &mut Wire<'_>) -> io::Result<()> {
    client.start_stream("text/event-stream")?;
    let mut pin_changes = PIN_CHANGES.load(SeqCst);
    let mut notation_changes = NOTATION_CHANGES.load(SeqCst);
    let snapshot = Snapshot {
        values: &snapshot.values,
        status: &snapshot.status,
        pins: Written::from_json(PINS.list(&hub.workspace)),
        notations: Written::from_json(NOTATIONS.list(&hub.workspace)),
    };
    client.send_chunk(&event("snapshot", &snapshot))?;
    let mut last_sent = Instant::now();
    loop {
        std::thread::sleep(PACE.saturating_sub(last_sent.elapsed()));
        std::thread::park_timeout(HEARTBEAT.saturating_sub(last_sent.elapsed()));
        let update = hub.with_session(|session| session.update(subscription));
        let mut text = String::new();
        // Before the values, so that a colour that was just applied is never read in another notation.
        if notation_changes != NOTATION_CHANGES.load(SeqCst) {
            notation_changes = NOTATION_CHANGES.load(SeqCst);
            text += &event("notations", &Written::from_json(NOTATIONS.list(&hub.workspace)));
        }
        if update.has_changes {
            let removed = update.removed.iter().map(ToString::to_string).collect();
            text += &event("change", &Change { values: &update.values, status: &update.status, removed });
        }
        if pin_changes != PIN_CHANGES.load(SeqCst) {
            pin_changes = PIN_CHANGES.load(SeqCst);
            text += &event("pins", &Written::from_json(PINS.list(&hub.workspace)));
        }
        if !update.points.is_empty() {
            text += &event("plot", &plot(&update.points, update.now));
        }
        if !update.reads.is_empty() {
            text += &event("reads", &update.reads.iter().map(ToString::to_string).collect::<Vec<_>>());
        }
        if text.is_empty() && last_sent.elapsed() >= HEARTBEAT {
            text += ": still here\n\n";
        }
        if !text.is_empty() {
            client.send_chunk(&text)?;
            last_sent = Instant::now();
        }
    }
}

fn event(name: &str, data: &impl Serialize) -> String {
    format!("event: {name}\ndata: {}\n\n", to_json(data))
}

fn plot(points: &[Point], now: f64) -> Plot<'_> {
    let mut plot = Plot { now, series: Vec::new(), non_finite: Vec::new(), marks: Vec::new() };
    for Point { name, time, height } in points {
        let Some(name) = name else {
            plot.marks.push(*time);
            continue;
        };
        if plot.series.len() < MAX_SERIES && plot.series.iter().all(|series| series.name != name) {
            plot.series.push(Series { name, samples: Vec::new() });
        }
        let Some(series) = plot.series.iter_mut().find(|series| series.name == name) else { continue };
        // Digits past the microsecond would only lengthen the event.
        let time = (time * 1e6).round() / 1e6;
        match *height {
            f64::INFINITY => plot.non_finite.push((name, time, "Infinity")),
            f64::NEG_INFINITY => plot.non_finite.push((name, time, "-Infinity")),
            height if height.is_nan() => plot.non_finite.push((name, time, "NaN")),
            height => series.samples.push((time, height)),
        }
    }
    plot
}
