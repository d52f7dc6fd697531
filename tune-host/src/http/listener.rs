//! The socket and the token.

use std::fs;
use std::net::{SocketAddr, TcpListener};

use tune_agent::Unshared;

use crate::Workspace;

const DEFAULT_ADDRESS: &str = "127.0.0.1:8863";
const PORTS_TO_TRY: u16 = 100;

pub struct Listener {
    pub(super) socket: Unshared<TcpListener>,
    pub(super) token: String,
    bound: SocketAddr,
}

impl Listener {
    pub fn bind(workspace: &Workspace) -> Result<Self, String> {
        let wanted = std::env::var("TUNE_ADDR")
            .ok()
            .filter(|text| !text.is_empty())
            .unwrap_or_else(|| DEFAULT_ADDRESS.to_owned());
        let socket = bind(loopback(&wanted)?).map_err(|cause| format!("cannot listen on {wanted}: {cause}"))?;
        let bound = socket.local_addr().map_err(|cause| cause.to_string())?;
        Ok(Self { socket, token: token(workspace, "token")?, bound })
    }

    pub fn address(&self) -> String {
        format!("http://{}/#{}", self.bound, self.token)
    }
}

/// No name is looked up: that could block the program, and only loopback will do anyway.
fn loopback(text: &str) -> Result<SocketAddr, String> {
    let numeric = text.strip_prefix("localhost:").map_or_else(|| text.to_owned(), |port| format!("127.0.0.1:{port}"));
    let address: SocketAddr =
        numeric.parse().map_err(|_| format!("TUNE_ADDR is `{text}`, but must look like {DEFAULT_ADDRESS}"))?;
    if address.ip().is_loopback() {
        Ok(address)
    } else {
        Err(format!("TUNE_ADDR is `{text}`, but only loopback is allowed; reach another machine through an SSH tunnel"))
    }
}

fn bind(address: SocketAddr) -> std::io::Result<Unshared<TcpListener>> {
    let ports = address.port()..=address.port().saturating_add(PORTS_TO_TRY);
    let addresses: Vec<SocketAddr> = ports.map(|port| SocketAddr::new(address.ip(), port)).collect();
    Unshared::open(|| TcpListener::bind(&addresses[..]))
}

/// One token a project, so that an open tab carries on when the program restarts. `name` is that of its file.
pub fn token(workspace: &Workspace, name: &str) -> Result<String, String> {
    let path = workspace.store_folder().join(name);
    let stored = || {
        fs::read_to_string(&path)
            .ok()
            .filter(|token| token.len() == 32 && token.bytes().all(|byte| byte.is_ascii_hexdigit()))
    };
    if let Some(token) = stored() {
        return Ok(token);
    }
    let token = new_token()?;
    // In a read-only checkout the token lasts for this run. Elsewhere the host's claim keeps out other writers.
    let _ = crate::files::write_secret(&path, &token);
    Ok(token)
}

pub(super) fn new_token() -> Result<String, String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|cause| format!("cannot make a token: {cause}"))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}
