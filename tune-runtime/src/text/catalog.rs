//! The strings of one language.

use std::cell::Cell;
use std::collections::HashMap;
use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use tune_source::Format;
use tune_source::json::{Fault, Node, catalog};

use super::Tokens;
use crate::engine::{self, Handle};
use crate::loading::{self, LoadError, Notes};

/// The variants of each key. None has an empty list.
type Strings = HashMap<String, Vec<String>>;

/// The strings of one language, from a JSON file that reloads like [`Data`](crate::Data).
///
/// ```
/// use tune_runtime::{Catalog, Tokens};
///
/// let strings = Catalog::from_json(r#"{"greet": "Hello, {NAME}", "hurt": ["Ow!", "Argh!"]}"#)?;
/// let tokens = Tokens::new().with("NAME", "Mara");
/// assert_eq!(strings.text("greet", &tokens), "Hello, Mara");
/// assert_eq!(strings.text("farewell", &tokens), "farewell");
/// # Ok::<(), tune_runtime::LoadError>(())
/// ```
///
/// Clones are cheap, and follow the same file.
#[derive(Clone)]
pub struct Catalog {
    /// Its own strings, and then those that it falls back to.
    chain: Vec<Handle<Strings>>,
}

impl Catalog {
    /// Loads a file, which is found as by [`Data::load`](crate::Data::load).
    ///
    /// # Errors
    ///
    /// If the file is missing, or is not an object of strings and lists of strings.
    #[cfg_attr(live, track_caller)]
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Ok(Self { chain: vec![Handle::open(path.as_ref(), Format::Catalog, strings)?] })
    }

    /// Reads JSON that is not in a file, as on the web. It never changes.
    ///
    /// # Errors
    ///
    /// If it is not an object of strings and lists of strings.
    pub fn from_json(json: &str) -> Result<Self, LoadError> {
        Ok(Self { chain: vec![Handle::fixed(loading::parse(Path::new("JSON"), json, |root| strings(root, None))?)] })
    }

    /// Takes the keys that this lacks from another catalog, after any earlier fallback.
    #[must_use]
    pub fn with_fallback(mut self, fallback: Self) -> Self {
        self.chain.extend(fallback.chain);
        self
    }

    /// Renders a key's string, or one of its variants at random. A missing key shows as itself.
    #[must_use]
    pub fn text(&self, key: &str, tokens: &Tokens) -> String {
        self.render(key, tokens, random)
    }

    /// [`Catalog::text`], with the same variant for the same seed, in every run and on every system.
    #[must_use]
    pub fn text_with_seed(&self, key: &str, tokens: &Tokens, seed: u64) -> String {
        // With the key mixed in, one seed does not pick the first variant of every key.
        self.render(key, tokens, || key.bytes().fold(mix(seed), |state, byte| mix(state ^ u64::from(byte))))
    }

    /// Whether this or a fallback has a string for `key`.
    #[must_use]
    pub fn contains(&self, key: &str) -> bool {
        self.chain.iter().any(|strings| strings.get().contains_key(key))
    }

    fn render(&self, key: &str, tokens: &Tokens, pick: impl Fn() -> u64) -> String {
        for (depth, handle) in self.chain.iter().enumerate() {
            let strings = handle.get();
            let template = match strings.get(key).map(Vec::as_slice) {
                None => continue,
                Some([only]) => only,
                Some(variants) => &variants[(pick() % variants.len() as u64) as usize],
            };
            return engine::text::render_key(&self.chain[..=depth], key, template, tokens);
        }
        let nearest = || {
            let all: Vec<_> = self.chain.iter().map(Handle::get).collect();
            tune_source::nearest(key, all.iter().flat_map(|strings| strings.keys()).map(String::as_str)).map(Into::into)
        };
        engine::text::miss_key(&self.chain[0], key, tokens, nearest);
        key.to_owned()
    }
}

impl fmt::Debug for Catalog {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Catalog").field("keys", &self.chain[0].get().len()).finish_non_exhaustive()
    }
}

fn strings(root: &Node<'_>, _: Option<&mut Notes>) -> Result<Strings, Fault> {
    let filled = catalog::entries(root)?.into_iter().filter(|(_, variants)| !variants.is_empty());
    Ok(filled.map(|(member, all)| (member.key.to_string(), all.into_iter().map(str::to_owned).collect())).collect())
}

fn random() -> u64 {
    thread_local!(static STATE: Cell<u64> = Cell::new(RandomState::new().hash_one(0)));
    STATE.set(STATE.get().wrapping_add(1));
    mix(STATE.get())
}

/// SplitMix64's. Seeded picks depend on it, so it must never change.
fn mix(state: u64) -> u64 {
    let mixed = state.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ (mixed >> 31)
}
