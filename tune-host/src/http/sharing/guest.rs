//! What a guest may ask. Any call that is not named here is refused.

use std::io;

use tune_agent::lock;
use tune_source::Id;

use super::{Allowed, Guest, Sharing, screen, tell_panels};
use crate::api::answers::Done;
use crate::api::requests::{self, parse};
use crate::http::reply::Reply;
use crate::http::server::{Call, Door};
use crate::http::wire::Request;
use crate::http::{api, events, guard};
use crate::hub::Hub;
use crate::session::Session;
use crate::{Error, Project};

/// Of all the event streams. The rest stay free for the owner.
const MAX_STREAMS: usize = 16;
const MAX_LISTED_GUESTS: usize = 64;
/// Words of a `User-Agent`. They only help the owner to tell who is who.
const DEVICES: [&str; 7] = ["iPhone", "iPad", "Android", "Windows", "Macintosh", "CrOS", "Linux"];

impl Door for Sharing {
    fn is_open(&self) -> bool {
        !lock(&self.state).has_ended
    }

    fn check_origin(&self, request: &Request) -> Result<(), Reply> {
        // A browser leaves out port 80.
        let own = self.socket.to_string();
        let is_own = |host: &&str| *host == own || Some(*host) == own.strip_suffix(":80");
        let host = request.header("host").filter(is_own);
        let host = host.ok_or_else(|| Reply::error(403, "the Host header does not name the shared address"))?;
        guard::check_same_origin(host, request.header("origin"))
    }

    fn check_token(&self, request: &Request) -> Result<(), Reply> {
        let is_right = guard::check_token(request.header("authorization"), &self.key).is_ok() && self.is_open();
        if is_right { Ok(()) } else { Err(Reply::error(401, "the key is missing or wrong; scan the code again")) }
    }

    fn answer(&self, hub: &'static Hub, call: Call<'_, '_>) -> Result<Option<Reply>, Reply> {
        // The body may have taken its time.
        self.check_token(call.request)?;
        let guest = self.note_guest(hub, &call).map_err(|cause| Reply::error(400, cause.to_string()))?;
        if (&*call.request.method, &*call.request.path) == ("GET", "/api/events") {
            return self.stream(hub, guest, call).map(|()| None);
        }
        let allowed = self.allowed();
        let reply = answer(hub, &allowed, call.request, call.body).unwrap_or_else(|refusal| refusal);
        Ok(Some(hub.with_session(|session| screen::reply(reply, session, &allowed))))
    }
}

impl Sharing {
    fn note_guest(&self, hub: &Hub, call: &Call<'_, '_>) -> io::Result<Guest> {
        let agent = call.request.header("user-agent").unwrap_or_default();
        let device = DEVICES.into_iter().find(|device| agent.contains(device)).unwrap_or("Unknown");
        let guest = (call.connection.stream.peer_addr()?.ip(), device);
        let mut state = lock(&self.state);
        if !state.guests.contains_key(&guest) {
            if state.guests.len() >= MAX_LISTED_GUESTS {
                state.guests.retain(|_, panels| *panels > 0);
            }
            state.guests.insert(guest, 0);
            drop(state);
            tell_panels(hub);
        }
        Ok(guest)
    }

    fn stream(&self, hub: &Hub, guest: Guest, call: Call<'_, '_>) -> Result<(), Reply> {
        let stream = events::Stream::open()?;
        {
            let guests = &mut lock(&self.state).guests;
            if guests.values().sum::<usize>() >= MAX_STREAMS {
                return Err(Reply::error(503, format!("{MAX_STREAMS} guests' panels are open already")));
            }
            *guests.entry(guest).or_default() += 1;
        }
        tell_panels(hub);
        stream.run(hub, call.wire, &|name, data| match self.is_open() {
            true => Ok(screen::event(name, data, hub, &self.allowed())),
            false => Err(io::ErrorKind::ConnectionAborted.into()),
        });
        lock(&self.state).guests.entry(guest).and_modify(|panels| *panels -= 1);
        tell_panels(hub);
        Ok(())
    }
}

fn answer(hub: &'static Hub, allowed: &Allowed, request: &Request, body: &[u8]) -> Result<Reply, Reply> {
    let path = &*request.path;
    let ids = match (&*request.method, path) {
        ("GET", "/api/values") => return api::get(hub, path),
        ("POST", "/api/values") => parse::<requests::Set>(body)?.set.parse()?.into_iter().map(|(id, _)| id).collect(),
        ("POST", "/api/bypass") => parse::<requests::SwitchValues>(body)?.ids.parse()?,
        ("POST", "/api/notations") => parse::<requests::Notation>(body)?.ids.parse()?,
        ("POST", "/api/compare" | "/api/capture") => Vec::new(),
        ("POST", "/api/reset") => {
            let ids = parse::<requests::Edits>(body)?.ids.map(requests::Ids::parse).transpose()?;
            return change(hub, |session| reset(session, allowed, ids));
        }
        ("POST", "/api/undo") => return change(hub, |session| step(session, allowed, 0, Project::step_back)),
        ("POST", "/api/redo") => return change(hub, |session| step(session, allowed, 1, Project::step_forward)),
        _ => return Err(Reply::error(403, "a guest may only tune values")),
    };
    hub.with_session(|session| check(session, allowed, &ids))?;
    api::post(hub, path, body)
}

fn check(session: &Session, allowed: &Allowed, ids: &[Id]) -> Result<(), Reply> {
    match ids.iter().all(|&id| allowed.entry(session, id).is_some()) {
        true => Ok(()),
        false => Err(Reply::error(403, "that would change a value which is not open to guests")),
    }
}

/// For calls that name no values, and so are checked while the session is locked.
fn change(hub: &Hub, work: impl FnOnce(&mut Session) -> Result<(), Reply>) -> Result<Reply, Reply> {
    hub.with_session(|session| {
        session.project.refresh();
        session.feed.status_changed();
        work(session)
    })?;
    hub.wait_for_programs();
    Ok(Reply::json(&Done {}))
}

/// With no `ids`, it drops the edits that the guest sees.
fn reset(session: &mut Session, allowed: &Allowed, ids: Option<Vec<Id>>) -> Result<(), Reply> {
    let pending = || session.project.pending().into_iter().map(|entry| entry.id);
    let ids = ids.unwrap_or_else(|| pending().filter(|&id| allowed.entry(session, id).is_some()).collect());
    check(session, allowed, &ids)?;
    Ok(session.project.reset(Some(&ids)).map(drop)?)
}

/// The history is everybody's, and holds the owner's strings too.
fn step(
    session: &mut Session,
    allowed: &Allowed,
    which: usize,
    take: fn(&mut Project) -> Result<(), Error>,
) -> Result<(), Reply> {
    check(session, allowed, &session.project.ids_of_steps()[which])?;
    Ok(take(&mut session.project)?)
}
