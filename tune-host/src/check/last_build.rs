//! The cargo command that builds what was last run.

use std::path::{Path, PathBuf};

use super::cargo::Cargo;
use super::layout::{Layout, Package};
use crate::store::{BuiltProgram, CargoCommand, LastRun, Witness};
use crate::{Error, Workspace, paths};

/// Cargo as it was run then, what it says about the workspace, and what it was asked for if that is known.
pub fn recall(workspace: &Workspace, run: Option<LastRun>) -> Result<(Cargo, Layout, Option<CargoCommand>), Error> {
    let root = paths::plain(workspace.root());
    let today = Cargo { folder: root.clone(), ..Cargo::default() };
    let Some(LastRun { variables, known_from, .. }) = run else {
        return Layout::ask(&today, &root).map(|layout| (today, layout, None));
    };
    let mut cargo = Cargo { variables, ..today.clone() };
    if let Witness::Command(command) = &known_from {
        cargo.folder.extend(&command.folder);
        cargo.settings.clone_from(&command.settings);
        if let Some(folder) = &command.target_folder {
            cargo.variables.insert("CARGO_TARGET_DIR".to_owned(), folder.display().to_string());
        }
    }
    // Its toolchain or its folder may be gone.
    let (cargo, layout) = match Layout::ask(&cargo, &root) {
        Ok(layout) => (cargo, layout),
        Err(_) => Layout::ask(&today, &root).map(|layout| (today, layout))?,
    };
    let command = match known_from {
        Witness::Command(command) => Some(command),
        Witness::Program(program) => command_of(&program, &layout),
    };
    Ok((cargo, layout, command))
}

/// A web page can claim anything, so only names that cargo has listed are passed to it, and no path.
fn command_of(program: &BuiltProgram, layout: &Layout) -> Option<CargoCommand> {
    let product = Product::at(&program.executable, &layout.target_folder);
    let mut options = Vec::new();
    let mut maker = None;
    if let Some(Product { kind, name, .. }) = &product {
        let makes_it = |package: &&Package| package.targets.iter().any(|it| it.kind == *kind && it.name == *name);
        // Two packages may have an example of one name.
        maker = layout.packages.iter().filter(makes_it).max_by_key(|it| Some(&it.name) == program.package.as_ref());
        options.extend(maker.map(|_| format!("--{kind}={name}")));
    }
    let mut packages: Vec<&Package> = layout.packages.iter().collect();
    packages.retain(|it| program.features.contains_key(&it.name) || maker.is_some_and(|maker| maker.name == it.name));
    if packages.is_empty() {
        return None;
    }
    options.push("--no-default-features".to_owned());
    for Package { name, features, .. } in packages {
        options.push(format!("--package={name}"));
        let is_on =
            |&feature: &&String| program.features.get(name).map_or(feature == "default", |on| on.contains(feature));
        options.extend(features.iter().filter(is_on).map(|feature| format!("--features={name}/{feature}")));
    }
    let (target, profile) = product.map_or((None, None), |product| (product.target, Some(product.profile)));
    let is_name = |target: &String| !target.contains(['/', '\\']) && !target.ends_with(".json");
    options.extend(program.target.clone().or(target).filter(is_name).map(|target| format!("--target={target}")));
    options.extend(profile.iter().map(|profile| format!("--profile={profile}")));
    Some(CargoCommand { options, profile, ..CargoCommand::default() })
}

/// A program at `[TARGET/]PROFILE/[examples/]NAME` in the target folder, where cargo promises to put it.
struct Product {
    target: Option<String>,
    profile: String,
    kind: &'static str,
    name: String,
}

impl Product {
    fn at(executable: &Path, target_folder: &Path) -> Option<Self> {
        let resolved = |path: &Path| paths::resolved(path).ok();
        let folder: PathBuf = resolved(executable.parent()?)?.strip_prefix(resolved(target_folder)?).ok()?.into();
        let mut parts: Vec<&str> = folder.iter().map(|part| part.to_str()).collect::<Option<_>>()?;
        let kind = if parts.pop_if(|last| *last == "examples").is_some() { "example" } else { "bin" };
        let (target, profile) = match parts[..] {
            [profile] => (None, profile),
            // The name of a target has hyphens, and `debug/deps` is where a test may be.
            [target, profile] if target.contains('-') => (Some(target.to_owned()), profile),
            _ => return None,
        };
        let profile = if profile == "debug" { "dev" } else { profile }.to_owned();
        Some(Self { target, profile, kind, name: executable.file_stem()?.to_str()?.to_owned() })
    }
}
