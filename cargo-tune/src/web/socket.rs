//! Turns a page's WebSocket into a link to the host.

use std::io::{self, Cursor, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tune_agent::{Stream, lock};
use tune_host::Host;
use tune_host::pages::{is_loopback, is_token};
use tungstenite::handshake::server::{ErrorResponse, Request};
use tungstenite::http::StatusCode;
use tungstenite::protocol::Role;
use tungstenite::{Message, WebSocket};

use super::pages::{Pages, Writer};

/// For a client's request, and for each write to a page.
const PATIENCE: Duration = Duration::from_secs(10);

/// Accepts links on other threads.
pub fn serve(listener: TcpListener, host: Host, key: String, pages: Arc<Pages>) {
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let (key, pages) = (key.clone(), pages.clone());
            // A page that has lost its link tries again.
            std::thread::spawn(move || drop(link(&stream, host, &key, &pages)));
        }
    });
}

fn link(stream: &TcpStream, host: Host, key: &str, pages: &Pages) -> anyhow::Result<()> {
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    let mut has_just_started = false;
    let socket = tungstenite::accept_hdr(stream.try_clone()?, |request: &Request, response| {
        has_just_started = request.uri().query() == Some("start");
        if is_admitted(request, key) {
            return Ok(response);
        }
        let mut refusal = ErrorResponse::new(None);
        *refusal.status_mut() = StatusCode::FORBIDDEN;
        Err(refusal)
    });
    let Ok(socket) = socket else { return Ok(()) };
    stream.set_read_timeout(None)?;
    // Reading waits, so writing has a `WebSocket` of its own. Browsers send no pings for the other to answer.
    let writer = Arc::new(Mutex::new(WebSocket::from_raw_socket(stream.try_clone()?, Role::Server, None)));
    if has_just_started {
        host.report_page(pages.latest_build());
    }
    pages.add(&writer, has_just_started);
    let reader = FromPage { socket, message: Cursor::default() };
    host.serve_page(Stream { reader: Box::new(reader), writer: Box::new(ToPage(writer)) });
    Ok(stream.shutdown(Shutdown::Both)?)
}

/// Any site may open a WebSocket, so the page must be on this machine as well as have the key.
fn is_admitted(request: &Request, key: &str) -> bool {
    let header = |name| request.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let origin = header("origin").split_once("://").map_or("", |(_, host)| host);
    is_loopback(header("host")) && is_loopback(origin) && is_token(request.uri().path().trim_start_matches('/'), key)
}

struct FromPage {
    socket: WebSocket<TcpStream>,
    message: Cursor<tungstenite::Bytes>,
}

impl Read for FromPage {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.message.position() == self.message.get_ref().len() as u64 {
            if let Message::Binary(bytes) = self.socket.read().map_err(io::Error::other)? {
                self.message = Cursor::new(bytes);
            }
        }
        self.message.read(buffer)
    }
}

/// The host writes whole messages, and the script relies on getting them whole.
struct ToPage(Arc<Writer>);

impl Write for ToPage {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        lock(&self.0).send(Message::binary(bytes.to_vec())).map_err(io::Error::other)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for ToPage {
    fn drop(&mut self) {
        let _ = lock(&self.0).get_ref().shutdown(Shutdown::Both);
    }
}
