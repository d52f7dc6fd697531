//! What data files and catalogs have in common, whatever their [`Syntax`](crate::Syntax).

mod access;
pub mod catalog;
mod node;
mod rows;
pub(crate) mod sites;
pub(crate) mod tree;
pub mod variants;

pub use node::{Fault, Member, Node, Rejection, Value, is_comment_key, position, push_index, push_key};

/// The largest file that is read.
pub const MAX_BYTES: usize = 64 * 1024 * 1024;
/// Why a larger one is refused.
pub const TOO_LARGE: &str = "it is larger than 64 MiB";
/// Why a file that programs can load is not scanned.
pub const TOO_MANY_VALUES: &str = "it has more than 50,000 values, so it reloads but is not listed";
/// Why a save that [`is_emptied`](crate::Syntax::is_emptied) is not taken.
pub const EMPTIED: &str = "the file is empty (if it is meant to be, leave a comment in it)";
const MAX_VALUES: usize = 50_000;
pub(crate) const MAX_DEPTH: usize = 128;
pub(crate) const TOO_DEEP: &str = "it is nested deeper than 128 levels";
