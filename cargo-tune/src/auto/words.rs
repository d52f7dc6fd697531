//! Picks `--auto` out of a cargo command line, and the few of cargo's own options that matter to it.

use std::ffi::OsString;
use std::path::PathBuf;

/// Cargo's options that may have their value in the next word.
const WITH_VALUE: &str = "-p --package --exclude --bin --example --test --bench -F --features --target --target-dir \
                          --profile -j --jobs --manifest-path --message-format --color --config -Z";

#[derive(Default)]
pub struct Words {
    /// Whether `--auto` is there, and the paths that it names.
    pub is_auto: bool,
    pub paths: Vec<PathBuf>,
    pub manifest_path: Option<PathBuf>,
    pub target_folder: Option<PathBuf>,
    pub packages: Vec<String>,
    pub is_quiet: bool,
    pub is_offline: bool,
    pub names_program: bool,
    /// All that cargo gets.
    pub all: Vec<OsString>,
    /// The options that say what to build.
    pub build: Vec<OsString>,
}

impl Words {
    /// `words` are those after `subcommand`.
    pub fn new(subcommand: &str, words: &[OsString]) -> Self {
        let mut parsed = Self::default();
        let mut words = words.iter();
        while let Some(word) = words.next() {
            let text = word.to_string_lossy();
            // From here on the words are the program's own.
            if text == "--" || (subcommand == "run" && !text.starts_with('-')) {
                parsed.all.extend([word].into_iter().chain(words).cloned());
                break;
            }
            let next = WITH_VALUE.split(' ').any(|option| option == text).then(|| words.next()).flatten();
            let (option, value) = match text.split_once('=') {
                Some((option, value)) => (option, Some(OsString::from(value))),
                None => (&*text, next.cloned()),
            };
            match option {
                "--auto" => {
                    parsed.is_auto = true;
                    parsed.paths.extend(value.map(PathBuf::from));
                }
                "--target-dir" => parsed.target_folder = value.map(PathBuf::from),
                "--manifest-path" => parsed.manifest_path = value.map(PathBuf::from),
                "-p" | "--package" => parsed.packages.extend(value.map(|name| name.display().to_string())),
                "-q" | "--quiet" => parsed.is_quiet = true,
                "--offline" | "--frozen" => parsed.is_offline = true,
                "--bin" | "--example" => parsed.names_program = true,
                _ => {}
            }
            if matches!(option, "--auto" | "--target-dir") {
                continue;
            }
            let both = [word].into_iter().chain(next).cloned();
            parsed.all.extend(both.clone());
            if !matches!(option, "--message-format" | "--color" | "--keep-going" | "--no-run" | "--doc") {
                parsed.build.extend(both);
            }
        }
        parsed
    }
}
