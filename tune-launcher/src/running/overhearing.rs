//! Passes on what a program writes to stderr, and keeps the end of it for the panel.

use std::io::{self, Write};
use std::process::ChildStderr;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tune_agent::lock;

const KEPT_BYTES: usize = 4096;
/// The program's children may keep the pipe open after it has ended.
const PATIENCE: Duration = Duration::from_millis(250);

pub struct Overhearing {
    tail: Tail,
    closed: Receiver<()>,
}

impl Overhearing {
    pub fn start(mut stderr: ChildStderr) -> Self {
        let (on_close, closed) = mpsc::channel();
        let tail = Tail::default();
        let mut writer = tail.clone();
        std::thread::spawn(move || {
            let _ = io::copy(&mut stderr, &mut writer);
            let _ = on_close.send(());
        });
        Self { tail, closed }
    }

    /// The last words of a program that has ended, without their colours.
    pub fn finish(self) -> String {
        let _ = self.closed.recv_timeout(PATIENCE);
        let bytes = lock(&self.tail.0);
        anstream::adapter::strip_str(&String::from_utf8_lossy(&bytes)).to_string().trim().to_owned()
    }
}

#[derive(Clone, Default)]
struct Tail(Arc<Mutex<Vec<u8>>>);

impl Write for Tail {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let _ = io::stderr().write_all(bytes);
        let mut kept = lock(&self.0);
        kept.extend(bytes);
        let excess = kept.len().saturating_sub(KEPT_BYTES);
        kept.drain(..excess);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
