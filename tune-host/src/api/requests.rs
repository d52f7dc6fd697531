//! The bodies of the calls.
//!
//! Those that change edits or files refuse unknown fields: a misspelled `ids` must not turn into "all of them".

use std::collections::HashMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use tune_source::Id;

use crate::Error;

const MAX_LABEL_BYTES: usize = 256;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Set {
    pub set: NewValues,
    pub gesture: Option<Label>,
}

/// Some edits, or all.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Edits {
    pub ids: Option<Ids>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Diff {
    pub ids: Option<Ids>,
    pub unticked: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Values {
    pub ids: Ids,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Apply {
    pub ids: Option<Ids>,
    pub force: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Notation {
    pub ids: Ids,
    pub notation: Label,
    pub shape: Label,
    pub source: Label,
}

/// The file that holds a value. No call takes a path.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    pub id: Label,
    pub known: Option<Label>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Restart {
    pub build: Option<bool>,
    pub program: Option<String>,
    pub if_needed: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Game {
    pub order: Label,
    pub number: Option<f64>,
    pub process: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Select {
    pub id: Label,
    pub step: Label,
}

#[derive(Deserialize)]
pub struct Nothing {}

#[derive(Deserialize)]
pub struct Switch {
    pub on: bool,
}

#[derive(Deserialize)]
pub struct SwitchValues {
    pub ids: Ids,
    pub on: bool,
}

#[derive(Deserialize)]
pub struct Preset {
    pub name: Label,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Presets {
    pub names: Vec<Label>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Export {
    pub note: Option<String>,
}

/// A file that was dropped on the panel.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Import {
    pub name: Label,
    pub text: String,
}

/// A short text.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Label(pub String);

impl TryFrom<String> for Label {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text.len() > MAX_LABEL_BYTES {
            return Err(format!("expected a string of up to {MAX_LABEL_BYTES} bytes"));
        }
        Ok(Self(text))
    }
}

/// Ids as they were sent. A text that is no id makes an unknown value, and not a bad body.
#[derive(Deserialize)]
pub struct Ids(Vec<String>);

impl Ids {
    /// Each id once, in order.
    pub fn parse(self) -> Result<Vec<Id>, Error> {
        let mut ids = self.0.iter().map(|text| parse_id(text)).collect::<Result<Vec<_>, _>>()?;
        ids.sort_unstable();
        ids.dedup();
        Ok(ids)
    }
}

/// Plain values by id. Where an id is given twice, the last counts.
#[derive(Deserialize)]
pub struct NewValues(HashMap<String, String>);

impl NewValues {
    /// Each id once, in order.
    pub fn parse(self) -> Result<Vec<(Id, String)>, Error> {
        let mut values = Vec::with_capacity(self.0.len());
        for (id, value) in self.0 {
            values.push((parse_id(&id)?, value));
        }
        values.sort_unstable_by_key(|(id, _)| *id);
        values.dedup_by_key(|(id, _)| *id);
        Ok(values)
    }
}

pub fn parse_id(text: &str) -> Result<Id, Error> {
    text.parse().map_err(|()| Error::Unknown(format!("no value has the id `{text:.64}`")))
}

/// Reads a body. An empty one counts as `{}`.
pub fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Error> {
    let text = str::from_utf8(body).map_err(|cause| Error::Refused(format!("the body is not UTF-8: {cause}")))?;
    let text = if text.is_empty() { "{}" } else { text.trim_start_matches('\u{feff}') };
    // serde would also take a list of the fields, and `[null]` would drop every edit.
    if !text.trim_start().starts_with('{') {
        return Err(Error::Refused("the body is not a JSON object".to_owned()));
    }
    serde_json::from_str(text).map_err(|error| Error::Refused(describe::<T>(text, &error)))
}

/// Names the field at fault. Keeping track of it is slow, so only a bad body is read that way.
fn describe<T: DeserializeOwned>(text: &str, error: &serde_json::Error) -> String {
    let cause = shortened(&error.to_string());
    if !error.is_data() {
        return format!("the body is not a JSON object: {cause}");
    }
    match serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_str(text)) {
        Err(error) if error.path().iter().next().is_some() => {
            format!("the body is wrong at `{:.64}`: {cause}", error.path().to_string())
        }
        _ => format!("the body is wrong: {cause}"),
    }
}

/// serde quotes what it did not expect, however long, and then says what it did expect.
fn shortened(cause: &str) -> String {
    const KEPT: usize = 120;
    if cause.len() <= 2 * KEPT {
        return cause.to_owned();
    }
    let start = &cause[..cause.floor_char_boundary(KEPT)];
    let end = &cause[cause.ceil_char_boundary(cause.len() - KEPT)..];
    format!("{start}…{end}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal<T: DeserializeOwned>(body: &str) -> String {
        match parse::<T>(body.as_bytes()) {
            Err(Error::Refused(reason)) => reason,
            _ => panic!("{body} was not refused"),
        }
    }

    #[test]
    fn a_bad_body_is_refused_briefly_with_its_cause_and_place() {
        let long = "é".repeat(100_000);
        let cases = [
            (refusal::<Edits>("[null]"), "not a JSON object"),
            (refusal::<Edits>("{} {}"), "line 1 column 4"),
            (refusal::<Edits>(r#"{"id": []}"#), "unknown field `id`"),
            (refusal::<Edits>(r#"{"ids": [5]}"#), "`ids[0]`"),
            (refusal::<Edits>(&format!(r#"{{"{long}": 1}}"#)), "expected `ids`"),
            (refusal::<Apply>(r#"{"force": "yes"}"#), "`force`"),
            (refusal::<Values>(""), "missing field `ids`"),
            (refusal::<Set>(r#"{"set": {"3f9c0a1b77de": 5}}"#), "expected a string"),
            (refusal::<Preset>(&format!(r#"{{"name": "{long}"}}"#)), "`name`: expected a string of up to 256 bytes"),
        ];
        for (reason, part) in cases {
            assert!(reason.contains(part) && reason.len() < 512, "{part}: {reason:.600}");
        }
    }

    #[test]
    fn the_last_value_of_an_id_counts() {
        let body: Set = parse(br#"{"set": {"3f9c0a1b77de": "1", "3f9c0a1b77de": "2"}, "gesture": null}"#).unwrap();
        assert_eq!(body.set.parse().unwrap(), [("3f9c0a1b77de".parse().unwrap(), "2".to_owned())]);
    }
}
