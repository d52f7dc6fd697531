//! Tests of the scanners and the spelling.

mod differential;
mod generated;
mod imports;
mod json;
mod loops;
#[cfg(feature = "manifest")]
mod names;
mod scanning;
mod shaders;
mod spelling;
