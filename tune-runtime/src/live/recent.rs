//! What was rendered lately. Its size is bounded, and its lock is never held over I/O.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard};

use tune_agent::message::{self, TextSource};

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
    tune_agent::lock(&RECENT)
}

/// A string that can be edited: a literal or a key.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// By its build key.
    Site(u64),
    /// With the number of its catalog.
    Key(u32, Arc<str>),
}

impl Source {
    fn key(&self) -> Option<&Arc<str>> {
        if let Self::Key(_, key) = self { Some(key) } else { None }
    }

    pub fn to_message(&self) -> TextSource {
        match self {
            Self::Site(key) => TextSource::Site { key: *key },
            Self::Key(file, key) => TextSource::Key { file: *file, key: key.to_string() },
        }
    }
}

/// How a string was last used.
#[derive(Default)]
struct Rendering {
    template: Box<str>,
    tokens: Arc<Tokens>,
    /// What it was rendered as, the latest first.
    lines: VecDeque<Arc<str>>,
    /// Whether it was rendered since the host last asked.
    was_rendered: bool,
}

#[derive(Default)]
pub struct Recent {
    uses: HashMap<Source, Rendering>,
    /// The strings whose uses the host has yet to hear of.
    changed: HashSet<Source>,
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

    pub fn record(&mut self, source: Source, template: &str, tokens: &Tokens, line: &str) {
        let used = self.uses.entry(source.clone()).or_default();
        used.was_rendered = true;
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
        if *used.template != *template || is_new_line || has_new_tokens {
            used.template = template.into();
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
        let origin = Origin { key: source.key().cloned(), template: template.into(), tokens: used.tokens.clone() };
        self.bytes += size(line, &origin);
        self.bytes -= self.origins[0].insert(line.into(), (source, origin)).map_or(0, |(_, old)| size(line, &old));
    }

    /// Says whether the key is new, or gives `None` if it is past a limit.
    pub fn add_missing(&mut self, source: &Source) -> Option<bool> {
        let fits = self.missing.len() < MAX_MISSING && source.key()?.len() <= MAX_KEY_BYTES;
        if self.missing.contains(source) { Some(false) } else { fits.then(|| self.missing.insert(source.clone())) }
    }

    /// The uses that the host has yet to hear of. A new host has heard of none.
    pub fn take_uses(&mut self, is_new_host: bool) -> Vec<message::Rendering> {
        if is_new_host {
            self.changed.extend(self.uses.keys().cloned());
        }
        let describe = |source: Source| {
            let used = &self.uses[&source];
            message::Rendering {
                source: source.to_message(),
                template: used.template.to_string(),
                tokens: used.tokens.iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
                lines: used.lines.iter().map(|line| line.to_string()).collect(),
            }
        };
        self.changed.drain().map(describe).collect()
    }

    /// The keys that were rendered since the last call, each with its catalog. A literal's slot tells of its own reads.
    pub fn take_rendered_keys(&mut self) -> Vec<(u32, String)> {
        let mut keys = Vec::new();
        for (source, used) in &mut self.uses {
            if let (true, Source::Key(file, key)) = (std::mem::take(&mut used.was_rendered), source) {
                keys.push((*file, key.to_string()));
            }
        }
        keys
    }

    /// True the first time for each fault of each string.
    pub fn is_unreported(&mut self, source: &Source, fault: &str) -> bool {
        self.reported.len() < MAX_REPORTS && self.reported.insert((source.clone(), fault.to_owned()))
    }
}
