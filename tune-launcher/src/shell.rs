//! Talks to the user as cargo does: status on stderr, data on stdout.

use std::fmt::Display;
use std::io::Write;

use anstyle::{AnsiColor, Style};
use tune_source::printable;

/// For what has worked, or is added.
pub const GOOD: Style = AnsiColor::Green.on_default();
/// For what has failed, or is removed.
pub const BAD: Style = AnsiColor::Red.on_default();
/// For warnings.
pub const NOTABLE: Style = AnsiColor::Yellow.on_default();
/// For details.
pub const QUIET: Style = Style::new().dimmed();
/// For headings.
pub const STRONG: Style = Style::new().bold();

/// The terminal.
#[derive(Default)]
pub struct Shell {
    quiet: bool,
}

impl Shell {
    /// A quiet one prints only warnings and errors.
    pub fn with_quiet(quiet: bool) -> Self {
        Self { quiet }
    }

    /// A right-aligned verb, and what it is about.
    pub fn status(&self, verb: &str, message: impl Display) {
        if !self.quiet {
            let style = GOOD.bold();
            self.print(format_args!("{style}{verb:>12}{style:#} {}", lines(message)));
        }
    }

    /// A line that starts with `warning`.
    pub fn warn(&self, message: impl Display) {
        let style = NOTABLE.bold();
        self.print(format_args!("{style}warning{style:#}: {}", lines(message)));
    }

    /// A line that starts with `error`.
    pub fn error(&self, message: impl Display) {
        let style = BAD.bold();
        self.print(format_args!("{style}error{style:#}: {}", lines(message)));
    }

    /// Text that is styled already, and safe to show.
    pub fn print(&self, text: impl Display) {
        let _ = writeln!(anstream::stderr(), "{text}");
    }
}

/// Keeps a message's own line breaks, and escapes the rest of what a terminal would obey.
fn lines(message: impl Display) -> String {
    message.to_string().split('\n').map(printable).collect::<Vec<_>>().join("\n")
}

/// `1 edit`, `2 edits`
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
