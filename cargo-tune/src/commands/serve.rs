//! `cargo tune serve`

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use tune_agent::dial::running_host;
use tune_host::{Host, Workspace};

use crate::arguments::Global;
use crate::outcome::Outcome;
use crate::shell::Shell;
use crate::{hosting, web, workspace};

/// How often a host that is waiting for its end looks.
const PAUSE: Duration = Duration::from_millis(100);
/// How long a host that nobody asked for outlives its last program, so that a restart finds it.
const LINGER: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
pub struct Serve {
    /// Tune a wasm32 program in a browser, and serve its page from this folder. With no folder, use a server of your own.
    #[arg(long, value_name = "FOLDER", num_args = 0..=1)]
    web: Option<Option<PathBuf>>,
    /// Also serve a guest's panel, for a phone, at this address of this machine or at that of the local network
    #[arg(long, value_name = "ADDRESS", num_args = 0..=1)]
    share: Option<Option<String>>,
    /// Start a host that ends with its programs, and return once it can be joined. An `--auto` build
    /// that is started directly calls this.
    #[arg(long, hide = true)]
    in_background: bool,
    #[arg(long, hide = true)]
    until_idle: bool,
}

pub fn run(serve: &Serve, global: &Global, shell: &Shell) -> Result<Outcome> {
    if serve.in_background {
        return start_in_background();
    }
    let folder = serve.web.clone().flatten().map(|folder| web::Folder::new(&folder)).transpose()?;
    let started = if serve.until_idle {
        // The program that asked for it may have no cargo on its path, and has chosen the folder.
        Host::start_awaited(Workspace::new(".".as_ref())?)
    } else {
        Host::start(workspace::locate(global)?, true)
    };
    let Some(host) = started.context("cannot start a host")? else {
        bail!("this workspace has a host already; `cargo tune open` shows its panel");
    };
    match host.address() {
        Ok(address) => tune_agent::say(address),
        Err(reason) => bail!("the panel cannot start: {reason}"),
    }
    if let Some(address) = &serve.share {
        hosting::share(host, address.as_deref(), shell)?;
    }
    if serve.web.is_some() {
        web::serve(host, folder, shell)?;
    }
    if host.is_announced() {
        shell.status("Serving", "programs of this workspace join by themselves; Ctrl-C ends it");
    } else if serve.until_idle {
        bail!("no program could find this host, since `.tune` cannot be written");
    } else {
        shell.status("Serving", "`.tune` cannot be written, so give programs that address in TUNE_HOST");
    }
    let mut last_used = Instant::now();
    while !serve.until_idle || last_used.elapsed() < LINGER {
        std::thread::sleep(if serve.until_idle { PAUSE } else { Duration::MAX });
        if host.has_programs() {
            last_used = Instant::now();
        }
    }
    Ok(Outcome::Done)
}

/// The host is nobody's child afterwards, so a program that waits for its children does not wait for it.
fn start_in_background() -> Result<Outcome> {
    // It would keep the program's pipes, sockets and locks open after the program has ended.
    #[cfg(unix)]
    close_fds::set_fds_cloexec_threadsafe(3, &[]);
    let mut serve = Command::new(std::env::current_exe()?);
    serve.args(["serve", "--until-idle"]).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut host = serve.spawn().context("cannot start a host")?;
    while running_host(".".as_ref()).is_none() && host.try_wait()?.is_none() {
        std::thread::sleep(Duration::from_millis(2));
    }
    Ok(Outcome::Done)
}
