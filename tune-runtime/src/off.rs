//! What stands in for the live engine when values are never live. It all optimises to nothing.

use crate::Changes;

pub mod expansion {
    pub use crate::__tune_off as tune;

    #[doc(hidden)]
    #[macro_export]
    macro_rules! __tune_off {
        ($runtime:tt $value:expr $(, $($options:tt)*)?) => {
            $value
        };
    }

    #[inline(always)]
    pub fn plot(_: &'static str, _: impl crate::Sample) {}
}

#[inline(always)]
pub fn start(_: &std::panic::Location<'_>) {}

#[inline(always)]
pub fn address() -> Option<String> {
    None
}

#[inline(always)]
pub fn on_message(_: impl Fn(&str)) {}

#[inline(always)]
pub fn frame() -> Changes {
    Changes(None)
}

#[inline(always)]
pub fn sync() -> Changes {
    frame()
}
