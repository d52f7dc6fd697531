//! `cargo tune run`: cargo builds the program, and we start it, so that we can start it again.

mod aside;
mod builder;
pub mod inputs;
mod rebuilding;
pub mod runner;

use std::process::ExitStatus;
use std::sync::mpsc;
use std::time::Instant;

use anyhow::{Context, Result};
use builder::{Builder, Prepared};
pub use builder::{Built, cargo_command};
use rebuilding::Rebuilder;
use runner::Runner;
use tune_agent::dial::running_host;
use tune_host::Workspace;
use tune_launcher::running::Supervisor;
pub use tune_launcher::running::private_folder;

use crate::auto::Edits;
use crate::outcome::{INTERRUPTED, Outcome};
use crate::shell::Shell;
use crate::signals::Signals;
use crate::words::Words;
use crate::{child, hosting};

/// `on_built` is given the program's name, once cargo has told it.
pub fn run(workspace: Workspace, words: &Words, shell: &Shell, on_built: impl FnOnce(&str)) -> Result<Outcome> {
    let prepared = Prepared::first(words, shell)?;
    let root = workspace.root().to_owned();
    let (started, own_host) = mpsc::channel();
    let variable = hosting::start(workspace, words.is_auto, move |host| started.send(host).unwrap_or(()))?;
    let first_host = own_host.try_recv().ok();
    if let Some(address) = &words.share {
        let other = "`--share` needs a panel of its own, and this workspace has one; use Share there, or end it";
        hosting::share(first_host.context(other)?, address.as_deref(), shell)?;
    }
    let named_host = variable.clone().map(|(_, address)| address);
    let find_host = move || named_host.clone().or_else(|| running_host(&root));
    let runner = Runner::new(words);

    let (began, signals) = (Instant::now(), Signals::hold()?);
    // The program's environment passes through it.
    let scratch = private_folder()?;
    let builder = Builder { words, runner, variable, note: scratch.path().join("launch") };
    let status = match builder.build_first(prepared, &signals)? {
        Ok(_) if signals.is_interrupted_since(began) => return Ok(Outcome::Status(INTERRUPTED)),
        Ok(built) => {
            on_built(&built.name());
            Supervisor::start(Rebuilder::new(builder, built), &scratch, signals, words.is_quiet, find_host)?.run()
        }
        Err(status) => status,
    };
    if let Some(host) = first_host.or_else(|| own_host.try_recv().ok()) {
        host.finish();
    }
    drop(scratch);
    Ok(child::end_as(status))
}

/// Builds the source as it is, and learns how cargo would start it. If cargo offers no program, gives its status.
pub fn build_only(words: &Words, shell: &Shell) -> Result<Result<Built, ExitStatus>> {
    let (prepared, scratch) = (Prepared::new(words, Edits::None, shell)?, private_folder()?);
    let builder = Builder { words, runner: Runner::new(words), variable: None, note: scratch.path().join("launch") };
    builder.build_first(prepared, &Signals::default())
}
