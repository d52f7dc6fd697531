//! The supervisor's link to the workspace's host, which may be in this process or another, and may change.

use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tune_agent::message::Up;
use tune_agent::{Stream, dial, lock, wire};
use tune_host::supervisors::{self, News, Order, Report};
use tune_host::{Build, Offer};

use super::Inspector;

/// How often a host is looked for while there is none.
const PAUSE: Duration = Duration::from_millis(100);
/// The host may be inside a program that is stopped in a debugger.
const PATIENCE: Duration = Duration::from_secs(5);

/// What the supervisor's own thread is to see to.
pub enum Event {
    /// A run of the program has ended.
    Ended,
    Build,
    Restart,
}

pub struct Remote {
    /// What the next host is told.
    offer: Mutex<Offer>,
    /// That of the latest build.
    inspector: Mutex<Inspector>,
    /// The panel's address, as it was last printed.
    printed: Mutex<String>,
    writer: Mutex<Option<Box<dyn Write + Send>>>,
    /// The present host's answers to news.
    answers: Mutex<Option<Receiver<bool>>>,
}

/// What comes from one host.
struct Incoming {
    reader: Box<dyn Read + Send>,
    answers: Sender<bool>,
}

impl Remote {
    /// Makes the offer to the host at the address that `find_host` gives, and to each that follows it.
    pub fn start(
        offer: Offer,
        inspector: Inspector,
        find_host: impl Fn() -> Option<String> + Send + 'static,
        events: Sender<Event>,
    ) -> Arc<Self> {
        let (offer, inspector) = (Mutex::new(offer), Mutex::new(inspector));
        let remote = Arc::new(Self {
            offer,
            inspector,
            printed: Mutex::default(),
            writer: Mutex::default(),
            answers: Mutex::default(),
        });
        // Before the program starts, so that whoever sees it run can restart it.
        let mut incoming = find_host().and_then(|address| remote.join(&address));
        let listener = remote.clone();
        std::thread::spawn(move || {
            loop {
                if let Some(incoming) = incoming {
                    listener.listen(incoming, &events);
                }
                std::thread::sleep(PAUSE);
                incoming = find_host().and_then(|address| listener.join(&address));
            }
        });
        // The host has then taken in the offer.
        remote.tell(News::None);
        remote
    }

    fn join(&self, address: &str) -> Option<Incoming> {
        let Stream { reader, mut writer } = dial::connect(address).ok()?;
        wire::send(&mut writer, &[Up::Supervise]).ok()?;
        let (answers, answered) = mpsc::channel();
        *lock(&self.answers) = Some(answered);
        // Held meanwhile, so that what happens after the offer was read is told to this host.
        let mut present = lock(&self.writer);
        supervisors::send(&mut writer, &*lock(&self.offer)).ok()?;
        *present = Some(writer);
        if std::mem::replace(&mut *lock(&self.printed), address.to_owned()) != address {
            tune_agent::say(address);
        }
        Some(Incoming { reader, answers })
    }

    /// Returns when the host has gone.
    fn listen(&self, Incoming { mut reader, answers }: Incoming, events: &Sender<Event>) {
        while let Ok(order) = supervisors::receive(&mut reader) {
            match order {
                Order::Check => {
                    let changes = lock(&self.inspector)();
                    self.send(&Report::Changes(changes));
                }
                Order::Build => drop(events.send(Event::Build)),
                Order::Restart => drop(events.send(Event::Restart)),
                Order::Heard { has_panel } => drop(answers.send(has_panel)),
            }
        }
        *lock(&self.writer) = None;
    }

    pub fn note_build(&self, build: Build, inspector: Inspector) {
        lock(&self.offer).build = build;
        *lock(&self.inspector) = inspector;
    }

    pub fn send(&self, report: &Report) {
        if let Some(writer) = &mut *lock(&self.writer) {
            // The thread that listens notices when the host has gone.
            let _ = supervisors::send(writer, report);
        }
    }

    /// Waits until the host has heard. Says whether a panel is open.
    pub fn tell(&self, news: News) -> bool {
        match &news {
            News::Starting => lock(&self.offer).crash = None,
            News::Crashed(crash) => lock(&self.offer).crash = Some(crash.clone()),
            News::None => {}
        }
        let answers = lock(&self.answers);
        let Some(answers) = &*answers else { return false };
        answers.try_iter().for_each(drop);
        self.send(&Report::News(news));
        answers.recv_timeout(PATIENCE).unwrap_or(false)
    }
}
