//! Looks up the names of the parameters that literals are passed to, for the panel's captions.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tune_host::captions::{declared_parameters, is_declared_in, wanted_parameters};
use tune_host::files;
use tune_host::store::{Lock, Parameters};
use tune_source::rust::Tokens;

use super::library::{Dependencies, texts_in};
use crate::survey::Survey;

/// What the dependencies of one lock file were asked. Searching them takes too long to do at every build.
#[derive(Default, Serialize, Deserialize)]
struct Searched {
    lock_file: u64,
    asked: HashSet<String>,
    found: Parameters,
}

/// Stores the names. `folder` is ours in the target folder, and `packages` lists the dependencies.
pub fn save(survey: &Survey, folder: &Path, packages: &Dependencies) -> Result<()> {
    let documents = || survey.files.iter().map(|file| &file.document);
    let mut wanted: HashSet<String> = documents().flat_map(wanted_parameters).collect();
    let mut parameters = search(documents().map(|document| &document.text), &wanted, false);
    wanted.retain(|key| !parameters.0.contains_key(key));

    let path = folder.join("parameters.json");
    let lock_file = packages.version();
    let stored: Option<Searched> = fs::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let mut searched = stored.filter(|stored| stored.lock_file == lock_file).unwrap_or_default();
    let new: HashSet<String> = wanted.difference(&searched.asked).cloned().collect();
    if !new.is_empty() && survey.metadata.packages.iter().any(|package| !package.dependencies.is_empty()) {
        let texts = library_folders(packages).into_iter().flat_map(|folder| texts_in(&folder));
        searched.found.0.extend(search(texts, &new, true).0);
        searched.asked.extend(new);
        searched.lock_file = lock_file;
        files::write(&path, &serde_json::to_string(&searched)?)?;
    }
    parameters.0.extend(searched.found.0.into_iter().filter(|(key, _)| wanted.contains(key)));

    let store = survey.workspace.store_folder();
    Ok(parameters.save(&Lock::take(&store)?, &store)?)
}

fn search(texts: impl Iterator<Item = impl AsRef<str>>, keys: &HashSet<String>, must_be_public: bool) -> Parameters {
    let may_declare = is_declared_in(keys);
    let mut found = Parameters::default();
    for text in texts.filter(|text| may_declare(text.as_ref())) {
        let Ok(tokens) = Tokens::new(text.as_ref()) else { continue };
        for (key, names) in declared_parameters(&tokens, must_be_public).0 {
            if keys.contains(&key) {
                found.add(key, names);
            }
        }
    }
    found
}

/// The source folders of the libraries that are on this machine. If cargo cannot list them, arguments go by number.
fn library_folders(packages: &Dependencies) -> Vec<PathBuf> {
    let Some(metadata) = packages.metadata() else { return Vec::new() };
    let packages = metadata.packages.iter().filter(|package| !metadata.workspace_members.contains(&package.id));
    let libraries = packages.flat_map(|package| &package.targets).filter(|target| target.is_lib() || target.is_rlib());
    libraries.filter_map(|library| library.src_path.parent()).map(PathBuf::from).collect()
}
