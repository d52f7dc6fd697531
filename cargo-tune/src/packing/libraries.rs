//! The shared libraries that a program finds only because cargo starts it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use goblin::Object;
use goblin::mach::Mach;
use tune_launcher::pack::LIBRARY_VARIABLE;

use crate::running::runner::Invocation;

/// Each file, by the name that it is asked for under. Those of the system are left to the other machine.
pub fn needed_by(invocation: &Invocation) -> Result<BTreeMap<String, PathBuf>> {
    let lists = invocation.environment.iter().filter(|(name, _)| name.eq_ignore_ascii_case(LIBRARY_VARIABLE));
    let mut added: Vec<PathBuf> = lists.flat_map(|(_, list)| env::split_paths(list)).collect();
    // Cargo may add a folder that was in the list already, so each of ours goes only once.
    for ours in env::var_os(LIBRARY_VARIABLE).iter().flat_map(env::split_paths) {
        if let Some(index) = added.iter().rposition(|folder| *folder == ours) {
            added.remove(index);
        }
    }
    // Windows also looks beside the program and in the working folder.
    let near = invocation.executable().parent().map(Path::to_owned).into_iter().chain(env::current_dir());
    let folders: Vec<PathBuf> = added.into_iter().chain(near).collect();

    let (mut found, mut unread) = (BTreeMap::new(), vec![invocation.executable().to_owned()]);
    while let Some(file) = unread.pop() {
        for name in imports(&file).with_context(|| format!("cannot read {}", file.display()))? {
            let library = folders.iter().map(|folder| folder.join(&name)).find(|path| path.is_file());
            if let Some(library) = library.filter(|_| !found.contains_key(&name)) {
                unread.push(library.clone());
                found.insert(name, library);
            }
        }
    }
    Ok(found)
}

fn imports(file: &Path) -> Result<Vec<String>> {
    let bytes = fs::read(file)?;
    let paths = match Object::parse(&bytes)? {
        Object::Elf(elf) => elf.libraries,
        Object::PE(pe) => pe.libraries,
        Object::Mach(Mach::Binary(mach)) => mach.libs,
        _ => Vec::new(),
    };
    Ok(paths.iter().filter_map(|path| Some(path.rsplit('/').next()?.to_owned())).collect())
}
