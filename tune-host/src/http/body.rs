//! Reads the fields of a call's JSON body.

use tune_source::Id;
use tune_source::json::{self, Member, Node, Value};

use super::reply::Reply;

pub fn missing(field: &str) -> Reply {
    Reply::error(400, format!("the body needs `{field}`"))
}

/// Each field is taken out as it is read.
pub struct Body<'a>(Vec<Member<'a>>);

impl<'a> Body<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Reply> {
        let refuse = |cause: &str| Reply::error(400, format!("the body is not a JSON object{cause}"));
        let text = str::from_utf8(bytes).map_err(|cause| refuse(&format!(": {cause}")))?;
        match json::parse(if text.is_empty() { "{}" } else { text }).map(|root| root.value) {
            Ok(Value::Object(members)) => Ok(Self(members)),
            Ok(_) => Err(refuse("")),
            Err(fault) => Err(refuse(&format!(": {}", fault.describe(text)))),
        }
    }

    fn take<T>(&mut self, field: &str, expected: &str, read: fn(&Node<'_>) -> Option<T>) -> Result<Option<T>, Reply> {
        let Some(at) = self.0.iter().rposition(|member| member.key == field) else { return Ok(None) };
        let node = self.0.remove(at).node;
        self.0.retain(|member| member.key != field);
        if matches!(node.value, Value::Null) {
            return Ok(None);
        }
        read(&node).map(Some).ok_or_else(|| Reply::error(400, format!("`{field}` must be {expected}")))
    }

    pub fn text(&mut self, field: &str) -> Result<Option<String>, Reply> {
        self.take(field, "a string of up to 256 bytes", |node| {
            node.as_str().filter(|text| text.len() <= 256).map(str::to_owned)
        })
    }

    pub fn flag(&mut self, field: &str) -> Result<Option<bool>, Reply> {
        self.take(field, "true or false", |node| node.as_bool())
    }

    pub fn switch(&mut self) -> Result<bool, Reply> {
        self.flag("on")?.ok_or_else(|| missing("on"))
    }

    pub fn ids(&mut self) -> Result<Option<Vec<Id>>, Reply> {
        let ids: Option<Vec<Result<Id, Reply>>> =
            self.take("ids", "a list of ids", |node| node.as_array()?.iter().map(|it| it.as_str().map(id)).collect())?;
        let Some(ids) = ids else { return Ok(None) };
        let mut ids = tune_source::sorted(ids.into_iter().collect::<Result<Vec<_>, _>>()?, Ord::cmp);
        ids.dedup();
        Ok(Some(ids))
    }

    /// Where an id is given twice, the last counts.
    pub fn values(&mut self) -> Result<Vec<(Id, String)>, Reply> {
        let expected = r#"an object of ids and strings, as in {"ID": "5.5"}"#;
        let values: Option<Vec<Result<_, Reply>>> = self.take("set", expected, |node| {
            let value = |member: &Member<'_>| member.node.as_str().map(|text| Ok((id(&member.key)?, text.to_owned())));
            node.as_object()?.iter().rev().map(value).collect()
        })?;
        let values = values.ok_or_else(|| missing("set"))?.into_iter().collect::<Result<Vec<_>, _>>()?;
        let mut values = tune_source::sorted(values, |left, right| left.0.cmp(&right.0));
        values.dedup_by_key(|(id, _)| *id);
        Ok(values)
    }

    /// A misspelled `ids` must not turn into "all of them".
    pub fn end(self) -> Result<(), Reply> {
        let unknown = |member: &Member<'_>| format!("the body has an unknown field `{:.64}`", member.key);
        self.0.first().map_or(Ok(()), |member| Err(Reply::error(400, unknown(member))))
    }
}

fn id(text: &str) -> Result<Id, Reply> {
    text.parse().map_err(|()| Reply::error(404, format!("no value has the id `{text:.64}`")))
}
