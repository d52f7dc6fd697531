//! A program and the processes that it has started.
//!
//! They stay in our process group, where the terminal and the shell's job control expect them. So they are
//! found by their parents, and orphans by a variable that they have inherited.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::process::Child;

use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::signal::{Signal, kill};
use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

pub struct Family {
    /// `NAME=value`
    mark: OsString,
    members: HashSet<Pid>,
}

impl Family {
    /// The child, and no stranger, has this `value` in the variable `name`.
    pub fn of(_: &Child, name: &str, value: &OsStr) -> Self {
        Self { mark: [name.as_ref(), value].join("=".as_ref()), members: HashSet::new() }
    }

    /// `head` is the program itself, unless it has ended. Says whether there was anybody to ask.
    pub fn ask_to_end(&mut self, head: Option<u32>) -> bool {
        self.members = head.map(Pid::from_u32).into_iter().collect();
        self.find_members();
        self.send(Signal::SIGTERM);
        // One that is stopped would not hear it.
        self.send(Signal::SIGCONT);
        !self.members.is_empty()
    }

    /// Whether those who were asked have ended.
    pub fn has_ended(&mut self) -> bool {
        let system = processes(ProcessesToUpdate::Some(&Vec::from_iter(self.members.iter().copied())));
        self.members.retain(|&member| is_running(&system, member));
        self.members.is_empty()
    }

    /// Says whether there was anybody to kill.
    pub fn kill(&mut self) -> bool {
        self.find_members();
        self.send(Signal::SIGKILL);
        !self.members.is_empty()
    }

    fn find_members(&mut self) {
        let mut system = processes(ProcessesToUpdate::All);
        let our_start = system.process(Pid::from_u32(std::process::id())).map_or(0, |us| us.start_time());
        let younger = system.processes().values().filter(|process| process.start_time() >= our_start);
        let younger: Vec<Pid> = younger.map(|process| process.pid()).collect();
        let environment = ProcessRefreshKind::nothing().without_tasks().with_environ(UpdateKind::Always);
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&younger), false, environment);
        loop {
            let known = self.members.len();
            for process in younger.iter().filter_map(|&id| system.process(id)) {
                let is_child = process.parent().is_some_and(|parent| self.members.contains(&parent));
                if is_child || process.environ().contains(&self.mark) {
                    self.members.insert(process.pid());
                }
            }
            if self.members.len() == known {
                break;
            }
        }
        self.members.retain(|&member| is_running(&system, member));
    }

    fn send(&self, signal: Signal) {
        for member in &self.members {
            let _ = kill(nix::unistd::Pid::from_raw(member.as_u32().cast_signed()), signal);
        }
    }
}

fn processes(which: ProcessesToUpdate<'_>) -> System {
    // sysinfo raises the limit on open files, which the next program would inherit.
    let limit = getrlimit(Resource::RLIMIT_NOFILE);
    sysinfo::set_open_files_limit(0);
    let _ = limit.and_then(|(soft, hard)| setrlimit(Resource::RLIMIT_NOFILE, soft, hard));

    let mut system = System::new();
    system.refresh_processes_specifics(which, false, ProcessRefreshKind::nothing().without_tasks());
    system
}

fn is_running(system: &System, id: Pid) -> bool {
    system.process(id).is_some_and(|process| !matches!(process.status(), ProcessStatus::Zombie | ProcessStatus::Dead))
}
