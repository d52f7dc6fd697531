//! The way in for a program built with `--auto`.
//!
//! Its crates see only a shim, `cargo-tune/kit/shim`, which shares [`crate::state`] with us. Before
//! `main`, they hand the shim a [`Reader`]: the runtime's if the program has that, and else this one.

use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use crate::extension::{Extension, Hosting};
use crate::message::{Clues, Origin};
use crate::program::AUTO_ROOT;
use crate::state::State;
use crate::{board, busy, dial, link, read_marked, threads};

/// The shim's cold path: given a slot, the name of its type and its compiled bits, the bits to use.
pub type Reader = extern "C" fn(&'static State, &&'static str, u64) -> u64;

/// The `cargo-tune` that built the program.
static COMMAND: OnceLock<&'static str> = OnceLock::new();

/// Notes that the program was built with `--auto` from the workspace at `root`. The compiler saw only
/// its mirror, so no other trace of it can be trusted. `command` is the `cargo-tune` that built it.
pub fn built_from(root: &'static str, command: &'static str) {
    AUTO_ROOT.get_or_init(|| root);
    COMMAND.get_or_init(|| command);
}

/// Gives the reader of a program that has no runtime.
pub fn reader(root: &'static str, command: &'static str, has_allocator: bool) -> Reader {
    extern "C" fn read(slot: &'static State, ty: &&'static str, compiled: u64) -> u64 {
        read_marked(slot, ty, &[], compiled, &CommandLine)
    }
    built_from(root, command);
    if has_allocator {
        start_for_allocator(&CommandLine);
    }
    read
}

/// Does before `main` all that allocates or waits, for a program whose first read may come with the
/// lock of its own allocator held.
pub fn start_for_allocator(extension: &'static dyn Extension) {
    busy::note_live_allocator();
    drop(board::board());
    link::start(|| Origin::Root { root: String::new() }, extension);
}

/// Has the command line run a host for a program that was started without one.
pub struct CommandLine;

impl Extension for CommandLine {
    fn find_host(&self, _: &Clues, is_starting: bool) -> Hosting {
        let (Some(root), Some(command)) = (AUTO_ROOT.get().map(Path::new), COMMAND.get()) else {
            return Hosting::Unknown;
        };
        if is_starting && dial::running_host(root).is_none() && root.join("Cargo.toml").is_file() {
            let mut serve = Command::new(command);
            serve.args(["serve", "--in-background"]).current_dir(root);
            serve.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
            // On a machine without it, the program runs on its compiled values.
            let _ = threads::as_ordinary_child(&mut serve).status();
        }
        Hosting::In(root.to_owned())
    }
}
