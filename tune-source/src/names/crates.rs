//! Where each library's source is, and what its dependents call it.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use jsonc_parser::{JsonObject, JsonValue, ParseOptions, parse_to_value};

/// The packages of a build.
#[derive(Debug, Default)]
pub struct Crates(Vec<Package>);

#[derive(Debug)]
pub(super) struct Package {
    pub folder: PathBuf,
    pub is_member: bool,
    /// The name and the root file of its library. They are empty if it has none.
    pub library: (String, PathBuf),
    /// The name that its code has for each, and that one's index.
    dependencies: Vec<(String, usize)>,
}

impl Crates {
    /// `metadata` gives the output of `cargo metadata`. That is slow, so the file `cache` keeps what matters of it for
    /// as long as `version` stays the same.
    pub fn load(cache: &Path, version: &str, metadata: impl FnOnce() -> Option<String>) -> Self {
        // The version comes last, so that a file which is still being written does not count.
        if let Some(lines) = fs::read_to_string(cache).ok().as_deref().and_then(|text| text.strip_suffix(version)) {
            return Self::parse(lines);
        }
        let Some(lines) = metadata().and_then(|json| summarise(&json)) else { return Self::default() };
        // Without it the next build only takes longer.
        let _ = fs::write(cache, format!("{lines}{version}"));
        Self::parse(&lines)
    }

    fn parse(lines: &str) -> Self {
        let package = |line: &str| {
            let mut fields = line.split('\t');
            let [folder, member, name, root] = [(); 4].map(|()| fields.next().unwrap_or_default());
            let dependency = |field: &str| {
                let (name, index) = field.split_once('=')?;
                Some((name.to_owned(), index.parse().ok()?))
            };
            let (library, dependencies) = ((name.to_owned(), root.into()), fields.filter_map(dependency).collect());
            Package { folder: folder.into(), is_member: member == "true", library, dependencies }
        };
        Self(lines.lines().map(package).collect())
    }

    /// The libraries that the code of the package in `folder` can name, with those names.
    pub(super) fn nameable(&self, folder: &Path) -> Vec<(&str, &Package)> {
        let Some(own) = self.0.iter().find(|package| package.folder == folder) else { return Vec::new() };
        let others = own.dependencies.iter().filter_map(|(name, index)| Some((name.as_str(), self.0.get(*index)?)));
        others.chain([(own.library.0.as_str(), own)]).collect()
    }
}

/// A line for each package.
fn summarise(json: &str) -> Option<String> {
    let Some(JsonValue::Object(metadata)) = parse_to_value(json, &ParseOptions::default()).ok()? else { return None };
    let packages = objects(&metadata, "packages");
    let index_of = |id: &str| packages.iter().position(|package| text(package, "id") == id);
    let mut dependencies = vec![String::new(); packages.len()];
    for node in objects(metadata.get_object("resolve")?, "nodes") {
        let own = index_of(text(node, "id"))?;
        for dependency in objects(node, "deps") {
            let _ = write!(dependencies[own], "\t{}={}", text(dependency, "name"), index_of(text(dependency, "pkg"))?);
        }
    }
    let mut lines = String::new();
    for (package, dependencies) in packages.iter().zip(dependencies) {
        let folder = Path::new(text(package, "manifest_path")).parent()?.display();
        let is_member = lists(&metadata, "workspace_members", text(package, "id"));
        let is_library = |target: &&JsonObject<'_>| ["lib", "rlib", "dylib"].iter().any(|it| lists(target, "kind", it));
        let library = objects(package, "targets").into_iter().find(is_library);
        let [name, root] = ["name", "src_path"].map(|key| library.map_or("", |target| text(target, key)));
        let _ = writeln!(lines, "{folder}\t{is_member}\t{}\t{root}{dependencies}", name.replace('-', "_"));
    }
    Some(lines)
}

fn objects<'a>(object: &'a JsonObject<'a>, key: &str) -> Vec<&'a JsonObject<'a>> {
    let values = object.get_array(key).into_iter().flat_map(|array| array.iter());
    values.filter_map(|value| if let JsonValue::Object(object) = value { Some(object) } else { None }).collect()
}

fn text<'a>(object: &'a JsonObject<'a>, key: &str) -> &'a str {
    object.get_string(key).map_or("", |text| text)
}

fn lists(object: &JsonObject<'_>, key: &str, wanted: &str) -> bool {
    let mut values = object.get_array(key).into_iter().flat_map(|array| array.iter());
    values.any(|value| matches!(value, JsonValue::String(text) if text == wanted))
}
