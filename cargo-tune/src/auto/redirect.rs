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
use super::plugin;
use crate::config::Config;
use crate::rustc_wrapper;
use crate::survey::Survey;
use crate::words::Words;

/// The shim's `follow_root!` reads it.
const ROOT: &str = "TUNE_AUTO_ROOT";
const KIT: &str = "TUNE_AUTO_KIT";
/// Set if a member depends on `tune-bevy`. Its crates then use that copy of the plugin, since a game must have only one.
const OWN_PLUGIN: &str = "TUNE_AUTO_OWN_PLUGIN";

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
    let mut dependencies = survey.metadata.packages.iter().flat_map(|package| &package.dependencies);
    cargo.env(OWN_PLUGIN, dependencies.any(|it| it.name == "tune-bevy" && !it.optional).to_string());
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
    // The plugin passes on the hooks of the runtime that it depends on.
    let runtime = files_of(call, &["tune_runtime", "tune_bevy"]);
    added.extend((!runtime.is_empty()).then(|| "--cfg=__tune_hosted".to_owned()));
    added.extend(runtime.iter().map(|file| format!("--extern=__tune_host={file}")));
    let out = call.values("--out-dir").next().map(Path::new);
    let (own_plugin, bevy) = (files_of(call, &["tune_bevy"]), files_of(call, &["bevy"]));
    added.extend(own_plugin.iter().map(|file| format!("--extern={}={file}", plugin::CRATE)));
    let mut built_plugin = None;
    if own_plugin.is_empty() && !bevy.is_empty() && env::var(OWN_PLUGIN).as_deref() != Ok("true") {
        let mut compiler = Command::new(rustc.get_program());
        compiler.args(rustc.get_args());
        built_plugin = plugin::build(&kit, &bevy, call, compiler)?.map(|library| (plugin::CRATE, library));
    }
    if !own_plugin.is_empty() || built_plugin.is_some() {
        rustc.env("TUNE_HAS_PLUGIN", "1");
    }
    for (name, path) in crates.into_iter().chain(built_plugin) {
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

/// The files of the first dependency that is one of these crates. Cargo may pass its code and its metadata apart.
fn files_of<'a>(call: &'a Call, crates: &[&str]) -> Vec<&'a str> {
    let files: Vec<&str> = call.values("--extern").filter_map(|value| Some(value.split_once('=')?.1)).collect();
    let stem = |file: &'a str| Path::new(file).file_stem().unwrap_or_default().to_str().unwrap_or_default();
    let is_meant = |stem: &&str| crates.iter().any(|name| stem.starts_with(&format!("lib{name}-")));
    let meant = files.iter().map(|file| stem(file)).find(is_meant);
    files.into_iter().filter(|file| Some(stem(file)) == meant).collect()
}

/// As cargo's messages tell of the profile, since the list of values is made from those. The user's own flags come later.
fn is_for_speed(call: &Call) -> bool {
    let mut own = call.0.iter().take_while(|&word| word != "--out-dir");
    own.any(|word| word == "opt-level=2" || word == "opt-level=3")
}
