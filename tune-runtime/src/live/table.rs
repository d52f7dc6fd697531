//! The live side of [`crate::table`]. The host does the work.

use std::fmt::Display;
use std::panic::Location;
use std::time::Duration;

use tune_agent::calls;
use tune_agent::message::{Call, Reply, TableValue};

use super::starting::{PATIENCE, start};
use crate::table::{Applied, Error, Kind, Value};

/// An apply may have to wait for the compiler.
const APPLY_PATIENCE: Duration = Duration::from_secs(30 * 60);

fn call(caller: &Location<'_>, call: Call, patience: Duration) -> Result<Reply, Error> {
    start(caller);
    match calls::call(call, patience) {
        Some(Reply::Refused { reason }) => Err(Error(reason)),
        Some(reply) => Ok(reply),
        None if tune_agent::IS_WASM => Err(Error("a web page cannot wait for tune's host; use the panel".to_owned())),
        None if calls::is_linked() => Err(Error("tune's host does not answer".to_owned())),
        None => Err(Error::not_live()),
    }
}

pub fn values(caller: &Location<'_>) -> Vec<Value> {
    match call(caller, Call::Values, PATIENCE) {
        Ok(Reply::Values { values }) => values.into_iter().map(value).collect(),
        _ => Vec::new(),
    }
}

pub fn set(caller: &Location<'_>, name: &str, value: &dyn Display) -> Result<(), Error> {
    call(caller, Call::Set { name: name.to_owned(), value: value.to_string() }, PATIENCE).map(drop)
}

pub fn reset(caller: &Location<'_>, name: &str) -> Result<(), Error> {
    call(caller, Call::Reset { name: name.to_owned() }, PATIENCE).map(drop)
}

pub fn apply(caller: &Location<'_>) -> Result<Applied, Error> {
    match call(caller, Call::Apply, APPLY_PATIENCE)? {
        Reply::Applied { written, conflicts } => {
            Ok(Applied { written: written as usize, conflicts: conflicts as usize })
        }
        _ => Err(Error::not_live()),
    }
}

fn value(value: TableValue) -> Value {
    let TableValue { id, name, group, file, line, kind, choices, source, value, is_edited, min, max, step } = value;
    let kind = match kind.as_str() {
        "int" => Kind::Int,
        "float" => Kind::Float,
        "bool" => Kind::Bool,
        "choice" => Kind::Choice(choices),
        _ => Kind::Text,
    };
    Value { id, name, group, file, line, kind, source, value, is_edited, min, max, step }
}
