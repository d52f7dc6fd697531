//! What the latest host said of itself.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use crate::lock;

static HOST: Mutex<Option<Arc<Host>>> = Mutex::new(None);

/// A host that has welcomed the program.
pub struct Host {
    /// The root of its workspace.
    pub root: PathBuf,
    /// The address of its panel.
    pub address: Option<String>,
}

/// The latest host, even if it has gone.
pub fn host() -> Option<Arc<Host>> {
    lock(&HOST).clone()
}

pub(super) fn welcomed_by(host: Host) {
    *lock(&HOST) = Some(Arc::new(host));
}
