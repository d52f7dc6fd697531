//! `POST /api/apply`

use tune_project::Error;
use tune_project::project::Selection;
use tune_source::json::Object;

use super::Reply;
use super::api::{known, rows};
use super::body::Body;
use crate::live::session::Session;
use crate::live::startup::Engine;

pub fn call(engine: &Engine, mut body: Body<'_>) -> Result<Object, Reply> {
    let ids = body.ids()?.map(|ids| ids.into_iter().collect());
    let selection = Selection { ids, force: body.flag("force")?.unwrap_or(false) };
    body.end()?;
    let (applied, conflicts) = engine.with_session(|session| apply(session, &selection))?;
    Ok(Object::default().raw("applied", applied).list("conflicts", conflicts))
}

fn apply(session: &mut Session, selection: &Selection) -> Result<(usize, Vec<String>), Error> {
    known(session, selection.ids.iter().flatten().copied().collect())?;
    let applied = session.project.apply(selection)?.or_failures()?;
    session.publish();
    Ok((applied.written.len(), rows(session, applied.conflicts)))
}
