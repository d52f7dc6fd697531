//! Starts the agent before `main` in a package that implements an allocator, where a first read must not.

use tune_agent::message::Origin;

use super::extension::Runtime;

/// `description` is that of a site.
pub fn start_for_allocator(description: &str) {
    tune_agent::start_early(|| Origin::Site { description: description.to_owned() }, &Runtime);
}

#[doc(hidden)]
#[macro_export]
macro_rules! __start_before_main {
    ($description:literal) => {
        const _: () = {
            #[allow(dead_code)]
            extern "C" fn start() {
                $crate::__private::start_for_allocator($description);
            }
            $crate::__private::before_main!(start);
        };
    };
}
