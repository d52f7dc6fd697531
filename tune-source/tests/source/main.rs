//! Tests of the scanners and the spelling.

mod differential;
mod generated;
mod json;
mod loops;
mod scanning;
mod spelling;
