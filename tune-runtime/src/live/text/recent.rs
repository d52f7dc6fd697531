//! What was rendered lately. Its size is bounded, and its lock is never held over I/O.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard};

use crate::live::files::Watched;
use crate::live::slot::Slot;
use crate::{Origin, Tokens};

/// The size of one generation of lines. Two are kept.
const MAX_LINES: usize = 1000;
const MAX_BYTES: usize = 1024 * 1024;
/// How many of a string's renderings can be searched for.
const LINES_A_STRING: usize = 4;
/// Keys can be made at run time, and so can be missing in any number.
const MAX_MISSING: usize = 1000;
const MAX_KEY_BYTES: usize = 256;
const MAX_REPORTS: usize = 1000;

pub fn recent() -> MutexGuard<'static, Recent> {
    static RECENT: LazyLock<Mutex<Recent>> = LazyLock::new(Mutex::default);
    crate::live::lock(&RECENT)
}

/// A string that can be edited: a literal or a key.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Source {
    /// The address of its slot or its catalog, neither of which is ever freed.
    pub owner: usize,
    pub key: Option<Arc<str>>,
}

impl Source {
    pub fn of_slot(slot: &'static Slot) -> Self {
        Self { owner: std::ptr::from_ref(slot).addr(), key: None }
    }

    pub fn of_key(catalog: &Arc<Watched>, key: &str) -> Self {
        Self { owner: Arc::as_ptr(catalog).addr(), key: Some(key.into()) }
    }
}

/// How a string was last used.
#[derive(Clone, Default)]
pub struct Use {
    pub tokens: Arc<Tokens>,
    /// What it was rendered as, the latest first.
    pub lines: VecDeque<Arc<str>>,
    /// That of its catalog.
    pub version: u64,
}

#[derive(Default)]
pub struct Recent {
    pub uses: HashMap<Source, Use>,
    /// The strings whose uses the session has yet to hear of.
    pub changed: HashSet<Source>,
    pub to_edit: Option<Source>,
    /// By the rendered line. When the first is full it becomes the second.
    origins: [HashMap<Arc<str>, (Source, Origin)>; 2],
    bytes: usize,
    missing: HashSet<Source>,
    reported: HashSet<(Source, String)>,
}

impl Recent {
    pub fn origin_of(&self, line: &str) -> Option<&(Source, Origin)> {
        self.origins.iter().find_map(|generation| generation.get(line))
    }

    pub fn record(&mut self, source: Source, version: u64, template: &str, tokens: &Tokens, line: &str) {
        let used = self.uses.entry(source.clone()).or_default();
        let is_new_line = used.lines.front().is_none_or(|last| **last != *line);
        let has_new_tokens = *used.tokens != *tokens;
        if is_new_line {
            used.lines.retain(|known| **known != *line);
            used.lines.truncate(LINES_A_STRING - 1);
            used.lines.push_front(line.into());
        }
        if has_new_tokens {
            used.tokens = Arc::new(tokens.clone());
        }
        if std::mem::replace(&mut used.version, version) != version || is_new_line || has_new_tokens {
            self.changed.insert(source.clone());
        }

        let is_same = |(known, origin): &(Source, Origin)| {
            *known == source && *origin.template == *template && Arc::ptr_eq(&origin.tokens, &used.tokens)
        };
        if self.origins[0].get(line).is_some_and(is_same) {
            return;
        }
        if self.origins[0].len() >= MAX_LINES || self.bytes >= MAX_BYTES {
            self.origins.swap(0, 1);
            self.origins[0].clear();
            self.bytes = 0;
        }
        let size = |line: &str, origin: &Origin| line.len() + origin.template.len() + origin.tokens.bytes();
        let origin = Origin { key: source.key.clone(), template: template.into(), tokens: used.tokens.clone() };
        self.bytes += size(line, &origin);
        self.bytes -= self.origins[0].insert(line.into(), (source, origin)).map_or(0, |(_, old)| size(line, &old));
    }

    /// Says whether the key is new, or gives `None` if it is past a limit.
    pub fn add_missing(&mut self, source: &Source) -> Option<bool> {
        let fits = self.missing.len() < MAX_MISSING && source.key.as_ref()?.len() <= MAX_KEY_BYTES;
        if self.missing.contains(source) { Some(false) } else { fits.then(|| self.missing.insert(source.clone())) }
    }

    /// The keys that the program has asked of a catalog in vain.
    pub fn missing_from(&self, catalog: &Arc<Watched>) -> Vec<Arc<str>> {
        let own = self.missing.iter().filter(|source| source.owner == Arc::as_ptr(catalog).addr());
        own.filter_map(|source| source.key.clone()).collect()
    }

    /// True the first time for each fault of each string.
    pub fn is_unreported(&mut self, source: &Source, fault: &str) -> bool {
        self.reported.len() < MAX_REPORTS && self.reported.insert((source.clone(), fault.to_owned()))
    }
}
