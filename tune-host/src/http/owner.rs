//! The server of whoever has the token.

use std::sync::Arc;

use super::listener::Listener;
use super::reply::Reply;
use super::server::{self, Call, Door};
use super::wire::Request;
use super::{api, events, guard};
use crate::hub::Hub;

struct Owner {
    token: String,
}

impl Listener {
    pub fn serve(self, hub: &'static Hub) -> std::io::Result<()> {
        server::serve(self.socket, hub, Arc::new(Owner { token: self.token }))
    }
}

impl Door for Owner {
    fn check_origin(&self, request: &Request) -> Result<(), Reply> {
        guard::check_origin(request.header("host"), request.header("origin"))
    }

    fn check_token(&self, request: &Request) -> Result<(), Reply> {
        guard::check_token(request.header("authorization"), &self.token)
    }

    fn answer(&self, hub: &'static Hub, call: Call<'_, '_>) -> Result<Option<Reply>, Reply> {
        match (&*call.request.method, &*call.request.path) {
            ("GET", "/api/link") => call.connection.link(hub, call.request).map(|()| None),
            ("GET", "/api/events") => {
                events::Stream::open()?.run(hub, call.wire, &|_, data| Ok(Some(data)));
                Ok(None)
            }
            ("GET", path) => api::get(hub, path).map(Some),
            ("POST", path) => api::post(hub, path, call.body).map(Some),
            _ => Err(Reply::no_such_call()),
        }
    }
}
