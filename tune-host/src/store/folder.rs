//! The `.tune` folder, and the lock that its writers take.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use tune_agent::Unshared;

use crate::Error;

/// How long a writer waits. The holder may be a program that is stopped in a debugger.
const PATIENCE: Duration = Duration::from_secs(10);

/// The right to change the store and the source. The system frees it if the process dies.
#[derive(Debug)]
pub struct Lock(Unshared<File>);

impl Lock {
    /// Takes the lock of the store in `folder`, and creates that folder if it must.
    pub fn take(folder: &Path) -> Result<Self, Error> {
        let path = folder.join("lock");
        let open = |create| File::options().create(create).truncate(false).write(true).open(&path);
        // The lock file is made last, so that where it exists git is sure to ignore the token.
        let file = Unshared::open(|| open(false).or_else(|_| create(folder).and_then(|()| open(true))))
            .map_err(Error::io("write to", folder))?;
        let started = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Self(file)),
                Err(TryLockError::Error(cause)) => return Err(Error::io("lock", &path)(cause)),
                Err(TryLockError::WouldBlock) if started.elapsed() > PATIENCE => {
                    return Err(Error::Failed(format!("another process has held {} for 10 s", path.display())));
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_micros(250)),
            }
        }
    }

    /// Takes the lock if it is free, without creating anything.
    pub(super) fn if_free(folder: &Path) -> Option<Self> {
        Unshared::open(|| File::open(folder.join("lock"))).ok().filter(|file| file.try_lock().is_ok()).map(Self)
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough while a child that is being started has a copy.
        let _ = self.0.still_ours().and_then(File::unlock);
    }
}

pub(super) fn create(folder: &Path) -> io::Result<()> {
    let builder = &mut fs::DirBuilder::new();
    // The panel's token is kept here.
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(builder, 0o700);
    builder.create(folder).or_else(|cause| if folder.is_dir() { Ok(()) } else { Err(cause) })?;
    fs::write(folder.join(".gitignore"), "*\n")
}
