//! The store: how the command line and running programs meet.
//!
//! `.tune/edits.jsonl` is a journal. Each line is one transaction, so an edit costs one append
//! however many are pending, and a writer that is killed leaves at most one unfinished line.

mod cache;
mod captured;
mod claim;
mod covered;
mod edit;
mod folder;
mod journal;
mod last_run;
mod ledger;
mod line;
mod listed;
mod loaded;
mod menus;
mod notes;
mod packed;
mod parameters;
mod row;
pub mod searches;
mod seen;
pub(crate) mod spelled;
mod spot;
mod texts;

pub(crate) use captured::{Captured, Finding};
pub(crate) use claim::Claim;
pub use covered::Covered;
pub use edit::{Aside, Edit, Target};
pub use folder::Lock;
pub(crate) use journal::Journal;
pub(crate) use last_run::{BuiltProgram, Witness};
pub use last_run::{CargoCommand, LastRun};
pub(crate) use ledger::{Change, History, ImportChange, Key, Record, Step, UnnamedColour, Writes, Written};
pub(crate) use line::to_json;
pub use listed::{List, Listed};
pub use loaded::Loaded;
pub use menus::Menus;
pub(crate) use notes::{Notation, Note, Notes, Shown};
pub(crate) use packed::{PackedText, PackedTexts};
pub use parameters::Parameters;
pub(crate) use row::Row;
pub(crate) use seen::{Seen, Sighting};
pub(crate) use spot::{Bridge, Crossing, micros};
pub use spot::{Spot, Text};
pub(crate) use texts::Texts;
