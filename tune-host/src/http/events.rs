//! `GET /api/events`: a snapshot, then changes, as server-sent events.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use super::reply::Reply;
use super::wire::Wire;
use crate::api::events::{Change, Plot, Series, Snapshot};
use crate::api::{Written, to_json};
use crate::hub::Hub;
use crate::session::{Point, Session, Subscription, Update};

const MAX_STREAMS: usize = 64;
const MAX_SERIES: usize = 64;
/// Changes are sent at most this often, and those in between are merged.
const PACE: Duration = Duration::from_millis(30);
/// A write is the only way to learn that the other end has gone.
const HEARTBEAT: Duration = Duration::from_secs(5);

static OPEN: AtomicUsize = AtomicUsize::new(0);

/// Gives what a client may see of an event, from its name and its data. An error ends the stream.
pub type Screen<'a> = &'a dyn Fn(&str, String) -> io::Result<Option<String>>;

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

    pub fn run(self, hub: &Hub, client: &mut Wire<'_>, screen: Screen<'_>) {
        let (subscription, snapshot) = hub.with_session(|session| session.subscribe());
        let _ = follow(hub, subscription, &snapshot, client, screen);
        hub.with_session(|session| session.unsubscribe(subscription));
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        OPEN.fetch_sub(1, SeqCst);
    }
}

fn follow(
    hub: &Hub,
    subscription: Subscription,
    snapshot: &Update,
    client: &mut Wire<'_>,
    screen: Screen<'_>,
) -> io::Result<()> {
    let event = |name: &str, data: String| {
        io::Result::Ok(screen(name, data)?.map(|data| format!("event: {name}\ndata: {data}\n\n")).unwrap_or_default())
    };
    client.start_stream("text/event-stream")?;
    let mut sent = hub.with_session(Session::notes);
    let mut shared = sharing();
    let snapshot = Snapshot {
        role: if hub.workspace.pack().is_some() { "pack" } else { "owner" },
        values: &snapshot.values,
        status: &snapshot.status,
        pins: &sent.pins,
        notations: &sent.notations,
        share: shared.as_ref(),
    };
    client.send_chunk(&event("snapshot", to_json(&snapshot))?)?;
    let mut last_sent = Instant::now();
    loop {
        std::thread::sleep(PACE.saturating_sub(last_sent.elapsed()));
        std::thread::park_timeout(HEARTBEAT.saturating_sub(last_sent.elapsed()));
        let (notes, update) = hub.with_session(|session| (session.notes(), session.update(subscription)));
        let mut text = String::new();
        // Before the values, so that a colour that was just applied is never read in another notation.
        if notes.notations != sent.notations {
            text += &event("notations", to_json(&notes.notations))?;
        }
        if update.has_changes {
            let removed = update.removed.iter().map(ToString::to_string).collect();
            text += &event("change", to_json(&Change { values: &update.values, status: &update.status, removed }))?;
        }
        if notes.pins != sent.pins {
            text += &event("pins", to_json(&notes.pins))?;
        }
        sent = notes;
        let share = sharing();
        if share != shared {
            text += &event("share", to_json(&share))?;
        }
        shared = share;
        if !update.points.is_empty() {
            text += &event("plot", to_json(&plot(&update.points, update.now)))?;
        }
        if !update.reads.is_empty() {
            text += &event("reads", to_json(&update.reads.iter().map(ToString::to_string).collect::<Vec<_>>()))?;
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

/// A host inside a program cannot share its panel.
fn sharing() -> Option<Written> {
    #[cfg(feature = "commands")]
    return super::sharing::status();
    #[cfg(not(feature = "commands"))]
    None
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
