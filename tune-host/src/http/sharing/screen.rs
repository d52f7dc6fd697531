//! What a guest is told. It is taken from what the owner would be, and any event or field that is not named here is left out.

use serde_json::{Value, json};

use super::Allowed;
use crate::http::reply::Reply;
use crate::hub::Hub;
use crate::paths;
use crate::session::Session;

const OF_A_VALUE: &str = "id name shortName file line column type kind source value state literal scope min max \
    maxExcluded step log color group catalog tier row choices swatches effect waiting read readers text captured \
    background dormant bypassed elsewhere";
const OF_THE_STATUS: &str = "program programs undo redo editing comparing capturing";

/// `data` is JSON. Gives `None` for an event that guests do not get.
pub fn event(name: &str, data: String, hub: &Hub, allowed: &Allowed) -> Option<String> {
    match name {
        "plot" => return Some(data),
        "snapshot" | "change" | "pins" | "notations" => {}
        _ => return None,
    }
    let mut data: Value = serde_json::from_str(&data).ok()?;
    let screened = hub.with_session(|session| {
        if matches!(name, "pins" | "notations") {
            return notes(data, session, allowed);
        }
        let (values, hidden) = values(data["values"].take(), session, allowed);
        let status = fields(data["status"].take(), OF_THE_STATUS);
        if name == "change" {
            let removed = [list(data["removed"].take()), hidden].concat();
            return json!({ "values": values, "status": status, "removed": removed });
        }
        let [pins, notations] = ["pins", "notations"].map(|key| notes(data[key].take(), session, allowed));
        json!({ "role": "guest", "share": null, "values": values, "status": status, "pins": pins, "notations": notations })
    });
    Some(screened.to_string())
}

pub fn reply(reply: Reply, session: &Session, allowed: &Allowed) -> Reply {
    let mut body: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
    match reply.status {
        200 if body["values"].is_array() => {
            Reply::json(&json!({ "values": values(body["values"].take(), session, allowed).0 }))
        }
        200 => Reply::json(&json!({})),
        // Such an error names the owner's folders.
        500 => Reply::error(500, "the owner's machine could not do that"),
        status => {
            let root = paths::plain(session.project.workspace().root()).join("").display().to_string();
            Reply::error(status, body["error"].as_str().unwrap_or_default().replace(&root, ""))
        }
    }
}

/// Also gives the ids of those that are left out.
fn values(all: Value, session: &Session, allowed: &Allowed) -> (Vec<Value>, Vec<Value>) {
    let (mut shown, mut hidden) = (Vec::new(), Vec::new());
    for mut value in list(all) {
        let Some(entry) = value["id"].as_str().and_then(|id| allowed.entry(session, id.parse().ok()?)) else {
            hidden.push(value["id"].take());
            continue;
        };
        let mut value = fields(value, OF_A_VALUE);
        value["code"] = "".into();
        if let Some(caption) = &entry.caption {
            value["name"] = (*caption.public_name).into();
            if let Some(row) = value.get_mut("row") {
                row["name"] = (*caption.public_name).into();
            }
        }
        if let Some(doc) = entry.place.as_ref().and_then(|place| place.public_doc()) {
            value["doc"] = doc.into();
        }
        if entry.state.conflict().is_some() {
            value["note"] = "Its edit is not in force. The owner's panel says why.".into();
            value["state"] = "source".into();
        }
        shown.push(value);
    }
    (shown, hidden)
}

fn notes(all: Value, session: &Session, allowed: &Allowed) -> Value {
    let is_shown = |note: &Value| note["id"].as_str().and_then(|id| allowed.entry(session, id.parse().ok()?)).is_some();
    list(all)
        .into_iter()
        .filter(is_shown)
        .map(|note| fields(note, "id file scope name notation shape source"))
        .collect()
}

fn fields(mut object: Value, names: &str) -> Value {
    names.split(' ').filter_map(|name| Some((name, object.get_mut(name)?.take()))).collect()
}

fn list(value: Value) -> Vec<Value> {
    if let Value::Array(items) = value { items } else { Vec::new() }
}
