//! What cargo says about the workspace, and which of its builds the user made last.

use std::collections::BTreeSet;
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use tune_source::json::{self, Node};

use crate::Error;
use crate::compiling::{AUTO_PRODUCTS, LIVE_BUILD, LIVE_PRODUCTS, items, text};
use crate::files::Stamp;

pub struct Layout {
    pub target_folder: PathBuf,
    build_folder: PathBuf,
    pub packages: Vec<Package>,
}

pub struct Package {
    pub name: String,
    pub folder: PathBuf,
    /// The folders of its path dependencies.
    uses: Vec<PathBuf>,
    /// What a build of it leaves in a profile's folder.
    products: Vec<String>,
}

/// Where dependencies are built already.
pub struct Build {
    pub folder: PathBuf,
    pub profile: String,
}

impl Layout {
    /// Of the workspace that `folder` is in.
    pub fn ask(folder: &Path) -> Result<Self, Error> {
        let printed = output(cargo(folder).args(["metadata", "--no-deps", "--format-version=1", "--color=never"]))?;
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

    /// Cargo's arguments for all that a change to `files` can break. More could turn on other
    /// features of the dependencies, which would then be built again.
    pub fn scope(&self, files: &[&Path]) -> BTreeSet<String> {
        let mut arguments = BTreeSet::new();
        let mut waiting = Vec::new();
        for file in files {
            let Some(owner) = self.owner(file) else {
                waiting.extend(&self.packages);
                continue;
            };
            waiting.push(owner);
            for kind in ["examples", "tests", "benches"] {
                if file.starts_with(owner.folder.join(kind)) {
                    arguments.insert(format!("--{kind}"));
                }
            }
        }
        if !arguments.is_empty() {
            // Naming one kind of target turns off the usual ones. A library is built for the others.
            arguments.insert("--bins".to_owned());
        }
        while let Some(package) = waiting.pop() {
            if arguments.insert(format!("--package={}", package.name)) {
                waiting.extend(self.packages.iter().filter(|user| user.uses.contains(&package.folder)));
            }
        }
        arguments
    }

    /// The ordinary or live build, of any profile, that has the newest product.
    pub fn last_build(&self) -> Build {
        let [auto, live] = [AUTO_PRODUCTS, LIVE_PRODUCTS].map(|ours| self.target_folder.join(ours));
        let mut last = Build { folder: self.build_folder.clone(), profile: "dev".to_owned() };
        let mut newest = None;
        for target in [&self.target_folder, &auto, &live] {
            for entry in fs::read_dir(target).into_iter().flatten().flatten() {
                let products = self.packages.iter().flat_map(|package| &package.products);
                let stamps = products.filter_map(|product| Stamp::of(&entry.path().join(product)));
                let built = stamps.map(|stamp| stamp.modified).max();
                if built > newest {
                    let name = entry.file_name().display().to_string();
                    let profile = if name == "debug" { "dev".to_owned() } else { name };
                    let is_shared = profile == "dev" || *target == self.target_folder;
                    let folder = if is_shared { self.build_folder.clone() } else { self.build_folder.join(LIVE_BUILD) };
                    (newest, last) = (built, Build { folder, profile });
                }
            }
        }
        last
    }
}

impl Package {
    fn read(json: &Node<'_>) -> Self {
        let product = |target: &Node<'_>| {
            let name = text(&target["name"]);
            match items(&target["kind"]).first().map(text) {
                Some("bin") => format!("{name}{EXE_SUFFIX}"),
                Some("example") => format!("examples/{name}{EXE_SUFFIX}"),
                _ => format!("lib{name}.rlib"),
            }
        };
        Self {
            name: text(&json["name"]).to_owned(),
            folder: Path::new(text(&json["manifest_path"])).parent().map(Path::to_owned).unwrap_or_default(),
            uses: items(&json["dependencies"])
                .iter()
                .filter_map(|used| used["path"].as_str())
                .map(PathBuf::from)
                .collect(),
            products: items(&json["targets"]).iter().map(product).collect(),
        }
    }
}

/// Cargo as the user would run it in `folder`, even if this is a program that cargo started. A
/// dependency whose build script watches one of cargo's variables would be built again.
pub fn cargo(folder: &Path) -> Command {
    const GIVEN: [&str; 9] = [
        "CARGO_BIN_",
        "CARGO_CRATE_NAME",
        "CARGO_MAKEFLAGS",
        "CARGO_MANIFEST_",
        "CARGO_PKG_",
        "CARGO_PRIMARY_PACKAGE",
        "CARGO_TARGET_TMPDIR",
        "OUT_DIR",
        "TUNE_",
    ];
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    tune_agent::threads::as_ordinary_child(&mut cargo);
    cargo.current_dir(crate::paths::plain(folder)).env_remove("TUNE");
    for (name, _) in env::vars_os() {
        if GIVEN.iter().any(|given| name.as_encoded_bytes().starts_with(given.as_bytes())) {
            cargo.env_remove(name);
        }
    }
    cargo
}

/// What a command prints, if it succeeds.
pub fn output(command: &mut Command) -> Result<String, Error> {
    let program = Path::new(command.get_program()).to_owned();
    let output = command.stdin(Stdio::null()).output().map_err(Error::io("run", &program))?;
    if !output.status.success() {
        return Err(Error::Failed(first_error(&String::from_utf8_lossy(&output.stderr))));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// The line that tells why cargo or rustc failed.
pub fn first_error(said: &str) -> String {
    let error = said.lines().find_map(|line| line.strip_prefix("error: "));
    error.or(said.lines().next()).unwrap_or("it gave no reason").to_owned()
}
