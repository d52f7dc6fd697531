//! `GET /api/events`: a snapshot, then changes, as server-sent events.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use tune_host::store::marks::{NOTATIONS, PINS};
use tune_source::json::Object;

use super::Reply;
use super::wire::Wire;
use crate::live::plot;
use crate::live::session::{Session, Subscription, Update};
use crate::live::startup::Engine;

const MAX_STREAMS: usize = 64;
/// Changes are sent at most this often, and those in between are merged.
const PACE: Duration = Duration::from_millis(30);
/// Reads and plots wake nobody, since that would cost the program, so they are looked for: this
/// often at first, and more rarely as the quiet lasts.
const IDLE_PACE: Duration = Duration::from_millis(150);
const SLOWEST_PACE: Duration = Duration::from_secs(1);
/// A write is the only way to learn that the other end has gone.
const HEARTBEAT: Duration = Duration::from_secs(5);

static OPEN: AtomicUsize = AtomicUsize::new(0);
static PIN_CHANGES: AtomicUsize = AtomicUsize::new(0);
static NOTATION_CHANGES: AtomicUsize = AtomicUsize::new(0);

/// Has every stream send the pins again.
pub fn announce_pins(engine: &Engine) {
    PIN_CHANGES.fetch_add(1, SeqCst);
    engine.with_session(Session::status_changed);
}

/// Has every stream send the colours' notations again.
pub fn announce_notations(engine: &Engine) {
    NOTATION_CHANGES.fetch_add(1, SeqCst);
    engine.with_session(Session::status_changed);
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

    pub fn run(self, engine: &Engine, client: &mut Wire<'_>) {
        let (subscription, snapshot) = engine.with_session(|session| session.subscribe());
        let _ = follow(engine, subscription, &snapshot, client);
        engine.with_session(|session| session.unsubscribe(subscription));
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        OPEN.fetch_sub(1, SeqCst);
    }
}

fn follow(engine: &Engine, subscription: Subscription, snapshot: &Update, client: &mut Wire<'_>) -> io::Result<()> {
    client.start_stream("text/event-stream")?;
    let mut pin_changes = PIN_CHANGES.load(SeqCst);
    let mut notation_changes = NOTATION_CHANGES.load(SeqCst);
    let values = |update: &Update| Object::default().list("values", &update.values).raw("status", &update.status);
    client.send_chunk(&format!(
        "event: snapshot\ndata: {}\n\n",
        values(snapshot)
            .raw("pins", PINS.list(&engine.workspace))
            .raw("notations", NOTATIONS.list(&engine.workspace))
            .end()
    ))?;
    let (mut last_sent, mut last_news) = (Instant::now(), Instant::now());
    loop {
        match last_news.elapsed() {
            lately if lately < IDLE_PACE => std::thread::sleep(PACE),
            quiet => std::thread::park_timeout((quiet / 5).clamp(IDLE_PACE, SLOWEST_PACE)),
        }
        let update = engine.with_session(|session| session.update(subscription));
        let mut text = String::new();
        // Before the values, so that a colour that was just applied is never read in another notation.
        if notation_changes != NOTATION_CHANGES.load(SeqCst) {
            notation_changes = NOTATION_CHANGES.load(SeqCst);
            text += &format!("event: notations\ndata: {}\n\n", NOTATIONS.list(&engine.workspace));
        }
        if update.has_changes {
            let removed = update.removed.iter().map(|id| format!("\"{id}\""));
            text += &format!("event: change\ndata: {}\n\n", values(&update).list("removed", removed).end());
        }
        if pin_changes != PIN_CHANGES.load(SeqCst) {
            pin_changes = PIN_CHANGES.load(SeqCst);
            text += &format!("event: pins\ndata: {}\n\n", PINS.list(&engine.workspace));
        }
        if !update.points.is_empty() {
            text += &format!("event: plot\ndata: {}\n\n", plot::event(&update.points));
        }
        if !text.is_empty() {
            last_news = Instant::now();
        } else if last_sent.elapsed() > HEARTBEAT {
            text += ": still here\n\n";
        }
        if !text.is_empty() {
            client.send_chunk(&text)?;
            last_sent = Instant::now();
        }
    }
}
