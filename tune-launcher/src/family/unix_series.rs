//! Families that are started one after another, each for a moment. They share a guard, which is slow to start.
//!
//! Each has a process group of its own, so it is quick to end, and Ctrl-C does not reach it.

use std::ffi::OsStr;
use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use nix::sys::signal::{Signal, killpg};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use super::{Family, Guard, Newcomers};
use crate::child::{KILL_PATIENCE, wait_until};

/// The family that runs now, if there is one.
pub struct Series {
    family: Family,
    head: Option<u32>,
}

impl Series {
    /// `mark` is a variable's name and value, which each head has and no stranger does.
    pub fn new(mark: (&str, &OsStr)) -> Self {
        let guard = Guard::start(Some(mark)).ok();
        Self { family: Family { guard, ..Family::among(Newcomers::from_now_on(), Some(mark)) }, head: None }
    }

    /// Starts the next head.
    pub fn start(&mut self, command: &mut Command) -> io::Result<Child> {
        let child = command.process_group(0).spawn()?;
        self.head = Some(child.id());
        self.family.guard.iter().for_each(|guard| guard.watch(self.head));
        Ok(child)
    }

    /// The bytes of memory that the running family holds.
    pub fn memory(&mut self) -> u64 {
        self.family.members = self.head.map(Pid::from_u32).into_iter().collect();
        self.family.find_members();
        let (mut system, members) = (System::new(), Vec::from_iter(self.family.members.iter().copied()));
        let details = ProcessRefreshKind::nothing().without_tasks().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&members), false, details);
        system.processes().values().map(sysinfo::Process::memory).sum()
    }

    /// Kills the head, if it still runs, and all that have stayed in its group.
    pub fn kill(&mut self) {
        if let Some(head) = self.head.take() {
            let _ = killpg(nix::unistd::Pid::from_raw(head.cast_signed()), Signal::SIGKILL);
            self.family.guard.iter().for_each(|guard| guard.watch(None));
        }
    }

    /// Kills those too that have left their group. It takes a look at every new process.
    pub fn kill_strays(&mut self) {
        self.family.members.clear();
        wait_until(KILL_PATIENCE, || !self.family.kill());
    }
}

impl Drop for Series {
    fn drop(&mut self) {
        self.kill();
        self.kill_strays();
    }
}
