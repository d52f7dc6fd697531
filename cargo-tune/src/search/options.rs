//! The options that `optimize`, `rank` and `trial` share.

use std::ffi::OsString;
use std::num::NonZero;
use std::time::Duration;

use clap::Args;
use regex::bytes::{Regex, RegexBuilder};

use crate::arguments::Global;
use crate::words::Words;

/// Stands for a seed in the program's arguments.
pub const SEED: &str = "{seed}";

#[derive(Args)]
pub struct TrialOptions {
    #[command(flatten)]
    pub goal: Goal,
    /// Reject a run whose output does not match; may be repeated
    #[arg(long, value_name = "REGEX", value_parser = pattern)]
    pub require: Vec<Regex>,
    /// End a run after this long, such as `30s` [default: ten times the baseline's, and an hour for that]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub timeout: Option<Duration>,
    /// End a run that holds more memory
    #[arg(long, value_name = "MIB", default_value = "4096")]
    pub max_memory: NonZero<u32>,
    #[command(flatten)]
    cargo: CargoOptions,
    /// The program's own arguments, in which `{seed}` stands for a number that tune chooses
    #[arg(last = true, value_name = "ARGS")]
    pub arguments: Vec<OsString>,
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct Goal {
    /// The score, where more is better: the first group of the last match in the program's output
    #[arg(long, alias = "maximise", value_name = "REGEX", value_parser = score_pattern)]
    maximize: Option<Regex>,
    /// The score, where less is better
    #[arg(long, alias = "minimise", value_name = "REGEX", value_parser = score_pattern)]
    minimize: Option<Regex>,
    /// The score is the run's time in seconds, and less is better
    #[arg(long)]
    time_it: bool,
}

#[derive(Args)]
pub struct Jobs {
    /// How many trials run at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

/// Those of `cargo run`. Its `--jobs` and `--message-format` are ours here.
#[derive(Args)]
struct CargoOptions {
    /// Build with the release profile
    #[arg(short, long, help_heading = "Cargo's options")]
    release: bool,
    /// Build with this profile
    #[arg(long, value_name = "NAME", help_heading = "Cargo's options")]
    profile: Option<String>,
    /// Run this binary
    #[arg(long, value_name = "NAME", help_heading = "Cargo's options")]
    bin: Option<String>,
    /// Run this example
    #[arg(long, value_name = "NAME", help_heading = "Cargo's options")]
    example: Option<String>,
    /// Switch on these features. Cargo's other options for a build work too.
    #[arg(short = 'F', long, help_heading = "Cargo's options")]
    features: Vec<String>,
    #[arg(long, hide = true)]
    all_features: bool,
    #[arg(long, hide = true)]
    no_default_features: bool,
    #[arg(long, hide = true)]
    target: Option<String>,
    #[arg(long, hide = true)]
    target_dir: Option<String>,
    #[arg(long, hide = true)]
    config: Vec<String>,
    #[arg(short = 'Z', hide = true)]
    unstable: Vec<String>,
    #[arg(long, hide = true)]
    offline: bool,
    #[arg(long, hide = true)]
    locked: bool,
    #[arg(long, hide = true)]
    frozen: bool,
    #[arg(long, hide = true)]
    ignore_rust_version: bool,
    /// It is implied.
    #[arg(long, hide = true)]
    auto: bool,
}

impl TrialOptions {
    /// The words of the `cargo tune run --auto` that builds the same program.
    pub fn words(&self, global: &Global) -> Words {
        let cargo = &self.cargo;
        let switches = [
            ("--auto", true),
            ("--release", cargo.release),
            ("--all-features", cargo.all_features),
            ("--no-default-features", cargo.no_default_features),
            ("--offline", cargo.offline),
            ("--locked", cargo.locked),
            ("--frozen", cargo.frozen),
            ("--ignore-rust-version", cargo.ignore_rust_version),
        ];
        let with_values = [
            ("--package", &global.package[..]),
            ("--profile", cargo.profile.as_slice()),
            ("--bin", cargo.bin.as_slice()),
            ("--example", cargo.example.as_slice()),
            ("--features", &cargo.features),
            ("--target", cargo.target.as_slice()),
            ("--target-dir", cargo.target_dir.as_slice()),
            ("--config", &cargo.config),
            ("-Z", &cargo.unstable),
        ];
        let mut words: Vec<OsString> = switches.iter().filter(|(_, is_on)| *is_on).map(|it| it.0.into()).collect();
        for (option, values) in with_values {
            words.extend(values.iter().flat_map(|value| [option.into(), value.into()]));
        }
        words.extend(global.manifest_path.iter().flat_map(|path| ["--manifest-path".into(), path.into()]));
        Words::new("run", &words)
    }

    pub fn has_seed(&self) -> bool {
        self.arguments.iter().any(|argument| argument.to_str().is_some_and(|text| text.contains(SEED)))
    }

    /// All that decides what a trial scores, apart from the source and the values.
    pub fn describe(&self, global: &Global) -> String {
        let CargoOptions { release, profile, bin, example, features, all_features, no_default_features, .. } =
            &self.cargo;
        let build = (&global.package, release, profile, bin, example, features, all_features, no_default_features);
        let required: Vec<&str> = self.require.iter().map(Regex::as_str).collect();
        let goal = (self.goal.is_maximized(), self.goal.pattern().map(Regex::as_str), required);
        let arguments: Vec<_> = self.arguments.iter().map(|argument| argument.to_string_lossy()).collect();
        let limits = (self.timeout.map(|limit| limit.as_secs_f64()), self.max_memory);
        serde_json::json!([build, self.cargo.config, goal, limits, arguments]).to_string()
    }
}

impl Goal {
    /// `None` if the score is the time.
    pub fn pattern(&self) -> Option<&Regex> {
        self.maximize.as_ref().or(self.minimize.as_ref())
    }

    pub fn is_maximized(&self) -> bool {
        self.maximize.is_some()
    }

    /// Turns a score into a merit, of which more is always better, and back.
    pub fn merit(&self, score: f64) -> f64 {
        if self.is_maximized() { score } else { -score }
    }
}

impl Jobs {
    pub fn count(&self) -> usize {
        self.jobs.map_or_else(|| std::thread::available_parallelism().map_or(1, NonZero::get), usize::from)
    }
}

/// `^` and `$` are the ends of a line.
fn pattern(text: &str) -> Result<Regex, regex::Error> {
    RegexBuilder::new(text).multi_line(true).crlf(true).build()
}

fn score_pattern(text: &str) -> Result<Regex, String> {
    let pattern = pattern(text).map_err(|error| error.to_string())?;
    if pattern.captures_len() == 1 {
        return Err(r"put brackets around the number, as in `score: (\S+)`".to_owned());
    }
    Ok(pattern)
}

pub fn duration(text: &str) -> Result<Duration, String> {
    const YEAR: Duration = Duration::from_secs(365 * 24 * 3600);
    let duration = humantime::parse_duration(text).map_err(|error| error.to_string())?;
    if duration.is_zero() || duration > YEAR {
        return Err("give a time above zero and of at most a year".to_owned());
    }
    Ok(duration)
}
