//! `.tune/host.lock` and `.tune/host`: a workspace has one host at a time, and this is how it is found.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tune_agent::dial::{HOST_ADDRESS, HOST_LOCK, STORE, running_host};

use crate::files;

const PROGRAMS_LOCK: &str = "programs.lock";
/// The lock is also taken for a moment by whoever looks for a host, and by a host before it has an address.
const TRIES: usize = 200;
const PAUSE: Duration = Duration::from_millis(5);

/// The right to be the workspace's host, which lasts until this is dropped.
#[derive(Debug)]
pub struct Claim {
    _locked: File,
    address: PathBuf,
}

impl Claim {
    /// Gives `None` if another process has it. Fails in a checkout that cannot be written.
    pub fn take(root: &Path) -> io::Result<Option<Self>> {
        let store = root.join(STORE);
        let open = |create| File::options().create(create).truncate(false).write(true).open(store.join(HOST_LOCK));
        let file = open(false).or_else(|_| super::folder::create(&store).and_then(|()| open(true)))?;
        for _ in 0..TRIES {
            match file.try_lock() {
                Ok(()) => {
                    let address = store.join(HOST_ADDRESS);
                    let _ = fs::remove_file(&address);
                    return Ok(Some(Self { _locked: file, address }));
                }
                Err(TryLockError::Error(cause)) => return Err(cause),
                Err(TryLockError::WouldBlock) if running_host(root).is_some() => break,
                Err(TryLockError::WouldBlock) => std::thread::sleep(PAUSE),
            }
        }
        Ok(None)
    }

    /// Says where the panel is, which is also where programs join.
    pub fn announce(&self, address: &str) -> io::Result<()> {
        files::write_secret(&self.address, address)
    }
}

/// Shows other processes that a program is running, for as long as the file is kept.
pub fn note_program(root: &Path) -> io::Result<File> {
    let path = root.join(STORE).join(PROGRAMS_LOCK);
    let file = File::options().create(true).truncate(false).read(true).write(true).open(path)?;
    file.lock_shared().map(|()| file)
}

pub fn has_programs(root: &Path) -> bool {
    File::open(root.join(STORE).join(PROGRAMS_LOCK)).is_ok_and(|file| file.try_lock().is_err())
}
