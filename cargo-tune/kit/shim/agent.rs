//! Reaches the agent. Crates that have `std` hand it over before `main`, so the others need not link it.

use core::alloc::Layout;
use core::sync::atomic::Ordering::{AcqRel, Acquire, Release};
use core::sync::atomic::{AtomicPtr, AtomicUsize};

use crate::Slot;
use crate::tune_agent::kept::Allocate;
use crate::tune_agent::use_table::{At, FirstUse};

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

static FIRST_USE: AtomicPtr<()> = AtomicPtr::new(core::ptr::null_mut());

/// A [`FirstUse`].
pub fn first_use(word: &'static AtomicUsize, at: At, constant: At, evaluate: &mut dyn FnMut(bool)) {
    let first_use = FIRST_USE.load(Acquire);
    if !first_use.is_null() {
        // SAFETY: only functions of this type are stored there.
        unsafe { core::mem::transmute::<*mut (), FirstUse>(first_use)(word, at, constant, evaluate) }
    }
}

/// Makes the cold paths go to an agent. That of the program's own runtime wins, so that there is one `frame()`.
///
/// # Safety
///
/// The hooks must be what the agent or the runtime gives.
pub unsafe fn use_hooks((reader, first_use): (*const (), FirstUse), is_runtime: bool) {
    for (hook, function) in [(&READER, reader.cast_mut()), (&FIRST_USE, first_use as *mut ())] {
        if is_runtime {
            hook.store(function, Release);
        } else {
            let _ = hook.compare_exchange(core::ptr::null_mut(), function, AcqRel, Acquire);
        }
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
///
/// In a wasm module the linker would run a constructor before every exported call, or as late as the program
/// asks for it. There the page's script calls it, by a name that `$id` makes the crate's own.
#[macro_export]
macro_rules! agent {
    ($root:literal, $command:literal, $has_allocator:literal, $id:literal, $compiled_in:literal) => {
        const _: () = {
            extern crate __tune_agent;
            #[cfg(__tune_hosted)]
            extern crate __tune_host;
            #[cfg_attr(target_family = "wasm", unsafe(export_name = ::core::concat!("__tune_hand_over_", $id)))]
            extern "C" fn hand_over() {
                $crate::use_allocator(__tune_agent::allocate);
                let program = ($root, $command, $has_allocator, &$crate::IS_EXACT, $compiled_in);
                #[cfg(__tune_hosted)]
                if let ::core::option::Option::Some(hooks) = __tune_host::__private::auto_hooks_4(program) {
                    // SAFETY: they are the runtime's.
                    return unsafe { $crate::use_hooks(hooks, true) };
                }
                let hooks = __tune_agent::auto::hooks(program);
                // SAFETY: they are the agent's.
                unsafe { $crate::use_hooks(hooks, false) };
            }
            #[cfg(not(target_family = "wasm"))]
            #[used]
            #[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
            #[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func,mod_init_funcs"))]
            #[cfg_attr(not(any(windows, target_vendor = "apple")), unsafe(link_section = ".init_array"))]
            static HAND_OVER: extern "C" fn() = hand_over;
        };
    };
}
