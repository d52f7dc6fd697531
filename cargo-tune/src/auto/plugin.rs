//! Builds the Bevy plugin against the Bevy that a crate is being compiled with, once for each such Bevy.
//!
//! It runs in our wrapper of rustc, since only cargo's call tells where that Bevy and its dependencies are.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use tune_host::compiling::Call;

use super::kit::{Kit, write};

/// What a project's crates call it.
pub const CRATE: &str = "__tune_bevy";
/// Bevy's derives read it to learn what Bevy is called.
const MANIFEST: &str = "[package]\nname = \"plugin\"\n\n[dependencies]\nbevy = \"*\"\n";
/// It compiles only if Bevy has the features that shaders need, which a headless game leaves out.
const RENDERER: &str = "use bevy::{render, shader};";

/// Gives the library, or `None` once it has said why there is none. Cargo repeats that for as long as the crate is fresh.
///
/// `bevy` are the files of that crate, and `rustc` is the compiler with no arguments of the crate's.
pub fn build(kit: &Kit, bevy: &[&str], call: &Call, rustc: Command) -> Result<Option<PathBuf>> {
    // A library gets Bevy's metadata and a program its code, but both must get one plugin.
    let metadata = Path::new(bevy[0]).with_extension("rmeta");
    let mut hasher = DefaultHasher::new();
    (tune_bevy_source::SOURCE, &metadata, metadata.metadata().and_then(|it| it.modified()).ok()).hash(&mut hasher);
    let hash = format!("{:016x}", hasher.finish());
    let folder = kit.folder.join("bevy").join(&hash);
    let (library, errors) = (folder.join(format!("lib{CRATE}-{hash}.rlib")), folder.join("errors"));

    write(&folder.join("lock"), "")?;
    let lock = File::open(folder.join("lock")).and_then(|file| file.lock().map(|()| file));
    let _lock = lock.with_context(|| format!("cannot lock {}", folder.display()))?;
    if !library.exists() && !errors.exists() {
        write(&folder.join("Cargo.toml"), MANIFEST)?;
        tune_bevy_source::SOURCE.iter().try_for_each(|(name, text)| write(&folder.join(name), text))?;
        let mut own = Call(vec!["--out-dir".into(), folder.clone().into()]);
        let fixed =
            "--crate-type=rlib --edition=2024 --cap-lints=allow --cfg=kit -Cdebug-assertions=off --error-format=short";
        let named =
            [format!("--crate-name={CRATE}"), format!("-Cmetadata={hash}"), format!("-Cextra-filename=-{hash}")];
        own.0.extend(fixed.split(' ').map(str::to_owned).chain(named).map(Into::into));
        own.0.extend(bevy.iter().map(|file| format!("--extern=bevy={file}").into()));
        let is_shared = |value: &&str| ["opt-level=", "panic=", "target-"].iter().any(|start| value.starts_with(start));
        own.0.extend(call.values("-C").filter(is_shared).map(|value| format!("-C{value}").into()));
        own.0.extend(call.values("-L").map(|value| format!("-L{value}").into()));
        own.0.extend(call.values("--target").map(|value| format!("--target={value}").into()));
        let arguments = own.write(&folder.join("arguments"))?;
        let errors_of = |root: &str, option: Option<&str>| {
            let mut command = Command::new(rustc.get_program());
            command.args(rustc.get_args()).arg(folder.join(root)).arg(&arguments).args(option);
            let output = command.env("CARGO_MANIFEST_DIR", &folder).output().context("cannot run rustc")?;
            let said = String::from_utf8_lossy(&output.stderr).into_owned();
            // A compiler that was interrupted has said nothing of the plugin.
            anyhow::ensure!(output.status.success() || said.contains("error"), "rustc ended with {}", output.status);
            Ok((!output.status.success()).then_some(said))
        };
        write(&folder.join("renderer.rs"), RENDERER)?;
        let renders = errors_of("renderer.rs", Some("--emit=metadata=-"))?.is_none();
        if let Some(said) = errors_of("lib.rs", renders.then_some("--cfg=feature=\"shaders\""))? {
            write(&errors, &said)?;
        }
    }
    let Ok(said) = fs::read_to_string(&errors) else { return Ok(Some(library)) };
    let cause = said.lines().find_map(|line| Some(&line[line.find("error")?..])).unwrap_or_default();
    eprintln!(
        "warning: tune's plugin is for Bevy 0.19 and 0.20, and does not compile with this one, so what set-up reads \
         needs a restart: {cause} (all errors are in {})",
        errors.display()
    );
    Ok(None)
}
