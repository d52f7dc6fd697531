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
pub const TOO_MANY_VALUES: &str =
    "it has more than 50,000 values, or more than 200,000 lines or commas, so it reloads but is not listed";
/// Why a save that [`is_emptied`](crate::Syntax::is_emptied) is not taken.
pub const EMPTIED: &str = "the file is empty (if it is meant to be, leave a comment in it)";
const MAX_VALUES: usize = 50_000;
/// In every format a line end or a comma parts the values. Counting those takes no parse, for which a panel would wait.
const MAX_SEPARATORS: usize = 200_000;
pub(crate) const MAX_DEPTH: usize = 128;
pub(crate) const TOO_DEEP: &str = "it is nested deeper than 128 levels";

/// Parses a file whose values are to be listed.
fn parse_to_list(text: &str, syntax: crate::Syntax) -> Result<Node<'_>, String> {
    let has_too_many = |separator: char| text.matches(separator).nth(MAX_SEPARATORS).is_some();
    if has_too_many('\n') || has_too_many(',') {
        return Err(TOO_MANY_VALUES.to_owned());
    }
    syntax.parse(text).map_err(|fault| fault.describe(text))
}
