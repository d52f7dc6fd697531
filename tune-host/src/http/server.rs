//! Accepts connections, each on a thread of its own, and bounds what they can take from the program.

use std::io::{BufReader, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use tune_agent::dial::{Incoming, Outgoing};
use tune_agent::wire::PROTOCOL;
use tune_agent::{Stream, Unshared, lock, threads};

use super::reply::Reply;
use super::wire::{Request, Wire};
use crate::hub::Hub;
use crate::serving::{self, Trust};

/// Each takes a thread and a descriptor, and macOS gives a program only 256 of those. Links do not count:
/// each is one of the user's own programs, which would have to run without its edits.
const MAX_CONNECTIONS: usize = 100;
/// How long a client has to send its request before a newcomer may take its place.
const GRACE: Duration = Duration::from_millis(250);
const READ_TIMEOUT: Duration = Duration::from_secs(60);
const WRITE_TIMEOUT: Duration = Duration::from_secs(10);
/// Accepting fails while the program is out of descriptors.
const RETRY_AFTER: Duration = Duration::from_millis(100);

const FILES: [(&str, &str, &[u8]); 4] = [
    ("/", "text/html; charset=utf-8", include_bytes!("../../panel/dist/index.html")),
    ("/panel.js", "text/javascript; charset=utf-8", include_bytes!("../../panel/dist/panel.js")),
    ("/panel.css", "text/css; charset=utf-8", include_bytes!("../../panel/dist/panel.css")),
    ("/fluent-bundle.js", "text/javascript; charset=utf-8", include_bytes!("../../panel/dist/fluent-bundle.js")),
];

pub(super) struct Connection {
    pub stream: Arc<Unshared<TcpStream>>,
    is_link: AtomicBool,
    /// `None` during a call that had the token. Otherwise the end of the last such call.
    idle_since: Mutex<Option<Instant>>,
}

/// Whom a server is for: it says who gets in, and answers their calls.
pub(super) trait Door: Send + Sync {
    /// Once it is not, the server ends at its next connection.
    fn is_open(&self) -> bool {
        true
    }

    fn check_origin(&self, request: &Request) -> Result<(), Reply>;

    fn check_token(&self, request: &Request) -> Result<(), Reply>;

    /// Gives no reply for an event stream or a link, which has ended by then.
    fn answer(&self, hub: &'static Hub, call: Call<'_, '_>) -> Result<Option<Reply>, Reply>;
}

/// A request that has passed a door's checks.
pub(super) struct Call<'a, 'stream> {
    pub request: &'a Request,
    pub body: &'a [u8],
    pub wire: &'a mut Wire<'stream>,
    pub connection: &'a Connection,
}

pub(super) fn serve(socket: Unshared<TcpListener>, hub: &'static Hub, door: Arc<dyn Door>) -> std::io::Result<()> {
    threads::spawn("tune-http", move || accept(&socket, hub, &door)).map(drop)
}

fn accept(socket: &Unshared<TcpListener>, hub: &'static Hub, door: &Arc<dyn Door>) {
    let mut connections = Vec::new();
    while let Ok(socket) = socket.still_ours() {
        let accepted = socket.accept();
        if !door.is_open() {
            return connections.iter().filter_map(Weak::upgrade).for_each(|it: Arc<Connection>| it.hang_up());
        }
        let Ok((stream, _)) = accepted else {
            // The program needs its descriptors more than idle clients do.
            while hang_up_on_idlest(&mut connections) {}
            std::thread::sleep(RETRY_AFTER);
            continue;
        };
        let stream = Arc::new(Unshared::new(stream));
        make_room(&mut connections);
        let idle_since = Mutex::new(Some(Instant::now()));
        let connection = Arc::new(Connection { stream, is_link: AtomicBool::new(false), idle_since });
        connections.push(Arc::downgrade(&connection));
        let door = door.clone();
        // With no thread to be had, the client is hung up on.
        let _ = threads::spawn("tune-http", move || drop(connection.serve(hub, &*door)));
    }
}

/// Waits for a free place, or frees one, so that stalled clients cannot lock the panel out.
fn make_room(connections: &mut Vec<Weak<Connection>>) {
    loop {
        connections.retain(|connection| connection.upgrade().is_some_and(|it| !it.is_link.load(Relaxed)));
        if connections.len() < MAX_CONNECTIONS || hang_up_on_idlest(connections) {
            return;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// Says whether any connection had been idle for long enough.
fn hang_up_on_idlest(connections: &mut Vec<Weak<Connection>>) -> bool {
    let idle = connections.iter().filter_map(Weak::upgrade).filter_map(|it| Some((it.idle_since()?, it)));
    let Some((_, idlest)) = idle.min_by_key(|(since, _)| *since).filter(|(since, _)| since.elapsed() > GRACE) else {
        return false;
    };
    idlest.hang_up();
    // On Windows its thread may sleep on until the client answers that, or the read times out.
    connections.retain(|connection| connection.as_ptr() != Arc::as_ptr(&idlest));
    true
}

impl Connection {
    fn idle_since(&self) -> Option<Instant> {
        *lock(&self.idle_since)
    }

    fn hang_up(&self) {
        let _ = self.stream.still_ours().and_then(|stream| stream.shutdown(Shutdown::Both));
    }

    fn serve(&self, hub: &'static Hub, door: &dyn Door) -> std::io::Result<()> {
        self.stream.set_nodelay(true)?;
        self.stream.set_read_timeout(Some(READ_TIMEOUT))?;
        self.stream.set_write_timeout(Some(WRITE_TIMEOUT))?;
        let mut wire = Wire::new(&self.stream);
        loop {
            let request = match wire.request() {
                Some(Ok(request)) => request,
                Some(Err(refusal)) => {
                    wire.answer(None, refusal);
                    return Ok(());
                }
                None => return Ok(()),
            };
            let reply = match door.check_origin(&request) {
                Ok(()) if request.path.starts_with("/api") => self.call(hub, door, &request, &mut wire),
                admitted => admitted.and_then(|()| file(&request)).map(Some),
            };
            let Some(reply) = reply.unwrap_or_else(Some) else { return Ok(()) };
            let goes_on = wire.answer(Some(&request), reply);
            lock(&self.idle_since).get_or_insert_with(Instant::now);
            if !goes_on {
                return Ok(());
            }
        }
    }

    fn call(
        &self,
        hub: &'static Hub,
        door: &dyn Door,
        request: &Request,
        wire: &mut Wire<'_>,
    ) -> Result<Option<Reply>, Reply> {
        door.check_token(request)?;
        let body = wire.body(request)?;
        *lock(&self.idle_since) = None;
        door.answer(hub, Call { request, body: &body, wire, connection: self })
    }

    /// Turns the connection into a program's link.
    pub fn link(&self, hub: &'static Hub, request: &Request) -> Result<(), Reply> {
        if request.header("upgrade") != Some(PROTOCOL) {
            return Err(Reply::error(426, format!("this host speaks {PROTOCOL}")));
        }
        self.is_link.store(true, Relaxed);
        let upgrade = || {
            let head =
                format!("HTTP/1.1 101 Switching Protocols\r\nUpgrade: {PROTOCOL}\r\nConnection: Upgrade\r\n\r\n");
            let mut writer = Outgoing(self.stream.clone());
            writer.write_all(head.as_bytes())?;
            // A program may have nothing to say for hours. One that stops reading is dropped by the write's limit.
            self.stream.set_read_timeout(None)?;
            let reader = BufReader::new(Incoming(self.stream.clone()));
            std::io::Result::Ok(Stream { reader: Box::new(reader), writer: Box::new(writer) })
        };
        if let Ok(stream) = upgrade() {
            serving::serve(hub, stream, Trust::Stranger);
        }
        Ok(())
    }
}

fn file(request: &Request) -> Result<Reply, Reply> {
    let found = FILES.iter().find(|(path, ..)| *path == request.path && matches!(&*request.method, "GET" | "HEAD"));
    let &(_, content_type, body) = found.ok_or_else(Reply::no_such_call)?;
    Ok(Reply { status: 200, content_type, body: body.to_vec() })
}
