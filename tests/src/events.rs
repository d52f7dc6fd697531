//! Reads server-sent events.

use std::io::{BufRead, BufReader, Read};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Instant;

use serde_json::Value;

use crate::waiting::PATIENCE;

/// One event.
#[derive(Debug)]
pub struct Event {
    /// Its type, such as `snapshot`.
    pub name: String,
    /// Its data.
    pub data: Value,
}

/// An open event stream.
#[derive(Debug)]
pub struct Events(Receiver<Event>);

impl Events {
    pub(crate) fn read(stream: impl Read + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || {
            let mut name = String::new();
            for line in BufReader::new(stream).lines().map_while(Result::ok) {
                if let Some(rest) = line.strip_prefix("event:") {
                    name = rest.trim().to_owned();
                } else if let Some(data) = line.strip_prefix("data:") {
                    let event = Event { name: name.clone(), data: serde_json::from_str(data).unwrap() };
                    if sender.send(event).is_err() {
                        break;
                    }
                }
            }
        });
        Self(receiver)
    }

    /// Waits for the next event.
    #[track_caller]
    pub fn receive(&self) -> Event {
        self.until(|_| true)
    }

    /// Skips events until one is `wanted`.
    #[track_caller]
    pub fn until(&self, wanted: impl Fn(&Event) -> bool) -> Event {
        let deadline = Instant::now() + PATIENCE;
        let mut skipped = Vec::new();
        loop {
            match self.0.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(event) if wanted(&event) => return event,
                Ok(event) => skipped.push(event),
                Err(error) => panic!("no such event ({error}) after {skipped:#?}"),
            }
        }
    }
}

impl Event {
    /// Whether it carries a value of this name with this in the given field.
    pub fn reports(&self, name: &str, field: &str, expected: &str) -> bool {
        let mut values = self.data["values"].as_array().into_iter().flatten();
        values.any(|value| value["name"] == name && value[field] == expected)
    }
}
