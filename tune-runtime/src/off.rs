//! What stands in for the live engine when values are never live. It all optimises to nothing.

#[cfg(feature = "tunable")]
pub use tune_macros::tunable_off as tunable;

use crate::Changes;

pub mod expansion {
    pub use crate::{__template_off as template, __tune_off as tune};

    #[doc(hidden)]
    #[macro_export]
    macro_rules! __template_off {
        ($runtime:tt $template:literal) => {
            $template
        };
    }

    /// What `text!` calls.
    #[inline]
    pub fn render(template: &'static str, tokens: &crate::Tokens) -> String {
        tokens.render(template)
    }

    #[doc(hidden)]
    #[macro_export]
    macro_rules! __tune_off {
        ($runtime:tt $value:expr $(, $($options:tt)*)?) => {
            $value
        };
    }

    /// `--auto` then uses an agent of its own.
    #[inline(always)]
    pub fn auto_common_6<Program>(_: Program) -> Option<*const ()> {
        None
    }

    /// There is no agent for `tune-bevy` to call.
    #[inline(always)]
    pub fn for_plugin() -> Option<&'static dyn std::any::Any> {
        None
    }

    /// What `plot!` calls.
    #[inline(always)]
    pub fn plot(_: &'static str, _: impl crate::Sample) {}
}

pub mod text {
    #[cfg(feature = "data")]
    use {super::Handle, crate::Tokens, crate::text::Strings};

    #[inline(always)]
    pub fn origin_of(_: &str) -> Option<crate::Origin> {
        None
    }

    #[inline(always)]
    pub fn edit_text(_: &str) -> bool {
        false
    }

    #[cfg(feature = "data")]
    pub fn render_key(
        _: &[Handle<Strings>],
        _: usize,
        strings: &Strings,
        key: &str,
        variant: &str,
        tokens: &Tokens,
    ) -> String {
        strings.render(key, variant, tokens, &mut |_| {})
    }

    #[cfg(feature = "data")]
    pub fn miss_key<T>(_: &Handle<T>, _: &str, _: &Tokens, _: impl Fn() -> Option<String>) {}
}

pub mod table {
    use std::panic::Location;

    use crate::table::{Applied, Error, Value};

    #[inline(always)]
    pub fn values(_: &Location<'_>) -> Vec<Value> {
        Vec::new()
    }

    #[inline(always)]
    pub fn set(_: &Location<'_>, _: &str, _: &dyn std::fmt::Display) -> Result<(), Error> {
        Err(Error::not_live())
    }

    #[inline(always)]
    pub fn reset(_: &Location<'_>, _: &str) -> Result<(), Error> {
        Err(Error::not_live())
    }

    #[inline(always)]
    pub fn apply(_: &Location<'_>) -> Result<Applied, Error> {
        Err(Error::not_live())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Reads;

impl Reads {
    #[inline(always)]
    pub fn changed(&self) -> bool {
        false
    }
}

#[inline(always)]
pub fn track<T>(code: impl FnOnce() -> T) -> (T, Reads) {
    (code(), Reads)
}

#[inline(always)]
pub fn start(_: &std::panic::Location<'_>) {}

#[inline(always)]
pub fn start_outside_cargo(_: &std::path::Path) {}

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

#[inline(always)]
pub fn watch_file(_: &std::path::Path) {}

#[cfg(feature = "data")]
pub use files::Handle;

#[cfg(feature = "data")]
mod files {
    use std::sync::Arc;

    use crate::DataFile;
    use crate::loading::{self, Build, Input, LoadError, Trace};

    /// A value that was loaded once.
    pub struct Handle<T>(Arc<T>);

    impl<T> Handle<T> {
        pub fn open(file: &DataFile, _: tune_source::Format, build: impl Build<T>) -> Result<Self, LoadError> {
            let name = &file.name;
            let text = match file.embedded {
                Some(embedded) => embedded.text.to_owned(),
                None => loading::read(name, &loading::find(name, &loading::folders([]))?)?,
            };
            let input = Input::new(loading::syntax_of(name), &text);
            input.build(name, |input| build(input, &mut Trace::default())).map(Self::fixed)
        }

        pub fn fixed(value: T) -> Self {
            Self(Arc::new(value))
        }

        #[inline]
        pub fn get(&self) -> Arc<T> {
            self.0.clone()
        }
    }

    impl<T> Clone for Handle<T> {
        fn clone(&self) -> Self {
            Self(self.get())
        }
    }
}
