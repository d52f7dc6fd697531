//! `POST /api/apply`

use tune_host::check;
use tune_host::project::Selection;
use tune_source::json::Object;

use super::Reply;
use super::api::{known, rows};
use super::body::Body;
use crate::live::startup::Engine;

pub fn call(mut engine: &Engine, mut body: Body<'_>) -> Result<Object, Reply> {
    let ids = body.ids()?.map(|ids| ids.into_iter().collect());
    let selection = Selection { ids, force: body.flag("force")?.unwrap_or(false) };
    body.end()?;
    engine.with_session(|session| known(session, selection.ids.iter().flatten().copied().collect()))?;
    let mut applied = check::apply(&mut engine, &selection, &|_, _| {})?;
    if applied.written.is_empty() {
        applied = applied.or_failures()?;
    }
    let failures: Vec<String> = applied.failures.iter().map(ToString::to_string).collect();
    Ok(Object::default()
        .raw("applied", applied.written.len())
        .list("conflicts", engine.with_session(|session| rows(session, applied.conflicts)))
        .texts("notes", applied.notes.iter().map(String::as_str))
        .texts("failures", failures.iter().map(String::as_str)))
}
