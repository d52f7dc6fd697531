//! A command on a pseudo-terminal, for what only happens when a person is there.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Instant;

use rustix::termios::{LocalModes, Winsize, tcgetattr};
use rustix_openpty::openpty;

use crate::eventually;
use crate::waiting::PATIENCE;

/// A command whose input and output are a terminal. It is killed when dropped.
#[derive(Debug)]
pub struct Terminal {
    process: Child,
    keyboard: File,
    screen: Receiver<Vec<u8>>,
    unread: Vec<u8>,
}

impl Terminal {
    /// Starts a command on a terminal of 80 columns and 24 rows.
    pub fn start(mut command: Command) -> Self {
        let size = Winsize { ws_col: 80, ws_row: 24, ws_xpixel: 0, ws_ypixel: 0 };
        let pty = openpty(None, Some(&size)).unwrap();
        let end = || pty.user.try_clone().unwrap();
        let process = command.stdin(end()).stdout(end()).stderr(end()).spawn().unwrap();

        let keyboard = File::from(pty.controller);
        let mut output = keyboard.try_clone().unwrap();
        let (sender, screen) = mpsc::channel();
        thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = output.read(&mut buffer) {
                let _ = sender.send(buffer[..length].to_vec());
            }
        });
        Self { process, keyboard, screen, unread: Vec::new() }
    }

    /// Waits for `text`, and returns the output up to its end that no earlier call returned.
    #[track_caller]
    pub fn read_until(&mut self, text: &str) -> String {
        let deadline = Instant::now() + PATIENCE;
        loop {
            if let Some(start) = self.unread.windows(text.len()).position(|window| window == text.as_bytes()) {
                let read: Vec<u8> = self.unread.drain(..start + text.len()).collect();
                return String::from_utf8_lossy(&read).into_owned();
            }
            let left = deadline.checked_duration_since(Instant::now());
            match left.and_then(|left| self.screen.recv_timeout(left).ok()) {
                Some(bytes) => self.unread.extend(bytes),
                None => panic!("{text:?} is not in {:?}", String::from_utf8_lossy(&self.unread)),
            }
        }
    }

    /// The process's id.
    pub fn id(&self) -> u32 {
        self.process.id()
    }

    /// Types some keys.
    pub fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    /// Whether typed keys are shown, as a shell expects to find the terminal.
    pub fn echoes(&self) -> bool {
        tcgetattr(&self.keyboard).unwrap().local_modes.contains(LocalModes::ECHO)
    }

    /// Waits for the command to end, and asserts its exit status.
    #[track_caller]
    pub fn exits(&mut self, status: i32) {
        eventually(|| self.process.try_wait().unwrap().is_some(), true);
        assert_eq!(self.process.wait().unwrap().code(), Some(status));
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Lets Ctrl-C end the processes that are started from now on. They would ignore it if the tests were started as
/// a shell's background job, but they inherit no handler.
pub fn allow_interrupts() {
    let always = std::sync::Arc::new(true.into());
    signal_hook::flag::register_conditional_default(signal_hook::consts::SIGINT, always).unwrap();
}
