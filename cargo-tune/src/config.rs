//! The few settings of cargo's configuration that we must know before cargo runs.
//!
//! Stable cargo has no command that prints them, and cargo-config2 reads neither `include` nor `--config`.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use cargo_metadata::cargo_platform::{Cfg, Platform};
use toml_edit::{DocumentMut, Item};

use crate::child;

/// Cargo refuses files that include each other. This only keeps us from following them for ever.
const DEEPEST_INCLUDE: usize = 32;

pub struct Config {
    /// Those of `--config`, which outrank the environment. In both lists the strongest is first.
    given: Vec<Layer>,
    files: Vec<Layer>,
    /// Where cargo looks for files, whether or not there are any.
    places: Vec<PathBuf>,
}

/// One file, or one `--config KEY=VALUE`.
struct Layer {
    table: DocumentMut,
    file: Option<PathBuf>,
    /// What its paths are relative to.
    base: PathBuf,
}

struct Setting {
    /// A string, or the strings of an array.
    words: Vec<String>,
    is_array: bool,
    base: PathBuf,
}

/// A program and its first arguments.
pub type CommandLine = (PathBuf, Vec<String>);

impl Config {
    /// As cargo sees it in the current folder. `settings` are the values of `--config`.
    pub fn load(settings: &[String]) -> Result<Self> {
        let here = env::current_dir().context("cannot find the current folder")?;
        let mut config = Self { given: Vec::new(), files: Vec::new(), places: Vec::new() };
        for setting in settings.iter().rev() {
            if Path::new(setting).is_file() {
                read_file(&here.join(setting), 0, &mut config.given)?;
            } else {
                let table = setting.parse().with_context(|| format!("cannot read `--config {setting}`"))?;
                add_layer(Layer { table, file: None, base: here.clone() }, &here, 0, &mut config.given)?;
            }
        }
        let home = env::var_os("CARGO_HOME").map(|home| here.join(home));
        let home = home.or_else(|| Some(env::home_dir()?.join(".cargo")));
        for folder in here.ancestors().map(|folder| folder.join(".cargo")).chain(home) {
            let places = ["config", "config.toml"].map(|name| folder.join(name));
            if let Some(file) = places.iter().find(|it| it.is_file()) {
                read_file(file, 0, &mut config.files)?;
            }
            config.places.extend(places);
        }
        Ok(config)
    }

    /// The files that it was read from, and those that would be read if they were there.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.given.iter().chain(&self.files).filter_map(|layer| layer.file.as_ref()).chain(&self.places)
    }

    /// The compiler that cargo will run.
    pub fn rustc(&self) -> Command {
        Command::new(self.tool("rustc").unwrap_or("rustc".into()))
    }

    /// The user's own wrapper of rustc for the workspace's members.
    pub fn workspace_wrapper(&self) -> Option<PathBuf> {
        self.tool("rustc-workspace-wrapper")
    }

    /// The targets of a build whose `--target` options are `named`. With none it is for this machine.
    pub fn targets(&self, named: &[String]) -> Result<Vec<String>> {
        let mut targets = named.to_vec();
        if targets.is_empty() {
            // Cargo joins the arrays of all layers, and otherwise takes the strongest string.
            for setting in self.all(&["build", "target"]) {
                let in_place = |name: &String| setting.base.join(name).display().to_string();
                targets.extend(
                    setting.words.iter().map(|it| if it.ends_with(".json") { in_place(it) } else { it.clone() }),
                );
                if !setting.is_array {
                    break;
                }
            }
        }
        for target in targets.iter_mut().filter(|target| *target == "host-tuple") {
            *target = self.host()?;
        }
        targets.sort();
        targets.dedup();
        Ok(targets)
    }

    /// This machine's target.
    pub fn host(&self) -> Result<String> {
        Ok(child::output(self.rustc().args(["--print", "host-tuple"]))?.trim().to_owned())
    }

    /// What cargo starts the programs of `target` with.
    pub fn runner(&self, target: &str) -> Result<Option<CommandLine>> {
        let mut setting = self.all(&["target", short_name(target), "runner"]).next();
        for condition in self.conditions_of_runners() {
            if setting.is_none() && condition.parse::<Platform>()?.matches(target, &self.cfgs(target)?) {
                setting = self.all(&["target", condition, "runner"]).next();
            }
        }
        let Some(Setting { mut words, is_array, base }) = setting else { return Ok(None) };
        if !is_array {
            words = words.concat().split_whitespace().map(str::to_owned).collect();
        }
        Ok(words.split_first().map(|(program, arguments)| (program_at(&base, program), arguments.to_vec())))
    }

    /// Whether a `--config` that replaces the runner of `target` must be a string. Cargo refuses to change its type.
    pub fn has_string_as_runner(&self, target: &str) -> bool {
        let key = ["target", short_name(target), "runner"];
        self.given.iter().chain(&self.files).filter_map(|layer| layer.get(&key)).any(|setting| !setting.is_array)
    }

    /// Whether cargo fails a build that has warnings.
    pub fn denies_warnings(&self) -> bool {
        self.all(&["build", "warnings"]).next().is_some_and(|setting| setting.words == ["deny"])
    }

    /// The lock file, if it is not the one at the workspace's root.
    pub fn lock_file(&self) -> Option<PathBuf> {
        self.all(&["resolver", "lockfile-path"]).next().map(|setting| setting.base.join(setting.words.concat()))
    }

    /// A variable such as `RUSTC` outranks every form of `build.rustc`. An empty name means none.
    fn tool(&self, name: &str) -> Option<PathBuf> {
        let setting = from_environment(&variable_name(&[name])).or_else(|| self.all(&["build", name]).next())?;
        let program = setting.words.concat();
        (!program.is_empty()).then(|| program_at(&setting.base, &program))
    }

    /// Every value of a key, the strongest first.
    fn all<'a>(&'a self, key: &'a [&str]) -> impl Iterator<Item = Setting> + 'a {
        let in_layers = |layers: &'a [Layer]| layers.iter().filter_map(|layer| layer.get(key));
        let variable = from_environment(&format!("CARGO_{}", variable_name(key)));
        in_layers(&self.given).chain(variable).chain(in_layers(&self.files))
    }

    /// Each `cfg(…)` of a `[target]` table that has a runner.
    fn conditions_of_runners(&self) -> impl Iterator<Item = &str> {
        let tables = self.given.iter().chain(&self.files).filter_map(|it| it.table.get("target")?.as_table_like());
        let entries = tables.flat_map(|table| table.iter());
        entries.filter(|(name, table)| name.starts_with("cfg(") && table.get("runner").is_some()).map(|(name, _)| name)
    }

    fn cfgs(&self, target: &str) -> Result<Vec<Cfg>> {
        let printed = child::output(self.rustc().args(["--print", "cfg", "--target", target]))?;
        Ok(printed.lines().flat_map(str::parse).collect())
    }
}

impl Layer {
    fn get(&self, key: &[&str]) -> Option<Setting> {
        let item = key.iter().try_fold(self.table.as_item(), |item, part| item.get(part))?;
        let words = match item.as_array() {
            Some(array) => array.iter().filter_map(|word| word.as_str()).map(str::to_owned).collect(),
            None => vec![item.as_str()?.to_owned()],
        };
        Some(Setting { words, is_array: item.is_array(), base: self.base.clone() })
    }
}

/// How a target is called in keys and folders. It may be given as the path of a file that describes it.
pub fn short_name(target: &str) -> &str {
    match target.strip_suffix(".json") {
        Some(path) => path.rsplit(['/', '\\']).next().unwrap_or(path),
        None => target,
    }
}

fn read_file(path: &Path, depth: usize, layers: &mut Vec<Layer>) -> Result<()> {
    ensure!(depth < DEEPEST_INCLUDE, "{} includes itself", path.display());
    let read = || Ok::<_, anyhow::Error>(std::fs::read_to_string(path)?.parse()?);
    let table = read().with_context(|| format!("cannot read {}", path.display()))?;
    let folder = path.parent().unwrap_or(path);
    add_layer(
        Layer { table, file: Some(path.to_owned()), base: folder.parent().unwrap_or(folder).to_owned() },
        folder,
        depth,
        layers,
    )
}

/// Adds a layer, and below it the files that it includes from `folder`.
fn add_layer(mut layer: Layer, folder: &Path, depth: usize, layers: &mut Vec<Layer>) -> Result<()> {
    let includes = layer.table.remove("include").and_then(|item| item.into_value().ok());
    layers.push(layer);
    let includes: Vec<Item> = includes.iter().filter_map(|it| it.as_array()).flatten().map(Item::from).collect();
    for include in includes.iter().rev() {
        let Some(name) = include.get("path").unwrap_or(include).as_str() else { continue };
        let path = folder.join(name);
        let is_optional = include.get("optional").and_then(Item::as_bool) == Some(true);
        if path.exists() || !is_optional {
            // Without its `..`, since paths in it are relative to the folder above its own.
            read_file(&tune_host::paths::resolved(&path).unwrap_or(path), depth + 1, layers)?;
        }
    }
    Ok(())
}

fn variable_name(key: &[&str]) -> String {
    key.join("_").replace(['-', '.'], "_").to_uppercase()
}

fn from_environment(name: &str) -> Option<Setting> {
    Some(Setting { words: vec![env::var(name).ok()?], is_array: false, base: env::current_dir().ok()? })
}

/// A bare name is looked for on the path.
fn program_at(base: &Path, program: &str) -> PathBuf {
    if program.contains(['/', '\\']) { base.join(program) } else { program.into() }
}
