//! Serves the script to any page, and the game's folder to its own.

use std::fs::{self, File};
use std::net::TcpListener;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use anyhow::{Result, anyhow};
use regex::bytes::Regex;
use tiny_http::{Header, Method, Request, Response, ResponseBox, Server};
use tune_host::pages::is_loopback;

use super::folder::Folder;

/// No file of the folder can have this name.
pub const SCRIPT_PATH: &str = "/.tune.js";
/// What is added to each page. It holds no key, since every user of this machine can fetch a page.
const LINE: &str = r#"<script src="/.tune.js"></script>"#;
const NOT_FOUND: &str = "The folder of <code>cargo tune serve --web</code> has no such file, or it is not served.";

pub struct Site {
    pub folder: Option<Folder>,
    /// It holds no secret, since any site can run it.
    pub script: String,
}

impl Site {
    pub fn serve(self, listener: TcpListener) -> Result<()> {
        let server = Server::from_listener(listener, None).map_err(|cause| anyhow!(cause))?;
        let site = Arc::new(self);
        std::thread::spawn(move || {
            for request in server.incoming_requests() {
                let site = site.clone();
                // A paused video must not hold up the other files. A browser that has gone needs no answer.
                std::thread::spawn(move || {
                    let response = site.answer(&request).with_header(header("Cache-Control", "no-store"));
                    let _ = request.respond(response.with_header(header("X-Content-Type-Options", "nosniff")));
                });
            }
        });
        Ok(())
    }

    fn answer(&self, request: &Request) -> ResponseBox {
        let value = |name| request.headers().iter().find(|it| it.field.equiv(name)).map(|it| it.value.as_str());
        // A site that has pointed its own name at 127.0.0.1 still sends that name.
        let Some(host) = value("Host").filter(|host| is_loopback(host)) else {
            return refusal(403, "the Host header does not name this machine's loopback");
        };
        if !matches!(request.method(), Method::Get | Method::Head) {
            return refusal(405, "only GET and HEAD are answered");
        }
        let path = request.url().split('?').next().unwrap_or_default();
        if path == SCRIPT_PATH {
            let script = Response::from_data(self.script.clone())
                .with_header(header("Content-Type", "text/javascript; charset=utf-8"));
            // A page that isolates itself, for threads, loads only what says this.
            return script.with_header(header("Cross-Origin-Resource-Policy", "cross-origin")).boxed();
        }
        if value("Origin").is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
            return refusal(403, "the request comes from another page's Origin");
        }
        let Some(response) = self.folder.as_ref().and_then(|folder| self.find(folder, path)) else {
            // With no `index.html`, the printed address leads here, and the script must still get the key.
            let page = Response::from_data([LINE, NOT_FOUND].concat()).with_header(header("Content-Type", "text/html"));
            return page.with_status_code(404).boxed();
        };
        // Other sites may neither run its scripts nor show it in a frame.
        let response = response.with_header(header("Cross-Origin-Resource-Policy", "same-origin"));
        response.with_header(header("Content-Security-Policy", "frame-ancestors 'self'"))
    }

    fn find(&self, folder: &Folder, path: &str) -> Option<ResponseBox> {
        let found = folder.find(path)?;
        if !found.is_dir() {
            return self.file(&found);
        }
        match path.rsplit('/').next().filter(|name| !name.is_empty()) {
            // The page's relative addresses need the last slash.
            Some(name) => Some(Response::empty(302).with_header(header("Location", &format!("./{name}/"))).boxed()),
            None => self.file(&folder.find(&format!("{path}index.html"))?),
        }
    }

    fn file(&self, path: &Path) -> Option<ResponseBox> {
        if !path.is_file() {
            return None;
        }
        let content_type = mime_guess::from_path(path).first_raw().unwrap_or("application/octet-stream");
        let response = match content_type {
            "text/html" => Response::from_data(with_line(fs::read(path).ok()?)).boxed(),
            _ => Response::from_file(File::open(path).ok()?).boxed(),
        };
        // Loaders show their progress by the length.
        Some(response.with_chunked_threshold(usize::MAX).with_header(header("Content-Type", content_type)))
    }
}

/// The line goes before all the page's own scripts, but after the doctype, which has to come first.
fn with_line(mut page: Vec<u8>) -> Vec<u8> {
    static START: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?is-u)\A(\xEF\xBB\xBF)?((\s|<!--.*?-->|<\?[^>]*>)*<!doctype[^>]*>)?").expect("it is valid")
    });
    // Windows PowerShell writes UTF-16. The byte order mark stays, and then tells the browser that it is UTF-8.
    if page.starts_with(b"\xFF\xFE") {
        let units: Vec<u16> = page.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect();
        page = String::from_utf16_lossy(&units).into_bytes();
    }
    let (start, rest) = page.split_at(START.find(&page).map_or(0, |start| start.end()));
    [start, LINE.as_bytes(), rest].concat()
}

fn refusal(status: u16, reason: &str) -> ResponseBox {
    Response::from_string(reason).with_status_code(status).boxed()
}

fn header(name: &str, value: &str) -> Header {
    Header::from_bytes(name, value).expect("tiny_http takes only requests in ASCII, and ours are too")
}
