//! Finds a host in another process, and connects to it on loopback.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::extension::Stream;
use super::message::{Clues, Origin};
use super::wire::PROTOCOL;
use crate::Unshared;

/// In a workspace's store, the file that its host keeps locked. The system frees it however the host ends.
pub const HOST_LOCK: &str = "host.lock";
/// The host's address is beside it, because Windows lets nobody else read a locked file.
pub const HOST_ADDRESS: &str = "host";
/// The folder of a workspace's store.
pub const STORE: &str = ".tune";

pub(super) const CONNECT_TIMEOUT: Duration = Duration::from_secs(2);
const MAX_HEAD_BYTES: u64 = 16 * 1024;
const NO_HOST: &str = "it does not answer as a host does";
const OTHER_VERSION: &str = "it is another version of tune; update tune-runtime and cargo-tune together";

/// The `HOST:PORT#TOKEN` of the host that runs in the workspace at `root`.
pub fn running_host(root: &Path) -> Option<String> {
    // The port of a host that has ended may be somebody else's now.
    let address = is_claimed(root).then(|| fs::read_to_string(root.join(STORE).join(HOST_ADDRESS)))?;
    address.ok().filter(|address| !address.is_empty())
}

/// Whether the workspace has a host, which may have no address yet.
pub(crate) fn is_claimed(root: &Path) -> bool {
    let lock = Unshared::open(|| File::open(root.join(STORE).join(HOST_LOCK)));
    lock.is_ok_and(|lock| lock.try_lock_shared().is_err())
}

/// The folders that could be the program's workspace. A host refuses a program that is not its own.
pub(crate) fn likely_roots(clues: &Clues) -> Vec<PathBuf> {
    let (Origin::Site { description: compiled }
    | Origin::File { location: compiled }
    | Origin::Caller { file: compiled }
    | Origin::Data { file: compiled }
    | Origin::Root { root: compiled }) = &clues.origin;
    let compiled = compiled.split('\0').take(2).find(|path| !path.is_empty());
    let places = [clues.package_folder.as_deref(), compiled, Some(&clues.executable), clues.working_folder.as_deref()];
    let mut roots: Vec<PathBuf> = Vec::new();
    for folder in places.into_iter().flatten().flat_map(|place| Path::new(place).ancestors()) {
        if folder.is_absolute() && !roots.iter().any(|root| root == folder) && folder.join("Cargo.toml").is_file() {
            roots.push(folder.to_owned());
        }
    }
    roots
}

/// Why there is no link.
#[derive(Debug)]
pub enum Failure {
    /// Nothing listens there.
    Absent,
    /// Something did, and hung up.
    Gone,
    /// The address or the host will not do, for this reason.
    Unfit(&'static str),
}

/// Connects to `HOST:PORT#TOKEN`, or to a panel's address.
pub fn connect(address: &str) -> Result<Stream, Failure> {
    let (socket, token) = parse(address).map_err(Failure::Unfit)?;
    let failure = |cause: io::Error, otherwise| match cause.kind() {
        ErrorKind::WouldBlock | ErrorKind::TimedOut => Failure::Unfit("it does not answer"),
        ErrorKind::InvalidData => Failure::Unfit(NO_HOST),
        _ => otherwise,
    };
    let stream = Unshared::open(|| TcpStream::connect_timeout(&socket, CONNECT_TIMEOUT));
    let stream = Arc::new(stream.map_err(|cause| failure(cause, Failure::Absent))?);
    let (head, stream) = upgrade(&stream, socket, token).map_err(|cause| failure(cause, Failure::Gone))?;
    match head.split(' ').nth(1) {
        Some("101") => Ok(stream),
        Some("401") => Err(Failure::Unfit("its token is wrong")),
        Some("404" | "426") => Err(Failure::Unfit(OTHER_VERSION)),
        _ if head.is_empty() => Err(Failure::Gone),
        _ => Err(Failure::Unfit(NO_HOST)),
    }
}

fn parse(address: &str) -> Result<(SocketAddr, &str), &'static str> {
    const FORM: &str = "it must look like 127.0.0.1:8863#TOKEN";
    let (host, token) = address.trim().split_once('#').ok_or(FORM)?;
    let host = host.trim_start_matches("http://").trim_end_matches('/').replacen("localhost:", "127.0.0.1:", 1);
    let socket: SocketAddr = host.parse().map_err(|_| FORM)?;
    if !socket.ip().is_loopback() {
        return Err("only loopback is allowed; reach another machine through a tunnel");
    }
    if !token.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return Err("its token is not one of ours");
    }
    Ok((socket, token))
}

/// The link starts as a request to the panel's server, so that one port serves both. Gives the status line.
fn upgrade(stream: &Arc<Unshared<TcpStream>>, socket: SocketAddr, token: &str) -> io::Result<(String, Stream)> {
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(CONNECT_TIMEOUT))?;
    let headers = format!("Host: {socket}\r\nAuthorization: Bearer {token}\r\nUpgrade: {PROTOCOL}");
    let (mut reader, mut writer) = (BufReader::new(Incoming(stream.clone())), Outgoing(stream.clone()));
    writer.write_all(format!("GET /api/link HTTP/1.1\r\n{headers}\r\nConnection: Upgrade\r\n\r\n").as_bytes())?;
    let mut head = String::new();
    let mut limited = reader.by_ref().take(MAX_HEAD_BYTES);
    while !head.ends_with("\r\n\r\n") && limited.read_line(&mut head)? > 0 {}
    stream.set_read_timeout(None)?;
    Ok((head, Stream { reader: Box::new(reader), writer: Box::new(writer) }))
}

/// The reading half of a connection. Both halves share one descriptor.
pub struct Incoming(pub Arc<Unshared<TcpStream>>);

impl Read for Incoming {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        (&*self.0).read(bytes)
    }
}

/// The writing half. Dropping it also ends the reading half.
pub struct Outgoing(pub Arc<Unshared<TcpStream>>);

impl Write for Outgoing {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (&*self.0).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Outgoing {
    fn drop(&mut self) {
        let _ = self.0.still_ours().and_then(|stream| stream.shutdown(Shutdown::Both));
    }
}
