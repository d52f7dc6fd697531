//! Remembers how a program was built that `cargo tune` did not build.

use std::path::Path;

use tune_agent::message::{Hello, Origin};
use tune_agent::read::Description;
use tune_source::CompiledCrate;

use crate::Workspace;
use crate::compiling::LIVE_PRODUCTS;
use crate::store::{BuiltProgram, LastRun, Witness};

/// Listens to one program.
pub(crate) struct Recorder<'a> {
    workspace: &'a Workspace,
    program: BuiltProgram,
    /// The name of its executable. A page's word is not taken for that of a file.
    name: Option<String>,
}

impl<'a> Recorder<'a> {
    /// Gives none for a program of `cargo tune`, whose command tells more than it can.
    pub fn start(workspace: &'a Workspace, hello: &Hello, is_page: bool) -> Option<Self> {
        let executable = Path::new(&hello.clues.executable);
        let is_ours = if is_page {
            // A module does not know who built it.
            LastRun::load(workspace, None).is_some_and(|run| matches!(run.known_from, Witness::Command(_)))
        } else {
            hello.is_launched || executable.ancestors().any(|folder| folder.ends_with(LIVE_PRODUCTS))
        };
        if is_ours || hello.is_auto {
            return None;
        }
        let package = hello.clues.package.clone();
        let program = BuiltProgram { executable: executable.to_owned(), package, ..BuiltProgram::default() };
        let name = executable.file_stem().filter(|_| !is_page).map(|stem| stem.display().to_string());
        let mut recorder = Self { workspace, program, name };
        if let Origin::Site { description } = &hello.clues.origin {
            recorder.learn(description);
        }
        recorder.save();
        Some(recorder)
    }

    /// Takes in the descriptions of sites that the program has read.
    pub fn hear<'text>(&mut self, descriptions: impl Iterator<Item = &'text str>) {
        let known = self.program.features.len();
        descriptions.for_each(|description| self.learn(description));
        if self.program.features.len() > known {
            self.save();
        }
    }

    fn learn(&mut self, description: &str) {
        let compiled = Description::parse(description).and_then(|site| CompiledCrate::parse(site.compiled_crate));
        let Some(CompiledCrate { package, target, features }) = compiled else { return };
        if !self.program.features.contains_key(package) {
            self.program.target = target.map(str::to_owned);
            self.program.features.insert(package.to_owned(), features.into_iter().map(str::to_owned).collect());
        }
    }

    fn save(&self) {
        // The session reports a store that cannot be written, and no edit could then be applied.
        let save = |name| drop(LastRun::save(self.workspace, name, Witness::Program(self.program.clone())));
        save(None);
        if let Some(name) = &self.name {
            save(Some(name));
        }
    }
}
