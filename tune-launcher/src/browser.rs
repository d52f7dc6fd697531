//! Shows a panel in the user's browser.

use crate::shell::Shell;

/// `BROWSER` chooses, as it does for `cargo doc --open`. Some browsers keep the caller until they are closed.
pub fn open(address: &str, shell: &Shell) {
    let opened = std::env::var("BROWSER").map_or_else(|_| open::that(address), |browser| open::with(address, browser));
    if let Err(cause) = opened {
        shell.warn(format_args!("cannot start a browser: {cause}"));
    }
}
