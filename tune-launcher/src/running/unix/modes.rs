//! The settings of the terminal, such as whether it echoes.

use std::io;
use std::os::fd::{AsFd, OwnedFd};

use nix::sys::termios::{SetArg, Termios, tcgetattr, tcsetattr};
use nix::unistd::{getpgrp, tcgetpgrp};

pub struct Modes {
    terminal: OwnedFd,
    saved: Termios,
}

impl Modes {
    /// `None` without a terminal.
    pub fn save() -> Option<Self> {
        [io::stdin().as_fd(), io::stdout().as_fd(), io::stderr().as_fd()].into_iter().find_map(|stream| {
            Some(Self { saved: tcgetattr(stream).ok()?, terminal: stream.try_clone_to_owned().ok()? })
        })
    }

    pub fn have_changed(&self) -> bool {
        let flags = |modes: &Termios| (modes.input_flags, modes.output_flags, modes.local_flags);
        self.is_ours() && tcgetattr(&self.terminal).is_ok_and(|now| flags(&now) != flags(&self.saved))
    }

    pub fn takes_escapes(&self) -> bool {
        self.is_ours()
    }

    pub fn restore(&self) {
        let _ = tcsetattr(&self.terminal, SetArg::TCSANOW, &self.saved);
    }

    /// While we are a background job, the terminal is the shell's.
    fn is_ours(&self) -> bool {
        !tcgetpgrp(&self.terminal).is_ok_and(|foreground| foreground != getpgrp())
    }
}
