//! One module a command.

pub mod accept;
pub mod apply;
pub mod cargo;
pub mod diff;
pub mod list;
pub mod open;
pub mod optimize;
pub mod pack;
pub mod preset;
pub mod rank;
pub mod reset;
pub mod restart;
pub mod review;
pub mod serve;
pub mod set;
pub mod status;
pub mod strip;
pub mod tick;
pub mod trial;
pub mod undo;
pub mod wrap;
