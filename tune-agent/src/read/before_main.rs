//! Code that runs as a program or a library is loaded.

/// Has the loader call an `extern "C" fn()`. A wasm module has no such moment, and there it does nothing.
#[doc(hidden)]
#[macro_export]
macro_rules! before_main {
    ($function:ident) => {
        #[cfg(not(target_family = "wasm"))]
        const _: () = {
            #[used]
            #[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
            #[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func,mod_init_funcs"))]
            #[cfg_attr(not(any(windows, target_vendor = "apple")), unsafe(link_section = ".init_array"))]
            static BEFORE_MAIN: extern "C" fn() = $function;
        };
    };
}
