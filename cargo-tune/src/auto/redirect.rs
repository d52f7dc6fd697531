//! Changes one call of rustc so that it compiles the mirror, with the kit at hand.

use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use cargo_metadata::{CrateType, Target};
use tune_host::compiling::Mirror;
use tune_host::paths;

use super::kit::Kit;
use crate::config::Config;
use crate::rustc_wrapper;
use crate::survey::Survey;
use crate::words::Words;

/// The shim's `follow_root!` reads it.
const ROOT: &str = "TUNE_AUTO_ROOT";
const KIT: &str = "TUNE_AUTO_KIT";
/// No real profile has so many codegen units, and Apply's check uses fewer.
const LEAST_MARK: u64 = 100_000;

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
    let mut hasher = DefaultHasher::new();
    root.hash(&mut hasher);
    let mark = LEAST_MARK + hasher.finish() % 1_000_000;
    let profile = words.profile.as_deref().unwrap_or("dev");
    for package in &survey.metadata.packages {
        if words.is_dev() || package.targets.iter().any(has_no_hash) {
            cargo.arg(format!("--config=profile.{profile}.package.\"{}\".codegen-units={mark}", package.name));
        }
    }
    Ok(())
}

fn has_no_hash(target: &Target) -> bool {
    let is_shared = |kind: &CrateType| matches!(kind, CrateType::CDyLib | CrateType::DyLib);
    target.crate_types.iter().any(is_shared) || (cfg!(windows) && target.crate_types.contains(&CrateType::Bin))
}

fn is_mark(argument: &OsString) -> bool {
    let units = argument.to_str().and_then(|argument| argument.strip_prefix("codegen-units="));
    units.and_then(|units| units.parse::<u64>().ok()).is_some_and(|units| units >= LEAST_MARK)
}

/// Changes the `arguments` of `rustc` if they compile a crate that is mirrored in `base`.
pub fn apply(rustc: &mut Command, arguments: &mut Vec<OsString>, base: &Path) -> Result<()> {
    let mirror = Mirror { base: base.to_owned() };
    let kit = Kit { folder: env::var_os(KIT).context("the kit's folder is not set")?.into() };
    if let Some(index) = arguments.windows(2).position(|pair| pair[0] == "-C" && is_mark(&pair[1])) {
        arguments.drain(index..index + 2);
    }
    // Cargo runs rustc at the workspace's root.
    let root = paths::resolved(&env::current_dir()?)?;
    let Some(position) = arguments.iter().position(|word| word.as_encoded_bytes().ends_with(b".rs")) else {
        return Ok(());
    };
    let source = mirror.path_of(&root.join(&arguments[position]));
    if !paths::resolved(&source).is_ok_and(|real| real.starts_with(&mirror.base)) {
        return Ok(());
    }
    let values = |option: &'static str| {
        arguments.windows(2).filter(move |pair| pair[0] == option).filter_map(|pair| pair[1].to_str())
    };
    // The kit has said why it lacks this target.
    let Some(crates) = kit.crates(values("--target").next()) else { return Ok(()) };

    let mut added = vec!["--check-cfg=cfg(__tune_hosted)".to_owned()];
    let runtime = runtime_files(values("--extern"));
    added.extend((!runtime.is_empty()).then(|| "--cfg=__tune_hosted".to_owned()));
    added.extend(runtime.iter().map(|file| format!("--extern=__tune_host={file}")));
    let out = values("--out-dir").next().map(Path::new);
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
    if values("-C").any(|value| value.starts_with("opt-level=") && value != "opt-level=0") {
        rustc.env("TUNE_OPTIMISED", "1");
    }
    rustc.env("TUNE_MIRRORED_ROOT", mirrored_root);
    arguments[position] = source.into();
    arguments.extend(added.into_iter().map(OsString::from));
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
