//! Ties the strings that the program has rendered to their values.

use std::collections::HashSet;
use std::time::{SystemTime, UNIX_EPOCH};

use tune_host::project::Entry;
use tune_source::json::{Object, quoted};
use tune_source::{Format, Id, Wrapper};

use super::Session;
use crate::live::text::{Source, recent};

#[derive(Default)]
pub struct Editing {
    /// What `edit_text` last opened, as the status shows it.
    pub opened: Option<String>,
    /// A string that was asked for just before the session heard of it.
    early: Option<Source>,
}

impl Session {
    /// The ways in which the program may have rendered a value.
    fn sources(&self, id: Id) -> Vec<Source> {
        let slots = self.bindings.of(id).iter().map(|&index| Source::of_slot(self.bindings.all[index].arrival.slot));
        let key = self.project.place(id).filter(|place| place.file.document.format == Format::Catalog);
        let keys = key.into_iter().flat_map(|place| {
            self.data.loads(&place.file.real).iter().map(|catalog| Source::of_key(catalog, &place.site().name))
        });
        slots.chain(keys).collect()
    }

    fn ids_of(&self, sources: &HashSet<Source>) -> Vec<Id> {
        let keys: HashSet<&str> = sources.iter().filter_map(|source| source.key.as_deref()).collect();
        let has_slots = sources.iter().any(|source| source.key.is_none());
        let catalogs = self.project.files().filter(|file| !keys.is_empty() && file.document.format == Format::Catalog);
        let in_catalogs = catalogs.flat_map(|file| {
            let sites = file.document.sites.iter().filter(|site| keys.contains(&*site.name));
            sites.map(|site| site.anchor.id(&file.name))
        });
        let candidates = in_catalogs.chain(self.bindings.ids().take_while(|_| has_slots));
        candidates.filter(|&id| self.sources(id).iter().any(|source| sources.contains(source))).collect()
    }

    /// The values that were rendered in a new way since the last call.
    pub(super) fn take_rendered(&self) -> Vec<Id> {
        let changed = std::mem::take(&mut recent().changed);
        self.ids_of(&changed)
    }

    /// The `text` field of a value that is a template.
    pub(super) fn text_of(&self, entry: &Entry) -> Option<String> {
        let site = entry.place.as_ref().map(|place| place.site());
        let is_template =
            entry.target.format == Format::Catalog || site.is_some_and(|it| it.wrapper == Some(Wrapper::Text));
        let sources = (entry.target.kind == tune_source::Kind::String).then(|| self.sources(entry.id))?;
        let used = sources.iter().find_map(|source| recent().uses.get(source).cloned());
        let Some(used) = used else {
            return is_template.then(|| r#"{"tokens":null,"lines":[]}"#.to_owned());
        };
        let tokens = used.tokens.iter().map(|(name, value)| format!("[{},{}]", quoted(name), quoted(value)));
        Some(Object::default().list("tokens", tokens).texts("lines", used.lines.iter().map(|line| &**line)).end())
    }

    /// The latest version of its catalog in which a key was used.
    pub(super) fn version_used(&self, id: Id) -> Option<u64> {
        self.sources(id).iter().filter_map(|source| Some(recent().uses.get(source)?.version)).max()
    }

    /// Passes a call of `edit_text` on to the panels.
    pub(super) fn open_editor(&mut self) {
        let (asked, early) = (recent().to_edit.take(), self.editing.early.take());
        let Some(source) = asked.clone().or(early) else { return };
        let Some(entry) = self.project.entries_of(self.ids_of(&HashSet::from([source]))).pop() else {
            self.editing.early = asked;
            return;
        };
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_micros() as u64;
        self.editing.opened = Some(Object::default().text("id", &entry.id.to_string()).raw("time", now).end());
        self.feed.status_changed();
        if !self.feed.is_watched() {
            self.messages.push(format!("`{}` is ready to edit; switch to the panel", entry.target.name));
        }
    }
}
