//! Site identity: recognising a literal after its file has changed.
//!
//! A site has several *keys*, each a hash of some of what surrounds it. Its [`Anchor`] keeps only
//! the keys that no other site of the file had. A key finds a site in a later version of the file
//! only if exactly one site has it there too, so a look-alike on either side stops the match.

mod anchor;
mod digest;
mod hash;
mod index;
mod locate;
mod redacted;
mod table;
pub(crate) mod tree;

pub(crate) use anchor::Key;
pub use anchor::{Anchor, Id};
pub use digest::Digest;
pub use hash::HashedMap;
pub(crate) use hash::{Hash, RangeHashes};
pub(crate) use index::{Index, Surroundings};
pub use locate::Found;
