//! Tests of the scanner, the spelling, site identity and the store, through real files.

mod drift;
mod identity;
mod json;
mod sandbox;
mod scanning;
mod spelling;
mod store;
