//! Gives back a terminal that a program had taken over and could not tidy up.

use std::io::{self, IsTerminal, Write};

use super::modes::Modes;

/// Shows the cursor and resets the colours. It moves nothing, so it suits a program that may have changed nothing.
const TIDY: &str = "\x1b[?1047l\x1b[?25h\x1b[0m";
/// Also ends the reports of keys, mouse, focus and pastes, and leaves the alternate screen.
const TAKE_BACK: &str = "\x1b[<u\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1006l\x1b[?1015l\x1b[?1004l\x1b[?2004l\
                         \x1b[?1049l\x1b[?25h\x1b[0m";

pub struct Terminal(Option<Modes>);

impl Terminal {
    /// Remembers the terminal as it is now, if there is one.
    pub fn save() -> Self {
        Self(Modes::save())
    }

    /// Whether a program is using it as its screen.
    pub fn is_taken(&self) -> bool {
        self.0.as_ref().is_some_and(Modes::have_changed)
    }

    pub fn restore(&self) {
        let Some(modes) = &self.0 else { return };
        let is_taken = modes.have_changed();
        if modes.takes_escapes() {
            let _ = write_to_screen(if is_taken { TAKE_BACK } else { TIDY });
        }
        if is_taken {
            modes.restore();
        }
    }
}

fn write_to_screen(text: &str) -> io::Result<()> {
    if io::stdout().is_terminal() {
        io::stdout().write_all(text.as_bytes())?;
        io::stdout().flush()?;
    } else if io::stderr().is_terminal() {
        io::stderr().write_all(text.as_bytes())?;
    }
    Ok(())
}
