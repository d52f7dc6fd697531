//! The owner's calls about sharing.

use serde::Deserialize;
use serde_json::json;
use tune_agent::lock;
use tune_source::{Id, Kind};

use super::CURRENT;
use crate::Error;
use crate::api::answers::Done;
use crate::api::requests::{Ids, Label};
use crate::http::reply::Reply;
use crate::hub::Hub;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Switch {
    on: bool,
    address: Option<Label>,
}

/// With no `ids`, it is about all game text.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Allow {
    on: bool,
    ids: Option<Ids>,
}

pub fn addresses() -> Reply {
    Reply::json(&json!({ "addresses": super::local_addresses() }))
}

pub fn switch(hub: &'static Hub, body: Switch) -> Result<Reply, Error> {
    if body.on {
        super::start(hub, body.address.as_ref().map(|address| &*address.0))?;
    } else {
        super::end(hub);
    }
    Ok(Reply::json(&Done {}))
}

pub fn allow(hub: &Hub, body: Allow) -> Result<Reply, Error> {
    let sharing = lock(&CURRENT).clone().ok_or_else(|| Error::Refused("the panel is not shared".to_owned()))?;
    let ids = body.ids.map(Ids::parse).transpose()?;
    hub.with_session(|session| {
        crate::http::api::check_known(session, ids.iter().flatten().filter(|_| body.on))?;
        let allowed = &mut lock(&sharing.state).allowed;
        match &ids {
            None => allowed.hides_text = !body.on,
            Some(ids) if body.on => allowed.strings.extend(ids),
            Some(ids) => allowed.strings.retain(|id| !ids.contains(id)),
        }
        let strings = || session.project.entries().filter(|it| it.target.kind == Kind::String).map(|it| it.id);
        let concerned: Vec<Id> = ids.unwrap_or_else(|| strings().collect());
        session.feed.send_again(concerned);
        Ok(Reply::json(&Done {}))
    })
}
