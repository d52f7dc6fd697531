//! Finds a value by what a person would call it.

use tune_source::{Kind, Row};

use super::{Entry, Project};
use crate::Error;

impl Entry {
    /// The name that it is shown under.
    pub fn name(&self) -> &str {
        self.caption.as_ref().map_or(&self.target.name, |caption| &caption.name)
    }

    /// Its place among the literals of one wrapper, colour or vector.
    pub fn row(&self) -> Option<&Row> {
        match &self.caption {
            Some(caption) => caption.row.as_ref(),
            None => self.place.as_ref()?.site().row.as_deref(),
        }
    }

    /// Its name, with its part if it is one of a row's several: `sky.1`.
    pub fn full_name(&self) -> String {
        // A data file's paths have their parts in them.
        let row = self.row().filter(|_| self.target.format.is_code());
        row.map_or_else(|| self.name().to_owned(), |row| format!("{}.{}", row.name, row.part))
    }

    /// Whether `query` is its name, alone or after some of its scope, or its `file:line[:column]`.
    pub fn answers_to(&self, query: &str) -> bool {
        let is_named = |name: &str| match query.strip_suffix(name) {
            Some("") => true,
            Some(path) => path
                .strip_suffix("::")
                .is_some_and(|path| format!("::{}::", self.target.scope).contains(&format!("::{path}::"))),
            None => false,
        };
        let is_at = || {
            let location = format!("/{}:", self.location());
            query.ends_with(|c: char| c.is_ascii_digit())
                && query.contains(':')
                && location.contains(&format!("/{query}:"))
        };
        // The panel shows `sky.1` as `sky[1]`.
        let is_indexed =
            || query.ends_with(']') && self.row().is_some_and(|row| is_named(&format!("{}[{}]", row.name, row.part)));
        is_named(&self.target.name)
            || self.target.name.rsplit_once("::").is_some_and(|(_, last)| is_named(last))
            || is_named(&self.full_name())
            || is_indexed()
            || is_at()
    }
}

impl Project {
    /// The one value among `entries` that has this id or answers to this name.
    pub fn find(query: &str, entries: impl IntoIterator<Item = Entry> + Clone) -> Result<Entry, Error> {
        let id = query.parse().ok();
        let is_meant = |entry: &Entry| Some(entry.id) == id || entry.answers_to(query);
        let mut found: Vec<Entry> = entries.clone().into_iter().filter(is_meant).collect();
        // `speed` is also the short name of `speed · if is_running`.
        if found.iter().any(|entry| entry.caption.is_some() && entry.full_name() == query) {
            found.retain(|entry| entry.caption.is_none() || entry.full_name() == query);
        }
        // A number goes before the strings and the names that share its name or its line.
        if found.iter().any(|entry| entry.target.kind.is_number()) {
            found.retain(|entry| entry.caption.is_none() || !matches!(entry.target.kind, Kind::String | Kind::Choice));
        }
        if found.len() > 1 {
            let line = |entry: &Entry| format!("\n  {}  {}  {}", entry.id, entry.full_name(), entry.location());
            let lines: String = found.iter().take(50).map(line).collect();
            return Err(Error::Refused(format!(
                "`{query}` names {} values; give an id or a place:{lines}",
                found.len()
            )));
        }
        found.pop().ok_or_else(|| {
            let names: Vec<String> = entries.into_iter().map(|entry| entry.name().to_owned()).collect();
            let hint = tune_source::nearest(query, names.iter().map(String::as_str));
            let hint = hint.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default();
            Error::Unknown(format!("no value is named `{query}`{hint}"))
        })
    }
}
