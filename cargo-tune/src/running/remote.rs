//! The host's way to the supervisor.
//!
//! The host's threads block every signal and have a low priority, which a child would inherit. So they start nothing.

use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};

use tune_agent::lock;
use tune_host::{Build, Host, Restartable};

use super::inputs::Inputs;

pub type Answer<T> = Sender<Result<T, String>>;

pub enum Event {
    /// This process has become the workspace's host.
    Host(Host),
    /// A run of the program has ended.
    Ended,
    Build(Answer<Build>),
    Restart(Answer<()>),
}

pub struct Remote {
    pub events: Sender<Event>,
    /// Those of the latest build.
    pub inputs: Arc<Mutex<Inputs>>,
}

impl Remote {
    fn ask<T>(&self, event: fn(Answer<T>) -> Event) -> Result<T, String> {
        let (answer, answered) = mpsc::channel();
        let _ = self.events.send(event(answer));
        answered.recv().unwrap_or_else(|_| Err("the program has ended".to_owned()))
    }
}

impl Restartable for Remote {
    fn is_outdated(&self) -> bool {
        lock(&self.inputs).have_changed()
    }

    fn build(&self) -> Result<Build, String> {
        self.ask(Event::Build)
    }

    fn restart(&self) -> Result<(), String> {
        self.ask(Event::Restart)
    }
}
