//! Tests of site identity, the store and `apply`, through real files.

mod captions;
mod drift;
#[path = "../../../tune-source/tests/source/generated.rs"]
mod generated;
mod history;
mod identity;
mod json;
mod merges;
mod mirror;
mod moves;
mod sandbox;
mod saves;
mod store;
mod workspace;
