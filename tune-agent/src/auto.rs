//! The way in for a program built with `--auto`.
//!
//! Its crates see only a shim, `cargo-tune/kit/shim`, which shares [`crate::state`] with us. Before
//! `main`, they hand the shim its [`Hooks`]: the runtime's if the program has that, and else ours.

use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use crate::extension::{Extension, Hosting};
use crate::message::{Clues, Origin};
use crate::program::{AUTO_ROOT, COMPILED_IN};
use crate::state::State;
use crate::use_table::FirstUse;
use crate::{dial, exact, first_use, link, lock, read_marked, threads};

/// The shim's cold path: given a slot, the name of its type and its compiled bits, the bits to use.
pub type Reader = extern "C" fn(&'static State, &&'static str, u64) -> u64;

/// A [`Reader`], whose type the shim spells differently, and what it calls at a constant's first use.
pub type Hooks = (*const (), FirstUse);

/// The `cargo-tune` that built the program.
static COMMAND: OnceLock<&'static str> = OnceLock::new();

/// What the shim says of a program: the workspace's root, the `cargo-tune` that built it, whether it has an
/// allocator of its own, its copy of [`crate::kernel::IS_EXACT`], and the edits that were compiled in.
pub type Program = (&'static str, &'static str, bool, &'static AtomicBool, &'static str);

/// Gives the hooks of a program that has no runtime.
pub fn hooks(program: Program) -> Hooks {
    extern "C" fn read(slot: &'static State, ty: &&'static str, compiled: u64) -> u64 {
        read_marked(slot, ty, &[], compiled, &CommandLine)
    }
    hooks_with(read, &CommandLine, program)
}

/// Notes that the program was built with `--auto`. `reader` must read with `extension`.
pub fn hooks_with(reader: Reader, extension: &'static dyn Extension, program: Program) -> Hooks {
    let (root, command, has_allocator, is_exact, compiled_in) = program;
    // The compiler saw only the workspace's mirror, so no other trace of it can be trusted.
    AUTO_ROOT.get_or_init(|| root);
    COMMAND.get_or_init(|| command);
    // Each crate tells of itself and of all that it depends on, so the longest account is the whole one.
    let mut known = lock(&COMPILED_IN);
    if compiled_in.len() > known.len() {
        *known = compiled_in;
    }
    drop(known);
    exact::share_with(is_exact);
    if has_allocator {
        link::start_for_allocator(|| Origin::Root { root: String::new() }, extension);
    } else {
        crate::panics::record_from_the_start();
    }
    (reader as *const (), first_use::first_use)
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
