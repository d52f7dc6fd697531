//! Families that are started one after another, each for a moment. Ctrl-C does not reach them.

use std::ffi::OsStr;
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::{io, ptr};

use windows_sys::Win32::System::JobObjects::{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation, QueryInformationJobObject,
};
use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

use super::Family;

/// The family that runs now, if there is one.
pub struct Series(Option<Family>);

impl Series {
    /// The variable that marks each head's descendants is not needed here.
    pub fn new(_mark: (&str, &OsStr)) -> Self {
        Self(None)
    }

    /// Starts the next head.
    pub fn start(&mut self, command: &mut Command) -> io::Result<Child> {
        let (child, family) = Family::start(command.creation_flags(CREATE_NEW_PROCESS_GROUP), None)?;
        self.0 = Some(family);
        Ok(child)
    }

    /// The most bytes of memory that the running family has held.
    pub fn memory(&mut self) -> u64 {
        let Some(job) = self.0.as_ref().and_then(|family| family.job.as_ref()) else { return 0 };
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: the handle is open while `job` lives, and `limits` has the type and the size that the class asks for.
        unsafe { QueryInformationJobObject(job.handle() as _, class, (&raw mut limits).cast(), size, ptr::null_mut()) };
        limits.PeakJobMemoryUsed as u64
    }

    /// Kills the head, if it still runs, and all that it has started.
    pub fn kill(&mut self) {
        if let Some(mut family) = self.0.take() {
            family.kill();
        }
    }

    /// No process can leave its job.
    pub fn kill_strays(&mut self) {}
}

impl Drop for Series {
    fn drop(&mut self) {
        self.kill();
    }
}
