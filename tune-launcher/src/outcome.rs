//! How a command ends, and the exit statuses of failure.

/// How a command ended, short of failing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// All went well.
    Done,
    /// Some edits were refused, and the rest were applied.
    Conflicts,
    /// The status of a program that was run.
    Status(u8),
}

/// A `--check` has found something.
pub const FOUND: u8 = 1;
/// The command line is at fault.
pub const USAGE: u8 = 2;
/// Anything else has gone wrong, as with cargo.
pub const FAILURE: u8 = 101;
/// As a shell reports Ctrl-C.
pub const INTERRUPTED: u8 = 130;
