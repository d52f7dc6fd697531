//! A throwaway Cargo project that depends on this checkout.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering};
use std::{env, io, process, thread};

use serde_json::Value;

use crate::checkout::{checkout, cli, outside_tests, shared_target};
use crate::{Game, Outcome};

/// The file that holds a project's `show` function.
pub const GAME: &str = "src/game.rs";

/// Answers each line of input, so that the test decides when values are read.
const MAIN: &str = r#"#![allow(unused)]
mod game;

fn main() {
    for line in std::io::stdin().lines() {
        println!("{}", game::show(&line.unwrap()));
    }
}
"#;

/// A whole [`GAME`] file around the body of its `show` function. The body starts on line 4.
pub fn program(body: &str) -> String {
    format!("use tune_runtime::tune;\n\npub fn show(input: &str) -> String {{\n{body}\n}}\n")
}

/// A package in a temporary folder, which is its own workspace.
#[derive(Debug)]
pub struct Project {
    name: String,
    folder: PathBuf,
}

impl Project {
    /// A project whose [`GAME`] file is `game`, which must define `pub fn show(input: &str) -> String`.
    pub fn new(game: &str) -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        // Cargo tells packages in one target folder apart by name, not by where their workspace is.
        let (name, folder) = loop {
            let name = format!("game_{}_{:03}", process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
            let folder = dunce::canonicalize(env::temp_dir()).unwrap().join(&name);
            match fs::create_dir(&folder) {
                // A failed test has left it, and Windows soon gives a process's id to another.
                Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {}
                made => break made.map(|()| (name, folder)).unwrap(),
            }
        };
        let project = Self { name, folder };
        project.add_runtime();
        project.write("src/main.rs", MAIN);
        project.write(GAME, game);
        project
    }

    /// The same, with no dependency on tune.
    pub fn plain(game: &str) -> Self {
        let project = Self::new(game);
        project.depend_on("");
        project.cargo(&["generate-lockfile", "--quiet"]).exits(0);
        project
    }

    /// A project whose `show` function has this body.
    pub fn showing(body: &str) -> Self {
        Self::new(&program(body))
    }

    /// The manifest line for the runtime, with more keys such as `default-features = false`.
    pub fn runtime(keys: &str) -> String {
        let comma = if keys.is_empty() { "" } else { ", " };
        format!("tune-runtime = {{ path = {:?}{comma}{keys} }}\n", checkout().join("tune-runtime"))
    }

    /// Replaces the manifest from `[dependencies]` on.
    pub fn depend_on(&self, dependencies: &str) {
        let settings = "[workspace]\n[profile.dev]\ndebug = false\nincremental = false\n";
        self.write("Cargo.toml", format!("{settings}{}", manifest(&self.name, dependencies)));
    }

    /// Makes the runtime the only dependency, with the checkout's lock file. Other versions would be compiled anew.
    pub fn add_runtime(&self) {
        self.depend_on(&Self::runtime(""));
        self.write("Cargo.lock", fs::read(checkout().join("Cargo.lock")).unwrap());
    }

    /// Has release builds optimise only the workspace and `tune-runtime`.
    ///
    /// The crates behind the runtime take a minute to optimise, and a build that is not live links few of them.
    pub fn optimise_only_what_ships(&self) {
        // In a manifest, cargo would warn of a package that the project lacks.
        let settings = "[profile.release.package]\n'*'.opt-level = 0\ntune-runtime.opt-level = 3\n";
        self.write("../.cargo/config.toml", settings);
    }

    /// Writes a library that uses the runtime, and returns the manifest line to depend on it as `alias`.
    ///
    /// A `folder` that starts with `../` is outside the workspace.
    pub fn library(&self, folder: &str, alias: &str, source: &str) -> String {
        let package = format!("{}_{alias}", self.name);
        self.write(format!("{folder}/Cargo.toml"), manifest(&package, &Self::runtime("")));
        self.write(format!("{folder}/src/lib.rs"), source);
        format!("{alias} = {{ path = {folder:?}, package = {package:?} }}\n")
    }

    /// The name of the package and of its executable.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The workspace's root.
    pub fn root(&self) -> PathBuf {
        self.folder.join("workspace")
    }

    /// The absolute form of a path in the workspace.
    pub fn path(&self, file: impl AsRef<Path>) -> PathBuf {
        self.root().join(file)
    }

    /// Writes a file in place, making its folders.
    pub fn write(&self, file: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.path(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// Writes a file beside its place and renames it there, as many editors do.
    pub fn write_by_rename(&self, file: &str, contents: impl AsRef<[u8]>) {
        let draft = format!("{file}.draft");
        self.write(&draft, contents);
        fs::rename(self.path(draft), self.path(file)).unwrap();
    }

    /// Reads a file.
    #[track_caller]
    pub fn read(&self, file: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    /// The [`GAME`] file as it is now.
    pub fn source(&self) -> String {
        self.read(GAME)
    }

    /// Saves the [`GAME`] file with its only `old` replaced by `new`.
    #[track_caller]
    pub fn edit(&self, old: &str, new: &str) {
        let source = self.source();
        assert_eq!(source.matches(old).count(), 1, "{old:?} in:\n{source}");
        self.write(GAME, source.replace(old, new));
    }

    /// A command that runs at the root as if a user had typed it, with the panel on any free port.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = outside_tests(program);
        command.current_dir(self.root()).env("CARGO_TARGET_DIR", shared_target()).env("TUNE_ADDR", "127.0.0.1:0");
        command
    }

    /// Runs cargo.
    pub fn cargo(&self, arguments: &[&str]) -> Outcome {
        Outcome::of(self.command("cargo").args(arguments))
    }

    /// `cargo tune` with arguments, not yet started.
    pub fn tune_command(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(cli());
        command.arg("tune").args(arguments);
        command
    }

    /// Runs `cargo tune`.
    pub fn tune(&self, arguments: &[&str]) -> Outcome {
        Outcome::of(&mut self.tune_command(arguments))
    }

    /// The values that `cargo tune list` reports.
    #[track_caller]
    pub fn listed(&self) -> Vec<Value> {
        let printed = self.tune(&["list", "--message-format", "json"]).exits(0);
        let document: Value = serde_json::from_str(&printed.stdout).unwrap();
        document["values"].as_array().unwrap().clone()
    }

    /// Makes a debug build, and returns the executable.
    #[track_caller]
    pub fn build(&self) -> PathBuf {
        self.cargo(&["build", "--quiet"]).exits(0);
        shared_target().join("debug").join(&self.name).with_extension(env::consts::EXE_EXTENSION)
    }

    /// Makes a release build, and returns the executable. Most tests want [`Self::optimise_only_what_ships`] first.
    #[track_caller]
    pub fn build_release(&self) -> PathBuf {
        self.cargo(&["build", "--quiet", "--release"]).exits(0);
        shared_target().join("release").join(&self.name).with_extension(env::consts::EXE_EXTENSION)
    }

    /// Makes a debug build with `--auto`, and returns the executable.
    #[track_caller]
    pub fn build_auto(&self) -> PathBuf {
        self.tune(&["build", "--auto", "--quiet"]).exits(0);
        shared_target().join("tune/auto/debug").join(&self.name).with_extension(env::consts::EXE_EXTENSION)
    }

    /// Starts an executable as it is, whatever has become of its source.
    #[track_caller]
    pub fn launch(&self, executable: &Path) -> Game {
        Game::start(&mut self.command(executable))
    }

    /// Builds the project and starts it.
    #[track_caller]
    pub fn start(&self) -> Game {
        self.launch(&self.build())
    }

    fn remove_artifacts(&self) {
        // `/tmp/a` is mirrored in `tmp/a`, and `C:\a` in `C\a`.
        let mirrored = self.folder.to_str().unwrap().trim_start_matches('/').replacen(':', "", 1);
        let _ = fs::remove_dir_all(shared_target().join("tune/source").join(mirrored));
        for profile in
            ["debug", "release", "tune/auto/debug", "tune/auto/release", "tune/live/release", "tune/live-build/release"]
        {
            for kind in ["", "deps", "build", ".fingerprint", "incremental"] {
                let entries = fs::read_dir(shared_target().join(profile).join(kind));
                for entry in entries.into_iter().flatten().flatten() {
                    if entry.file_name().to_string_lossy().contains(&self.name) {
                        let _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
                    }
                }
            }
        }
    }
}

impl Drop for Project {
    fn drop(&mut self) {
        if thread::panicking() {
            eprintln!("the project is kept in {}", self.root().display());
        } else {
            let _ = fs::remove_dir_all(&self.folder);
            self.remove_artifacts();
        }
    }
}

fn manifest(name: &str, dependencies: &str) -> String {
    format!("[package]\nname = {name:?}\nversion = \"0.1.0\"\nedition = \"2024\"\n[dependencies]\n{dependencies}")
}
