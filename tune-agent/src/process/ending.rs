//! Ends a process in which only our threads are left, as the C library would have without them.
//!
//! That happens when `main` calls `pthread_exit`. Only Linux shows a process its threads without a system library.

#![expect(unsafe_code)]

use std::ffi::{c_int, c_uint, c_void};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::threads;

/// While the thread that started tune lasts, there is nothing to look for.
static HAS_STARTER_ENDED: AtomicBool = AtomicBool::new(false);

unsafe extern "C" {
    fn pthread_key_create(key: *mut c_uint, destructor: extern "C" fn(*mut c_void)) -> c_int;
    fn pthread_setspecific(key: c_uint, value: *const c_void) -> c_int;
}

/// Call it on the thread that starts tune. A `thread_local!` would not do: `pthread_exit` drops none of `main`'s.
pub fn watch() {
    extern "C" fn note_end(_: *mut c_void) {
        HAS_STARTER_ENDED.store(true, Relaxed);
    }
    let mut key = 0;
    // SAFETY: the value is never read, and the library that holds `note_end` is kept loaded.
    let is_watched =
        unsafe { pthread_key_create(&mut key, note_end) == 0 && pthread_setspecific(key, std::ptr::dangling()) == 0 };
    HAS_STARTER_ENDED.store(!is_watched, Relaxed);
}

/// Call it on one of our threads, every so often.
pub fn exit_if_abandoned() {
    if HAS_STARTER_ENDED.load(Relaxed) && is_abandoned() == Some(true) {
        // The program's exit handlers may call tune, so they run on a thread that it does not wait for.
        let exit = threads::spawn("tune-exit", || {
            threads::unblock_signals();
            std::process::exit(0)
        });
        HAS_STARTER_ENDED.store(exit.is_err(), Relaxed);
    }
}

/// `None` if threads came or went meanwhile.
fn is_abandoned() -> Option<bool> {
    let process = Path::new("/proc/self");
    if !status(process, "State:")?.starts_with('Z') {
        return Some(false);
    }
    // The main thread is listed until the process ends.
    let main = fs::read_link(process).ok()?;
    let tasks = fs::read_dir(process.join("task")).ok()?.flatten();
    let others: Vec<PathBuf> = tasks.filter(|task| task.file_name() != main).map(|task| task.path()).collect();
    // Threads that are there both before and after this count are all that there were at its moment.
    let count: usize = status(process, "Threads:")?.parse().ok()?;
    let ours = status(Path::new("/proc/thread-self"), "SigBlk:")?;
    Some(count == others.len() + 1 && others.iter().all(|task| status(task, "SigBlk:").as_ref() == Some(&ours)))
}

fn status(task: &Path, field: &str) -> Option<String> {
    // A thread's name need not be UTF-8.
    let status = fs::read(task.join("status")).ok()?;
    String::from_utf8_lossy(&status).lines().find_map(|line| Some(line.strip_prefix(field)?.trim().to_owned()))
}
