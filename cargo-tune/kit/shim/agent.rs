//! Reaches the agent. Crates that have `std` hand it over before `main`, so the others need not link it.

use core::alloc::Layout;
use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::{AcqRel, Acquire, Release};

use crate::Slot;
use crate::tune_agent::kept::Allocate;

/// The agent's cold path: given a slot, the name of its type and its compiled bits, the bits to use.
pub type Reader = extern "C" fn(&'static Slot, &&'static str, u64) -> u64;

static READER: AtomicPtr<()> = AtomicPtr::new(core::ptr::null_mut());

pub fn reader() -> Reader {
    let reader = READER.load(Acquire);
    if reader.is_null() {
        return keep_compiled;
    }
    // SAFETY: only functions of this type are stored there.
    unsafe { core::mem::transmute::<*mut (), Reader>(reader) }
}

/// Stands in for the agent before it is handed over, and in a program that has no `std`.
extern "C" fn keep_compiled(_: &'static Slot, _: &&'static str, compiled: u64) -> u64 {
    compiled
}

/// Makes reads go to `reader`. That of the program's own runtime wins, so that there is one `frame()`.
///
/// # Safety
///
/// `reader` must be what the agent or the runtime gives.
pub unsafe fn use_reader(reader: *const (), is_runtime: bool) {
    if is_runtime {
        READER.store(reader.cast_mut(), Release);
    } else {
        let _ = READER.compare_exchange(core::ptr::null_mut(), reader.cast_mut(), AcqRel, Acquire);
    }
}

static ALLOCATOR: AtomicPtr<()> = AtomicPtr::new(core::ptr::null_mut());

/// Makes kept values get their memory from `allocate`.
pub fn use_allocator(allocate: Allocate) {
    ALLOCATOR.store(allocate as *mut (), Release);
}

/// Gives null while there is no agent, and so no edit either.
pub fn allocate(layout: Layout) -> *mut u8 {
    let allocate = ALLOCATOR.load(Acquire);
    if allocate.is_null() {
        return core::ptr::null_mut();
    }
    // SAFETY: only functions of this type are stored there.
    unsafe { core::mem::transmute::<*mut (), Allocate>(allocate)(layout) }
}

/// Hands over the agent before `main`. In a crate that `$has_allocator` of its own, that also starts it.
#[macro_export]
macro_rules! agent {
    ($root:literal, $command:literal, $has_allocator:literal) => {
        const _: () = {
            extern crate __tune_agent;
            #[cfg(__tune_hosted)]
            extern crate __tune_host;
            extern "C" fn hand_over() {
                $crate::use_allocator(__tune_agent::allocate);
                #[cfg(__tune_hosted)]
                {
                    let reader = __tune_host::__private::auto_reader_2($root, $command, $has_allocator);
                    if !reader.is_null() {
                        // SAFETY: the runtime gives a reader, or null.
                        return unsafe { $crate::use_reader(reader, true) };
                    }
                }
                let reader = __tune_agent::auto::reader($root, $command, $has_allocator);
                // SAFETY: the agent gives a reader.
                unsafe { $crate::use_reader(reader as *const (), false) };
            }
            #[used]
            #[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
            #[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
            #[cfg_attr(not(any(windows, target_vendor = "apple")), unsafe(link_section = ".init_array"))]
            static HAND_OVER: extern "C" fn() = hand_over;
        };
    };
}
