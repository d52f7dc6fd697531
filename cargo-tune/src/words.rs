//! Picks our options out of a cargo command line, and the few of cargo's own options that matter to it.

use std::ffi::OsString;
use std::path::PathBuf;

/// The options that may have their value in the next word.
const WITH_VALUE: &str = "-p --package --exclude --bin --example --test --bench -F --features --target --target-dir \
                          --profile -j --jobs -m --manifest-path --message-format --color --config -Z \
                          --artifact-dir --only --out --include";

#[derive(Clone, Default)]
pub struct Words {
    /// Whether `--auto` is there, and the paths that it names.
    pub is_auto: bool,
    pub paths: Vec<PathBuf>,
    /// The patterns of `--only`, which implies `--auto`.
    pub only: Vec<String>,
    /// Set by `--share`, with its address.
    pub share: Option<Option<String>>,
    pub pack: PackWords,
    pub manifest_path: Option<PathBuf>,
    pub target_folder: Option<PathBuf>,
    pub packages: Vec<String>,
    pub is_quiet: bool,
    pub names_program: bool,
    /// The value of `--profile`, or `release`.
    pub profile: Option<String>,
    pub targets: Vec<String>,
    /// The values of `--config`.
    pub settings: Vec<String>,
    /// The options that choose features, each in one word.
    pub features: Vec<String>,
    pub artifact_folder: Option<PathBuf>,
    /// Cargo's options, less those that say where its products go.
    pub options: Vec<OsString>,
    /// Those that do say so.
    pub folder_options: Vec<OsString>,
    /// The words after all these, which are the program's own.
    pub rest: Vec<OsString>,
    /// The options that say what to build.
    pub build: Vec<OsString>,
}

/// The options that only `pack` has.
#[derive(Clone, Default)]
pub struct PackWords {
    /// Whether the command is `pack`.
    pub is_asked: bool,
    pub out: Option<PathBuf>,
    pub included: Vec<PathBuf>,
    pub is_pinned: bool,
}

impl Words {
    /// `words` are those after `subcommand`.
    pub fn new(subcommand: &str, words: &[OsString]) -> Self {
        let mut parsed = Self::default();
        parsed.pack.is_asked = subcommand == "pack";
        let mut words = words.iter().peekable();
        while let Some(word) = words.next() {
            let text = word.to_string_lossy();
            if text == "--" || (subcommand == "run" && !text.starts_with('-')) {
                parsed.rest.extend([word].into_iter().chain(words).cloned());
                break;
            }
            let (option, attached) = parsed.split(&text);
            // Any other word after `--share` is the program's.
            let is_address = |word: &&OsString| tune_host::Host::is_address(&word.to_string_lossy());
            let has_address = option == "--share" && words.peek().is_some_and(is_address);
            let takes_next = attached.is_none() && (has_address || WITH_VALUE.split(' ').any(|known| known == option));
            let next = if takes_next { words.next() } else { None };
            let value = attached.map(OsString::from).or(next.cloned());
            let value_text = value.as_ref().map(|value| value.display().to_string());
            if parsed.take_own(subcommand, &option, value.clone()) {
                continue;
            }
            match &*option {
                "--auto" => {
                    parsed.is_auto = true;
                    parsed.paths.extend(value.map(PathBuf::from));
                }
                "--only" => {
                    parsed.is_auto = true;
                    parsed.only.extend(value_text);
                }
                "--target-dir" => parsed.target_folder = value.map(PathBuf::from),
                "-m" | "--manifest-path" => parsed.manifest_path = value.map(PathBuf::from),
                "-p" | "--package" => parsed.packages.extend(value_text),
                "--artifact-dir" => parsed.artifact_folder = value.map(PathBuf::from),
                "--profile" => parsed.profile = value_text,
                "--release" => parsed.profile = Some("release".to_owned()),
                "--target" => parsed.targets.extend(value_text),
                "--config" => parsed.settings.extend(value_text),
                "-F" | "--features" => parsed.features.extend(value_text.map(|names| format!("--features={names}"))),
                "--all-features" | "--no-default-features" => parsed.features.push(option.clone()),
                "--quiet" => parsed.is_quiet = true,
                "--bin" | "--example" => parsed.names_program = true,
                _ => {}
            }
            let both = [word].into_iter().chain(next).cloned();
            if matches!(&*option, "--target-dir" | "--artifact-dir") {
                parsed.folder_options.extend(both);
                continue;
            }
            if matches!(&*option, "--auto" | "--only") {
                continue;
            }
            parsed.options.extend(both.clone());
            if !matches!(&*option, "--message-format" | "--color" | "--keep-going" | "--no-run" | "--doc") {
                parsed.build.extend(both);
            }
        }
        parsed
    }

    /// Takes an option that only one of our commands has. Says whether it was one.
    fn take_own(&mut self, subcommand: &str, option: &str, value: Option<OsString>) -> bool {
        match (subcommand, option) {
            ("run", "--share") => self.share = Some(value.map(|value| value.display().to_string())),
            ("pack", "--out") => self.pack.out = value.map(PathBuf::from),
            ("pack", "--include") => self.pack.included.extend(value.map(PathBuf::from)),
            ("pack", "--pinned") => self.pack.is_pinned = true,
            _ => return false,
        }
        true
    }

    /// Whether the profile is one that no release is built with.
    pub fn is_dev(&self) -> bool {
        matches!(self.profile.as_deref(), None | Some("dev" | "debug" | "test"))
    }

    /// An option, and the value in the same word. Takes in the switches that lead a word such as `-qrpgame`.
    fn split<'a>(&mut self, word: &'a str) -> (String, Option<&'a str>) {
        let Some(letters) = word.strip_prefix('-').filter(|letters| !letters.starts_with('-')) else {
            return word
                .split_once('=')
                .map_or((word.to_owned(), None), |(option, value)| (option.into(), Some(value)));
        };
        let rest = letters.trim_start_matches(['q', 'r', 'v']);
        let switches = &letters[..letters.len() - rest.len()];
        self.is_quiet |= switches.contains('q');
        if switches.contains('r') {
            self.profile = Some("release".to_owned());
        }
        let (letter, value) = rest.split_at_checked(1).unwrap_or_default();
        (format!("-{letter}"), Some(value.trim_start_matches('=')).filter(|value| !value.is_empty()))
    }
}
