//! The live engine.
//!
//! The program's threads touch only their [`slot`]s and, at a first read or a `frame()`, the
//! [`board`], whose lock is never held over I/O. Everything slow happens in the [`session`], on
//! its own thread or on those of [`http`].

mod auto;
mod bits;
mod board;
mod choice;
#[cfg_attr(not(feature = "data"), expect(dead_code, reason = "only `watch_file` is left"))]
mod files;
mod first_read;
mod http;
mod kept;
mod liveness;
mod locating;
mod messages;
mod outdated;
mod plot;
mod session;
mod slot;
mod startup;
pub mod table;
#[cfg_attr(not(feature = "data"), expect(dead_code, reason = "only `text!` is left"))]
pub mod text;
mod threads;
mod watching;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use board::frame;
#[cfg(feature = "data")]
pub use files::Handle;
pub use files::watch_file;
pub use messages::on_message;
pub use startup::{address, start};
#[cfg(feature = "tunable")]
pub use tune_macros::tunable_live as tunable;

pub mod expansion {
    pub use tune_macros::{template, tune};

    pub use super::auto::{host_auto_1, read_for_auto};
    pub use super::choice::{IsChoice, IsNoChoice, Probe, choose};
    pub use super::kept::Kept;
    pub use super::outdated::Outdated;
    pub use super::plot::plot;
    pub use super::slot::{Slot, use_tunable_for_constants};
    pub use super::text::render;
}

pub fn sync() -> crate::Changes {
    // The session must place a file's edits in its new text. The other files come after it, so that
    // it does not scan them on this thread.
    let (edited, others): (Vec<_>, Vec<_>) = files::all().into_iter().partition(|file| files::has_edits(&file.real()));
    edited.iter().for_each(files::Watched::reload);
    if let Some(engine) = startup::engine() {
        engine.with_session(session::Session::look_at_everything);
    }
    others.iter().for_each(files::Watched::reload);
    frame()
}

/// A panic elsewhere must not spread to the host program.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
