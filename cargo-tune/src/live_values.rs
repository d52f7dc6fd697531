//! What a running host lists. Only it knows what its programs have read, and when.

use std::collections::HashMap;

use serde::Deserialize;
use tune_host::{Project, Workspace};

use crate::client::Client;

/// The document of `GET /api/values`. It is empty if no host answers.
#[derive(Default, Deserialize)]
pub struct LiveValues {
    values: Vec<Value>,
}

#[derive(Deserialize)]
struct Value {
    id: String,
    name: String,
    file: String,
    #[serde(flatten)]
    mark: Mark,
    #[serde(default)]
    catalog: bool,
    text: Option<Text>,
}

#[derive(Deserialize)]
struct Text {
    tokens: Option<Vec<(String, String)>>,
}

/// What the programs were seen to do with a value.
#[derive(Deserialize)]
pub struct Mark {
    pub effect: String,
    #[serde(default)]
    pub waiting: bool,
    #[serde(default)]
    pub bypassed: bool,
}

impl LiveValues {
    /// Asks the host.
    pub fn of(workspace: &Workspace) -> Self {
        let document = Client::of(workspace).and_then(|client| client.values());
        document.and_then(|document| serde_json::from_str(&document).ok()).unwrap_or_default()
    }

    /// Asks the host, and has `project` list the values that only the host knew.
    pub fn add_to(project: &mut Project) -> Self {
        let live = Self::of(project.workspace());
        project.list_also(live.values.iter().filter_map(|value| {
            Some((value.id.parse().ok()?, value.file.as_str(), value.catalog.then_some(value.name.as_str())))
        }));
        live
    }

    /// The names of the tokens that each string was last given, by its id.
    pub fn tokens(self) -> HashMap<String, Vec<String>> {
        let names = |tokens: Vec<(String, String)>| tokens.into_iter().map(|(name, _)| name).collect();
        self.values.into_iter().filter_map(|value| Some((value.id, names(value.text?.tokens?)))).collect()
    }

    /// The mark of each, by its id.
    pub fn marks(self) -> HashMap<String, Mark> {
        self.values.into_iter().map(|value| (value.id, value.mark)).collect()
    }
}
