//! A program and the processes that it has started.
//!
//! They stay in our process group, where the terminal and the shell's job control expect them. So they are
//! found by their parents, and orphans by a variable that they have inherited.

pub mod guard;
#[path = "unix_series.rs"]
pub mod series;

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::io;
use std::process::{Child, Command};

use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::signal::{Signal, kill};
use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

use guard::Guard;
use newcomers::Newcomers;

/// A child and its descendants.
pub struct Family {
    /// `NAME=value`
    mark: Option<OsString>,
    newcomers: Newcomers,
    members: HashSet<Pid>,
    /// It cannot be started once our own file has been replaced, and the child runs all the same.
    guard: Option<Guard>,
}

impl Family {
    /// `mark` is a variable's name and value, which the child has and no stranger does.
    pub fn start(command: &mut Command, mark: Option<(&str, &OsStr)>) -> io::Result<(Child, Self)> {
        let guard = Guard::start(mark).ok();
        let family = Self { guard, ..Self::among(Newcomers::from_now_on(), mark) };
        let child = command.spawn()?;
        family.guard.iter().for_each(|guard| guard.watch(Some(child.id())));
        Ok((child, family))
    }

    /// One that another process has started, later than this process.
    fn of_another(mark: Option<(&str, &OsStr)>) -> Self {
        Self::among(Newcomers::since_our_start(), mark)
    }

    fn among(newcomers: Newcomers, mark: Option<(&str, &OsStr)>) -> Self {
        let mark = mark.map(|(name, value)| [name.as_ref(), value].join("=".as_ref()));
        Self { mark, newcomers, members: HashSet::new(), guard: None }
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
        let members = Vec::from_iter(self.members.iter().copied());
        let system = processes(ProcessesToUpdate::Some(&members), UpdateKind::Never);
        self.members.retain(|&member| is_running(&system, member));
        self.members.is_empty()
    }

    /// Says whether there was anybody to kill.
    pub fn kill(&mut self) -> bool {
        self.find_members();
        self.send(Signal::SIGKILL);
        // A stranger may get the head's id.
        self.guard.iter().for_each(|guard| guard.watch(None));
        !self.members.is_empty()
    }

    fn find_members(&mut self) {
        let system = processes(ProcessesToUpdate::Some(&self.newcomers.list()), UpdateKind::Always);
        loop {
            let known = self.members.len();
            for process in system.processes().values() {
                let is_child = process.parent().is_some_and(|parent| self.members.contains(&parent));
                let is_marked = self.mark.as_ref().is_some_and(|mark| process.environ().contains(mark));
                if is_child || is_marked {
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

fn processes(which: ProcessesToUpdate<'_>, environment: UpdateKind) -> System {
    // sysinfo raises the limit on open files, which the next program would inherit.
    let limit = getrlimit(Resource::RLIMIT_NOFILE);
    sysinfo::set_open_files_limit(0);
    let _ = limit.and_then(|(soft, hard)| setrlimit(Resource::RLIMIT_NOFILE, soft, hard));

    let mut system = System::new();
    let details = ProcessRefreshKind::nothing().without_tasks().with_environ(environment);
    system.refresh_processes_specifics(which, false, details);
    system
}

fn is_running(system: &System, id: Pid) -> bool {
    system.process(id).is_some_and(|process| !matches!(process.status(), ProcessStatus::Zombie | ProcessStatus::Dead))
}

/// The processes that began after some moment. Reading the state of all others would be most of a restart's time.
#[cfg(target_os = "linux")]
mod newcomers {
    use std::os::unix::fs::DirEntryExt;

    use super::{HashSet, Pid};

    pub struct Newcomers {
        older: HashSet<(Pid, u64)>,
    }

    impl Newcomers {
        pub fn from_now_on() -> Self {
            Self { older: everybody() }
        }

        /// Who was there at that time is not known, so this leaves nobody out.
        pub fn since_our_start() -> Self {
            Self { older: HashSet::new() }
        }

        pub fn list(&self) -> Vec<Pid> {
            everybody().difference(&self.older).map(|&(id, _)| id).collect()
        }
    }

    /// An id that is used again has another inode.
    fn everybody() -> HashSet<(Pid, u64)> {
        let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
        entries.filter_map(|entry| Some((entry.file_name().to_str()?.parse().ok()?, entry.ino()))).collect()
    }
}

/// The processes that began after this one.
#[cfg(not(target_os = "linux"))]
mod newcomers {
    use super::{Pid, ProcessesToUpdate, UpdateKind, processes};

    pub struct Newcomers;

    impl Newcomers {
        pub fn from_now_on() -> Self {
            Self
        }

        pub fn since_our_start() -> Self {
            Self
        }

        pub fn list(&self) -> Vec<Pid> {
            let system = processes(ProcessesToUpdate::All, UpdateKind::Never);
            let our_start = system.process(Pid::from_u32(std::process::id())).map_or(0, |us| us.start_time());
            let younger = system.processes().values().filter(|process| process.start_time() >= our_start);
            younger.map(|process| process.pid()).collect()
        }
    }
}
