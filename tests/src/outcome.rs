//! What a finished command printed, with assertions that show it when they fail.

use std::process::{Command, Stdio};

/// A finished command.
#[derive(Debug)]
#[must_use = "check the exit status with `exits`"]
pub struct Outcome {
    /// The exit status, or `None` after a signal.
    pub status: Option<i32>,
    /// What it printed.
    pub printed: Printed,
}

/// The output of a command.
#[derive(Debug)]
pub struct Printed {
    /// Standard output.
    pub stdout: String,
    /// Standard error.
    pub stderr: String,
}

impl Outcome {
    /// Runs a command to its end, with no input.
    #[track_caller]
    pub fn of(command: &mut Command) -> Self {
        let output = command.stdin(Stdio::null()).output().expect("the command starts");
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self { status: output.status.code(), printed: Printed { stdout, stderr } }
    }

    /// Asserts the exit status.
    #[track_caller]
    pub fn exits(self, status: i32) -> Printed {
        let Printed { stdout, stderr } = &self.printed;
        assert_eq!(self.status, Some(status), "\n--- stdout\n{stdout}--- stderr\n{stderr}");
        self.printed
    }
}

/// Asserts that a text holds each of some pieces, and shows the text if not.
#[track_caller]
pub fn assert_mentions(text: &str, pieces: &[&str]) {
    for piece in pieces {
        assert!(text.contains(piece), "{piece:?} is not in:\n{text}");
    }
}

/// A text with this system's separator in its paths, as rustc and `file!()` give them.
pub fn native(text: &str) -> String {
    text.replace('/', std::path::MAIN_SEPARATOR_STR)
}
