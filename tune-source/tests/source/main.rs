//! Tests of the scanners and the spelling.

mod generated;
mod json;
mod scanning;
mod spelling;
