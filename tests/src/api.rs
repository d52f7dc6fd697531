//! A client for a running program's HTTP API.

use std::net::{Ipv4Addr, SocketAddrV4};

use serde_json::{Map, Value, json};
use ureq::http::{HeaderMap, HeaderValue, Request, Response};
use ureq::{Agent, Body};

use crate::Events;
use crate::waiting::PATIENCE;

/// A client that sends the token with every call.
#[derive(Clone, Debug)]
pub struct Api {
    /// The address on loopback.
    pub ip: Ipv4Addr,
    /// The port there.
    pub port: u16,
    /// The token from the printed address.
    pub token: String,
    headers: HeaderMap,
}

/// An answer from the program.
#[derive(Debug)]
#[must_use = "check the status with `expect`"]
pub struct Reply {
    /// The HTTP status.
    pub status: u16,
    /// The headers.
    pub headers: HeaderMap,
    /// The body.
    pub text: String,
}

impl Api {
    /// A client for an address of the form `http://127.0.0.1:PORT/#TOKEN`.
    #[track_caller]
    pub fn at(address: &str) -> Self {
        let parts = address.strip_prefix("http://").and_then(|rest| rest.split_once("/#"));
        let (socket, token) = parts.unwrap_or_else(|| panic!("{address:?} is not a panel's address"));
        let socket: SocketAddrV4 = socket.parse().unwrap();
        assert!(socket.ip().is_loopback(), "{address}");
        let api = Self { ip: *socket.ip(), port: socket.port(), token: token.to_owned(), headers: HeaderMap::new() };
        api.with("Authorization", &format!("Bearer {token}"))
    }

    /// A copy of this client that sends this header.
    pub fn with(&self, name: &'static str, value: &str) -> Self {
        let mut api = self.clone();
        api.headers.insert(name, HeaderValue::from_str(value).unwrap());
        api
    }

    /// A copy of this client that sends no token.
    pub fn anonymous(&self) -> Self {
        Self { headers: HeaderMap::new(), ..self.clone() }
    }

    /// Makes any request. It fails if the program is not there to answer.
    pub fn request(&self, method: &str, path: &str, body: &[u8]) -> Result<Reply, ureq::Error> {
        let (head, mut body) = self.send(method, path, body)?.into_parts();
        let text = body.with_config().read_to_string()?;
        Ok(Reply { status: head.status.as_u16(), headers: head.headers, text })
    }

    /// Makes a `GET` request.
    #[track_caller]
    pub fn get(&self, path: &str) -> Reply {
        self.request("GET", path, b"").unwrap()
    }

    /// Makes a `POST` request.
    #[track_caller]
    pub fn post(&self, path: &str, body: Value) -> Reply {
        self.request("POST", path, body.to_string().as_bytes()).unwrap()
    }

    /// Every value.
    #[track_caller]
    pub fn values(&self) -> Vec<Value> {
        self.get("/api/values").expect(200)["values"].as_array().unwrap().clone()
    }

    /// The only value of this name.
    #[track_caller]
    pub fn value(&self, name: &str) -> Value {
        named(&self.values(), name)
    }

    /// Sets values, each given by its name or id, in one request.
    #[track_caller]
    pub fn set(&self, edits: &[(&str, &str)]) -> Reply {
        let values = self.values();
        let mut set = Map::new();
        for (name, value) in edits {
            set.insert(named(&values, name)["id"].as_str().unwrap().to_owned(), json!(value));
        }
        self.post("/api/values", json!({ "set": set }))
    }

    /// Opens the event stream.
    #[track_caller]
    pub fn events(&self) -> Events {
        let response = self.send("GET", "/api/events", b"").unwrap();
        assert_eq!(response.status(), 200);
        assert_eq!(response.body().mime_type(), Some("text/event-stream"));
        Events::read(response.into_body().into_reader())
    }

    fn send(&self, method: &str, path: &str, body: &[u8]) -> Result<Response<Body>, ureq::Error> {
        let config = Agent::config_builder().proxy(None).http_status_as_error(false).timeout_global(Some(PATIENCE * 4));
        let agent = config.build().new_agent();
        let mut request = Request::builder().method(method).uri(format!("http://{}:{}{path}", self.ip, self.port));
        for (name, value) in &self.headers {
            request = request.header(name, value);
        }
        if method == "POST" { agent.run(request.body(body)?) } else { agent.run(request.body(())?) }
    }
}

impl Reply {
    /// Asserts the status, and returns the JSON body.
    #[track_caller]
    pub fn expect(self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.text);
        serde_json::from_str(&self.text).unwrap()
    }

    /// Asserts the status of a refusal, and returns its reason.
    #[track_caller]
    pub fn refused(self, status: u16) -> String {
        self.expect(status)["error"].as_str().expect("a refusal gives its reason").to_owned()
    }
}

/// The only one of these values that has this name or id.
#[track_caller]
pub fn named(values: &[Value], name: &str) -> Value {
    match values.iter().filter(|value| value["name"] == name || value["id"] == name).collect::<Vec<_>>()[..] {
        [value] => value.clone(),
        _ => panic!("there is not exactly one {name:?} in {values:#?}"),
    }
}
