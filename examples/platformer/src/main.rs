//! A platformer that plays itself, so that you have both hands free for the sliders.
//!
//! Start with `ballistics.rs` and `view/palette.rs` to see how values are made tunable.

mod ballistics;
mod coins;
mod dialogue;
mod enemies;
mod game;
mod hero;
mod level;
mod narrator;
mod noise;
mod pilot;
mod sparks;
mod vector;
mod view;
mod waves;

use std::io::{self, ErrorKind, IsTerminal};

fn main() -> io::Result<()> {
    let outcome = if io::stdout().is_terminal() && io::stdin().is_terminal() { view::play() } else { narrator::play() };
    match outcome {
        // A reader such as `head` has seen enough.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}
