//! Descriptors that a forked child lets go of. A lock or a socket lasts while any process has it open.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::net::TcpStream;
use std::ops::Deref;

use system::Descriptor;
#[cfg(all(unix, not(target_family = "wasm")))]
pub(super) use system::let_go;

use super::forks;

/// What a descriptor is open to: a device and an inode.
type Identity = Option<(u64, u64)>;

/// A file, a pipe or a socket that is this process's alone.
#[derive(Debug)]
pub struct Unshared<T: Descriptor> {
    /// `None` only while it is dropped.
    owner: Option<T>,
    identity: Identity,
}

impl<T: Descriptor> Unshared<T> {
    /// Forks wait for `open`, so that no child gets a copy in between.
    pub fn open(open: impl FnOnce() -> io::Result<T>) -> io::Result<Self> {
        forks::hold_off(|| open().map(Self::new))
    }

    /// For what forks cannot wait for, such as the next connection.
    pub fn new(owner: T) -> Self {
        Self { identity: forks::hold_off(|| system::enter(&owner)), owner: Some(owner) }
    }

    /// Fails if the program has closed it. The number may then be that of a file or a socket of the program's own.
    pub fn still_ours(&self) -> io::Result<&T> {
        let owner = self.owner.as_ref().filter(|&owner| system::identity(owner) == self.identity);
        owner.ok_or(io::ErrorKind::NotConnected.into())
    }
}

/// For one that has just been opened.
impl<T: Descriptor> Deref for Unshared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.owner.as_ref().expect("it is not being dropped")
    }
}

impl<T: Descriptor> Drop for Unshared<T> {
    fn drop(&mut self) {
        forks::hold_off(|| match self.still_ours() {
            Ok(_) => self.owner.take().into_iter().for_each(|owner| system::forget(&owner)),
            Err(_) => std::mem::forget(self.owner.take()),
        });
    }
}

impl Read for Unshared<PipeReader> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        forks::allow(|| self.still_ours()?.read(bytes))
    }
}

impl Write for Unshared<PipeWriter> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        forks::allow(|| self.still_ours()?.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for &Unshared<TcpStream> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        forks::allow(|| self.still_ours()?.read(bytes))
    }
}

impl Write for &Unshared<TcpStream> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        forks::allow(|| self.still_ours()?.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(all(unix, not(target_family = "wasm")))]
#[expect(unsafe_code)]
mod system {
    use std::collections::BTreeMap;
    use std::ffi::{c_char, c_int};
    use std::fs::File;
    use std::mem::ManuallyDrop;
    pub use std::os::fd::AsRawFd as Descriptor;
    use std::os::fd::{FromRawFd, RawFd};
    use std::os::unix::fs::MetadataExt;
    use std::sync::Mutex;

    use super::Identity;
    use crate::lock;

    const O_RDWR: c_int = 2;
    const F_SETFD: c_int = 2;
    const FD_CLOEXEC: c_int = 1;

    /// What each was open to. A program may close all descriptors and then use the numbers for files of its own.
    static ALL: Mutex<BTreeMap<RawFd, Identity>> = Mutex::new(BTreeMap::new());

    unsafe extern "C" {
        fn open(path: *const c_char, flags: c_int, ...) -> c_int;
        fn dup2(from: c_int, to: c_int) -> c_int;
        fn fcntl(descriptor: c_int, command: c_int, ...) -> c_int;
        fn close(descriptor: c_int) -> c_int;
    }

    pub fn enter(owner: &impl Descriptor) -> Identity {
        let identity = identity(owner);
        lock(&ALL).insert(owner.as_raw_fd(), identity);
        identity
    }

    pub fn forget(owner: &impl Descriptor) {
        lock(&ALL).remove(&owner.as_raw_fd());
    }

    pub fn identity(owner: &impl Descriptor) -> Identity {
        // SAFETY: it is only asked about, and never closed.
        let file = ManuallyDrop::new(unsafe { File::from_raw_fd(owner.as_raw_fd()) });
        file.metadata().ok().map(|metadata| (metadata.dev(), metadata.ino()))
    }

    /// In a new child, turns each into `/dev/null`. Its number stays taken, so its owner can close nobody else's.
    pub fn let_go() {
        let Ok(all) = ALL.try_lock() else { return };
        for (&descriptor, _) in all.iter().filter(|&(it, known)| known.is_some() && identity(it) == *known) {
            // SAFETY: the descriptor is ours, and the child has no other thread to take its number meanwhile.
            unsafe {
                // Closed first, so that there is room. Where there is no such file, it stays closed.
                close(descriptor);
                let null = open(c"/dev/null".as_ptr(), O_RDWR);
                if null >= 0 && null != descriptor {
                    dup2(null, descriptor);
                    close(null);
                }
                fcntl(descriptor, F_SETFD, FD_CLOEXEC);
            }
        }
    }
}

#[cfg(not(all(unix, not(target_family = "wasm"))))]
mod system {
    pub trait Descriptor {}

    impl<T> Descriptor for T {}

    pub fn identity(_: &impl Descriptor) -> super::Identity {
        None
    }

    pub use identity as enter;

    pub fn forget(_: &impl Descriptor) {}
}
