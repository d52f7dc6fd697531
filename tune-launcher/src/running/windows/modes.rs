//! The settings of the console, such as whether it echoes.

#![expect(unsafe_code)]

use std::io;
use std::os::windows::io::{AsRawHandle, RawHandle};

use windows_sys::Win32::System::Console::{ENABLE_VIRTUAL_TERMINAL_PROCESSING, GetConsoleMode, SetConsoleMode};

pub struct Modes {
    input: Option<u32>,
    output: Option<u32>,
}

impl Modes {
    /// `None` without a console.
    pub fn save() -> Option<Self> {
        let modes = Self { input: mode_of(input()), output: mode_of(output()) };
        (modes.input.is_some() || modes.output.is_some()).then_some(modes)
    }

    /// Only the input's count, since any program that prints in colour changes the output's.
    pub fn have_changed(&self) -> bool {
        mode_of(input()) != self.input
    }

    pub fn takes_escapes(&self) -> bool {
        mode_of(output()).is_some_and(|mode| mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING != 0)
    }

    pub fn restore(&self) {
        for (handle, mode) in [(input(), self.input), (output(), self.output)] {
            if let Some(mode) = mode {
                // SAFETY: the call checks the handle.
                unsafe { SetConsoleMode(handle, mode) };
            }
        }
    }
}

fn input() -> RawHandle {
    io::stdin().as_raw_handle()
}

fn output() -> RawHandle {
    let stdout = io::stdout().as_raw_handle();
    if mode_of(stdout).is_some() { stdout } else { io::stderr().as_raw_handle() }
}

fn mode_of(handle: RawHandle) -> Option<u32> {
    let mut mode = 0;
    // SAFETY: the call checks the handle, and `mode` outlives it.
    (unsafe { GetConsoleMode(handle, &mut mode) } != 0).then_some(mode)
}
