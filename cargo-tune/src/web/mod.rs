//! `serve --web`: a wasm32 program in a web page.
//!
//! [`site`] serves the page from its [`folder`], with `tune.js` added. That script carries the agent's
//! messages over a WebSocket, which [`socket`] hands to the host. [`pages`] reloads them for a restart.

mod folder;
mod pages;
mod site;
mod socket;

use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
pub use folder::Folder;
use pages::{Pages, Reloader};
use site::Site;
use tune_agent::wire::PROTOCOL;
use tune_host::Host;

use crate::shell::Shell;

/// The ports follow from the panel's, so that the script's line stays the same from run to run.
const PORTS_PAST_PANEL: u16 = 100;
const PORTS_TO_TRY: u16 = 100;

/// Starts serving on other threads, and says where.
pub fn serve(host: Host, folder: Option<Folder>, shell: &Shell) -> Result<()> {
    let panel = host.address().map_err(|reason| anyhow!("{reason}"))?;
    let panel: SocketAddr = panel.split('/').nth(2).unwrap_or_default().parse()?;
    let site_listener = listen_after(panel, PORTS_PAST_PANEL)?;
    let address = site_listener.local_addr()?;
    // tiny_http cannot give up a connection's two directions to two threads, so the links have a port of their own.
    let link_listener = listen_after(address, 1)?;

    let key = host.page_key().map_err(|reason| anyhow!(reason))?;
    let script = include_str!("tune.js")
        .replace("{PROTOCOL}", PROTOCOL)
        .replace("{LINK}", &link_listener.local_addr()?.to_string());
    // The key stays out of this line, since the page that holds it gets served, committed and shipped.
    let own_line = format!(r#"<script src="http://{address}{}"></script>"#, site::SCRIPT_PATH);
    let fragment = format!("#tune={key}");
    let game_address = folder.is_some().then(|| format!("http://{address}/{fragment}"));

    let modules = folder.clone().map_or_else(|| Folder::new(host.workspace().root()), Ok)?;
    let pages = Arc::new(Pages::new(modules));
    host.offer_reload(Arc::new(Reloader { pages: pages.clone() }), pages.latest_build());
    Site { folder, script }.serve(site_listener)?;
    socket::serve(link_listener, host, key, pages);

    if let Some(address) = game_address {
        tune_agent::say(&format!("game at {address}"));
    }
    shell.status("Waiting", "for a page; with a server of your own, put this line before the page's other scripts");
    tune_agent::say(&own_line);
    tune_agent::say(&format!("then open that page once with this at the end of its address: {fragment}"));
    Ok(())
}

fn listen_after(address: SocketAddr, distance: u16) -> Result<TcpListener> {
    let ports = (0..PORTS_TO_TRY).filter_map(|step| address.port().checked_add(distance + step));
    // Port 0 is any that is free.
    let addresses: Vec<SocketAddr> = ports.chain([0]).map(|port| SocketAddr::new(address.ip(), port)).collect();
    TcpListener::bind(&addresses[..]).with_context(|| format!("cannot listen on {}", address.ip()))
}
