//! Changes one call of rustc so that it compiles the mirror, with the kit at hand.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use cargo_metadata::{CrateType, Target};
use tune_host::compiling::{Call, Mirror, mark};
use tune_host::paths;

use super::kit::Kit;
use crate::config::Config;
use crate::rustc_wrapper;
use crate::survey::Survey;
use crate::words::Words;

/// The shim's `follow_root!` reads it.
const ROOT: &str = "TUNE_AUTO_ROOT";
const KIT: &str = "TUNE_AUTO_KIT";

/// Makes `cargo` compile the workspace's members from the mirror.
pub fn install(
    cargo: &mut Command,
    survey: &Survey,
    words: &Words,
    config: &Config,
    mirror: &Mirror,
    kit: &Kit,
) -> Result<()> {
    let root = survey.workspace.root();
    rustc_wrapper::install(cargo.env(ROOT, root).env(KIT, &kit.folder), config, Some(&mirror.base))?;
    if config.denies_warnings() {
        // The mirror can have warnings that the source has not, such as an `#[expect]` that no longer holds.
        cargo.arg("--config=build.warnings='warn'");
    }

    // A wrapper changes only the hash in a file's name. Cargo would take the ordinary build of a target that has
    // none for ours, unless the profile differs too. That also parts the checkouts that share a build folder.
    let profile = words.profile.as_deref().unwrap_or("dev");
    for package in &survey.metadata.packages {
        if words.is_dev() || package.targets.iter().any(has_no_hash) {
            cargo.arg(mark(profile, &package.name, ("auto", root)));
        }
    }
    Ok(())
}

fn has_no_hash(target: &Target) -> bool {
    let is_shared = |kind: &CrateType| matches!(kind, CrateType::CDyLib | CrateType::DyLib);
    target.crate_types.iter().any(is_shared) || (cfg!(windows) && target.crate_types.contains(&CrateType::Bin))
}

/// Changes the `call` of `rustc` if it compiles a crate that is mirrored in `base`.
pub fn apply(rustc: &mut Command, call: &mut Call, base: &Path) -> Result<()> {
    let mirror = Mirror { base: base.to_owned() };
    let kit = Kit { folder: env::var_os(KIT).context("the kit's folder is not set")?.into() };
    call.remove_mark();
    // Cargo runs rustc at the workspace's root.
    let root = paths::resolved(&env::current_dir()?)?;
    let Some(position) = call.root() else { return Ok(()) };
    let source = mirror.path_of(&root.join(&call.0[position]));
    if !paths::resolved(&source).is_ok_and(|real| real.starts_with(&mirror.base)) {
        return Ok(());
    }
    // The kit has said why it lacks this target.
    let Some(crates) = kit.crates(call.values("--target").next()) else { return Ok(()) };

    let mut added = vec!["--check-cfg=cfg(__tune_hosted,__tune_executable)".to_owned()];
    if call.values("--crate-type").all(|kind| kind == "bin") {
        added.push("--cfg=__tune_executable".to_owned());
    }
    let runtime = runtime_files(call.values("--extern"));
    added.extend((!runtime.is_empty()).then(|| "--cfg=__tune_hosted".to_owned()));
    added.extend(runtime.iter().map(|file| format!("--extern=__tune_host={file}")));
    let out = call.values("--out-dir").next().map(Path::new);
    for (name, path) in crates {
        added.push(format!("--extern={name}={}", path.display()));
        // Doc tests, and other crates that are not ours to wrap, look for a crate's dependencies beside that crate.
        let copy = out.zip(path.file_name()).map(|(folder, name)| folder.join(name));
        if let Some(copy) = copy.filter(|copy| !copy.exists()) {
            let made = fs::hard_link(&path, &copy)
                .or_else(|_| if copy.exists() { Ok(()) } else { fs::copy(&path, &copy).map(drop) });
            made.with_context(|| format!("cannot write {}", copy.display()))?;
        }
    }
    // The later rule wins, and gives the files under the root the relative names that cargo would.
    let (drive, mirrored_root) = (root.ancestors().last().unwrap_or(&root), mirror.path_of(&root));
    for (from, to) in [(&mirror.path_of(drive), drive), (&mirrored_root, "".as_ref())] {
        added.push(format!("--remap-path-prefix={}={}", from.display(), to.display()));
    }
    if is_for_speed(call) {
        rustc.env("TUNE_OPTIMISED", "1");
    }
    rustc.env("TUNE_MIRRORED_ROOT", mirrored_root);
    call.0[position] = source.into();
    call.0.extend(added.into_iter().map(OsString::from));
    Ok(())
}

/// The files of the runtime among the values of `--extern`. Cargo may pass its code and its metadata apart.
fn runtime_files<'a>(externs: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let files: Vec<&str> = externs.filter_map(|value| Some(value.split_once('=')?.1)).collect();
    let stem = |file: &'a str| Path::new(file).file_stem().unwrap_or_default().as_encoded_bytes();
    // The plugin passes on the hooks of the runtime that it depends on.
    let is_runtime = |stem: &&[u8]| stem.starts_with(b"libtune_runtime-") || stem.starts_with(b"libtune_bevy-");
    let runtime = files.iter().map(|file| stem(file)).find(is_runtime);
    files.into_iter().filter(|file| Some(stem(file)) == runtime).collect()
}

/// As cargo's messages tell of the profile, since the list of values is made from those. The user's own flags come later.
fn is_for_speed(call: &Call) -> bool {
    let mut own = call.0.iter().take_while(|&word| word != "--out-dir");
    own.any(|word| word == "opt-level=2" || word == "opt-level=3")
}
