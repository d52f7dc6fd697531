//! What the server answers.

use serde::Serialize;

use crate::api::answers::{Done, Failure};
use crate::api::to_json;

/// An answer that fits in one write.
pub struct Reply {
    pub status: u16,
    pub content_type: &'static str,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn json(document: &impl Serialize) -> Self {
        Self { status: 200, content_type: "application/json", body: to_json(document).into_bytes() }
    }

    pub fn done() -> Self {
        Self::json(&Done {})
    }

    pub fn no_such_call() -> Self {
        Self::error(404, "there is no such call")
    }

    pub fn error(status: u16, message: impl Into<String>) -> Self {
        Self { status, ..Self::json(&Failure { error: &message.into() }) }
    }
}

impl From<crate::Error> for Reply {
    fn from(error: crate::Error) -> Self {
        match error {
            crate::Error::Refused(message) => Self::error(400, message),
            crate::Error::Unknown(message) => Self::error(404, message),
            crate::Error::Failed(message) => Self::error(500, message),
        }
    }
}

/// Sent with every answer. There are no CORS headers, so no other page can read one.
pub const HEADERS: &str = "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src data:; connect-src 'self'; frame-ancestors 'none'\r\n\
    X-Frame-Options: DENY\r\n\
    X-Content-Type-Options: nosniff\r\n\
    Referrer-Policy: no-referrer\r\n\
    Cache-Control: no-store\r\n";
