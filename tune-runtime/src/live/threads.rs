//! Starts the engine's threads.

/// The work is boxed so that this is compiled once.
pub fn spawn(name: &str, work: Box<dyn FnOnce() + Send>) -> std::io::Result<()> {
    let run = move || {
        #[cfg(target_os = "linux")]
        wait_for_turns();
        work();
    };
    std::thread::Builder::new().name(name.to_owned()).spawn(run).map(drop)
}

/// Linux lets a thread that wakes interrupt a running one, which may be in the middle of a frame. A
/// batch thread has the same share of time, but waits its turn. This also drops any real-time
/// policy that came from the program's thread.
#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
fn wait_for_turns() {
    // SAFETY: `sched_param` holds only integers, and the call changes nothing but this thread's policy.
    unsafe { libc::pthread_setschedparam(libc::pthread_self(), libc::SCHED_BATCH, &std::mem::zeroed()) };
}
