//! The host that `run` and `test` keep in this process.

use std::io::{self, IsTerminal};
use std::time::Duration;

use anstyle::AnsiColor;
use anyhow::{Context, Result};
use tune_host::{Host, Workspace};

use crate::shell::Shell;

/// How often a host that is waiting for its turn looks.
const PAUSE: Duration = Duration::from_millis(100);

/// Starts a host, and hands it to `on_start`. If the workspace has another, that happens when the other ends.
///
/// Gives the variable to set for programs, if they cannot find the host by themselves.
pub fn start(
    workspace: Workspace,
    is_auto: bool,
    on_start: impl FnOnce(Host) + Send + 'static,
) -> Result<Option<(&'static str, String)>> {
    let Some(host) = Host::start(workspace.clone(), is_auto).context("cannot start a host")? else {
        std::thread::spawn(move || {
            loop {
                std::thread::sleep(PAUSE);
                if let Ok(Some(host)) = Host::start(workspace.clone(), is_auto) {
                    return on_start(host);
                }
            }
        });
        return Ok(None);
    };
    on_start(host);
    match host.address() {
        Ok(address) if !host.is_announced() => return Ok(Some(("TUNE_HOST", address.to_owned()))),
        Ok(_) => {}
        Err(reason) => tune_agent::say(&format!("the panel is not running: {reason}")),
    }
    Ok(None)
}

/// Serves a guest's panel, and shows the way in.
pub fn share(host: Host, address: Option<&str>, shell: &Shell) -> Result<()> {
    let invitation = host.share(address)?;
    if io::stderr().is_terminal() {
        // A camera needs dark on light, whatever the terminal's own colours are.
        let style = AnsiColor::BrightWhite.on(AnsiColor::Black);
        invitation.code.lines().for_each(|line| shell.print(format_args!("{style}{line}{style:#}")));
    }
    tune_agent::say(&format!("guests can tune at {} (not encrypted)", invitation.address));
    Ok(())
}
