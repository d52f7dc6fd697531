//! Writes a pack's folder.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};
use tune_host::Error;
use tune_launcher::pack::{Launch, PROGRAM_FOLDER};

/// What a file of the pack is made of.
pub enum Content {
    Copy(PathBuf),
    Text(String),
}

/// Fails unless a pack can be written to `out` with nothing lost. Gives the files of the pack that is there.
pub fn older_files(out: &Path) -> Result<Vec<String>> {
    match Launch::read(out) {
        Ok(older) => Ok(older.files),
        Err(_) if !out.exists() || fs::read_dir(out).is_ok_and(|mut entries| entries.next().is_none()) => {
            Ok(Vec::new())
        }
        Err(_) => bail!(Error::Refused(format!("{} is neither a pack nor an empty folder", out.display()))),
    }
}

/// Replaces the pack in `out`. Files that no pack has put there stay, such as presets. Gives each file's size.
pub fn fill(out: &Path, files: &BTreeMap<String, Content>, launch: &Launch) -> Result<BTreeMap<String, u64>> {
    let is_inside = |name: &&String| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
    let older: Vec<PathBuf> = older_files(out)?.iter().filter(is_inside).map(|name| out.join(name)).collect();
    check_originals(files, &older)?;
    for path in older.iter().filter(|path| path.exists()) {
        fs::remove_file(path).with_context(|| format!("cannot remove {}; is that pack running?", path.display()))?;
        let mut folders = path.ancestors().skip(1).take_while(|&folder| folder != out);
        let _ = folders.try_for_each(fs::remove_dir);
    }
    // First, so that the next pack clears up after one that was interrupted.
    fs::create_dir_all(out.join(PROGRAM_FOLDER)).with_context(|| format!("cannot write to {}", out.display()))?;
    launch.write(out)?;
    let put = |(name, content): (&String, &Content)| {
        let path = out.join(name);
        let size = match content {
            Content::Text(text) => write(&path, text).map(|()| text.len() as u64)?,
            Content::Copy(from) => make_room(&path)
                .and_then(|()| fs::copy(from, &path))
                .with_context(|| format!("cannot copy {} to {}", from.display(), path.display()))?,
        };
        Ok((name.clone(), size))
    };
    files.iter().map(put).collect()
}

/// Fails unless each file to copy is there, and still will be once the `older` ones are removed.
fn check_originals(files: &BTreeMap<String, Content>, older: &[PathBuf]) -> Result<()> {
    let older: HashSet<PathBuf> = older.iter().flat_map(|path| path.canonicalize()).collect();
    for content in files.values() {
        let Content::Copy(from) = content else { continue };
        if older.contains(&from.canonicalize().with_context(|| format!("cannot read {}", from.display()))?) {
            let advice = "copy it elsewhere, or pack to another folder";
            bail!(Error::Refused(format!("{} is part of the pack that would be replaced; {advice}", from.display())));
        }
    }
    Ok(())
}

pub fn write(path: &Path, text: &str) -> Result<()> {
    make_room(path).and_then(|()| fs::write(path, text)).with_context(|| format!("cannot write {}", path.display()))
}

fn make_room(file: &Path) -> std::io::Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all)
}
