//! The documents of `docs/http-api.md`, which also says what each field means.

pub(crate) mod answers;
pub(crate) mod events;
pub(crate) mod requests;
mod value;
mod writing;

#[cfg(feature = "commands")]
pub(crate) use value::tier;
pub use value::{Effect, Value};
pub(crate) use value::{Read, Text, Tier};
pub(crate) use writing::Written;
pub use writing::to_json;
