//! Reaches the agent. Crates that have `std` hand it over before `main`, so the others need not link it.

use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::{AcqRel, Acquire, Release};

use crate::read::Common;

static COMMON: AtomicPtr<Common> = AtomicPtr::new(core::ptr::null_mut());

/// `None` before the agent is handed over, and in a program that has no `std`.
#[inline(always)]
#[cfg_attr(not(kit), expect(dead_code, reason = "only the kit's copy of `read` calls it"))]
pub fn common() -> Option<&'static Common> {
    // SAFETY: it is null, or what `hand_over` was promised.
    unsafe { COMMON.load(Acquire).as_ref() }
}

/// Makes reads go to an agent. That of the program's own runtime wins, so that there is one `frame()`.
///
/// # Safety
///
/// `common` must be what the agent's `auto::common` gives.
pub unsafe fn hand_over(common: *const (), is_runtime: bool) {
    if is_runtime {
        COMMON.store(common.cast_mut().cast(), Release);
    } else {
        let _ = COMMON.compare_exchange(core::ptr::null_mut(), common.cast_mut().cast(), AcqRel, Acquire);
    }
}

/// Hands over the agent before `main`, and starts it then if the `cfg` of `$starts_if` holds.
///
/// In a wasm module the linker would run a constructor before every exported call, or as late as the program
/// asks for it. There the page's script calls it, by a name that `$id` makes the crate's own.
#[macro_export]
macro_rules! agent {
    ($root:literal, $command:literal, $compiled_in:literal, $starts_if:meta, $id:literal) => {
        const _: () = {
            extern crate __tune_agent;
            #[cfg(__tune_hosted)]
            extern crate __tune_host;
            #[cfg_attr(target_family = "wasm", unsafe(export_name = ::core::concat!("__tune_hand_over_", $id)))]
            extern "C" fn hand_over() {
                let program =
                    ($root, $command, $compiled_in, ::core::cfg!(all($starts_if, not(target_family = "wasm"))));
                #[cfg(__tune_hosted)]
                if let ::core::option::Option::Some(common) = __tune_host::__private::auto_common_6(program) {
                    // SAFETY: it is the runtime's.
                    return unsafe { $crate::hand_over(common, true) };
                }
                let common = __tune_agent::auto::common(program, &__tune_agent::auto::CommandLine);
                // SAFETY: it is the agent's.
                unsafe { $crate::hand_over(common, false) };
            }
            $crate::before_main!(hand_over);
        };
    };
}
