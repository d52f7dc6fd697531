//! The runtime's path in the user's crate. An attribute has no `$crate` to go by.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use toml::de::{DeTable, DeValue};
use tune_source::manifest;

const PACKAGE: &str = "tune-runtime";
const DEPENDENCY_TABLES: [&str; 5] =
    ["dependencies", "dev-dependencies", "build-dependencies", "dev_dependencies", "build_dependencies"];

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
    let text = manifest::read(package);
    let own = parse(&text)?;
    let targets = members(&own, "target").map(|(_, target)| target);
    let sections: Vec<&DeValue<'_>> = std::iter::once(&own).chain(targets).collect();
    let mut dependencies =
        DEPENDENCY_TABLES.iter().flat_map(|table| sections.iter().flat_map(|section| members(section, table)));

    let root_text = root_manifest(package, &own).unwrap_or_default();
    let root = parse(&root_text)?;
    let (name, _) = dependencies.find(|&(name, dependency)| {
        let renamed = match dependency.get("workspace") {
            Some(_) => text_at(&root, &["workspace", "dependencies", name, "package"]),
            None => text_at(dependency, &["package"]),
        };
        renamed.unwrap_or(name) == PACKAGE
    })?;
    Some(name.to_owned())
}

/// The text of the manifest that a package inherits from.
fn root_manifest(package: &Path, own: &DeValue<'_>) -> Option<String> {
    let is_root = |text: &String| parse(text).is_some_and(|manifest| manifest.get("workspace").is_some());
    match text_at(own, &["package", "workspace"]) {
        Some(root) => Some(manifest::read(&package.join(root))),
        None => package.ancestors().map(manifest::read).find(is_root),
    }
}

fn parse(text: &str) -> Option<DeValue<'_>> {
    Some(DeValue::Table(DeTable::parse(text).ok()?.into_inner()))
}

fn members<'a>(value: &'a DeValue<'a>, key: &str) -> impl Iterator<Item = (&'a str, &'a DeValue<'a>)> + use<'a> {
    let table = value.get(key).and_then(|table| table.get_ref().as_table());
    table.into_iter().flatten().map(|(name, member)| (&**name.get_ref(), member.get_ref()))
}

fn text_at<'a>(value: &'a DeValue<'a>, keys: &[&str]) -> Option<&'a str> {
    keys.iter().try_fold(value, |value, &key| Some(value.get(key)?.get_ref()))?.as_str()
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
