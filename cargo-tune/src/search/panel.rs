//! Sees to it that a search has a panel, and says where that is.

use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::Result;
use tune_agent::dial::running_host;
use tune_host::{Host, Workspace};

use crate::arguments::Global;
use crate::hosting;

/// An open panel asks for news more often than this.
const LAST_LOOK: Duration = Duration::from_secs(1);

/// Has our own host, unless the workspace had one.
pub struct Panel(Receiver<Host>);

impl Panel {
    pub fn show(workspace: &Workspace, global: &Global) -> Result<Self> {
        let (started, host) = mpsc::channel();
        let variable = hosting::start(workspace.clone(), true, move |host| started.send(host).unwrap_or(()))?;
        let address = variable.map(|(_, address)| address).or_else(|| running_host(workspace.root()));
        address.iter().filter(|_| !global.quiet).for_each(|address| tune_agent::say(address));
        Ok(Self(host))
    }
}

impl Drop for Panel {
    /// Our host ends with us, so an open panel is given the time to fetch the verdict.
    fn drop(&mut self) {
        let Ok(host) = self.0.try_recv() else { return };
        if host.has_panels() {
            std::thread::sleep(LAST_LOOK);
        }
        host.finish();
    }
}
