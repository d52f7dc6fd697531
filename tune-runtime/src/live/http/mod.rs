//! The panel's server. `docs/http-api.md` describes what it answers.

mod api;
mod apply;
mod body;
mod events;
mod guard;
mod listener;
mod server;
mod wire;

pub use listener::Listener;
use tune_source::json::Object;

/// An answer that fits in one write.
pub struct Reply {
    status: u16,
    content_type: &'static str,
    body: Vec<u8>,
}

impl Reply {
    fn json(body: String) -> Self {
        Self { status: 200, content_type: "application/json", body: body.into_bytes() }
    }

    fn error(status: u16, message: impl Into<String>) -> Self {
        Self { status, ..Self::json(Object::default().text("error", &message.into()).end()) }
    }
}

impl From<tune_host::Error> for Reply {
    fn from(error: tune_host::Error) -> Self {
        match error {
            tune_host::Error::Refused(message) => Self::error(400, message),
            tune_host::Error::Unknown(message) => Self::error(404, message),
            tune_host::Error::Failed(message) => Self::error(500, message),
        }
    }
}

/// Sent with every answer. There are no CORS headers, so no other page can read one.
const HEADERS: &str = "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src data:; connect-src 'self'; frame-ancestors 'none'\r\n\
    X-Frame-Options: DENY\r\n\
    X-Content-Type-Options: nosniff\r\n\
    Referrer-Policy: no-referrer\r\n\
    Cache-Control: no-store\r\n";
