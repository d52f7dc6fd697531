//! Reaches the engine: the program's own runtime, or else a shared library.

use core::ffi::{c_char, c_void};
use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::{Acquire, Release};

use crate::Slot;

/// The engine's cold path: given a slot, the name of its type and its compiled bits, the bits to use.
pub type Engine = extern "C" fn(&'static Slot, &&'static str, u64) -> u64;

static ENGINE: AtomicPtr<c_void> = AtomicPtr::new(core::ptr::null_mut());

pub fn get() -> Engine {
    if ENGINE.load(Acquire).is_null() {
        ENGINE.store(load().unwrap_or(keep_compiled as Engine as *mut c_void), Release);
    }
    // SAFETY: only functions of this type are stored there.
    unsafe { core::mem::transmute::<*mut c_void, Engine>(ENGINE.load(Acquire)) }
}

/// Stands in for the engine on a machine that lacks it.
extern "C" fn keep_compiled(slot: &'static Slot, _: &&'static str, compiled: u64) -> u64 {
    slot.state.hot.store(compiled, Release);
    compiled
}

fn load() -> Option<*mut c_void> {
    const PATH: &str = match option_env!("TUNE_ENGINE") {
        Some(path) => path,
        None => "",
    };
    #[cfg(unix)]
    // SAFETY: both strings end in a NUL. The library is ours, and is never unloaded.
    let symbol = unsafe {
        unsafe extern "C" {
            fn dlopen(path: *const c_char, flags: core::ffi::c_int) -> *mut c_void;
            fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
        }
        const RTLD_NOW: core::ffi::c_int = 2;
        let mut path = [0; PATH.len() + 1];
        path[..PATH.len()].copy_from_slice(PATH.as_bytes());
        let library = Some(dlopen(path.as_ptr().cast(), RTLD_NOW)).filter(|library| !library.is_null())?;
        dlsym(library, c"tune_read".as_ptr())
    };
    #[cfg(windows)]
    // SAFETY: as above.
    let symbol = unsafe {
        #[link(name = "kernel32")]
        unsafe extern "system" {
            fn LoadLibraryW(path: *const u16) -> *mut c_void;
            fn GetProcAddress(library: *mut c_void, name: *const c_char) -> *mut c_void;
        }
        let mut path = [0; PATH.len() + 1];
        path.iter_mut().zip(PATH.encode_utf16()).for_each(|(place, unit)| *place = unit);
        let library = Some(LoadLibraryW(path.as_ptr())).filter(|library| !library.is_null())?;
        GetProcAddress(library, c"tune_read".as_ptr())
    };
    Some(symbol).filter(|symbol| !symbol.is_null())
}

/// Makes the program's own runtime the engine, so that there is one panel and one `frame()`.
///
/// # Safety
///
/// `engine` must be what the runtime gives, or null.
pub unsafe fn use_engine(engine: *const ()) {
    ENGINE.store(engine.cast_mut().cast(), Release);
}

/// Calls [`use_engine`] before `main`, in a crate that depends on the runtime.
#[macro_export]
macro_rules! host {
    ($root:literal) => {
        const _: () = {
            extern crate __tune_host;
            extern "C" fn host() {
                // SAFETY: the runtime gives an engine, or null.
                unsafe { $crate::use_engine(__tune_host::__private::host_auto_1($root)) }
            }
            #[used]
            #[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
            #[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
            #[cfg_attr(not(any(windows, target_vendor = "apple")), unsafe(link_section = ".init_array"))]
            static HOST: extern "C" fn() = host;
        };
    };
}
