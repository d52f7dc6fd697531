//! The stored form of the journal's lines. See `docs/formats.md`.

use std::ops::Not;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tune_source::Digest;

use super::{Bridge, Crossing, History, Key, Record, Row, Step, Text, Writes, spelled};

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Line {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    put: Vec<Row>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    drop: Vec<Key>,
    #[serde(skip_serializing_if = "Option::is_none")]
    did: Option<Vec<Row>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gesture: Option<String>,
    #[serde(skip_serializing_if = "Not::not")]
    undid: bool,
    #[serde(skip_serializing_if = "Not::not")]
    redid: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    write: Option<Vec<Row>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    amend: Option<Vec<Row>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    bridges: Vec<StoredBridge>,
}

#[derive(Serialize, Deserialize)]
struct StoredBridge {
    file: String,
    time: u64,
    #[serde(with = "spelled")]
    from: Digest,
    #[serde(with = "spelled")]
    to: Digest,
    #[serde(skip_serializing_if = "Option::is_none")]
    items: Option<Vec<u64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    accepted: Option<[usize; 2]>,
}

/// Reads a line or a file of the store. An editor may have put a byte order mark before it.
pub(super) fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let text = str::from_utf8(bytes).ok()?.trim_start_matches('\u{feff}').trim_ascii_start();
    // Serde would also take an array for a struct.
    if text.starts_with('{') { serde_json::from_str(text).ok() } else { None }
}

/// The JSON of a stored form.
pub(crate) fn to_json(stored: &impl Serialize) -> String {
    serde_json::to_string(stored).expect("stored forms have only strings for keys")
}

pub(super) fn write_record(record: &Record) -> String {
    let put = record.put.iter().map(Row::of_keyed).collect();
    let mut line = Line { put, drop: record.drop.clone(), ..Line::default() };
    match &record.history {
        Some(History::Did(step)) => {
            line.did = Some(step.changes.iter().map(Row::of_change).collect());
            line.gesture.clone_from(&step.gesture);
        }
        Some(History::Undid) => line.undid = true,
        Some(History::Redid) => line.redid = true,
        None => {}
    }
    match &record.writes {
        Some(Writes::Begin(write)) => line.write = Some(write.iter().map(Row::of_written).collect()),
        Some(Writes::Amend(write)) => line.amend = Some(write.iter().map(Row::of_written).collect()),
        None => {}
    }
    line.bridges = record.bridges.iter().map(write_bridge).collect();
    to_json(&line) + "\n"
}

/// `None` if the line is damaged.
pub(super) fn read_record(bytes: &[u8]) -> Option<Record> {
    let line: Line = parse(bytes)?;
    let history = match line.did {
        Some(did) => Some(History::Did(Step { gesture: line.gesture, changes: each(did, Row::into_change)? })),
        None if line.undid => Some(History::Undid),
        None if line.redid => Some(History::Redid),
        None => None,
    };
    let writes = match (line.write, line.amend) {
        (Some(write), _) => Some(Writes::Begin(each(write, Row::into_written)?)),
        (None, Some(amend)) => Some(Writes::Amend(each(amend, Row::into_written)?)),
        (None, None) => None,
    };
    let put = each(line.put, Row::into_keyed)?;
    Some(Record { put, drop: line.drop, history, writes, bridges: each(line.bridges, read_bridge)? })
}

fn each<Stored, Item>(stored: Vec<Stored>, read: fn(Stored) -> Option<Item>) -> Option<Vec<Item>> {
    stored.into_iter().map(read).collect()
}

fn write_bridge(bridge: &Bridge) -> StoredBridge {
    let (items, accepted) = match &bridge.crossing {
        Crossing::Write { items } => (Some(items.clone()), None),
        Crossing::Accepted { from, to } => (None, Some([*from, *to])),
    };
    let (from, to) = (bridge.from.digest(), bridge.to.digest());
    StoredBridge { file: bridge.file.to_string(), time: bridge.time, from, to, items, accepted }
}

fn read_bridge(stored: StoredBridge) -> Option<Bridge> {
    let crossing = match stored.accepted {
        Some([from, to]) => Crossing::Accepted { from, to },
        None => Crossing::Write { items: stored.items? },
    };
    let (from, to) = (Text::Stored(stored.from), Text::Stored(stored.to));
    Some(Bridge { file: stored.file.into(), time: stored.time, from, to, crossing })
}
