//! What cargo says about the workspace.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use tune_source::json::{self, Node};

use super::cargo::{Cargo, first_error};
use crate::Error;
use crate::compiling::{items, text};

/// The kinds of target that no ordinary build has, and their folders.
const EXTRAS: [(&str, &str); 3] = [("example", "examples"), ("test", "tests"), ("bench", "benches")];

pub struct Layout {
    pub target_folder: PathBuf,
    pub build_folder: PathBuf,
    pub packages: Vec<Package>,
}

pub struct Package {
    pub name: String,
    pub folder: PathBuf,
    pub features: Vec<String>,
    pub targets: Vec<Target>,
    /// The folders of its path dependencies.
    uses: Vec<PathBuf>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Target {
    pub package: String,
    pub name: String,
    /// `bin`, `example`, `test`, `bench` or `custom-build`. Any other is that of a library.
    pub kind: String,
    pub root: PathBuf,
    pub needs_features: bool,
}

impl Layout {
    /// Of the workspace that has a manifest in `folder`.
    pub fn ask(cargo: &Cargo, folder: &Path) -> Result<Self, Error> {
        let mut command = cargo.command();
        command.args(["metadata", "--no-deps", "--format-version=1", "--color=never"]).args(cargo.setting_options());
        command.arg("--manifest-path").arg(folder.join("Cargo.toml"));
        let output = command.stdin(Stdio::null()).output().map_err(Error::io("run", "cargo".as_ref()))?;
        if !output.status.success() {
            return Err(Error::Failed(first_error(&String::from_utf8_lossy(&output.stderr))));
        }
        let printed = String::from_utf8_lossy(&output.stdout);
        let json = json::parse_any_size(&printed)
            .map_err(|fault| Error::Failed(format!("cannot read cargo's answer: {}", fault.reason)))?;
        let target_folder = text(&json["target_directory"]);
        Ok(Self {
            target_folder: target_folder.into(),
            build_folder: json["build_directory"].as_str().unwrap_or(target_folder).into(),
            packages: items(&json["packages"]).iter().map(Package::read).collect(),
        })
    }

    /// The member that holds `file`.
    pub fn owner(&self, file: &Path) -> Option<&Package> {
        let around = self.packages.iter().filter(|package| file.starts_with(&package.folder));
        around.max_by_key(|package| &package.folder)
    }

    /// The targets that a change to `files` can break.
    pub fn affected(&self, files: &[&Path]) -> BTreeSet<Target> {
        let mut targets = BTreeSet::new();
        let mut waiting = Vec::new();
        for &file in files {
            let Some(owner) = self.owner(file) else {
                waiting.extend(&self.packages);
                continue;
            };
            let extra = EXTRAS.iter().find(|(_, folder)| file.starts_with(owner.folder.join(folder)));
            targets.extend(owner.targets.iter().filter(|it| it.root == file && it.kind != "custom-build"));
            match extra {
                Some(_) if owner.targets.iter().any(|target| target.root == file) => {}
                Some((kind, _)) => targets.extend(owner.targets.iter().filter(|target| target.kind == *kind)),
                None => waiting.push(owner),
            }
        }
        let mut reached = BTreeSet::new();
        while let Some(package) = waiting.pop() {
            if reached.insert(&package.name) {
                targets.extend(package.targets.iter().filter(|target| matches!(target.option(), "--lib" | "--bins")));
                waiting.extend(self.packages.iter().filter(|user| user.uses.contains(&package.folder)));
            }
        }
        targets.into_iter().cloned().collect()
    }
}

impl Package {
    fn read(json: &Node<'_>) -> Self {
        let name = text(&json["name"]);
        let target = |json: &Node<'_>| Target {
            package: name.to_owned(),
            name: text(&json["name"]).to_owned(),
            kind: items(&json["kind"]).first().map(text).unwrap_or_default().to_owned(),
            root: text(&json["src_path"]).into(),
            needs_features: !items(&json["required-features"]).is_empty(),
        };
        let paths = items(&json["dependencies"]).iter().filter_map(|used| used["path"].as_str());
        Self {
            name: name.to_owned(),
            folder: Path::new(text(&json["manifest_path"])).parent().map(Path::to_owned).unwrap_or_default(),
            features: json["features"].as_object().into_iter().flatten().map(|it| it.key.to_string()).collect(),
            targets: items(&json["targets"]).iter().map(target).collect(),
            uses: paths.map(PathBuf::from).collect(),
        }
    }
}

impl Target {
    /// Cargo's option for the targets of its kind. A build script has none.
    pub fn option(&self) -> &'static str {
        match &*self.kind {
            "bin" => "--bins",
            "example" => "--examples",
            "test" => "--tests",
            "bench" => "--benches",
            "custom-build" => "",
            _ => "--lib",
        }
    }
}
