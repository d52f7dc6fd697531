//! What the runtime says to the developer.

use std::io::Write;
use std::sync::{Arc, Mutex};

type Handler = Arc<dyn Fn(&str) + Send + Sync>;

static HANDLER: Mutex<Option<Handler>> = Mutex::new(None);

pub fn on_message(handler: impl Fn(&str) + Send + Sync + 'static) {
    *super::lock(&HANDLER) = Some(Arc::new(handler));
}

/// The handler may read tuned values, so no lock of ours may be held here.
pub fn say(message: &str) {
    let line = format!("tune: {}", tune_source::printable(message));
    let handler = super::lock(&HANDLER).clone();
    match handler {
        Some(handler) => handler(&line),
        // `eprintln!` would panic if stderr were closed.
        None => drop(std::io::stderr().write_all(format!("{line}\n").as_bytes())),
    }
}
