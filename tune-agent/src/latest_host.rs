//! What the latest host said of itself, and which files it has to be asked about.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use crate::busy::Busy;
use crate::description::Description;
use crate::program::BUILT;
use crate::sync::lock;

static HOST: Mutex<Option<Arc<Host>>> = Mutex::new(None);

/// A host that has welcomed the program.
pub struct Host {
    /// The root of its workspace.
    pub root: PathBuf,
    /// The address of its panel.
    pub address: Option<String>,
    /// For each file that a site was read in, whether it may hold values that this host has not sent.
    /// The next host has not seen the saves that this one has, so it starts afresh.
    is_in_doubt: Mutex<HashMap<&'static str, bool>>,
}

/// The latest host, even if it has gone.
pub fn host() -> Option<Arc<Host>> {
    lock(&HOST).clone()
}

pub(crate) fn welcomed_by(root: PathBuf, address: Option<String>) {
    let _busy = Busy::enter();
    *lock(&HOST) = Some(Arc::new(Host { root, address, is_in_doubt: Mutex::default() }));
}

impl Host {
    /// A file that was saved since the build may hold newer literals, which even a first read should see.
    pub(crate) fn is_in_doubt(&self, site: &Description) -> bool {
        if let Some(&known) = lock(&self.is_in_doubt).get(site.file) {
            return known;
        }
        let modified = site.file_in(&self.root).metadata().and_then(|metadata| metadata.modified());
        let is_newer = modified.is_ok_and(|modified| modified > *BUILT);
        *lock(&self.is_in_doubt).entry(site.file).or_insert(is_newer)
    }

    /// Notes that it has sent the values of all the sites in this one's file.
    pub(crate) fn end_doubt(&self, site: &Description) {
        lock(&self.is_in_doubt).insert(site.file, false);
    }
}
