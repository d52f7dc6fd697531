//! The way in for a program built with `--auto`.
//!
//! Its crates see only a shim, `cargo-tune/kit/shim`, which has a copy of [`crate::read`]. Before `main`, they
//! hand the shim the [`Common`] of an agent: the runtime's if the program has that, and else ours.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use super::program::{AUTO_ROOT, COMPILED_IN};
use super::unshared::Unshared;
use super::{clock, forks, panics, starting, threads, trial};
use crate::board::COMMON;
use crate::link::dial;
use crate::link::extension::{Extension, Hosting};
use crate::link::message::{Clues, Origin};
use crate::lock;
use crate::read::Common;

/// In the store, the file that a program keeps locked while it starts a host.
const STARTING_LOCK: &str = "starting.lock";

/// The `cargo-tune` that built the program.
static COMMAND: OnceLock<&'static str> = OnceLock::new();
static EXTENSION: OnceLock<&'static dyn Extension> = OnceLock::new();

/// What a crate says of its program: the workspace's root, the `cargo-tune` that built it, the edits that were
/// compiled in, and whether to start now. It is a tuple since the runtime's agent is another crate than the kit's.
pub type Program = (&'static str, &'static str, &'static str, bool);

/// Notes that the program was built with `--auto`. Gives the address of the [`Common`], whose type is the shim's own.
pub fn common(program: Program, extension: &'static dyn Extension) -> *const () {
    let (root, command, compiled_in, starts_now) = program;
    clock::start();
    // The compiler saw only the workspace's mirror, so no other trace of it can be trusted.
    AUTO_ROOT.get_or_init(|| root);
    COMMAND.get_or_init(|| command);
    EXTENSION.get_or_init(|| extension);
    // Each crate tells of itself and of all that it depends on, so the longest account is the whole one.
    let mut known = lock(&COMPILED_IN);
    if compiled_in.len() > known.len() {
        *known = compiled_in;
    }
    drop(known);
    if starts_now || trial::is_on() {
        starting::start_early(origin, extension);
    } else {
        panics::record_from_the_start();
    }
    std::ptr::from_ref::<Common>(&COMMON).cast()
}

/// What a read calls on its cold path.
pub(crate) fn start() {
    if forks::is_child() {
        forks::explain_in_lasting_child();
    } else if let Some(&extension) = EXTENSION.get() {
        starting::start(origin, extension);
    }
}

fn origin() -> Origin {
    Origin::Root { root: AUTO_ROOT.get().copied().unwrap_or_default().to_owned() }
}

/// Has the command line run a host for a program that was started without one.
pub struct CommandLine;

impl Extension for CommandLine {
    fn find_host(&self, _: &Clues, is_starting: bool) -> Hosting {
        let (Some(root), Some(command)) = (AUTO_ROOT.get().map(Path::new), COMMAND.get()) else {
            return Hosting::Unknown;
        };
        if dial::is_claimed(root) {
            return Hosting::Claimed(root.to_owned());
        }
        if !is_starting || !root.join("Cargo.toml").is_file() {
            return Hosting::In(root.to_owned());
        }
        // Of many programs that start at once, one runs the command. With no store there are no edits to hurry for.
        let turn = Unshared::open(|| File::create(root.join(dial::STORE).join(STARTING_LOCK)));
        if turn.as_ref().is_ok_and(|turn| matches!(turn.try_lock(), Err(TryLockError::WouldBlock))) {
            return Hosting::Claimed(root.to_owned());
        }
        if !dial::is_claimed(root) {
            let mut serve = Command::new(command);
            serve.args(["serve", "--in-background"]).current_dir(root);
            serve.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
            // On a machine without it, the program runs on its compiled values.
            if let Ok(mut serve) = threads::as_ordinary_child(&mut serve).spawn() {
                let _ = forks::allow(|| serve.wait());
            }
        }
        if dial::is_claimed(root) { Hosting::Claimed(root.to_owned()) } else { Hosting::In(root.to_owned()) }
    }
}
