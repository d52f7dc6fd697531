//! Tests of the scanners and the spelling.

mod differential;
mod generated;
mod json;
mod kernels;
mod scanning;
mod spelling;
