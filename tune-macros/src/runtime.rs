//! The runtime's path in the user's crate. An attribute has no `$crate` to go by.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use tune_source::manifest::Manifest;

const PACKAGE: &str = "tune-runtime";

thread_local! {
    static NAMES: RefCell<HashMap<PathBuf, String>> = RefCell::default();
}

pub fn path() -> TokenStream {
    let package = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let find = |package: &PathBuf| name_in(package).as_deref().unwrap_or(PACKAGE).replace('-', "_");
    let name = NAMES.with_borrow_mut(|names| names.entry(package).or_insert_with_key(find).clone());
    let name = Ident::new(&name, Span::call_site());
    quote!(::#name)
}

/// The name under which the package in a folder depends on the runtime.
fn name_in(package: &Path) -> Option<String> {
    let dependencies = Manifest::read(package)?.dependencies();
    Some(dependencies.into_iter().find(|dependency| dependency.package == PACKAGE)?.name)
}

#[cfg(test)]
mod tests {
    use std::fs;

    #[test]
    fn the_runtime_is_found_however_it_is_declared() {
        let root = tempfile::tempdir().unwrap();
        let shared = "[workspace.dependencies]\nshared = {\n package = 'tune-runtime',\n}\nother = '1'";
        for folder in ["inner", "inner/game", "beside"] {
            fs::create_dir(root.path().join(folder)).unwrap();
        }
        fs::write(root.path().join("inner/Cargo.toml"), shared).unwrap();
        for (folder, manifest, name) in [
            (
                "inner/game",
                "\u{feff}[dependencies]\n# a = { package = 'tune-runtime' }\ntune-runtime = '1'",
                "tune-runtime",
            ),
            ("inner/game", "[dependencies]\nknobs = {\n  version = '1',\n  package = 'tune-runtime',\n}", "knobs"),
            ("inner/game", "[target.'cfg(unix)'.dependencies.knobs]\npackage = 'tune-runtime'", "knobs"),
            ("inner/game", "[build-dependencies]\nknobs.package = 'tune-runtime'", "knobs"),
            ("inner/game", "[dependencies]\nother.workspace = true\nshared.workspace = true", "shared"),
            ("beside", "package.workspace = '../inner'\ndependencies.shared.workspace = true", "shared"),
        ] {
            fs::write(root.path().join(folder).join("Cargo.toml"), manifest).unwrap();
            assert_eq!(super::name_in(&root.path().join(folder)).as_deref(), Some(name), "{manifest}");
        }
    }
}
