#![doc = include_str!("../README.md")]

mod changes;
mod choice;
#[cfg(feature = "data")]
mod data;
#[cfg(any(live, feature = "data"))]
#[cfg_attr(not(feature = "data"), expect(dead_code, reason = "nothing loads a file"))]
mod data_file;
#[cfg(feature = "fluent")]
pub mod fluent;
#[cfg(feature = "tunable")]
mod kept;
#[cfg(live)]
mod live;
#[cfg(any(live, feature = "data"))]
mod loading;
mod macros;
#[cfg(not(live))]
mod off;
mod sample;
#[cfg(feature = "data")]
mod shader;
pub mod table;
mod text;
mod track;
#[cfg(feature = "tunable")]
mod tunable;

pub use changes::Changes;
pub use choice::Choice;
#[cfg(feature = "tunable")]
pub use kept::{Kept, Place};
#[cfg(live)]
use live as engine;
#[cfg(not(live))]
use off as engine;
pub use sample::Sample;
pub use text::{Origin, TokenValue, Tokens, edit_text, origin_of};
pub use track::{Reads, track};
#[cfg(feature = "tunable")]
pub use tunable::Tunable;
/// Lets a fieldless enum be tuned: see [the trait](trait@Choice).
#[cfg(feature = "tunable")]
pub use tune_macros::Choice;
#[cfg(feature = "data")]
pub use {data::Data, data_file::DataFile, loading::LoadError, shader::Shader, text::Catalog};

/// Makes a constant live, or every literal in a function or an `impl`.
///
/// ```
/// use tune_runtime::tunable;
///
/// /// Pull towards the ground, in m/s².
/// #[tunable(range = 0.0..=50.0)]
/// pub const GRAVITY: f32 = 9.5;
/// #[tunable]
/// const TERMINAL: f32 = GRAVITY.get() * 2.0;
///
/// #[tunable(group = "Jumping")]
/// fn fall(speed: f32, dt: f32) -> f32 {
///     (speed * 0.5 + GRAVITY * dt).min(TERMINAL.get())
/// }
/// # assert_eq!(fall(1.0, 1.0), 10.0);
/// ```
///
/// A constant takes the options of [`tune!`] and becomes a [`Tunable`], or with the option `kept` a
/// [`Kept`]. In a function, the literals that must be constant are left alone: those in patterns, types, array lengths, format strings,
/// promoted references, assertions and unknown macros.
#[cfg(feature = "tunable")]
#[doc(inline)]
pub use engine::tunable;

/// What the macros expand to. Not a public interface.
#[doc(hidden)]
pub mod __private {
    #[cfg(feature = "data")]
    pub use crate::data_file::embed;
    pub use crate::engine::expansion::*;
    #[cfg(feature = "tunable")]
    pub use crate::kept::parts::{NotKept, as_compiled};
}

/// Starts the panel now, instead of at the first read. Does nothing unless values are live.
#[inline]
#[track_caller]
pub fn start() {
    engine::start(std::panic::Location::caller());
}

/// [`start`], for a library in a program that cargo did not build. `file` is the path of one of its data files.
///
/// The project's root is then found from that path, the executable or the current folder, and a
/// relative path is looked for there first.
#[inline]
pub fn start_outside_cargo(file: impl AsRef<std::path::Path>) {
    engine::start_outside_cargo(file.as_ref());
}

/// The address of the panel, with its token, once it has started.
///
/// This is for a program that draws over the terminal, where the printed address would be lost.
#[inline]
#[must_use]
pub fn address() -> Option<String> {
    engine::address()
}

/// Sends the runtime's messages to `handler` in place of stderr, one line at a time.
///
/// Call it before the first read. The handler may be called from any thread.
///
/// ```
/// let (sender, messages) = std::sync::mpsc::channel();
/// tune_runtime::on_message(move |message| drop(sender.send(message.to_owned())));
/// # drop(messages);
/// ```
#[inline]
pub fn on_message(handler: impl Fn(&str) + Send + Sync + 'static) {
    engine::on_message(handler);
}

/// Lets the edits made since the last call land, all together, and says what changed.
///
/// This is optional. Once a program has called it, values change only here, so call it once a
/// tick. With nothing to land it costs one load.
///
/// ```
/// # fn build_level() {}
/// if tune_runtime::frame().changed("level_width") {
///     build_level();
/// }
/// ```
#[inline]
pub fn frame() -> Changes {
    engine::frame()
}

/// [`frame`], after looking at every watched file now.
///
/// A headless run or a test can change a file between two ticks and see it on the next, with no
/// sleep. This reads the files, so it is too slow for every tick of a game.
#[inline]
pub fn sync() -> Changes {
    engine::sync()
}

/// Has [`frame`] and [`sync`] report each change to a file of any kind, such as a texture.
///
/// It is looked for where a data file would be, and need not exist yet. In a release build this
/// does nothing.
///
/// ```no_run
/// # fn load_texture(_: &str) {}
/// tune_runtime::watch_file("assets/hero.png");
/// if tune_runtime::frame().was_reloaded("assets/hero.png") {
///     load_texture("assets/hero.png");
/// }
/// ```
#[inline]
#[cfg_attr(live, track_caller)]
pub fn watch_file(path: impl AsRef<std::path::Path>) {
    engine::watch_file(path.as_ref());
}
