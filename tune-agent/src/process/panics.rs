//! Leaves the message of a panic where `cargo tune run` finds it, since the program keeps its own stderr.

use std::panic::{self, PanicHookInfo};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, Once};
use std::time::{Duration, Instant};

use crate::lock;

/// The variable that names the file. Without it, the program's panic hook is left alone.
pub const PANIC_FILE: &str = "TUNE_PANIC_FILE";
/// One panic often leads to others, and the first tells the cause.
const ONE_FAILURE: Duration = Duration::from_secs(2);
const MAX_BYTES: usize = 4096;

/// When the latest run of panics began, and their messages.
static LATEST: Mutex<Option<(Instant, String)>> = Mutex::new(None);

/// Hears of panics before the first read, such as one that an edit which was compiled in has caused.
pub(crate) fn record_from_the_start() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        if std::env::var_os(PANIC_FILE).is_some() {
            // The hook must not outlive its code.
            super::threads::keep_library_loaded();
            record_from_now_on();
        }
    });
}

/// Adds to the program's own hook, which still runs.
pub(crate) fn record_from_now_on() {
    // No hook can be set during a panic.
    let Some(file) = std::env::var_os(PANIC_FILE).filter(|_| !std::thread::panicking()) else { return };
    let file = PathBuf::from(file);
    let own_hook = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        record(panic, &file);
        own_hook(panic);
    }));
}

fn record(panic: &PanicHookInfo<'_>, file: &Path) {
    let mut latest = lock(&LATEST);
    latest.take_if(|(began, _)| began.elapsed() > ONE_FAILURE);
    let (_, messages) = latest.get_or_insert_with(|| (Instant::now(), String::new()));
    let message: String = panic.to_string().chars().take(MAX_BYTES).chain(['\n']).collect();
    // The hook is added again at the first read, in case the program has replaced it. So a panic may come twice.
    if messages.len() < MAX_BYTES && !messages.ends_with(&message) {
        messages.push_str(&message);
        let _ = std::fs::write(file, messages);
    }
}
