//! Calls the HTTP API of the workspace's running host.

use std::collections::BTreeSet;
use std::net::SocketAddr;
use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;
use tune_agent::dial::running_host;
use tune_host::Workspace;

use crate::shell::Shell;

/// The host may be inside a program that is stopped in a debugger.
const PATIENCE: Duration = Duration::from_secs(3);

/// Waits until the running programs have what this process has stored or written. Gives the data files
/// that those which answer have loaded.
pub fn sync(workspace: &Workspace, shell: &Shell) -> BTreeSet<String> {
    let Some(client) = Client::of(workspace) else { return BTreeSet::new() };
    let synced = client.sync().unwrap_or_default();
    // A host that has ended meanwhile leaves no program without the change.
    if !synced.answered && running_host(workspace.root()).is_some() {
        shell.warn("the running program does not answer; it gets the change when it goes on");
    }
    synced.loaded
}

#[derive(Default, Deserialize)]
struct Synced {
    loaded: BTreeSet<String>,
    answered: bool,
}

pub struct Client {
    socket: SocketAddr,
    authorization: String,
    agent: ureq::Agent,
}

impl Client {
    /// `None` if no host runs.
    pub fn of(workspace: &Workspace) -> Option<Self> {
        let address = running_host(workspace.root())?;
        let (host, token) = address.strip_prefix("http://")?.split_once("/#")?;
        let socket = host.parse().ok().filter(|socket: &SocketAddr| socket.ip().is_loopback())?;
        let config = ureq::Agent::config_builder().proxy(None).max_redirects(0).timeout_connect(Some(PATIENCE));
        Some(Self { socket, authorization: format!("Bearer {token}"), agent: config.build().new_agent() })
    }

    /// The document of `GET /api/values`, if it comes quickly.
    pub fn values(&self) -> Option<String> {
        let request = self.agent.get(self.url("values")).header("Authorization", &self.authorization);
        let mut response = request.config().timeout_global(Some(PATIENCE)).build().call().ok()?;
        // A large project's list is longer than ureq's usual limit.
        response.body_mut().with_config().read_to_string().ok()
    }

    fn sync(&self) -> Option<Synced> {
        let request = self.agent.post(self.url("sync")).header("Authorization", &self.authorization);
        let mut response = request.config().timeout_global(Some(PATIENCE)).build().send_empty().ok()?;
        serde_json::from_slice(&response.body_mut().read_to_vec().ok()?).ok()
    }

    /// Gives the status and the answer, however long they take. Fails soon if the host is paused.
    pub fn post(&self, call: &str, body: &Value) -> Result<(u16, Value)> {
        let page = self.agent.get(format!("http://{}/", self.socket));
        page.config().timeout_global(Some(PATIENCE)).build().call()?;
        let request = self.agent.post(self.url(call)).header("Authorization", &self.authorization);
        let mut response = request.config().http_status_as_error(false).build().send(body.to_string())?;
        Ok((response.status().as_u16(), serde_json::from_slice(&response.body_mut().read_to_vec()?)?))
    }

    fn url(&self, call: &str) -> String {
        format!("http://{}/api/{call}", self.socket)
    }
}
