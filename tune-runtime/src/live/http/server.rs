//! Takes requests from tiny_http, which no other module knows about.

use std::io::Read;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use tiny_http::{Header, Method, Request, Response, Server};

use super::{HEADERS, Listener, Reply, api, events, guard};
use crate::live::startup::Engine;

const MAX_BODY_BYTES: usize = 4 * 1024 * 1024;
/// A stalled client holds a thread. Past this many, requests wait their turn.
const MAX_THREADS: usize = 256;
const SPARE_THREADS: usize = 2;

const FILES: [(&str, &str, &[u8]); 3] = [
    ("/", "text/html; charset=utf-8", include_bytes!("../../../panel/dist/index.html")),
    ("/panel.js", "text/javascript; charset=utf-8", include_bytes!("../../../panel/dist/panel.js")),
    ("/panel.css", "text/css; charset=utf-8", include_bytes!("../../../panel/dist/panel.css")),
];

/// The threads that answer. Each takes a request and first makes sure that another is waiting for
/// the next, so a slow client holds up nobody.
struct Pool {
    server: Server,
    engine: &'static Engine,
    token: String,
    threads: AtomicUsize,
    waiting: AtomicUsize,
    failed: mpsc::Sender<()>,
}

impl Listener {
    pub fn serve(self, engine: &'static Engine) {
        let _ = self.tune_connections();
        spawn(move || {
            loop {
                // tiny_http stops for good at one failed accept, as when descriptors run out.
                let (failed, failure) = mpsc::channel();
                if let Some(server) =
                    self.socket.try_clone().ok().and_then(|socket| Server::from_listener(socket, None).ok())
                {
                    let (threads, waiting) = (AtomicUsize::new(0), AtomicUsize::new(0));
                    let pool = Arc::new(Pool { server, engine, token: self.token.clone(), threads, waiting, failed });
                    if pool.grow() {
                        let _ = failure.recv();
                    }
                    (0..pool.threads.load(SeqCst)).for_each(|_| pool.server.unblock());
                }
                std::thread::sleep(Duration::from_millis(200));
            }
        });
    }
}

fn spawn(work: impl FnOnce() + Send + 'static) -> bool {
    std::thread::Builder::new().name("tune-http".to_owned()).spawn(work).is_ok()
}

impl Pool {
    fn grow(self: &Arc<Self>) -> bool {
        let pool = self.clone();
        let has_grown = self.threads.fetch_add(1, SeqCst) < MAX_THREADS && spawn(move || pool.work());
        if !has_grown {
            self.threads.fetch_sub(1, SeqCst);
        }
        has_grown
    }

    fn work(self: Arc<Self>) {
        while self.waiting.load(SeqCst) <= SPARE_THREADS {
            self.waiting.fetch_add(1, SeqCst);
            let request = self.server.recv();
            let is_last = self.waiting.fetch_sub(1, SeqCst) == 1;
            let Ok(request) = request else {
                let _ = self.failed.send(());
                break;
            };
            if is_last {
                self.grow();
            }
            self.answer(request);
        }
        self.threads.fetch_sub(1, SeqCst);
    }

    fn answer(&self, mut request: Request) {
        let path = request.url().split('?').next().unwrap_or_default().to_owned();
        let reply = match self.admit(&request, &path) {
            Ok(()) if path == "/api/events" && *request.method() == Method::Get => match events::Stream::open() {
                Ok(stream) => return stream.run(self.engine, request.into_writer()),
                Err(refusal) => Err(refusal),
            },
            admitted => admitted.and_then(|()| self.route(&mut request, &path)),
        };
        let (Ok(reply) | Err(reply)) = reply;
        let headers = HEADERS.into_iter().chain([("Content-Type", reply.content_type)]);
        let headers = headers.filter_map(|(name, value)| Header::from_bytes(name, value).ok()).collect();
        let length = reply.body.len();
        let response = Response::new(reply.status.into(), headers, &reply.body[..], Some(length), None);
        let _ = request.respond(response.with_chunked_threshold(usize::MAX));
    }

    fn admit(&self, request: &Request, path: &str) -> Result<(), Reply> {
        let header =
            |name| request.headers().iter().find(|header| header.field.equiv(name)).map(|header| header.value.as_str());
        guard::check_origin(header("Host"), header("Origin"))?;
        if path.starts_with("/api") { guard::check_token(header("Authorization"), &self.token) } else { Ok(()) }
    }

    fn route(&self, request: &mut Request, path: &str) -> Result<Reply, Reply> {
        match (request.method(), FILES.iter().find(|(name, ..)| *name == path)) {
            (Method::Get | Method::Head, Some(&(_, content_type, body))) => {
                Ok(Reply { status: 200, content_type, body: body.to_vec() })
            }
            (Method::Get, None) => api::get(self.engine, path),
            (Method::Post, None) if path.starts_with("/api") => api::post(self.engine, path, &body(request)?),
            _ => Err(api::no_such_call()),
        }
    }
}

fn body(request: &mut Request) -> Result<Vec<u8>, Reply> {
    let too_large = || Reply::error(413, "the body is larger than 4 MiB");
    if request.body_length().is_some_and(|length| length > MAX_BODY_BYTES) {
        return Err(too_large());
    }
    let mut body = Vec::new();
    let read = request.as_reader().take(MAX_BODY_BYTES as u64 + 1).read_to_end(&mut body);
    read.map_err(|cause| Reply::error(400, format!("cannot read the body: {cause}")))?;
    if body.len() > MAX_BODY_BYTES { Err(too_large()) } else { Ok(body) }
}
