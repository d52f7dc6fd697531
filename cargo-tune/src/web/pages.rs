//! The pages that are linked, and Restart, which reloads them.

use std::collections::HashMap;
use std::net::TcpStream;
use std::sync::{Arc, Condvar, Mutex, PoisonError, Weak};
use std::time::{Duration, SystemTime};

use tune_agent::lock;
use tune_host::{Build, Changes, Restartable};
use tungstenite::{Message, WebSocket};

use super::folder::Folder;

/// A large debug module takes a while to fetch and compile.
const PATIENCE: Duration = Duration::from_secs(30);

pub type Writer = Mutex<WebSocket<TcpStream>>;

pub struct Pages {
    /// Where their modules are built or copied to.
    folder: Folder,
    writers: Mutex<Vec<Weak<Writer>>>,
    /// How many programs have started.
    starts: Mutex<u64>,
    started: Condvar,
}

impl Pages {
    pub fn new(folder: Folder) -> Self {
        Self { folder, writers: Mutex::default(), starts: Mutex::default(), started: Condvar::new() }
    }

    /// If no module is found, a page that is loaded is taken to be up to date. Its program tells of its edits.
    pub fn latest_build(&self) -> Build {
        let began = self.folder.last_built().unwrap_or_else(SystemTime::now);
        Build { began, linked: began, edits: HashMap::new(), sources: None, is_auto: true }
    }

    pub fn add(&self, writer: &Arc<Writer>, has_just_started: bool) {
        let mut writers = lock(&self.writers);
        writers.retain(|writer| writer.strong_count() > 0);
        writers.push(Arc::downgrade(writer));
        *lock(&self.starts) += u64::from(has_just_started);
        self.started.notify_all();
    }
}

pub struct Reloader {
    pub pages: Arc<Pages>,
}

impl Restartable for Reloader {
    fn changes(&self) -> Result<Changes, String> {
        Ok(Changes::default())
    }

    /// Only the user knows the steps from the source to the page, so this takes what they have built.
    fn build(&self) -> Result<Build, String> {
        Ok(self.pages.latest_build())
    }

    /// The host hears of the start from the new page's link, as it does when the user reloads.
    fn restart(&self) -> Result<(), String> {
        let before = *lock(&self.pages.starts);
        let mut writers: Vec<Arc<Writer>> = lock(&self.pages.writers).iter().filter_map(Weak::upgrade).collect();
        writers.retain(|writer| lock(writer).send(Message::text("reload")).is_ok());
        if writers.is_empty() {
            return Err("the game's page is not open in any browser".to_owned());
        }
        drop(writers);
        let waited = self.pages.started.wait_timeout_while(lock(&self.pages.starts), PATIENCE, |it| *it == before);
        if waited.unwrap_or_else(PoisonError::into_inner).1.timed_out() {
            return Err("the game's page was reloaded, but its program has not started".to_owned());
        }
        Ok(())
    }
}
