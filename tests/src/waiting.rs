//! Assertions about things that happen in another process.

use std::fmt::Debug;
use std::thread::sleep;
use std::time::{Duration, Instant};

/// Long enough for a busy machine: only a failing test waits this long.
pub(crate) const PATIENCE: Duration = Duration::from_secs(30);

/// Asserts that `read` comes to return `expected`.
#[track_caller]
pub fn eventually<T: PartialEq<E> + Debug, E: Debug>(mut read: impl FnMut() -> T, expected: E) {
    // The first read may have to build the command line.
    let mut start = None;
    loop {
        let actual = read();
        let start = start.get_or_insert_with(Instant::now);
        if actual == expected {
            return;
        }
        assert!(start.elapsed() < PATIENCE, "still {actual:?}, expected {expected:?}");
        sleep(Duration::from_millis(3));
    }
}

/// Asserts that `read` keeps returning `expected` for several times as long as a change takes.
#[track_caller]
pub fn steadily<T: PartialEq<E> + Debug, E: Debug>(mut read: impl FnMut() -> T, expected: E) {
    for _ in 0..30 {
        assert_eq!(read(), expected);
        sleep(Duration::from_millis(8));
    }
}
