//! Compiling changed source without changing the user's files. `apply`, `wrap` and `--auto` all do so.

mod call;
mod diagnostic;
mod folder;
mod listings;
mod mirror;
mod place;
mod settings;
mod stand_ins;
mod verdict;

pub use call::Call;
pub use diagnostic::{Diagnostic, Span};
pub(crate) use diagnostic::{items, text};
pub use folder::{AUTO_PRODUCTS, LIVE_BUILD, LIVE_PRODUCTS, take_folder};
pub use listings::Listings;
pub use mirror::Mirror;
pub use settings::{mark, setting};
pub use verdict::{Progress, Verdict};
