//! Reads the macros of the workspace's dependencies, once for each version of the lock file.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::rules::{self, Treatments};
use crate::auto::library::{Dependencies, texts_in};

/// `cache` is a file of ours. If cargo cannot list the dependencies, the build will say why.
pub fn treatments(packages: &Dependencies, cache: &Path) -> Treatments {
    let stored = fs::read(cache).ok().and_then(|bytes| serde_json::from_slice::<(u64, Treatments)>(&bytes).ok());
    if let Some((version, treatments)) = stored
        && version == packages.version()
    {
        return treatments;
    }
    let mut treatments = Treatments::new();
    let Some(metadata) = packages.metadata() else { return treatments };
    for package in &metadata.packages {
        let is_member = metadata.workspace_members.contains(&package.id);
        for target in &package.targets {
            let Some(folder) = target.src_path.parent() else { continue };
            if target.is_proc_macro() {
                texts_in(folder.as_ref()).for_each(|text| read_procedural(&text, &mut treatments));
            } else if !is_member && (target.is_lib() || target.is_rlib() || target.is_dylib()) {
                texts_in(folder.as_ref()).for_each(|text| rules::read(&text, true, &mut treatments));
            }
        }
    }
    // Without it the next build only takes longer.
    let _ = serde_json::to_vec(&(packages.version(), &treatments)).map(|bytes| fs::write(cache, bytes));
    treatments
}

/// A procedural macro may do anything, and must not be taken for a `macro_rules!` of the same name.
fn read_procedural(text: &str, treatments: &mut Treatments) {
    static MACRO: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?s)#\[proc_macro\].*?pub fn (\w+)").expect("the pattern is valid"));
    for found in MACRO.captures_iter(text) {
        treatments.entry(found[1].to_owned()).or_default().tells_literals = true;
    }
}
