//! Changes one call of rustc so that it compiles the mirror, with the kit at hand.

use std::ffi::OsString;
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use tune_host::compiling::Mirror;

use super::kit::Kit;
use crate::shell::Shell;

const MIRROR: &str = "TUNE_AUTO_MIRROR";
/// The shim's `follow_root!` reads it.
const ROOT: &str = "TUNE_AUTO_ROOT";
const KIT: &str = "TUNE_AUTO_KIT";

/// Tells the wrapper that `cargo` will start where things are.
pub fn install(cargo: &mut Command, root: &Path, mirror: &Mirror, kit: &Kit) -> Result<()> {
    crate::rustc_wrapper::install(cargo.env(ROOT, root).env(MIRROR, &mirror.base).env(KIT, &kit.folder))
}

/// Keeps an `--auto` command that started this one from redirecting its builds too.
pub fn forget(cargo: &mut Command) {
    cargo.env_remove(MIRROR);
}

/// Gives `rustc` its `arguments`, changed if they compile a crate that is mirrored.
pub fn apply(rustc: &mut Command, mut arguments: Vec<OsString>) -> Result<()> {
    if let Some((base, folder)) = env::var_os(MIRROR).zip(env::var_os(KIT)) {
        redirect(rustc, &mut arguments, &Mirror { base: base.into() }, &Kit { folder: folder.into() })?;
    }
    rustc.args(arguments);
    Ok(())
}

fn redirect(rustc: &mut Command, arguments: &mut Vec<OsString>, mirror: &Mirror, kit: &Kit) -> Result<()> {
    // Cargo runs rustc at the workspace's root.
    let root = env::current_dir()?.canonicalize()?;
    let Some(position) = arguments.iter().position(|word| word.as_encoded_bytes().ends_with(b".rs")) else {
        return Ok(());
    };
    let source = mirror.path_of(&root.join(&arguments[position]));
    if !source.canonicalize().is_ok_and(|real| real.starts_with(&mirror.base)) {
        return Ok(());
    }
    let values = |option: &'static str| {
        arguments.windows(2).filter(move |pair| pair[0] == option).filter_map(|pair| pair[1].to_str())
    };
    if let Some(target) = values("--target").find(|&target| kit.host().as_deref() != Some(target)) {
        Shell::default()
            .warn(format_args!("`--auto` tunes only programs for this machine, and leaves {target} as it is"));
        return Ok(());
    }

    let mut added = vec!["--check-cfg=cfg(__tune_hosted)".to_owned()];
    let is_runtime = |path: &&str| {
        Path::new(path).file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"libtune_runtime-"))
    };
    if let Some(runtime) = values("--extern").filter_map(|value| Some(value.split_once('=')?.1)).find(is_runtime) {
        added.extend(["--cfg=__tune_hosted".to_owned(), format!("--extern=__tune_host={runtime}")]);
    }
    let dependencies = values("-L").find_map(|value| value.strip_prefix("dependency=")).map(PathBuf::from);
    for (name, path) in kit.crates() {
        added.push(format!("--extern={name}={}", path.display()));
        // Doc tests, and other crates that are not ours to wrap, look for a dependency's own dependencies there.
        let copy = dependencies.as_ref().zip(path.file_name()).map(|(folder, name)| folder.join(name));
        if let Some(copy) = copy.filter(|copy| !copy.exists()) {
            let made = fs::hard_link(&path, &copy)
                .or_else(|_| if copy.exists() { Ok(()) } else { fs::copy(&path, &copy).map(drop) });
            made.with_context(|| format!("cannot write {}", copy.display()))?;
        }
    }
    // The later rule wins, and gives the files under the root the relative names that cargo would.
    let mirrored_root = mirror.path_of(&root);
    for (from, to) in [(&mirror.base, MAIN_SEPARATOR_STR), (&mirrored_root, "")] {
        added.push(format!("--remap-path-prefix={}={to}", from.display()));
    }
    if values("-C").any(|value| value.starts_with("opt-level=") && value != "opt-level=0") {
        rustc.env("TUNE_OPTIMISED", "1");
    }
    rustc.env("TUNE_MIRRORED_ROOT", mirrored_root);
    arguments[position] = source.into();
    arguments.extend(added.into_iter().map(OsString::from));
    Ok(())
}
