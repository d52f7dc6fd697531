//! Game text with named tokens.

#[cfg(feature = "data")]
mod catalog;
#[cfg(feature = "fluent")]
mod fluent;
#[cfg(feature = "data")]
mod strings;
pub(crate) mod template;
mod tokens;

use std::sync::Arc;

#[cfg(feature = "data")]
pub use catalog::Catalog;
#[cfg(feature = "data")]
pub(crate) use strings::Strings;
pub use tokens::{TokenValue, Tokens};

use crate::engine;

/// Renders a string literal with [`Tokens`], and makes it live.
///
/// ```
/// use tune_runtime::{Tokens, text};
///
/// let tokens = Tokens::new().with("CAPTAIN", "Mara").with("DAYS", 3);
/// assert_eq!(text!("{CAPTAIN} returns in {DAYS} days", &tokens), "Mara returns in 3 days");
/// assert_eq!(text!("{{DAYS}} and {DYAS}", &tokens), "{DAYS} and {DYAS}");
/// ```
///
/// `{{` and `}}` are braces. An unknown token or a stray brace shows as written, and a live program
/// reports it once. The tokens may be left out if there are none.
#[macro_export]
macro_rules! text {
    ($template:literal $(,)?) => {
        $crate::text!($template, &$crate::Tokens::new())
    };
    ($template:literal, $tokens:expr $(,)?) => {
        $crate::__private::render($crate::__private::template!($crate $template), $tokens)
    };
}

/// What a rendered line was made from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    pub(crate) key: Option<Arc<str>>,
    pub(crate) template: Arc<str>,
    pub(crate) tokens: Arc<Tokens>,
}

impl Origin {
    /// Its key in a catalog, or `None` if it came from [`text!`].
    #[must_use]
    pub fn key(&self) -> Option<&str> {
        self.key.as_deref()
    }

    /// The variant that was picked, with its tokens unfilled. It is empty if the key is missing.
    #[must_use]
    pub fn template(&self) -> &str {
        &self.template
    }

    /// The tokens that it was rendered with.
    #[must_use]
    pub fn tokens(&self) -> &Tokens {
        &self.tokens
    }
}

/// What a recently rendered line was made from. Always `None` unless values are live.
///
/// The last thousand different lines are remembered, or as many as fit in 1 MiB.
#[inline]
#[must_use]
pub fn origin_of(line: &str) -> Option<Origin> {
    engine::text::origin_of(line)
}

/// Opens the string behind a recently rendered line in the panel's editor.
///
/// Says whether the line was recognised, as by [`origin_of`].
///
/// ```
/// # let (line, edit_button_was_clicked) = (String::new(), true);
/// if edit_button_was_clicked {
///     tune_runtime::edit_text(&line);
/// }
/// ```
#[inline]
pub fn edit_text(line: &str) -> bool {
    engine::text::edit_text(line)
}
