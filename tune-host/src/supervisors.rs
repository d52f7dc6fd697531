//! The link between a host and each `cargo tune run` of its workspace, whether or not that is the host's own process.
//!
//! It begins as a program's does, with [`Up::Supervise`](tune_agent::message::Up) as the greeting. Then it carries JSON.

use std::io::{self, Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tune_agent::{Stream, lock, wire};

use crate::hub::Hub;
use crate::restartable::{Build, Changes, Crash, Offer, Restartable};

/// For a look at a build's inputs. A command that was suspended must not hold up the other programs for good.
const PATIENCE: Duration = Duration::from_secs(20);

/// From a host to a supervisor.
#[derive(Debug, Deserialize, Serialize)]
pub enum Order {
    /// Asks for [`Report::Changes`].
    Check,
    /// Asks for [`Report::Built`].
    Build,
    /// Asks for [`Report::Restarted`].
    Restart,
    /// The answer to [`News`].
    Heard {
        /// Whether a panel is open, in a tab that is shown or hidden.
        has_panel: bool,
    },
}

/// From a supervisor to its host, after its [`Offer`].
#[derive(Debug, Deserialize, Serialize)]
pub enum Report {
    /// As [`Restartable::changes`] gives it.
    Changes(Changes),
    /// As [`Restartable::build`] gives it.
    Built(Result<Build, String>),
    /// As [`Restartable::restart`] gives it.
    Restarted(Result<(), String>),
    /// What was not asked for.
    News(News),
}

/// What has happened to a supervisor's program.
#[derive(Debug, Deserialize, Serialize)]
pub enum News {
    /// It is about to start again, with the edits as they are now.
    Starting,
    /// It has failed.
    Crashed(Crash),
    /// Nothing. The supervisor only wants the answer.
    None,
}

/// Sends one message of either side.
pub fn send(stream: &mut dyn Write, message: &impl Serialize) -> io::Result<()> {
    wire::send(stream, &[serde_json::to_string(message)?])
}

/// Waits for one.
pub fn receive<M: DeserializeOwned>(stream: &mut dyn Read) -> io::Result<M> {
    Ok(serde_json::from_str(&wire::receive::<String>(stream)?)?)
}

/// Offers a supervisor's program for restarts, and returns when the supervisor has gone.
pub(crate) fn serve(hub: &Hub, Stream { mut reader, writer }: Stream) {
    let Ok(offer) = receive::<Offer>(&mut reader) else { return };
    let (answer, answers) = mpsc::channel();
    let (key, name) = (offer.key.clone(), offer.name.clone());
    let supervisor = Arc::new(Supervisor { name, writer: Mutex::new(writer), answers: Mutex::new(answers) });
    hub.with_session(|session| session.add_launch(offer, supervisor.clone()));
    while let Ok(report) = receive(&mut reader) {
        let Report::News(news) = report else {
            let _ = answer.send(report);
            continue;
        };
        let has_panel = hub.with_session(|session| {
            match news {
                News::Starting => session.note_start(&key),
                News::Crashed(crash) => session.note_crash(&key, crash),
                News::None => {}
            }
            session.has_panel()
        });
        supervisor.send(&Order::Heard { has_panel });
    }
    hub.with_session(|session| session.remove_launch(&key));
}

struct Supervisor {
    name: String,
    writer: Mutex<Box<dyn Write + Send>>,
    answers: Mutex<Receiver<Report>>,
}

impl Supervisor {
    fn send(&self, order: &Order) {
        // The thread that reads from it notices when it has gone.
        let _ = send(&mut *lock(&self.writer), order);
    }

    /// `pick` passes over the late answers to other orders.
    fn ask<T>(&self, order: &Order, patience: Duration, pick: fn(Report) -> Option<T>) -> Result<T, String> {
        let answers = lock(&self.answers);
        answers.try_iter().for_each(drop);
        self.send(order);
        loop {
            match answers.recv_timeout(patience).map(pick) {
                Ok(Some(answer)) => return Ok(answer),
                Ok(None) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(format!("`{}` has ended", self.name)),
                Err(RecvTimeoutError::Timeout) => {
                    return Err(format!("the `cargo tune run` of `{}` does not answer", self.name));
                }
            }
        }
    }
}

impl Restartable for Supervisor {
    fn changes(&self) -> Result<Changes, String> {
        self.ask(&Order::Check, PATIENCE, |report| match report {
            Report::Changes(changes) => Some(changes),
            _ => None,
        })
    }

    fn build(&self) -> Result<Build, String> {
        self.ask(&Order::Build, Duration::MAX, |report| match report {
            Report::Built(outcome) => Some(outcome),
            _ => None,
        })?
    }

    fn restart(&self) -> Result<(), String> {
        self.ask(&Order::Restart, Duration::MAX, |report| match report {
            Report::Restarted(outcome) => Some(outcome),
            _ => None,
        })?
    }
}
