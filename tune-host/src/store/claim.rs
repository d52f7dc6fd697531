//! `.tune/host.lock` and `.tune/host`: a workspace has one host at a time, and this is how it is found.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tune_agent::Unshared;
use tune_agent::dial::{HOST_ADDRESS, HOST_LOCK, STORE, running_host};

use crate::files;

/// The lock is also taken for a moment by whoever looks for a host, and by a host before it has an address.
const TRIES: usize = 200;
const PAUSE: Duration = Duration::from_millis(5);

/// The right to be the workspace's host, which lasts until this is dropped.
#[derive(Debug)]
pub struct Claim {
    _locked: Unshared<File>,
    address: PathBuf,
}

impl Claim {
    /// Gives `None` if another process has it. Fails in a checkout that cannot be written.
    pub fn take(root: &Path) -> io::Result<Option<Self>> {
        let store = root.join(STORE);
        let open = |create| File::options().create(create).truncate(false).write(true).open(store.join(HOST_LOCK));
        let file = Unshared::open(|| open(false).or_else(|_| super::folder::create(&store).and_then(|()| open(true))))?;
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
