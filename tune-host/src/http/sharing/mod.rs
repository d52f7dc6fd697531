//! A second server, on the local network, for the panels of guests.

mod calls;
mod guest;
mod screen;

use std::collections::{BTreeMap, BTreeSet};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub(super) use calls::{addresses, allow, switch};
use qrcode::render::unicode::Dense1x2;
use qrcode::{Color, EcLevel, QrCode};
use serde_json::json;
use tune_agent::{Unshared, lock};
use tune_source::{Format, Id, Kind};

use super::{listener, server};
use crate::api::Written;
use crate::hub::Hub;
use crate::project::Entry;
use crate::session::Session;
use crate::{Error, Host};

/// A process has one host, and that has one sharing at a time.
static CURRENT: Mutex<Option<Arc<Sharing>>> = Mutex::new(None);

struct Sharing {
    socket: SocketAddr,
    /// It is never stored, and opens nothing once this sharing has ended.
    key: String,
    /// The QR code of its address, as rows of `0` and `1`.
    code: Vec<String>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    has_ended: bool,
    allowed: Allowed,
    /// How many panels each guest has open.
    guests: BTreeMap<Guest, usize>,
}

/// Its address, and its sort of device.
type Guest = (IpAddr, &'static str);

/// The strings that guests may see and change. Any other could name a file or a command.
#[derive(Clone, Default)]
struct Allowed {
    hides_text: bool,
    strings: BTreeSet<Id>,
}

/// What lets a guest in.
pub struct Invitation {
    /// The guest's address, with its key.
    pub address: String,
    /// Its QR code, for white letters on black.
    pub code: String,
}

impl Host {
    /// Whether a word has the form of an address to share at.
    pub fn is_address(word: &str) -> bool {
        parse_address(word).is_some()
    }

    /// Serves a guest's panel at an address of this machine, or else at that of the local network.
    pub fn share(&self, address: Option<&str>) -> Result<Invitation, Error> {
        let address = start(self.hub, address)?.address();
        let code = encode(&address)?.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
        Ok(Invitation { address, code })
    }
}

/// Reads an address with or without a port. With none, the system picks one.
fn parse_address(text: &str) -> Option<SocketAddr> {
    text.parse().ok().or_else(|| Some(SocketAddr::new(text.parse().ok()?, 0)))
}

fn start(hub: &'static Hub, address: Option<&str>) -> Result<Arc<Sharing>, Error> {
    let wanted = choose_address(address)?;
    let mut current = lock(&CURRENT);
    if let Some(sharing) = &*current {
        return Err(Error::Refused(format!("the panel is shared at {} already", sharing.socket)));
    }
    let cannot = |cause| Error::Refused(format!("cannot share the panel at {}: {cause}", wanted.ip()));
    let listener = Unshared::open(|| TcpListener::bind(wanted)).map_err(cannot)?;
    let (socket, key) = (listener.local_addr().map_err(cannot)?, listener::new_token().map_err(Error::Failed)?);
    let mut sharing = Sharing { socket, key, code: Vec::new(), state: Mutex::default() };
    let code = encode(&sharing.address())?;
    let spell = |row: &[Color]| row.iter().map(|dot| dot.select('1', '0')).collect();
    sharing.code = code.to_colors().chunks(code.width()).map(spell).collect();
    let sharing = Arc::new(sharing);
    server::serve(listener, hub, sharing.clone()).map_err(cannot)?;
    *current = Some(sharing.clone());
    drop(current);
    tell_panels(hub);
    Ok(sharing)
}

fn end(hub: &Hub) {
    let Some(sharing) = lock(&CURRENT).take() else { return };
    lock(&sharing.state).has_ended = true;
    // The server notices at its next connection, and then closes its port.
    let _ = TcpStream::connect_timeout(&sharing.socket, Duration::from_secs(1));
    tell_panels(hub);
}

fn choose_address(named: Option<&str>) -> Result<SocketAddr, Error> {
    let Some(text) = named else {
        let none = || Error::Refused("this machine is on no local network; name the address to share at".to_owned());
        return local_addresses().first().map(|&address| SocketAddr::from((address, 0))).ok_or_else(none);
    };
    // A guest needs one address, and the check of `Host` does too.
    parse_address(text.trim()).filter(|socket| !socket.ip().is_unspecified()).ok_or_else(|| {
        Error::Refused(format!(
            "`{text}` is not one address of this machine, such as 192.168.1.20 or 192.168.1.20:8864"
        ))
    })
}

/// This machine's private addresses, the likeliest first. One that the internet can reach is never offered.
fn local_addresses() -> Vec<Ipv4Addr> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let private = interfaces.iter().filter(|it| it.is_oper_up() && !it.is_p2p()).filter_map(|it| match it.ip() {
        IpAddr::V4(address) if address.is_private() => Some(address),
        _ => None,
    });
    let mut addresses: Vec<Ipv4Addr> = private.collect();
    addresses.sort_by_key(|&address| unlikeliness(address));
    addresses
}

/// The networks of containers and virtual machines mostly start with 172, and have this machine as their router.
fn unlikeliness(address: Ipv4Addr) -> (bool, bool, bool) {
    let [first, .., last] = address.octets();
    (last == 1, first == 172, first == 10)
}

fn encode(address: &str) -> Result<QrCode, Error> {
    QrCode::with_error_correction_level(address, EcLevel::L).map_err(|cause| Error::Failed(cause.to_string()))
}

fn tell_panels(hub: &Hub) {
    hub.session().feed.status_changed();
}

/// What the owner's panels are told.
pub(super) fn status() -> Option<Written> {
    let Some(sharing) = lock(&CURRENT).clone() else { return Some(Written::new(&json!({ "on": false }))) };
    let State { allowed, guests, .. } = &*lock(&sharing.state);
    let guest = |((address, device), panels): (&Guest, &usize)| json!({ "address": address, "device": device, "connected": *panels > 0 });
    Some(Written::new(&json!({
        "on": true,
        "address": sharing.address(),
        "code": sharing.code,
        "guests": Vec::from_iter(guests.iter().map(guest)),
        "text": !allowed.hides_text,
        "strings": Vec::from_iter(allowed.strings.iter().map(Id::to_string)),
    })))
}

impl Sharing {
    fn address(&self) -> String {
        format!("http://{}/#{}", self.socket, self.key)
    }

    fn allowed(&self) -> Allowed {
        lock(&self.state).allowed.clone()
    }
}

impl Allowed {
    /// The value with this id, if guests may see and change it.
    fn entry(&self, session: &Session, id: Id) -> Option<Entry> {
        // An edit of a fixed value is compiled, and a build runs code.
        let entry = session.project.entry(id).filter(|entry| entry.place.is_some() && !entry.is_fixed)?;
        let is_free_string = entry.target.kind == Kind::String && entry.target.options.menu.names.is_empty();
        (!is_free_string || self.strings.contains(&id) || (!self.hides_text && is_game_text(&entry))).then_some(entry)
    }
}

fn is_game_text(entry: &Entry) -> bool {
    let is_template = |place: &crate::project::Place| place.site().wrapper == Some(tune_source::Wrapper::Text);
    entry.target.format == Format::Catalog || entry.place.as_ref().is_some_and(is_template)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_network_of_a_phone_goes_before_those_of_virtual_machines() {
        let mut addresses = ["172.17.0.1", "192.168.56.1", "172.20.10.3", "10.1.2.3", "192.168.1.20"];
        addresses.sort_by_key(|address| unlikeliness(address.parse().unwrap()));
        assert_eq!(addresses, ["192.168.1.20", "10.1.2.3", "172.20.10.3", "192.168.56.1", "172.17.0.1"]);
    }
}
