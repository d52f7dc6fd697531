//! Starts the agent before `main`, for the sites of a file that implements an allocator.

use tune_agent::link;
use tune_agent::message::Origin;

use super::extension::Runtime;

/// `description` is that of a site.
pub fn start_for_allocator(description: &str) {
    link::start_for_allocator(|| Origin::Site { description: description.to_owned() }, &Runtime);
}

#[doc(hidden)]
#[macro_export]
macro_rules! __start_before_main {
    ($description:literal) => {
        // A wasm module's agent has no threads, and its page starts it.
        #[cfg(not(target_family = "wasm"))]
        const _: () = {
            extern "C" fn start() {
                $crate::__private::start_for_allocator($description);
            }
            #[used]
            #[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
            #[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func,mod_init_funcs"))]
            #[cfg_attr(not(any(windows, target_vendor = "apple")), unsafe(link_section = ".init_array"))]
            static START: extern "C" fn() = start;
        };
    };
}
