//! Builds the program of `cargo tune run` again when the host asks.

use std::process::Command;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Instant;

use tune_host::Build;
use tune_launcher::running::{Inspector, Maker, PAUSE, Program};

use super::aside::Aside;
use super::builder::{Builder, Built};
use crate::{compiler, launch};

pub struct Rebuilder<'a> {
    builder: Builder<'a>,
    built: Built,
    aside: Aside,
}

impl<'a> Rebuilder<'a> {
    pub fn new(builder: Builder<'a>, built: Built) -> Self {
        Self { builder, built, aside: Aside::default() }
    }
}

impl Maker for Rebuilder<'_> {
    fn name(&self) -> String {
        self.built.name()
    }

    fn latest(&self) -> (Build, Inspector) {
        let inputs = self.built.inputs.clone();
        (self.built.build.clone(), Box::new(move || inputs.changes()))
    }

    fn command(&mut self) -> &mut Command {
        &mut self.built.command
    }

    fn rebuild(&mut self, program: &mut Program) -> Result<(), String> {
        let shell = program.shell();
        let build = || {
            if let Some(file) = self.built.own_file().filter(|_| cfg!(windows)) {
                let metadata = launch::metadata(self.builder.words)?;
                self.aside.make_way(file, metadata.build_directory.unwrap_or(metadata.target_directory).as_ref());
            }
            self.builder.rebuild(&self.built, &shell)
        };
        match while_wanted(program, build) {
            Some(Ok(built)) => {
                self.built = built;
                Ok(())
            }
            Some(Err(error)) => {
                let error = format!("{error:#}");
                if !program.has_terminal() {
                    shell.warn(format_args!("the build failed, so nothing was restarted\n\n{error}\n"));
                }
                Err(error)
            }
            // If it has replaced the program's file, the old inputs tell.
            None => Err("the build was interrupted".to_owned()),
        }
    }

    fn tidy(&mut self) {
        self.aside.tidy();
    }
}

/// Runs a build, and watches the program meanwhile. Ctrl-C, or the program's end, cancels the build and gives `None`.
fn while_wanted<T>(program: &mut Program, build: impl FnOnce() -> T) -> Option<T> {
    let began = Instant::now();
    let mut is_wanted = true;
    let mut watch = || {
        is_wanted &= program.is_wanted_since(began);
        if !is_wanted {
            compiler::cancel();
        }
    };
    let outcome = std::thread::scope(|scope| {
        let (_is_building, built) = mpsc::channel::<()>();
        scope.spawn(move || {
            while built.recv_timeout(PAUSE) == Err(RecvTimeoutError::Timeout) {
                watch();
            }
            watch();
        });
        build()
    });
    is_wanted.then_some(outcome)
}
