//! The real files that the cases start from.

use std::path::{Path, PathBuf};
use std::{env, fs};

use tune_source::Document;
use walkdir::WalkDir;

use crate::sandbox::is_tunable;

pub struct Sample {
    pub path: PathBuf,
    pub text: String,
    /// Where each tunable number starts.
    pub numbers: Vec<usize>,
}

/// The Rust files with several tunable numbers, from the folders in `TUNE_CORPUS` or else this repository.
pub fn read() -> Vec<Sample> {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let folders = match env::var_os("TUNE_CORPUS") {
        Some(folders) => env::split_paths(&folders).collect(),
        None => vec![repository.to_owned()],
    };
    let is_source = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "target" || name == "node_modules")
    };
    let mut samples = Vec::new();
    for folder in folders {
        let count = samples.len();
        for entry in WalkDir::new(&folder).sort_by_file_name().into_iter().filter_entry(is_source) {
            let path = entry.unwrap().into_path();
            if path.extension().is_some_and(|extension| extension == "rs") {
                samples.extend(sample(path));
            }
        }
        assert!(samples.len() > count, "{} has no Rust file with numbers to tune", folder.display());
    }
    samples
}

fn sample(path: PathBuf) -> Option<Sample> {
    let text = fs::read_to_string(&path).ok()?;
    let document = Document::rust(text.clone()).ok()?;
    let numbers: Vec<_> = document.sites.iter().filter(|site| is_tunable(site)).map(|site| site.span.start).collect();
    (numbers.len() >= 4).then_some(Sample { path, text, numbers })
}
