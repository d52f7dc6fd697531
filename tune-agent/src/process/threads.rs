//! Starts threads that leave the program alone: they take none of its signals and none of its
//! turns, and its library is not unloaded under them.

#![cfg_attr(not(target_family = "wasm"), expect(unsafe_code))]

use std::process::Command;
use std::thread::{Builder, Thread};

/// Starts a thread of ours.
pub fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> std::io::Result<Thread> {
    spawn_boxed(name, Box::new(work))
}

/// The work is boxed so that this is compiled once.
fn spawn_boxed(name: &str, work: Box<dyn FnOnce() + Send>) -> std::io::Result<Thread> {
    let run = move || {
        #[cfg(target_os = "linux")]
        system::wait_for_turns();
        work();
    };
    // A new thread inherits this, so there is no moment at which a signal could reach it.
    #[cfg(all(unix, not(target_family = "wasm")))]
    let _blocked = system::Blocked::all_signals();
    Builder::new().name(name.to_owned()).spawn(run).map(|handle| handle.thread().clone())
}

/// Makes a child of one of our threads an ordinary process, which Ctrl-C ends and which opens no window.
pub fn as_ordinary_child(command: &mut Command) -> &mut Command {
    system::as_ordinary_child(command);
    command
}

pub(crate) use system::keep_library_loaded;
#[cfg(target_os = "linux")]
pub(crate) use system::unblock_signals;

#[cfg(all(unix, not(target_family = "wasm")))]
mod system {
    use std::ffi::{CStr, c_char, c_int, c_void};
    use std::os::unix::process::CommandExt;
    use std::process::Command;
    use std::ptr;

    const IS_LINUX: bool = cfg!(any(target_os = "linux", target_os = "android"));
    const SIG_SETMASK: c_int = if IS_LINUX { 2 } else { 3 };
    const RTLD_LAZY: c_int = 1;
    const RTLD_NOLOAD: c_int = if cfg!(target_vendor = "apple") {
        0x10
    } else if IS_LINUX {
        4
    } else {
        0x2000
    };

    /// At least as large and as aligned as any system's `sigset_t`.
    type Signals = [u64; 16];

    #[repr(C)]
    struct SymbolInfo {
        file: *const c_char,
        rest: [*mut c_void; 3],
    }

    unsafe extern "C" {
        fn sigfillset(set: *mut Signals) -> c_int;
        fn sigdelset(set: *mut Signals, signal: c_int) -> c_int;
        fn pthread_sigmask(how: c_int, set: *const Signals, old: *mut Signals) -> c_int;
        fn dladdr(address: *const c_void, info: *mut SymbolInfo) -> c_int;
        fn dlopen(file: *const c_char, flags: c_int) -> *mut c_void;
    }

    fn set_mask(mask: &Signals) -> Signals {
        let mut old = [0; 16];
        // SAFETY: both sets are large enough, and only this thread's mask changes.
        unsafe { pthread_sigmask(SIG_SETMASK, mask, &mut old) };
        old
    }

    /// Holds back signals from this thread until it is dropped.
    pub struct Blocked(Signals);

    impl Blocked {
        pub fn all_signals() -> Self {
            let mut all = [0; 16];
            // SAFETY: the set is large enough.
            unsafe { sigfillset(&mut all) };
            if cfg!(target_os = "linux") {
                // Nothing sends this one. The gap tells our threads, and any that they start, from the program's.
                const SIGSTKFLT: c_int = 16;
                // SAFETY: as above.
                unsafe { sigdelset(&mut all, SIGSTKFLT) };
            }
            Self(set_mask(&all))
        }
    }

    impl Drop for Blocked {
        fn drop(&mut self) {
            set_mask(&self.0);
        }
    }

    pub fn unblock_signals() {
        set_mask(&[0; 16]);
    }

    pub fn as_ordinary_child(command: &mut Command) {
        let unblock = || {
            unblock_signals();
            Ok(())
        };
        // SAFETY: `pthread_sigmask` may be called between fork and exec, and nothing is allocated.
        unsafe { command.pre_exec(unblock) };
    }

    /// Opens the library that holds this code once more, and never closes it. Says whether there is one.
    pub fn keep_library_loaded() -> bool {
        let mut info = SymbolInfo { file: ptr::null(), rest: [ptr::null_mut(); 3] };
        // SAFETY: `info` has the layout of `Dl_info`, whose name is the loader's own C string.
        // `RTLD_NOLOAD` loads nothing, and so runs no code.
        unsafe {
            if dladdr(keep_library_loaded as *const c_void, &mut info) == 0 || info.file.is_null() {
                return false;
            }
            dlopen(info.file, RTLD_LAZY | RTLD_NOLOAD);
            CStr::from_ptr(info.file).to_bytes().ends_with(std::env::consts::DLL_SUFFIX.as_bytes())
        }
    }

    /// Linux lets a thread that wakes interrupt a running one, which may be in the middle of a frame. A
    /// batch thread has the same share of time, but waits its turn. This also drops any real-time
    /// policy that came from the program's thread.
    #[cfg(target_os = "linux")]
    pub fn wait_for_turns() {
        const SCHED_BATCH: c_int = 3;
        unsafe extern "C" {
            fn pthread_self() -> usize;
            fn pthread_setschedparam(thread: usize, policy: c_int, parameters: *const [u64; 8]) -> c_int;
        }
        // SAFETY: the zeros cover any `sched_param`, and only this thread's policy changes.
        unsafe { pthread_setschedparam(pthread_self(), SCHED_BATCH, &[0; 8]) };
    }
}

#[cfg(windows)]
mod system {
    use std::ffi::c_void;
    use std::os::windows::process::CommandExt;
    use std::process::Command;

    pub fn as_ordinary_child(command: &mut Command) {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        command.creation_flags(CREATE_NO_WINDOW);
    }

    /// Pins the library that holds this code. Says whether there is one.
    pub fn keep_library_loaded() -> bool {
        const PIN_FROM_ADDRESS: u32 = 1 | 4;
        #[link(name = "kernel32")]
        unsafe extern "system" {
            fn GetModuleHandleExW(flags: u32, address: *const c_void, module: *mut *mut c_void) -> i32;
            fn GetModuleHandleW(name: *const u16) -> *mut c_void;
        }
        let mut module = std::ptr::null_mut();
        // SAFETY: with this flag the second argument is an address in the module, and is not read.
        // No name means the executable.
        unsafe {
            GetModuleHandleExW(PIN_FROM_ADDRESS, keep_library_loaded as *const c_void, &mut module) != 0
                && module != GetModuleHandleW(std::ptr::null())
        }
    }
}

#[cfg(target_family = "wasm")]
mod system {
    pub fn as_ordinary_child(_: &mut std::process::Command) {}

    pub fn keep_library_loaded() -> bool {
        false
    }
}
