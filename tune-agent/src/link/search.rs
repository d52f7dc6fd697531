//! The thread that looks for a host, follows it until it goes, and looks for the next.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::dial::{self, Failure};
use super::extension::{Extension, Hosting};
use super::message::Hello;
use super::receiver::{Ending, follow};
use super::{calls, latest_host};
use crate::process::{forks, liveness, starting};
use crate::say;

/// How often a host is looked for: this soon at first, and then ever more rarely.
const FIRST_RETRY: Duration = Duration::from_millis(10);
const LAST_RETRY: Duration = Duration::from_secs(1);
const LAST_RETRY_AT_START: Duration = Duration::from_millis(80);

pub struct Search {
    hello: Hello,
    /// What `TUNE_HOST` says.
    named_host: Option<String>,
    /// Whether it was told to be live with no host named, and has yet to look for its workspace.
    expects_own_host: bool,
    extension: &'static dyn Extension,
    /// Since when nothing has listened at the address of the workspace's host.
    absent_since: Option<Instant>,
    refused_by: HashSet<String>,
    said: HashSet<String>,
}

impl Search {
    pub fn new(hello: Hello, extension: &'static dyn Extension) -> Self {
        let named_host = liveness::named_host();
        let expects_own_host = named_host.is_none() && liveness::switch() == Some(true);
        let (refused_by, said) = Default::default();
        Self { hello, named_host, expects_own_host, extension, absent_since: None, refused_by, said }
    }

    pub fn run(mut self) {
        calls::IS_RECEIVER.set(true);
        let mut pause = FIRST_RETRY;
        loop {
            let began = Instant::now();
            let ending = self.join_a_host();
            if ending == Some(Ending::Retired) {
                return;
            }
            // A host that is only just starting, or has just ended, is no reason to go on without the edits.
            if ending != Some(Ending::Lost) {
                starting::end();
            }
            // A link that breaks at once is not tried a hundred times a second.
            if ending == Some(Ending::Left) && began.elapsed() > pause {
                pause = FIRST_RETRY;
            }
            forks::allow(|| std::thread::sleep(pause));
            pause = (pause * 2).min(if starting::has_ended() { LAST_RETRY } else { LAST_RETRY_AT_START });
        }
    }

    /// Returns when the host has gone. Gives `None` if there is none that will have this program.
    fn join_a_host(&mut self) -> Option<Ending> {
        if let Some(address) = self.named_host.clone()
            && let Some(ending @ (Ending::Left | Ending::Retired)) = self.join_at(address, true)
        {
            return Some(ending);
        }
        let roots = match self.extension.find_host(&self.hello.clues, !starting::has_ended()) {
            Hosting::Here(stream) => return Some(follow(stream, self.hello.clone(), self.extension)),
            Hosting::Claimed(root) => {
                let Some(address) = dial::running_host(&root) else {
                    self.absent_since = None;
                    return Some(Ending::Lost);
                };
                return self.join_at(address, false);
            }
            Hosting::In(root) => vec![root],
            Hosting::Unknown => dial::likely_roots(&self.hello.clues),
        };
        if std::mem::take(&mut self.expects_own_host) && !roots.iter().any(|root| root.join("Cargo.toml").is_file()) {
            say("values will not change: this program's source is not on this machine; name a host in TUNE_HOST");
        }
        roots.iter().filter_map(|root| dial::running_host(root)).find_map(|address| self.join_at(address, false))
    }

    fn join_at(&mut self, address: String, was_sent: bool) -> Option<Ending> {
        if self.refused_by.contains(&address) {
            return None;
        }
        let hello = Hello { was_sent, ..self.hello.clone() };
        let outcome = dial::connect(&address).map(|stream| follow(stream, hello, self.extension));
        if !was_sent {
            let is_absent = matches!(outcome, Err(Failure::Absent));
            self.absent_since = is_absent.then(|| self.absent_since.unwrap_or_else(Instant::now));
        }
        // One that ends closes its port just before its lock. If that lasts, it is out of reach, as in a container.
        let is_out_of_reach = self.absent_since.is_some_and(|since| since.elapsed() > dial::CONNECT_TIMEOUT);
        let cause = match outcome {
            Ok(Ending::Refused) => {
                self.refused_by.insert(address.clone());
                was_sent.then_some("it serves another workspace")?
            }
            Ok(ending) => return Some(ending),
            Err(Failure::Absent | Failure::Gone) if !was_sent && !is_out_of_reach => return Some(Ending::Lost),
            // A host that has been there and has gone is no news.
            Err(Failure::Absent | Failure::Gone) if latest_host::host().is_some() => return None,
            Err(Failure::Absent | Failure::Gone) => "nothing is there",
            Err(Failure::Unfit(cause)) => cause,
        };
        let place = address.split('#').next().unwrap_or_default();
        let message = format!("cannot join the host at {}: {cause}", place.escape_debug());
        if self.said.insert(message.clone()) {
            say(&message);
        }
        None
    }
}
