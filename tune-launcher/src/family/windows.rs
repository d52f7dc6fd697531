//! A program and the processes that it has started, held in a job object.
//!
//! The system closes our handle to it however we end, and so ends them too if we are killed.

#![expect(unsafe_code)]

#[path = "windows_series.rs"]
pub mod series;

use std::ffi::OsStr;
use std::os::windows::io::{AsHandle, AsRawHandle, OwnedHandle};
use std::process::{Child, Command};
use std::{io, ptr};

use win32job::{ExtendedLimitInfo, Job};
use windows_sys::Win32::Foundation::HWND;
use windows_sys::Win32::System::JobObjects::TerminateJobObject;
use windows_sys::Win32::System::Threading::TerminateProcess;
use windows_sys::Win32::UI::WindowsAndMessaging::{
    FindWindowExW, GWL_EXSTYLE, GetWindowLongW, GetWindowThreadProcessId, IsWindowVisible, PostMessageW, WM_CLOSE,
    WS_EX_TOOLWINDOW,
};

/// A child and its descendants.
pub struct Family {
    head: Option<OwnedHandle>,
    /// A sandbox may forbid one.
    job: Option<Job>,
    /// The processes that have windows, and were asked to close them.
    asked: Vec<usize>,
}

impl Family {
    /// The variable that marks the child's descendants is not needed here.
    pub fn start(command: &mut Command, _mark: Option<(&str, &OsStr)>) -> io::Result<(Child, Self)> {
        let child = command.spawn()?;
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close()).ok();
        let job = job.filter(|job| job.assign_process(child.as_raw_handle() as isize).is_ok());
        let head = child.as_handle().try_clone_to_owned().ok();
        Ok((child, Self { head, job, asked: Vec::new() }))
    }

    /// Closes their windows, and says whether there were any. A console's Ctrl-C would reach the shell too.
    pub fn ask_to_end(&mut self, head: Option<u32>) -> bool {
        let mut members = self.members();
        members.extend(head.map(|id| id as usize));
        self.asked.clear();
        for window in top_level_windows() {
            let mut owner = 0;
            // SAFETY: these calls check the handle, and `owner` outlives the call that writes it.
            let is_asked = unsafe {
                GetWindowThreadProcessId(window, &mut owner);
                // winit's message window counts as visible, but is a tool window, which the taskbar leaves out too.
                members.contains(&(owner as usize))
                    && IsWindowVisible(window) != 0
                    && GetWindowLongW(window, GWL_EXSTYLE).cast_unsigned() & WS_EX_TOOLWINDOW == 0
                    && PostMessageW(window, WM_CLOSE, 0, 0) != 0
            };
            if is_asked {
                self.asked.push(owner as usize);
            }
        }
        !self.asked.is_empty()
    }

    /// Whether those who were asked have ended.
    pub fn has_ended(&mut self) -> bool {
        !self.members().iter().any(|member| self.asked.contains(member))
    }

    /// Says whether there was anybody to kill.
    pub fn kill(&mut self) -> bool {
        let has_members = !self.members().is_empty();
        // SAFETY: both handles are open for as long as `self` lives.
        unsafe {
            if let Some(job) = &self.job {
                TerminateJobObject(job.handle() as _, 1);
            } else if let Some(head) = &self.head {
                TerminateProcess(head.as_raw_handle(), 1);
            }
        }
        has_members
    }

    fn members(&self) -> Vec<usize> {
        self.job.as_ref().and_then(|job| job.query_process_id_list().ok()).unwrap_or_default()
    }
}

impl Drop for Family {
    /// What outlives a head that ended by itself is left alone, such as a build's cache server.
    fn drop(&mut self) {
        if let Some(job) = self.job.as_ref().filter(|_| !std::thread::panicking()) {
            let _ = job.set_extended_limit_info(&ExtendedLimitInfo::new());
        }
    }
}

fn top_level_windows() -> Vec<HWND> {
    /// Windows that change their order meanwhile could make the walk endless.
    const MOST: usize = 65_536;
    let after = |previous: HWND| {
        // SAFETY: the call checks the handle, and null names match every window.
        let next = unsafe { FindWindowExW(ptr::null_mut(), previous, ptr::null(), ptr::null()) };
        (!next.is_null()).then_some(next)
    };
    std::iter::successors(after(ptr::null_mut()), |&window| after(window)).take(MOST).collect()
}
