//! The runtime's path in the user's crate. An attribute has no `$crate` to go by.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use tune_source::manifest;

thread_local! {
    static NAMES: RefCell<HashMap<PathBuf, String>> = RefCell::default();
}

pub fn path() -> TokenStream {
    let package = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let name =
        NAMES.with_borrow_mut(|names| names.entry(package).or_insert_with_key(|package| name_in(package)).clone());
    let name = Ident::new(&name, Span::call_site());
    quote!(::#name)
}

fn name_in(package: &Path) -> String {
    let own = manifest::read(package);
    let inherited = || {
        let name = manifest::renamed_dependency(&manifest::read(manifest::workspace_root(package)?), "tune-runtime")?;
        (!own.contains("tune-runtime")).then_some(name)
    };
    manifest::renamed_dependency(&own, "tune-runtime")
        .or_else(inherited)
        .map_or("tune_runtime".to_owned(), |name| name.replace('-', "_"))
}
